"""The notation of a game that is one class, through its optional methods for text.

- `name(self, move)`: a move for people. Without it a move is written as Python would write it.
- `__str__(self)`: the board, on as many lines as it takes.
- `format(self)` and the classmethod `parse(cls, text)`: a position on one line. `parse` raises
  ValueError with a message for people. Without them a position is written as its fields.
- `sides = ("X", "O")`: the players' names.
"""

from __future__ import annotations

import pkgutil
import re
from collections.abc import Hashable
from contextlib import suppress

from plywise import text as texts
from plywise.base.game_type import GameType
from plywise.base.notation import Notation
from plywise.errors import IllegalMoveError, InputError, PositionError
from plywise.game import Game, Json, MoveName, move_name
from plywise.games.custom import literals, protocol
from plywise.games.custom.blame import blaming_rules
from plywise.games.custom.clickable import clickable_view
from plywise.games.custom.positions import Own, Position
from plywise.games.custom.rules import Evaluation, wrapped

_WORD = re.compile(r"[^\s,()\[\]{}'\"]+")


class ClassNotation(Notation[Game]):
    """For one of our own examples, whose positions are searched as they are."""

    def __init__(self, game: GameType) -> None:
        super().__init__(game)
        self._start: Own = game.start
        if game.position_class is None:
            self._start = pkgutil.resolve_name(game.entry.abilities["position"])()
        self._class = type(self._start)
        self._literals = literals.Literals(self._start)
        methods = {"name": 1, "parse": 1, "format": 0}
        self._has = {
            name for name in methods if protocol.has_method(self._start, name, methods[name])
        }
        sides = protocol.constant(self._start, "sides")
        if isinstance(sides, tuple | list | str):
            self.sides = tuple(map(str, sides))

    def searched(self, own: Own) -> Game:
        position: Game = own
        return position

    def own_position(self, position: Game) -> Own:
        return position

    def start(self) -> Game:
        return self.searched(self._start)

    def parse(self, text: str) -> Game:
        as_fields = "format" not in self._has and text.startswith(f"{self._class.__name__}(")
        if as_fields or "parse" not in self._has:
            return self.searched(self._literals.read(text))
        try:
            position = self._class.parse(text)
        except InputError:
            raise
        except (ValueError, LookupError) as error:
            name = self.game.entry.title
            raise PositionError(f"{texts.quoted(text)} is no position of {name}: {error}") from None
        literals.check(position)
        return self.searched(position)

    def format(self, position: Game) -> str:
        own = self.own_position(position)
        if {"format", "parse"} <= self._has:
            return texts.one_line(str(own.format()))
        return self._literals.write(own)

    def check(self, position: Game) -> None:
        literals.check(position)
        try:
            super().check(position)
        except InputError:
            raise
        except (ValueError, TypeError, LookupError) as error:
            raise PositionError(f"{position!r} is not a possible position: {error}") from None

    def name(self, position: Game, move: int) -> MoveName:
        own_move = self.own_move(position, move)
        if "name" not in self._has:
            return move_name(own_move)
        with blaming_rules():
            return texts.one_line(str(self.own_position(position).name(own_move)))

    def diagram(self, position: Game) -> list[str]:
        own = self.own_position(position)
        if any("__str__" in vars(base) for base in type(own).__mro__[:-1]):
            with blaming_rules():
                return str(own).rstrip("\n").split("\n")
        fields = literals.fields_of(own)
        lines = [f"{name} {value}" for name, value in fields.items() if name != "player"]
        return "\n".join(lines).split("\n")

    def view(self, position: Game) -> Json:
        return clickable_view(self, position)


class UserNotation(ClassNotation):
    """For a user's class, whose positions are wrapped and whose moves have codes."""

    evaluation: Evaluation | None = None
    """Stands for the class's `evaluate`."""

    def searched(self, own: Own) -> Game:
        own = own.own if isinstance(own, Position) else own
        literals.check(own)
        return wrapped(own, self.evaluation)

    def own_position(self, position: Game) -> Own:
        return position.own if isinstance(position, Position) else position

    def own_move(self, position: Game, move: int) -> Hashable:
        return position.own_move(move) if isinstance(position, Position) else move

    def published(self, position: Game, move: int) -> object:
        return self.name(position, move) if "name" in self._has else self.own_move(position, move)

    def check(self, position: Game) -> None:
        """Nothing is unsafe: compiled rules check their indexes."""

    def parse_move(self, position: Game, text: str) -> int:
        """Brackets, commas and quotes may be left out: "2 3" for (2, 3)."""
        try:
            return super().parse_move(position, text)
        except IllegalMoveError:
            words = _words(text)
            with suppress(ValueError):
                (move,) = {
                    move
                    for move in self.legal(position)
                    for name in (self.name(position, move), self.own_move(position, move))
                    if words and _words(str(name)) == words
                }
                return move
            raise


def _words(text: str) -> list[str]:
    return _WORD.findall(texts.tidy(text).lower())
