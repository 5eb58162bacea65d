"""The notation of a game that is one class, through its optional methods for text.

- `name(self, move)`: a move for people. Without it a move is its integer.
- `__str__(self)`: the board, on as many lines as it takes.
- `format(self)` and the classmethod `parse(cls, text)`: a position on one line. `parse` raises
  ValueError with a message for people. Without them a position is written as its fields.
- `sides = ("X", "O")`: the players' names.
"""

from __future__ import annotations

import pkgutil
from typing import Any

from plywise import text as texts
from plywise.base.game_type import GameType
from plywise.base.notation import Notation
from plywise.errors import InputError, PositionError
from plywise.game import MoveName
from plywise.games.custom import literals


class ClassNotation(Notation[Any]):
    def __init__(self, game: GameType) -> None:
        super().__init__(game)
        self._class: Any = game.position_class or pkgutil.resolve_name(
            game.entry.abilities["position"]
        )
        self.sides = tuple(getattr(self._class, "sides", self.sides))

    def _has(self, method: str) -> bool:
        return callable(getattr(self._class, method, None))

    def start(self) -> Any:
        return self._class() if self.game.start is None else self.game.start

    def parse(self, text: str) -> Any:
        as_fields = not self._has("format") and text.startswith(f"{self._class.__name__}(")
        if as_fields or not self._has("parse"):
            return literals.read(text, self.start())
        try:
            position = self._class.parse(text)
        except InputError:
            raise
        except (ValueError, LookupError) as error:
            name = self.game.entry.title
            raise PositionError(f"{texts.quoted(text)} is no position of {name}: {error}") from None
        literals.check(position)
        return position

    def format(self, position: Any) -> str:
        if self._has("format") and self._has("parse"):
            return texts.one_line(str(position.format()))
        return literals.write(position)

    def check(self, position: Any) -> None:
        literals.check(position)
        if self.game.position_class is None:
            try:
                super().check(position)
            except InputError:
                raise
            except (ValueError, TypeError, LookupError) as error:
                raise PositionError(f"{position!r} is not a possible position: {error}") from None

    def name(self, position: Any, move: int) -> MoveName:
        return str(position.name(move)) if self._has("name") else int(move)

    def diagram(self, position: Any) -> list[str]:
        if self._class.__str__ is not object.__str__:
            return str(position).rstrip("\n").split("\n")
        shown = literals.fields_of(position)
        return [f"{name} {value}" for name, value in shown.items() if name != "player"]
