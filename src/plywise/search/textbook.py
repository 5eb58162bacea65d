"""Runs a fixed-depth search from a book under the limits of a request.

A depth alone gives exactly one search, so its nodes are those of the book. A limit of time or nodes
gives one search at each depth in turn. With no limit, a class constant `textbook_depth` is used.
"""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any, ClassVar

from plywise import jit
from plywise.game import CHANCE, MAX_DEPTH, Game, Limit, Request
from plywise.search import hooks
from plywise.search.control import supervise
from plywise.search.findings import Findings, Line
from plywise.search.walk import Place, Stopped, Walk

AFTER_INTERRUPT = Limit(time=0.05)
"""A single deep search that is cut short knows little, so a quick shallow one answers for it."""


class Textbook:
    """A subclass names its `kernel`, which takes the walk, a position and a Place."""

    kernel: jit.Kernel[..., float]
    walk_type: ClassVar[type[Walk]] = Walk

    def __init__(self) -> None:
        self.trace: Any = self.walk_type(halt=jit.Flag())
        self._run: Callable[..., float]

    def begin(self, position: Game, request: Request) -> None:
        self.trace.begin(position)

    def value(self, position: Game, at: Place) -> tuple[float, list[int]]:
        """One search: the value as player 0 sees it, and the best line."""
        return self._run(self.trace, position, at), self.trace.best_line(at.ply)

    def search(self, position: Game, request: Request) -> Findings:
        limit = request.limit
        if limit.unset and hasattr(position, "textbook_depth"):
            limit = Limit(depth=position.textbook_depth)
        self.begin(position, request)
        self._run = self.kernel.plain
        if request.compiled:
            self._run = self.kernel.prepare(self.trace, position, Place(1))
        single = limit == Limit(depth=limit.depth or 1)
        found = self._supervised(position, replace(request, limit=limit), single)
        if not single or self.trace.recording:
            return found
        if found.depth == 0:
            quick = Request(replace(AFTER_INTERRUPT, depth=limit.depth), top=request.top)
            shallow = self._supervised(position, quick, single=False)
            return replace(found, lines=shallow.lines, depth=shallow.depth)
        if found.depth > 1 and _decisive(position, found.lines[0]):
            # All wins are equal to these searches. Deepening finds the quickest of them.
            deepened = self._supervised(position, replace(request, limit=limit), single=False)
            if best := deepened.lines[0] if _decisive(position, deepened.lines[0]) else None:
                others = [line for line in found.lines if line.moves[0] != best.moves[0]]
                return replace(found, lines=[best, *others][: len(found.lines)])
        return found

    def _supervised(self, position: Game, request: Request, single: bool) -> Findings:
        walk, last = self.trace, request.limit.depth or MAX_DEPTH
        walk.nodes, walk.max_nodes = 0, request.limit.nodes or 2**62
        found = Findings([_unsearched(position)], 0, 0, 0.0)
        started = time.perf_counter()

        def deepen() -> None:
            nonlocal found
            for depth in range(last if single else 1, last + 1):
                walk.estimated = False
                value, lines = self._lines(position, depth, request.top or 1)
                over = _decisive(position, lines[0]) and position.player != CHANCE
                if over and not single:
                    lines = _timed(lines, found, depth)
                spent = time.perf_counter() - started
                found = Findings(lines, depth, walk.nodes, spent, value=value)
                if request.on_update:
                    request.on_update(found)
                if not walk.estimated or (over and len(lines) == 1):
                    return

        def work() -> None:
            with suppress(Stopped):
                deepen()

        run = supervise(work, walk.halt, request.limit.seconds(), request.stop)
        return replace(found, nodes=walk.nodes, seconds=run.seconds, interrupted=run.interrupted)

    def needs_every_move(self, position: Game) -> bool:
        """Whether the position's own value differs from that of its best move."""
        return False

    def _lines(self, position: Game, depth: int, top: int) -> tuple[float, list[Line]]:
        """The position's value and its best lines, for the side to move."""
        sign, root = hooks.sign(position), Place(depth)
        apart = self.needs_every_move(position)
        if position.player == CHANCE or top == 1 or apart:
            value, line = self.value(position, root)
            if position.player == CHANCE or not apart or self.trace.recording:
                return sign * value, [Line(line or _unsearched(position).moves, sign * value)]
        else:
            self.trace.nodes += 1
        lines = []
        for move in hooks.legal_moves(position):
            worth, line = self.value(position.play(move), root.after(move))
            lines.append(Line([move, *line], sign * worth))
        lines.sort(key=lambda line: -line.value)
        return sign * value if apart else lines[0].value, lines[:top]


def _decisive(position: Game, line: Line) -> bool:
    return abs(line.value) >= hooks.max_score(position)


def _timed(lines: list[Line], shallower: Findings, depth: int) -> list[Line]:
    """Puts first the quickest win or the slowest loss, when the search has seen one."""
    best, earlier = lines[0], shallower.lines[0]
    if earlier.plies is not None:
        best = earlier
    elif best.value < 0 and shallower.depth and earlier.moves[0] != best.moves[0]:
        best = Line(earlier.moves[:1], best.value, depth)
    else:
        best = replace(best, plies=depth)
    return [best, *(line for line in lines if line.moves[0] != best.moves[0])][: len(lines)]


def _unsearched(position: Game) -> Line:
    return Line(hooks.choices(position)[:1], hooks.sign(position) * hooks.estimate(position))
