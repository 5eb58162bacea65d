"""A turn in the making, one step at a time: for naming turns, and for the searches within one.

A step is one integer: the point that the stone leaves, the point that it reaches, and its kind.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from plywise import jit
from plywise.games.fanorona.board import turns
from plywise.games.fanorona.board.bitboards import EVERYWHERE, around, landings, line_of, neighbours

PAIKA, APPROACH, WITHDRAWAL = 0, 1, 2

Path = tuple[int, ...]
"""The steps of a turn."""


def new_step(start: int, end: int, kind: int) -> int:
    return start | end << 6 | kind << 12


def start_of(step: int) -> int:
    return step & 63


def end_of(step: int) -> int:
    return step >> 6 & 63


def kind_of(step: int) -> int:
    return step >> 12


def _line(enemies: int, start: int, end: int, kind: int) -> int:
    if kind == APPROACH:
        return line_of(enemies, 2 * end - start, end - start)
    return line_of(enemies, 2 * start - end, start - end) if kind == WITHDRAWAL else 0


class Chain(NamedTuple):
    """The `Turn` of `plywise.search.steps`. The sets are as they stand after its steps."""

    own: int
    other: int
    free: int
    """The empty points on which the moving stone has not been."""
    origin: int
    """The moving stone's first point as a set, which is empty before the first step."""
    taken: int
    last: int
    """The last step."""

    def steps(self) -> Iterator[int]:
        stones, targets = self.own, landings(self.own, self.other) & self.free
        if self.origin:
            point = end_of(self.last)
            stones = 1 << point if self.taken else 0
            targets = turns.onward(point, point - start_of(self.last), self.other, self.free)
        quiet = self.origin == 0 and targets == 0
        if quiet:
            targets = self.free
        stones &= around(targets)
        while stones:
            start = jit.lowest(stones)
            stones &= stones - 1
            ends = neighbours(start) & targets
            while ends:
                end = jit.lowest(ends)
                ends &= ends - 1
                for kind in range(PAIKA, WITHDRAWAL + 1):
                    if (quiet and kind == PAIKA) or _line(self.other, start, end, kind):
                        yield new_step(start, end, kind)

    def step(self, step: int) -> Chain:
        start, end = start_of(step), end_of(step)
        line = _line(self.other, start, end, kind_of(step))
        own, free = self.own ^ (1 << start | 1 << end), (self.free | line) ^ 1 << end
        origin = self.origin if self.origin else 1 << start
        return Chain(own, self.other ^ line, free, origin, self.taken | line, step)

    def gain(self) -> float:
        return float(jit.popcount(self.taken))

    def move(self) -> int:
        return turns.encode(self.origin | self.taken, end_of(self.last))

    def bound(self) -> float:
        """The gain if the stone took every enemy in a line with any step that it might yet make.

        Its reach is flooded over the steps that would capture on the present board, onto points
        that are free or that such a step might clear. No real chain can do more, since captures
        only shorten the enemy's lines.
        """
        if self.origin and not self.taken:
            return 0.0
        reach, doomed, known = 1 << end_of(self.last) if self.origin else self.own, 0, (0, 0)
        while known != (reach, doomed):
            known, starts = (reach, doomed), reach
            while starts:
                start = jit.lowest(starts)
                starts &= starts - 1
                ends = landings(1 << start, self.other) & (self.free | doomed)
                reach |= ends
                while ends:
                    end = jit.lowest(ends)
                    ends &= ends - 1
                    doomed |= _line(self.other, start, end, APPROACH)
                    doomed |= _line(self.other, start, end, WITHDRAWAL)
        return float(jit.popcount(self.taken | doomed))

    def after(self, path: Path) -> Chain:
        chain = self
        for step in path:
            chain = chain.step(step)
        return chain

    def paths(self, within: int = EVERYWHERE) -> Iterator[Path]:
        """Every way to go on that moves and takes only stones on these points."""
        for step in self.steps():
            longer = self.step(step)
            if (longer.origin | longer.taken) & ~within == 0:
                yield (step,)
                yield from ((step, *rest) for rest in longer.paths(within))

    def twins(self, move: int) -> list[Path]:
        """The paths with the result of a move, in the order of their numbers: shortest first."""
        paths = self.paths(turns.lifted_by(move))
        result = turns.twin(move, 0)
        return sorted((path for path in paths if self.after(path).move() == result), key=len)
