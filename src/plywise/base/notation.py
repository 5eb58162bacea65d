"""A game's positions and moves as text. This base class serves any game through its hooks."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from functools import cached_property
from typing import Any, Generic, TypeVar, cast

from rich.markup import escape

from plywise import text as texts
from plywise.base.entry import Variant
from plywise.errors import IllegalMoveError
from plywise.game import CHANCE, Json, MoveName, Result
from plywise.search import hooks

P = TypeVar("P")


class Notation(Generic[P]):
    """Parsing is the gate to compiled code: what `parse` and `parse_move` return is safe to play.

    A built-in game subclasses this. Its position class has a method `game_name()` that returns the
    name of its `GameType`, by which a bare position finds its notation and its engine.
    """

    sides: tuple[str, ...] = ("First player", "Second player")
    move_example = ""
    """Shown at the prompt: "e4 or e2e4"."""

    def __init__(self, game: Variant) -> None:
        """Raises InputError if the game's argument is no good."""
        self.game = game

    def start(self) -> P:
        raise NotImplementedError

    def parse(self, text: str) -> P:
        """Raises PositionError for a malformed or impossible position."""
        raise NotImplementedError

    def format(self, position: P) -> str:
        """One line that `parse` reads back."""
        raise NotImplementedError

    def read(self, text: str | None) -> P:
        """The position in a user's untidy text, or the start if there is none."""
        return self.start() if text is None else self.parse(texts.tidy(text).strip())

    def read_file(self, data: bytes) -> P:
        """The position in a file."""
        return self.read(texts.decode(data))

    def check(self, position: P) -> None:
        """Refuses a position built by a program if it is not safe to search."""
        self.parse(self.format(position))

    def legal(self, position: Any) -> list[int]:
        """The moves or chance events that may come next; none once the game is over."""
        if position.outcome() is not None:
            return []
        if position.player == CHANCE:
            return [move for move, _ in hooks.chances(position)]
        return hooks.legal_moves(position)

    def own_position(self, position: P) -> object:
        """A position as programs have it: in a user's game, the object of their own class."""
        return position

    def own_move(self, position: P, move: int) -> Hashable:
        """A move or chance event as the `play` of `own_position` takes it."""
        return move

    def published(self, position: P, move: int) -> object:
        """A move as the library returns it: its name, or in a game with none the user's value."""
        return self.name(position, move)

    def code_of(self, position: P, own_move: object) -> int:
        """The inverse of `own_move`. Raises IllegalMoveError."""
        for move in self.legal(position):
            if self.own_move(position, move) == own_move:
                return move
        raise IllegalMoveError(f"{own_move!r} is not legal here")

    def searched(self, own: Any) -> P:
        """The inverse of `own_position`."""
        return cast(P, own)

    def successors(self, position: Any) -> list[Json]:
        """The answer of `plywise moves`."""
        return [
            {"move": self.name(position, move), "position": self.format(position.play(move))}
            for move in self.legal(position)
        ]

    def name(self, position: P, move: int) -> MoveName:
        """A move or chance event as JSON has it."""
        return move

    def label(self, position: P, move: int) -> str:
        """A move or chance event as people write it."""
        return str(self.name(position, move))

    def parse_move(self, position: P, text: str) -> int:
        """Reads a name or a label. Raises a MoveError that says why the move cannot be played."""
        wanted = texts.one_line(text)
        named = {str(self.name(position, move)): move for move in self.legal(position)}
        alike = [move for name, move in named.items() if name.lower() == wanted.lower()]
        if wanted in named or len(alike) == 1:
            return named.get(wanted, alike[0])
        choices = ", ".join(list(named)[:20]) + (", …" if len(named) > 20 else "")
        advice = f"the legal moves are {choices}" if named else "the game is over"
        raise IllegalMoveError(f"{texts.quoted(wanted)} is not legal here: {advice}")

    def result(self, position: Any, history: Sequence[Any] = ()) -> Result | None:
        """How the game has ended, if it has. `history` is the earlier positions."""
        outcome = position.outcome()
        if outcome is not None:
            return Result(float(outcome), self.ending(position))
        times = hooks.repetitions(position)
        if times and len(history) >= times - 1:
            key = hooks.key(position)
            if 1 + sum(hooks.key(earlier) == key for earlier in history) >= times:
                return Result(0.0, "threefold repetition" if times == 3 else "repetition")
        return None

    def counts_points(self) -> bool:
        """Whether a result may be worth more than one win."""
        start: Any = self.start()
        return hooks.max_score(start) > 1

    def sign(self, position: Any) -> int:
        """Turns a value for the side to move into player 0's, and back."""
        return hooks.sign(position)

    def ending(self, position: P) -> str:
        """Why a finished position is finished."""
        return "end of the game"

    def diagram(self, position: P) -> list[str]:
        """A small board in plain characters, one string a row, for the nodes of a drawn tree."""
        return [self.format(position)]

    def render(self, position: P, side: int = 0) -> str:
        """The board for a terminal, as Rich markup, seen from one side."""
        return escape(texts.printable("\n".join(self.diagram(position))))

    def svg(self, position: P) -> str:
        """The board for a notebook."""
        from plywise.search.tree.pictures import position_svg

        return position_svg(self.diagram(position), self.format(position))

    def view(self, position: P) -> Json:
        """All that the web app needs to draw the position and to offer its moves without rules."""
        moves = [
            {"move": str(self.name(position, move)), "label": self.label(position, move)}
            for move in self.legal(position)
        ]
        return {"diagram": self.diagram(position), "moves": moves}


class NotatedGame(Variant):
    """A variant with its notation, which is all that a session or an analyst needs of a game."""

    @cached_property
    def notation(self) -> Notation[Any]:
        notation: Notation[Any] = self.ability("notation")(self)
        return notation
