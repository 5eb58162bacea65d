"""Random games given as explicit graphs, and slow but plain ways to value them."""

import itertools
import random
from typing import NamedTuple

import numpy as np

from plywise import jit
from plywise.game import CHANCE

END = 2


class Plan(jit.Struct):
    players: jit.Array = jit.buffer(np.int64)
    outcomes: jit.Array = jit.buffer(np.float64)
    exits: jit.Array = jit.buffer(np.int64, 2)


class Maze(NamedTuple):
    """A move is the number of an exit. Players follow one another in any order."""

    room: int
    player: int
    plan: Plan

    def moves(self):
        for door in range(self.plan.exits.shape[1]):  # noqa: UP028
            yield door

    def play(self, move):
        room = int(self.plan.exits[self.room, move])
        return Maze(room, min(1, int(self.plan.players[room])), self.plan)

    def outcome(self):
        return float(self.plan.outcomes[self.room]) if self.plan.players[self.room] == END else None


class DiceMaze(NamedTuple):
    room: int
    player: int
    plan: Plan

    moves = Maze.moves
    outcome = Maze.outcome

    def play(self, move):
        room = int(self.plan.exits[self.room, move])
        return DiceMaze(room, min(1, int(self.plan.players[room])), self.plan)

    def chances(self):
        yield 0, 0.25
        yield 1, 0.75


def maze_of(players, outcomes, exits, kind=Maze):
    plan = Plan(
        players=np.array(players), outcomes=np.array(outcomes, float), exits=np.array(exits)
    )
    return kind(0, players[0], plan)


def random_maze(seed, rooms, cycles, outcomes=(-1, 0, 1), players=(0, 1)):
    dice = random.Random(seed)
    ends = max(2, rooms // 6)
    inner = rooms - ends
    doors = 2 if CHANCE in players else dice.choice((2, 3))

    def exit_from(room):
        if cycles:
            return dice.randrange(rooms)
        return dice.randrange(room + 1, rooms if dice.random() < 0.2 else min(rooms, room + 6))

    return maze_of(
        [dice.choice(players) for _ in range(inner)] + [END] * ends,
        [dice.choice(outcomes) for _ in range(rooms)],
        [[exit_from(min(room, inner - 1)) for _ in range(doors)] for room in range(rooms)],
        DiceMaze if CHANCE in players else Maze,
    )


def minimax(plan):
    """Row n holds each room's value for player 0, if a game not over in n moves is drawn."""
    rows = [np.where(plan.players == END, plan.outcomes, 0.0)]
    for _ in range(len(plan.players)):
        after = rows[-1][plan.exits]
        backed = np.where(plan.players == 0, after.max(axis=1), after.min(axis=1))
        rows.append(np.where(plan.players == END, plan.outcomes, backed))
    return np.array(rows)


def best_of_all_strategies(plan, first_move=None):
    """Room 0's value for player 0, from the expected outcome of every pair of fixed strategies."""
    rooms = len(plan.players)
    owned = [np.flatnonzero(plan.players == player) for player in (0, 1)]

    def expected(choices):
        step = np.diag(plan.players == END).astype(float)
        for room in np.flatnonzero(plan.players == CHANCE):
            np.add.at(step[room], plan.exits[room], (0.25, 0.75))
        for room, door in zip(np.concatenate(owned), choices, strict=True):
            step[room, plan.exits[room, door if room or first_move is None else first_move]] = 1
        ends = np.where(plan.players == END, plan.outcomes, np.zeros(rooms))
        return np.linalg.matrix_power(step, 2**20)[0] @ ends

    ours, theirs = (list(itertools.product((0, 1), repeat=len(some))) for some in owned)
    return max(min(expected(one + other) for other in theirs) for one in ours)
