"""The bookkeeping of the textbook searches, kept apart so that each reads as it does in a book.

Values are as player 0 sees them, so player 0 is MAX and player 1 is MIN.
"""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from plywise import jit
from plywise.errors import RulesError
from plywise.game import Game
from plywise.search import hooks, trace

MAX, MIN = 0, 1
MAX_PLY = 250
"""Chance events count too, so that dice that are thrown again for ever cannot overrun the stack."""


class Stopped(Exception):
    """The time or the nodes have run out."""


class Place(NamedTuple):
    """Where a search stands in its tree."""

    depth: int
    """How many more moves by players it may look at."""
    ply: int = 0
    move: int = 0
    """The one that led here."""
    node: int = trace.NO_PARENT
    """This node's name in the trace, or its parent's until it is visited."""

    def after(self, move: int) -> "Place":
        return Place(self.depth - 1, self.ply + 1, move, self.node)

    def after_chance(self, event: int) -> "Place":
        return Place(self.depth, self.ply + 1, event, self.node)


def worst_for(player: int) -> float:
    return -math.inf if player == MAX else math.inf


def better(player: int, value: float, best: float) -> bool:
    return value > best if player == MAX else value < best


class Walk(trace.Trace):
    """Counts nodes, watches the limits, keeps the best line and logs what happens."""

    halt: jit.Flag
    nodes: int
    max_nodes: int
    lowest: float
    highest: float
    """No value lies outside these two."""
    surest: float
    """The largest estimate: just short of a win."""
    estimated: bool
    """Whether the depth limit has cut any line short."""
    room: jit.Array = jit.buffer(np.int64, 2)
    """For the moves at each ply."""
    lines: jit.Array = jit.array(np.int64, MAX_PLY + 2, MAX_PLY + 2)
    line_ends: jit.Array = jit.array(np.int64, MAX_PLY + 2)
    """The best line from a ply is `lines[ply, ply : line_ends[ply]]`. It ends at chance."""

    def begin(self, position: Game) -> None:
        scale = hooks.max_score(position)
        self.lowest, self.highest = getattr(position, "score_range", (-scale, scale))
        self.surest = math.nextafter(scale, 0)
        self.nodes = 0
        if self.room.shape[1] != hooks.max_moves(position):
            self.room = np.empty((MAX_PLY + 1, hooks.max_moves(position)), np.int64)

    def enter(self, position: Game, at: Place, alpha: float, beta: float) -> Place:
        if self.nodes >= self.max_nodes or self.halt.is_set():
            raise Stopped
        self.nodes += 1
        self.line_ends[at.ply] = at.ply
        node = self.visit(at.node, at.move, position.player, alpha, beta)
        return Place(at.depth, at.ply, at.move, node)

    @jit.inline
    def leaf_value(self, position: Game, at: Place) -> float | None:
        """The outcome of a finished game, an estimate at the depth limit, and otherwise None."""
        outcome = position.outcome()
        if outcome is not None:
            self.settle(at.node, trace.OUTCOME, outcome + 0.0)
            return outcome + 0.0
        if at.depth > 0 and at.ply < MAX_PLY:
            return None
        self.estimated = True
        estimate = max(-self.surest, min(self.surest, float(hooks.evaluate(position))))
        self.settle(at.node, trace.ESTIMATE, estimate)
        return estimate

    def moves(self, position: Game, at: Place) -> Iterable[int]:
        return hooks.each_move(position, self.room[at.ply])

    def prefer(self, at: Place, move: int) -> None:
        """Notes the move that was just searched as the best so far."""
        end = self.line_ends[at.ply] = self.line_ends[at.ply + 1]
        self.lines[at.ply, at.ply] = move
        for ply in range(at.ply + 1, end):
            self.lines[at.ply, ply] = self.lines[at.ply + 1, ply]

    def back_up(self, at: Place, value: float) -> float:
        if math.isinf(value):
            raise RulesError("a position has no moves, but its outcome() is None")
        self.settle(at.node, trace.BACKED_UP, value)
        return value

    def cut_off(self, at: Place, bound: float) -> float:
        self.settle(at.node, trace.CUT_OFF, bound)
        return bound

    def best_line(self, ply: int) -> list[int]:
        line: list[int] = self.lines[ply, ply : self.line_ends[ply]].tolist()
        return line
