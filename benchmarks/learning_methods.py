"""Other ways to make samples, which `learning.py methods` compares with the one in use."""

import math
from contextlib import contextmanager
from unittest import mock

import numpy as np

from plywise import jit
from plywise.learning import features, lesson, td
from plywise.search import hooks

ROWS = 2**14
TABLE = 2**16


class TreeStrap(td.Players):
    """Each child of each root is a sample, with the value that the search found for it."""

    targets: jit.Array = jit.array(np.float32, ROWS)

    def record(self, position):
        pass

    def sample(self, position, target):
        if self.samples < ROWS:
            self.targets[self.samples] = target
            count = features.list_inputs(position, self.first.encoder.fields)
            td.store(self, count, position.player)

    def choose(self, evaluator, position, count):
        sign, best, chosen = hooks.sign(position), -math.inf, 0
        for index in range(count):
            child = position.play(int(self.room[0, index]))
            found = td.search(self, evaluator, child, sign, 1, 1, -math.inf, math.inf)
            if child.outcome() is None:
                self.sample(child, sign * found)
            found += self.noise * self.uniform()
            if found > best:
                best, chosen = found, int(self.room[0, index])
        return chosen


class Descent(TreeStrap):
    """Cohen-Solal's: best-first minimax that goes on to the end of the game, once for each move.

    Each inner node is a sample, with its minimax value when the game is over. No chance.
    """

    table: jit.Array = jit.array([("key", "i8"), ("value", "f8"), ("sample", "i8")], TABLE)

    def entry(self, evaluator, position):
        key = jit.mix(hooks.key(position))
        entry = self.table[key & TABLE - 1]
        if entry.key != key:
            entry.key, entry.sample = key, -1
            entry.value = td.search(self, evaluator, position, 1, 0, 1, -math.inf, math.inf)
        return entry

    def best(self, evaluator, position, noise):
        sign, best, chosen = hooks.sign(position), -math.inf, 0
        for index in range(hooks.list_moves(position, self.room[1])):
            move = int(self.room[1, index])
            found = sign * self.entry(evaluator, position.play(move)).value
            found += noise * self.uniform()
            if found > best:
                best, chosen = found, move
        return chosen, sign * best

    def descend(self, evaluator, position) -> None:
        if position.outcome() is None:
            self.descend(evaluator, position.play(self.best(evaluator, position, 0.0)[0]))
            found = 0.999 * self.best(evaluator, position, 0.0)[1]
            entry = self.entry(evaluator, position)
            entry.value = found
            if entry.sample >= 0:
                self.targets[entry.sample] = found
            elif self.samples < ROWS:
                entry.sample = self.samples
                self.sample(position, found)

    def choose(self, evaluator, position, count):
        if self.moves == 0:
            for index in range(TABLE):
                self.table[index].key = 0
        self.descend(evaluator, position)
        return self.best(evaluator, position, self.noise)[0]


@contextmanager
def _from_trees(kind):
    usual = lesson.Lesson.players

    def players(plan, start):
        with mock.patch.object(td, "Players", kind):
            made = usual(plan, start)
        made.make_room(ROWS, plan.width)
        return made

    def targets(plan, players, outcome):
        return plan.discount * players.targets[: players.samples]

    with mock.patch.multiple(lesson.Lesson, players=players, targets=targets):
        yield


METHODS = {
    "td-depth-1": lambda: mock.patch.object(lesson, "DEPTH", 1),
    "td-depth-2": lambda: mock.patch.object(lesson, "DEPTH", 2),
    "treestrap": lambda: _from_trees(TreeStrap),
    "descent": lambda: _from_trees(Descent),
}
