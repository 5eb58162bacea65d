"""Names openings by position, so that a transposition gets the name of the line that it joins.

`names.tsv` is the table of lichess-org/chess-openings, which its contributors put under CC0.
"""

from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

import chess

from plywise.base.coaching import Opening
from plywise.base.game_type import GameType
from plywise.games.chess.notation.boards import stored_key, to_board
from plywise.games.chess.rules import Position

MAX_PLIES = 50
"""No named line is this long, even with some moves wasted on the way."""


@cache
def _theory() -> dict[int, Opening | None]:
    """Every position on the way to a named one, with its own name if it has one."""
    rows = Path(__file__).with_name("names.tsv").read_text(encoding="utf-8").splitlines()[1:]
    lines = [
        ([word for word in pgn.split() if not word.endswith(".")], Opening(eco, name))
        for eco, name, pgn in (row.split("\t") for row in rows)
    ]
    theory: dict[int, Opening | None] = {}
    board, played = chess.Board(), list[str]()
    for moves, opening in sorted(lines):  # Neighbours share most of their moves.
        while played != moves[: len(played)]:
            played.pop()
            board.pop()
        for move in moves[len(played) :]:
            played.append(move)
            board.push_san(move)
            theory.setdefault(stored_key(board), None)
        theory[stored_key(board)] = opening
    return theory


def is_theory(key: int) -> bool:
    """Whether the position with this `stored_key` is on a known line."""
    return key in _theory()


def last_named(keys: Iterable[int]) -> Opening | None:
    """A game's opening, from the `stored_key` of each of its positions in order."""
    return next(filter(None, map(_theory().get, reversed(list(keys)))), None)


class ChessOpenings:
    """The `openings` ability."""

    def __init__(self, game: GameType) -> None:
        pass

    def name(self, position: Position, history: Sequence[Position] = ()) -> dict[str, str] | None:
        """The `eco` and `name` of the position, or else of the last named one before it."""
        positions = [*history[:MAX_PLIES], position]
        opening = last_named(stored_key(to_board(one)) for one in positions)
        return opening._asdict() if opening else None
