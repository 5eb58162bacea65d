"""Turns of several steps: their protocol, and what the searches within one turn share.

A game opts in with a method `begin_turn()` that returns a `Turn` with no step made.
"""

import random
from collections.abc import Iterable
from typing import Any, ClassVar, Protocol, Self

import numpy as np

from plywise import jit
from plywise.errors import InputError, RulesError
from plywise.game import CHANCE, Request
from plywise.search import hooks
from plywise.search.control import supervise
from plywise.search.findings import Findings, Line
from plywise.search.trace import Trace


class Turn(Protocol):
    """An immutable turn in the making. It may end after any step."""

    def steps(self) -> Iterable[int]:
        """The steps that may come next."""

    def step(self, step: int) -> Self:
        """The turn after one more step."""

    def gain(self) -> float:
        """What its steps have taken so far. No step lowers it."""

    def bound(self) -> float:
        """At least the gain of every way to go on. The closer it is, the more is pruned."""

    def move(self) -> int:
        """What the position's `play` takes if the turn ends here."""


class Podium(jit.Struct):
    """The turns that take most among those met so far, best first, and the search's limits."""

    trace: Trace
    halt: jit.Flag
    player: int
    node_limit: int
    nodes: int
    count: int
    moves: jit.Array = jit.buffer(np.int64)
    gains: jit.Array = jit.buffer(np.float64)

    def must_stop(self) -> bool:
        """Never before there is a move to answer with."""
        return self.count > 0 and (self.nodes >= self.node_limit or self.halt.is_set())

    def to_beat(self) -> float:
        return float(self.gains[self.count - 1]) if self.count == len(self.gains) else -np.inf

    def visit(self, parent: int, step: int) -> int:
        self.nodes += 1
        return self.trace.visit(parent, step, self.player, -np.inf, np.inf)

    def offer(self, turn: Turn) -> None:
        move, gain = turn.move(), turn.gain()
        if gain <= self.to_beat():
            return
        for index in range(self.count):
            if self.moves[index] == move:
                return
        self.count = min(self.count + 1, len(self.gains))
        place = self.count - 1
        while place > 0 and self.gains[place - 1] < gain:
            self.moves[place], self.gains[place] = self.moves[place - 1], self.gains[place - 1]
            place -= 1
        self.moves[place], self.gains[place] = move, gain


class StepSearch:
    """Runs a search of one turn's steps. A line's value is what the turn takes."""

    kernel: ClassVar[jit.Kernel[[Turn, Podium], None]]
    usual_top: ClassVar[int]

    def __init__(self) -> None:
        self.trace = Trace()

    def search(self, position: Any, request: Request) -> Findings:
        if not hooks.has(position, "begin_turn"):
            raise InputError(
                f"{request.algorithm} searches the steps within one turn, as in Fanorona, but "
                "this game has no begin_turn() method; try alphabeta or engine"
            )
        if position.player == CHANCE:
            raise InputError(f"{request.algorithm} needs a position in which a player is to move")
        top, halt = request.top or self.usual_top, jit.Flag()
        podium = _podium(top, self.trace, halt, position.player, request.limit.nodes)
        turn, kernel = position.begin_turn(), type(self).kernel
        explore = kernel.prepare(turn, podium) if request.compiled else kernel.plain

        def reply_to(move: int) -> tuple[float, float]:
            after = position.play(move)
            if (outcome := after.outcome()) is not None:
                return -outcome * hooks.sign(position), 0.0
            if after.player != 1 - position.player or halt.is_set():
                return 0.0, 0.0
            reply = _podium(1, Trace(), halt, after.player, None)
            explore(after.begin_turn(), reply)
            return 0.0, reply.to_beat()

        def work() -> list[Line]:
            explore(turn, podium)
            if podium.count == 0:
                raise RulesError("a turn has no first step, but the position's outcome() is None")
            if podium.gains[0] > 0:
                found = zip(podium.moves[: podium.count].tolist(), podium.gains, strict=False)
                return [Line([move], float(gain)) for move, gain in found]
            # Nothing can be taken, so the best move is one that leaves least to be taken.
            moves = hooks.legal_moves(position)
            random.Random(jit.hash_of(request.seed or 0, hooks.key(position))).shuffle(moves)
            return [Line([move], 0.0) for move in sorted(moves, key=reply_to)[:top]]

        run = supervise(work, halt, request.limit.seconds(), request.stop)
        return Findings(run.value, 1, podium.nodes, run.seconds, run.interrupted)


def _podium(size: int, trace: Trace, halt: jit.Flag, player: int, nodes: int | None) -> Podium:
    moves, gains = np.empty(size, np.int64), np.empty(size, np.float64)
    return Podium(
        trace=trace, halt=halt, player=player, node_limit=nodes or 2**62, moves=moves, gains=gains
    )
