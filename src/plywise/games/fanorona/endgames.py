"""The endgame tables of each board: where they are kept, and how many are built unasked."""

import threading
from functools import lru_cache
from pathlib import Path
from typing import Any

from plywise import paths
from plywise.errors import LimitError
from plywise.game import Json
from plywise.games.fanorona import FIRST_USE_STONES
from plywise.games.fanorona.board import numbering
from plywise.games.fanorona.board.board import Board, Endgames, board_of
from plywise.games.fanorona.rules import WHITE, Position
from plywise.search.tables import codes
from plywise.search.tables.tablebase import Tablebase

NUMBERING_VERSION = 1

_building = threading.Lock()


def path_for(board: Board) -> Path:
    """A tall board shares the tables of the wide one."""
    height, width = sorted((board.rows, board.columns))
    return paths.cache_folder() / "tables" / f"fanorona-{height}x{width}.tables"


def usual(board: Board) -> Endgames:
    """The tables that the engine uses: all that are stored, and at least the smallest."""
    with _building:
        return _cached(board.rows, board.columns, path_for(board))


@lru_cache(maxsize=16)
def _cached(rows: int, columns: int, path: Path) -> Endgames:
    return _load(board_of(rows, columns), FIRST_USE_STONES)


def extended(board: Board, stones: int, **building: Any) -> Endgames:
    """The tables up to `stones` and any more that are stored. Keywords go to `Tablebase.load`."""
    _cached.cache_clear()  # Windows cannot replace a file while it is mapped.
    try:
        return _load(board, stones, **building)
    finally:
        _cached.cache_clear()


def stones_within(board: Board, positions: int) -> int:
    """The most stones whose tables, with all the smaller ones, hold so many positions at most."""
    by_stones = numbering.lay_out(board.having(Endgames()))
    return max(total for total, tables in by_stones.items() if tables[-1].stop <= positions)


def _load(plain: Board, stones: int, **building: Any) -> Endgames:
    board = plain.having(Endgames())
    by_stones = numbering.lay_out(board)
    stones = min(stones, 2 * board.army)
    if stones not in by_stones:
        raise LimitError(
            f"tables of {stones} stones are too large: {board.name} has at most {max(by_stones)}"
        )
    path = path_for(board)
    tablebase = Tablebase(
        path,
        f"{path.stem}, numbering {NUMBERING_VERSION}",
        Position(0, 0, WHITE, board),
        [table for tables in by_stones.values() for table in tables],
        f"`plywise train {board.name} --stones N` rebuilds it",
    )
    results = tablebase.load(tablebase.tables.index(by_stones[stones][-1]) + 1, **building)
    board.endgames.results = results
    board.endgames.stones = max(
        total for total, tables in by_stones.items() if tables[-1].stop <= len(results)
    )
    return board.endgames


def census(endgames: Endgames) -> Json:
    """For each balance of stones in the tables, the mover's first: won/drawn/lost."""
    counts = {}
    for stop, mine, theirs in endgames.blocks.tolist():
        if mine + theirs <= endgames.stones:
            results = endgames.results[endgames.starts[mine, theirs] : stop]
            counts[f"{mine} against {theirs}"] = "{}/{}/{}".format(*codes.census(results))
    return counts
