"""The one-sided bear-off database: each home board's chances of needing so many rolls."""

import io
import math
import zipfile
from contextlib import suppress
from functools import cache

import numpy as np

from plywise import jit, paths
from plywise.errors import StorageError
from plywise.games.backgammon.evaluate.chances import Chances
from plywise.games.backgammon.rules.board import CHECKERS, HOME_POINTS, Board, Side
from plywise.games.backgammon.rules.movegen import (
    HIGH_DIE,
    LOW_DIE,
    MAX_PLAYS,
    ROLL_CHANCE,
    ROLLS,
    list_plays,
    played,
)

HOME_BOARDS = math.comb(CHECKERS + HOME_POINTS, HOME_POINTS)
MOST_ROLLS = 32
MOST_ROLLS_TO_SAVE = 4
_FILE = "backgammon-bearoff-1.npz"
"""The number is the format's version."""

_CHOOSE = np.array(
    [[math.comb(n + place, place + 1) for n in range(CHECKERS + 1)] for place in range(HOME_POINTS)]
)


class Bearoff(jit.Struct):
    """Each row is a home board, played so as to need the fewest rolls on average."""

    finish: jit.Array = jit.buffer(np.float32, 2)
    """The chance of bearing off the last checker with exactly so many rolls."""
    save: jit.Array = jit.buffer(np.float32, 2)
    """The same for the first checker, which saves the gammon."""
    mean_rolls: jit.Array = jit.buffer(np.float64)


def row_of(side: Side) -> int:
    """A home board's row, with any other checkers put on the 6 point. Every play lowers it."""
    row = 0
    for place in range(HOME_POINTS):
        row += _CHOOSE[place, side.within(-1 << HOME_POINTS - 1 - place)]
    return int(row)


def _side_in(row: int) -> Side:
    side = Side(0, 0, 0, 0)
    for index in range(HOME_POINTS):
        place = HOME_POINTS - 1 - index
        checkers = CHECKERS
        while _CHOOSE[place, checkers] > row:
            checkers -= 1
        row -= _CHOOSE[place, checkers]
        # `checkers` stand on this point or beyond it: move them up from the point before.
        for _ in range(checkers):
            side = side.minus(1 << index >> 1).plus(1 << index)
    return side


def bearoff_chances(table: Bearoff, board: Board) -> Chances:
    """The chances of the side to roll, when both sides have all their checkers home."""
    mover, other = row_of(board.mover), row_of(board.other)
    win, other_is_on = 0.0, 0.0
    for rolls in range(MOST_ROLLS - 1, 0, -1):
        other_is_on += table.finish[other, rolls]
        win += table.finish[mover, rolls] * other_is_on
    win_gammon, lose_gammon, other_needs, mover_needs = 0.0, 0.0, 0.0, 0.0
    for rolls in range(MOST_ROLLS_TO_SAVE - 1, 0, -1):
        other_needs += table.save[other, rolls]
        win_gammon += table.finish[mover, rolls] * other_needs
        lose_gammon += table.finish[other, rolls] * mover_needs
        mover_needs += table.save[mover, rolls]
    return Chances(min(win, 1.0), win_gammon, 0.0, lose_gammon, 0.0)


@jit.kernel
def _fill(table: Bearoff, mean_to_save: jit.Array) -> None:
    plays = jit.scratch(np.int64, MAX_PLAYS)
    table.finish[0, 0] = table.save[0, 0] = 1.0
    for row in range(1, HOME_BOARDS):
        board = Board(_side_in(row), Side(0, 0, 0, 0))
        saved = board.mover.off() > 0
        table.save[row, 0] = 1.0 if saved else 0.0
        for roll in range(ROLLS):
            quickest = safest = -1
            for number in range(list_plays(board, HIGH_DIE[roll], LOW_DIE[roll], plays)):
                after = row_of(played(board, plays[number]).other)
                if quickest < 0 or table.mean_rolls[after] < table.mean_rolls[quickest]:
                    quickest = after
                if safest < 0 or mean_to_save[after] < mean_to_save[safest]:
                    safest = after
            _add_roll(table.finish, table.mean_rolls, row, quickest, ROLL_CHANCE[roll])
            if not saved:
                _add_roll(table.save, mean_to_save, row, safest, ROLL_CHANCE[roll])


def _add_roll(rolls: jit.Array, means: jit.Array, row: int, after: int, chance: float) -> None:
    means[row] += chance * (1.0 + means[after])
    for needed in range(1, rolls.shape[1]):
        rolls[row, needed] += chance * rolls[after, needed - 1]


def build() -> Bearoff:
    table = Bearoff(
        finish=np.zeros((HOME_BOARDS, MOST_ROLLS), np.float32),
        save=np.zeros((HOME_BOARDS, MOST_ROLLS_TO_SAVE), np.float32),
        mean_rolls=np.zeros(HOME_BOARDS),
    )
    _fill(table, np.zeros(HOME_BOARDS))
    return table


def _read() -> Bearoff | None:
    """The cached table, if it is whole. The archive's checksums show any damage."""
    try:
        with np.load(paths.cache_folder() / _FILE) as file:
            table = Bearoff(**{name: file[name] for name in ("finish", "save", "mean_rolls")})
    except (OSError, ValueError, TypeError, KeyError, EOFError, RuntimeError, zipfile.BadZipFile):
        return None
    shapes = table.finish.shape, table.save.shape, table.mean_rolls.shape
    wanted = (HOME_BOARDS, MOST_ROLLS), (HOME_BOARDS, MOST_ROLLS_TO_SAVE), (HOME_BOARDS,)
    return table if shapes == wanted else None


@cache
def database() -> Bearoff:
    """The table, built on first use and kept in the cache folder if that can be written."""
    table = _read()
    if table is None:
        table = build()
        content = io.BytesIO()
        np.savez(content, finish=table.finish, save=table.save, mean_rolls=table.mean_rolls)
        with suppress(StorageError):
            paths.write_atomically(paths.cache_folder() / _FILE, content.getvalue())
    return table
