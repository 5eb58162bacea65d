"""A turn in the making, one step at a time: for naming turns, and for the searches within one."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from plywise.games.fanorona import turns
from plywise.games.fanorona.bitboards import around, landings, line_of, members, neighbours

APPROACH, WITHDRAWAL, PAIKA = "A", "W", ""


class Step(NamedTuple):
    start: int
    end: int
    kind: str
    taken: int


class Chain(NamedTuple):
    """The `Turn` of `plywise.search.steps`. The three sets are as they stand after its steps."""

    own: int
    other: int
    empty: int
    path: tuple[Step, ...] = ()

    @property
    def taken(self) -> int:
        return sum(step.taken for step in self.path)

    @property
    def gain(self) -> float:
        return self.taken.bit_count()

    @property
    def move(self) -> int:
        return turns.encode(1 << self.path[0].start | self.taken, self.path[-1].end)

    @property
    def free(self) -> int:
        """The empty points on which the moving stone has not been."""
        return self.empty & ~sum(1 << step.start for step in self.path)

    def extensions(self) -> list[Chain]:
        return [self._after(step) for step in self._steps()]

    def completions(self) -> Iterator[Chain]:
        """Every turn that goes on from here, each before its own continuations."""
        for chain in self.extensions():
            yield chain
            yield from chain.completions()

    def bound(self) -> float:
        """The gain if the stone took every enemy in a line with any step that it might yet make.

        Its reach is flooded over the steps that would capture on the present board, onto points
        that are free or that such a step might clear. No real chain can do more, since captures
        only shorten the enemy's lines.
        """
        if self.path and self.path[-1].kind == PAIKA:
            return 0
        reach, doomed = 1 << self.path[-1].end if self.path else self.own, 0
        while True:
            before = (reach, doomed)
            for start in members(reach):
                for step in self._captures(start, landings(1 << start, self.other)):
                    if (self.free | doomed) >> step.end & 1:
                        reach |= 1 << step.end
                        doomed |= step.taken
            if (reach, doomed) == before:
                return self.gain + doomed.bit_count()

    def _steps(self) -> Iterator[Step]:
        if self.path:
            start, end, kind, _ = self.path[-1]
            if kind != PAIKA:
                yield from self._captures(
                    end, turns.onward(end, end - start, self.other, self.free)
                )
        elif targets := landings(self.own, self.other) & self.empty:
            for start in members(self.own & around(targets)):
                yield from self._captures(start, targets)
        else:
            for start in members(self.own):
                for end in members(neighbours(start) & self.empty):
                    yield Step(start, end, PAIKA, 0)

    def _captures(self, start: int, ends: int) -> Iterator[Step]:
        for end in members(neighbours(start) & ends):
            direction = end - start
            if taken := line_of(self.other, end + direction, direction):
                yield Step(start, end, APPROACH, taken)
            if taken := line_of(self.other, start - direction, -direction):
                yield Step(start, end, WITHDRAWAL, taken)

    def _after(self, step: Step) -> Chain:
        moved = 1 << step.start | 1 << step.end
        empty = self.empty ^ moved | step.taken
        return Chain(self.own ^ moved, self.other ^ step.taken, empty, (*self.path, step))
