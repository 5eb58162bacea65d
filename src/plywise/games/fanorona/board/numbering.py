"""Numbers the positions with few stones, giving one number to all images of a position.

The side with fewer stones leads (the mover, if they are level). Its stones are turned to their
least image, whose place among the least images is the high digit of the number. The low digit is
the rank of the other side's stones among the points left. Where several symmetries give the
leaders' least image, the least rank counts, and the numbers of the others go unused.
"""

from collections.abc import Iterator
from itertools import count
from math import comb

import numpy as np

from plywise import jit
from plywise.games.fanorona import MAX_TABLE_STONES
from plywise.games.fanorona.board.bitboards import members
from plywise.games.fanorona.board.board import Board, Endgames
from plywise.search.tables.retrograde import Table
from plywise.search.tables.tablebase import MAX_POSITIONS

_WIDTH = 48
_CHOOSE = np.array([[comb(n, k) for n in range(_WIDTH)] for k in range(MAX_TABLE_STONES)])
"""The ways to choose k of n, by k and then n."""


def rank(stones: int, points: int) -> int:
    """The place of a set among the subsets of `points` of its size, in increasing order."""
    total, size = 0, 0
    while stones:
        size += 1
        total += int(_CHOOSE[size, jit.popcount(points & (stones & -stones) - 1)])
        stones &= stones - 1
    return total


def unrank(place: int, size: int, points: int) -> int:
    stones = 0
    for left in range(size, 0, -1):
        below = -1
        for fewer in range(_WIDTH):  # Without an early exit this is a few vector instructions.
            below += int(_CHOOSE[left, fewer] <= place)
        place -= int(_CHOOSE[left, below])
        point = below
        while jit.popcount(points & (2 << point) - 1) <= below:
            point = below + jit.popcount(~points & (2 << point) - 1)
        stones |= 1 << point
    return stones


def number(board: Board, own: int, other: int) -> int:
    endgames, mine, theirs = board.endgames, jit.popcount(own), jit.popcount(other)
    leaders, rest = (own, other) if mine <= theirs else (other, own)
    size = min(mine, theirs)
    entry = endgames.sets[endgames.first_set[size] + rank(leaders, board.points)]
    left = board.points ^ int(endgames.least[endgames.first_least[size] + entry.place])
    ways = int(_CHOOSE[max(mine, theirs), jit.popcount(left)])
    low, symmetries = ways, int(entry.symmetries)
    while symmetries:
        low = min(low, rank(board.image(jit.lowest(symmetries), rest), left))
        symmetries &= symmetries - 1
    return int(endgames.starts[mine, theirs]) + int(entry.place) * ways + low


def stones_of(board: Board, number: int) -> tuple[int, int]:
    """The mover's stones and the other side's."""
    endgames, index = board.endgames, 0
    while endgames.blocks[index].stop <= number:
        index += 1
    mine, theirs = int(endgames.blocks[index].mine), int(endgames.blocks[index].theirs)
    few, many = min(mine, theirs), max(mine, theirs)
    ways = int(_CHOOSE[many, jit.popcount(board.points) - few])
    place, low = divmod(number - int(endgames.starts[mine, theirs]), ways)
    leaders = int(endgames.least[endgames.first_least[few] + place])
    rest = unrank(low, many, board.points ^ leaders)
    return (leaders, rest) if mine <= theirs else (rest, leaders)


def lay_out(board: Board) -> dict[int, list[Table]]:
    """Fills in the board's numbering, and returns the tables for each total of stones.

    A table has both sides to move, since a paika leads from each to the other.
    """
    endgames, points, images = board.endgames, board.points.bit_count(), _images(board)
    tables: dict[int, list[Table]] = {}
    blocks, stop = [], 0
    for total in range(2, min(MAX_TABLE_STONES, 2 * board.army) + 1):
        if total % 2 == 0:
            _add_leaders(endgames, total // 2, next(images))
        of_total = []
        for few in range(max(1, total - board.army), total // 2 + 1):
            many, start = total - few, stop
            places = int(endgames.first_least[few + 1] - endgames.first_least[few])
            for mine, theirs in sorted({(few, many), (many, few)}):
                endgames.starts[mine, theirs] = stop
                stop += places * comb(points - few, many)
                blocks.append((stop, mine, theirs))
            of_total.append(Table(f"{many} against {few}", start, stop))
        if stop > MAX_POSITIONS:
            break
        tables[total] = of_total
    endgames.blocks = np.array(blocks, endgames.blocks.dtype)
    return tables


def _images(board: Board) -> Iterator[jit.Array]:
    """For 1, 2, 3... stones, every set in the order of its rank: a row for each symmetry."""
    moved = 1 << board.images[: board.symmetries].astype(np.int64)
    sets = np.zeros((board.symmetries, 1), np.int64)
    for size in count():
        sets = np.hstack(
            [
                sets[:, : comb(below, size)] | moved[:, [point]]
                for below, point in enumerate(members(board.points))
            ]
        )
        yield sets


def _add_leaders(endgames: Endgames, size: int, images: jit.Array) -> None:
    lowest = images.min(axis=0)
    sets = np.empty(len(lowest), endgames.sets.dtype)
    least, sets["place"] = np.unique(lowest, return_inverse=True)
    sets["symmetries"] = np.packbits(images == lowest, axis=0, bitorder="little")[0]
    endgames.sets = np.concatenate([endgames.sets, sets])
    endgames.least = np.concatenate([endgames.least, least])
    endgames.first_set[size + 1] = len(endgames.sets)
    endgames.first_least[size + 1] = len(endgames.least)
