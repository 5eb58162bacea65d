"""Finds a value by asking yes-or-no questions, and then the length of the win.

The first two questions are whether either player can win. Where a game has other outcomes than
win, draw and loss, further ones halve the range. Each search is given some nodes at a time, and
finds its earlier work in the table, so that two kinds of search can take turns.
"""

import math
from collections.abc import Callable
from contextlib import suppress

from plywise.search import hooks
from plywise.search.solve import alphabeta, proof_number
from plywise.search.solve.attempt import Attempt, Proof, Unproved
from plywise.search.solve.goal import Goal, new_goal
from plywise.search.solve.table import BUCKET_BYTES, FOREVER, Record, new_table

Search = Callable[[Goal], Record]


class Prover:
    def __init__(self, attempt: Attempt) -> None:
        self.attempt = attempt
        self.root = attempt.root
        self.table = new_table(attempt.memory_mb)
        self.low, self.high = -attempt.effort.scale, attempt.effort.scale
        """The value for the side to move lies between these."""
        self.looping = hooks.repetitions(self.root) > 0
        """Whether the game has cycles or very long lines, so that alpha-beta must deepen."""
        self.stuck = False
        """Whether the last search found that more nodes would not help it."""
        self._best: int | None = None
        self._goals: dict[tuple[int, float], Goal] = {}
        self._depths: dict[Goal, int] = {}
        self._win: tuple[Goal, int] | None = None

    @property
    def solved(self) -> bool:
        return self.low >= self.high

    @property
    def memory_mb(self) -> int:
        """What the table takes up by now."""
        return self.table.buckets * BUCKET_BYTES >> 20

    def by_alphabeta(self, nodes: int) -> None:
        prove = self.attempt.ready(alphabeta.prove, self._open_goals()[0], self.root, 1)

        def search(goal: Goal) -> Record:
            if not self.looping:
                record = Record(*prove(goal, self.root, alphabeta.UNLIMITED))
                self.looping = goal.too_deep
                return record
            while (depth := self._depths.get(goal, 0) + 1) <= goal.horizon:
                record = Record(*prove(goal, self.root, depth))
                if record.won or record.plies == FOREVER or not record.settles(depth):
                    return record
                self._depths[goal] = record.plies
            return Record(1, 0, 0)

        self.attempt.run(lambda: self._ask(search, nodes))

    def by_proof_number(self, nodes: int) -> None:
        prove = self.attempt.ready(proof_number.prove, self._open_goals()[0], self.root)
        self.attempt.run(lambda: self._ask(lambda goal: Record(*prove(goal, self.root)), nodes))

    def _ask(self, search: Search, nodes: int) -> None:
        """Gives some nodes to each open question, and to those that its answer opens."""
        asked: set[Goal] = set()
        self.stuck = True
        while goal := next((goal for goal in self._open_goals() if goal not in asked), None):
            asked.add(goal)
            self.attempt.grant(nodes)
            record = search(goal)
            if record.won or record.plies == FOREVER:
                self._learn(goal, record)
            elif record.disproof > 0:
                self.stuck = False

    def _open_goals(self) -> list[Goal]:
        mover, goals = self.root.player, []
        for attacker, low, high in (mover, self.low, self.high), (1 - mover, -self.high, -self.low):
            if max(low, 0) < high:
                middle = min((low + high) / 2, math.nextafter(high, 0))
                question = attacker, middle if low > 0 else 0.0
                if question not in self._goals:
                    self._goals[question] = new_goal(self.attempt.effort, self.table, *question)
                goals.append(self._goals[question])
        return goals

    def _learn(self, goal: Goal, record: Record) -> None:
        attacking = goal.attacker == self.root.player
        bound = goal.least_won if record.won else goal.most_denied
        if record.won == attacking:
            self.low, self._best = bound if attacking else -bound, goal.best
        else:
            self.high = bound if attacking else -bound
        if record.won and bound == goal.effort.scale:
            self._win = goal, record.plies

    def proof(self, nodes: int) -> Proof:
        """The value, once `solved`, with the length of a win if `nodes` are enough to find it."""
        plies = None
        if self._win:
            goal, most = self._win
            prove = self.attempt.ready(alphabeta.prove, goal, self.root, 1)
            self.attempt.grant(nodes)
            with suppress(Unproved):
                plies = self.attempt.run(lambda: self._length(prove, goal, most))
        best = hooks.legal_moves(self.root)[0] if self._best is None else self._best
        return Proof(self.low + 0.0, plies, int(best))

    def _length(
        self, prove: Callable[..., tuple[int, int, int]], goal: Goal, most: int
    ) -> int | None:
        """Bisects the length of a win, and keeps the move that wins soonest or loses latest."""
        # No lesser win may count now. The records still hold, since none of them rests on one.
        goal.threshold = math.nextafter(goal.effort.scale, 0)
        least = 1
        while least < most:
            # Short wins are cheap to find, so the depth starts low and at most doubles.
            depth = min((least + most - 1) // 2, 2 * least)
            record = Record(*prove(goal, self.root, depth))
            if not record.settles(depth):
                return None
            if record.won == (goal.attacker == self.root.player):
                self._best = goal.best
            least, most = (least, record.plies) if record.won else (record.plies + 1, most)
        return most
