"""Ranks the moves of a position by Syzygy tablebases, which python-chess reads."""

import os
import struct
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import chess
import chess.syzygy

from plywise.errors import InputError
from plywise.games.chess.engine.scores import TABLEBASE_WIN
from plywise.games.chess.engine.syzygy import files
from plywise.games.chess.notation.boards import to_board
from plywise.games.chess.rules import FIFTY_MOVES, Position
from plywise.jit import popcount

FREE_HALFMOVES = 50
"""While a win needs no more of the fifty-move count than this, the search may choose its way."""
_WIN = 2


class RootRank(NamedTuple):
    """Of a root move, for the side that makes it."""

    rank: tuple[int, int]
    """Higher is better. Any move of the highest rank keeps the best result."""
    score: int


class Tablebases:
    def __init__(self, folders: Path) -> None:
        """`folders` may be several, joined as in PATH."""
        self.folders = folders
        self._tables = chess.syzygy.Tablebase()
        paths: list[Path] = []
        for folder in filter(None, str(folders).split(os.pathsep)):
            try:
                found = list(filter(self._tables.add_file, Path(folder).expanduser().iterdir()))
            except OSError as error:
                raise InputError(
                    f"cannot read the tablebases in {folder}: {error.strerror}"
                ) from error
            if not found:
                raise InputError(f"{folder} holds no Syzygy tables (.rtbw and .rtbz files)")
            paths += found
        self.most_pieces = max((len(path.stem) - len("v") for path in paths), default=0)
        self.wdl = files.load(paths)
        """The same tables, for the search."""

    def close(self) -> None:
        self._tables.close()

    def ranks(
        self, position: Position, moves: Sequence[int], history: Sequence[Position]
    ) -> dict[int, RootRank]:
        """Empty if the tables do not cover the position."""
        if position.castling or popcount(position.occupied) > self.most_pieces:
            return {}
        past = [earlier.key() for earlier in (*history[-FIFTY_MOVES:], position)]
        has_repeated = len(set(past[-position.halfmoves - 1 :])) < len(
            past[-position.halfmoves - 1 :]
        )
        try:
            return {move: self._rank(position.play(move), past, has_repeated) for move in moves}
        except chess.syzygy.MissingTableError:
            return {}
        except (OSError, ValueError, LookupError, ArithmeticError, struct.error) as error:
            raise InputError(f"a table in {self.folders} is damaged: {error}") from error

    def _rank(self, after: Position, past: list[int], has_repeated: bool) -> RootRank:
        board = to_board(after)
        if board.is_checkmate():
            return RootRank((_WIN, 0), TABLEBASE_WIN)
        result = -self._tables.probe_wdl(board)
        if result == 0 or past.count(after.key()) >= 2:
            return RootRank((0, 0), 0)
        # The count that will stand when a capture, a pawn's move or mate next resets it.
        count = after.halfmoves and after.halfmoves + abs(self._tables.get_dtz(board) or 0)
        if abs(result) < _WIN or count > FIFTY_MOVES:
            return RootRank((1, -count) if result > 0 else (-1, count), 0)
        if result < 0:
            return RootRank((-_WIN, count), -TABLEBASE_WIN)
        return RootRank(
            (_WIN, -count if has_repeated or count > FREE_HALFMOVES else 0), TABLEBASE_WIN
        )
