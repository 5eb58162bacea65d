"""Generates whole turns.

A turn is one integer: the moving stone and the stones that it takes as a set of points, then the
point where it ends, then a number that tells apart chains which leave the same board.
"""

from plywise import jit
from plywise.errors import LimitError
from plywise.games.fanorona.board.bitboards import POINTS, around, landings, line_of, neighbours

MAX_TURNS = 16384

_STONES_MASK = (1 << POINTS) - 1
_END_SHIFT = POINTS
_TWIN_SHIFT = POINTS + 6
_MAX_TWINS = 1 << 63 - _TWIN_SHIFT


def encode(lifted: int, end: int) -> int:
    """`lifted` is the moving stone's first point and the stones that it takes."""
    return lifted | end << _END_SHIFT


def lifted_by(turn: int) -> int:
    return turn & _STONES_MASK


def end_of(turn: int) -> int:
    return turn >> _END_SHIFT & 63


def twin(turn: int, number: int) -> int:
    """The turn that stands for another chain with the same result. The first is number 0."""
    return turn & (1 << _TWIN_SHIFT) - 1 | number << _TWIN_SHIFT


def twin_number(turn: int) -> int:
    return turn >> _TWIN_SHIFT


def onward(point: int, direction: int, enemies: int, free: int) -> int:
    """Where a stone that came to `point` in a direction can capture next. 0 is no direction."""
    return landings(1 << point, enemies) & free & ~jit.bit((point + direction) & 63)


def generate(own: int, other: int, empty: int, out: jit.Array, merged: bool) -> int:
    """Lists the legal turns. If `merged`, only one of the chains that leave the same board."""
    targets = landings(own, other) & empty
    if targets == 0:
        return paikas(own, empty, out)
    count, stones = 0, own & around(targets)
    while stones:
        start = jit.lowest(stones)
        stones &= stones - 1
        first = count
        count = _list_chains(start, 0, other, empty, 1 << start, out, count)
        if count - first > 2:  # Twins and the first step of the longer one make three.
            count = _settle_twins(out, first, count, merged)
    return count


def paikas(own: int, empty: int, out: jit.Array) -> int:
    count, stones = 0, own & around(empty)
    while stones:
        start = jit.lowest(stones)
        stones &= stones - 1
        ends = neighbours(start) & empty
        while ends:
            out[count] = encode(1 << start, jit.lowest(ends))
            count += 1
            ends &= ends - 1
    return count


def _list_chains(
    point: int, direction: int, enemies: int, free: int, lifted: int, out: jit.Array, count: int
) -> int:
    """Lists every way on from `point`. `free` is the empty points not yet visited."""
    ends = onward(point, direction, enemies, free)
    if ends == 0:
        return count
    while ends:
        end = jit.lowest(ends)
        ends &= ends - 1
        step = end - point
        for taken in (line_of(enemies, end + step, step), line_of(enemies, point - step, -step)):
            if taken:
                if count == len(out):
                    raise LimitError("a position has over 16,384 turns, which is the limit")
                out[count] = encode(lifted | taken, end)
                left = (free | taken) ^ 1 << end
                count = _list_chains(
                    end, step, enemies ^ taken, left, lifted | taken, out, count + 1
                )
    return count


def _settle_twins(out: jit.Array, first: int, end: int, merged: bool) -> int:
    """Drops or numbers the chains whose result is listed already. Returns the list's new end."""
    kept, seen = first, 0
    for index in range(first, end):
        turn, twins = int(out[index]), 0
        mark = jit.bit(jit.mix(turn) & 63)
        if seen & mark:
            for earlier in range(first, kept):
                twins += int(twin(int(out[earlier]), 0) == turn)
        seen |= mark
        if twins >= _MAX_TWINS:
            raise LimitError("a position has over 256 chains with one result, which is the limit")
        if twins == 0 or not merged:
            out[kept] = twin(turn, twins)
            kept += 1
    return kept


def count(own: int, other: int, empty: int) -> int:
    """The number of legal turns."""
    targets = landings(own, other) & empty
    total, stones = 0, own & around(targets or empty)
    while stones:
        start = jit.lowest(stones)
        stones &= stones - 1
        if targets:
            total += _count_chains(start, 0, other, empty)
        else:
            total += jit.popcount(neighbours(start) & empty)
    return total


def _count_chains(point: int, direction: int, enemies: int, free: int) -> int:
    total, ends = 0, onward(point, direction, enemies, free)
    if ends == 0:
        return 0
    while ends:
        end = jit.lowest(ends)
        ends &= ends - 1
        step = end - point
        for taken in (line_of(enemies, end + step, step), line_of(enemies, point - step, -step)):
            if taken:
                total += 1 + _count_chains(end, step, enemies ^ taken, (free | taken) ^ 1 << end)
    return total
