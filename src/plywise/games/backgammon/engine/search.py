"""Expectiminimax over the network, for every state of the cube at once.

At each roll the search follows one play, the best by static evaluation. It weighs the cube at
every turn. A node's answer is a *row*: the five chances of the player on roll, and then for each
state of the cube that player's equity if they roll without doubling.
"""

import numpy as np

from plywise import jit
from plywise.games.backgammon.evaluate.bearoff import row_of
from plywise.games.backgammon.evaluate.chances import CHANCE_FIELDS, store_chances, stored_chances
from plywise.games.backgammon.evaluate.cube import STATES, CubeLadder, doubled, janowski
from plywise.games.backgammon.evaluate.evaluator import Evaluator, chances_of, shortlist
from plywise.games.backgammon.evaluate.network import PRUNING_WIDTH, pruning_sums
from plywise.games.backgammon.rules.board import Board, stored
from plywise.games.backgammon.rules.movegen import MAX_PLAYS, NO_PLAY, ROLL_CHANCE, ROLLS, played

EQUITY = CHANCE_FIELDS
"""Where a row's equities start."""
WIDTH = EQUITY + STATES
CACHE_SLOTS = 1 << 14

CONTACT_EFFICIENCY = 0.68
"""How much of a perfectly live cube's worth a real one has."""
SHORT_RACE_EFFICIENCY, LONG_RACE_EFFICIENCY = 0.6, 0.7
SHORT_RACE_PIPS, LONG_RACE_PIPS = 40, 120
EFFICIENCY_A_ROLL = 0.25
"""In the last rolls of a bear-off, for each roll after the coming one."""


class Worker(jit.Struct):
    """One thread's state."""

    evaluator: Evaluator
    ladder: CubeLadder
    halt: jit.Flag
    nodes: int
    most_nodes: int
    keys: jit.Array = jit.array(np.int64, CACHE_SLOTS)
    cached: jit.Array = jit.array(np.float32, CACHE_SLOTS, CHANCE_FIELDS)

    def must_stop(self) -> bool:
        return self.nodes >= self.most_nodes or self.halt.is_set()


def _efficiency(evaluator: Evaluator, board: Board) -> float:
    if board.is_over():
        return 0.0
    if board.is_bearoff():
        rolls = evaluator.bearoff.mean_rolls
        to_come = min(rolls[row_of(board.mover)], rolls[row_of(board.other)] + 0.5) - 1.0
        return float(min(SHORT_RACE_EFFICIENCY, EFFICIENCY_A_ROLL * to_come))
    if not board.is_race():
        return CONTACT_EFFICIENCY
    length = (board.mover.pips() - SHORT_RACE_PIPS) / (LONG_RACE_PIPS - SHORT_RACE_PIPS)
    gain = (LONG_RACE_EFFICIENCY - SHORT_RACE_EFFICIENCY) * min(max(length, 0.0), 1.0)
    return SHORT_RACE_EFFICIENCY + gain


def static_eval(worker: Worker, board: Board, turn: int, row: jit.Array) -> None:
    """The row with no search. The cache holds chances alone, so it serves any cube and score."""
    worker.nodes += 1
    key = board.digest()
    slot = key & CACHE_SLOTS - 1
    if worker.keys[slot] != key:
        worker.keys[slot] = key
        store_chances(chances_of(worker.evaluator, board), worker.cached[slot])
    chances = stored_chances(worker.cached[slot])
    store_chances(chances, row)
    janowski(worker.ladder, turn, chances, _efficiency(worker.evaluator, board), row[EQUITY:])


def back_up(ladder: CubeLadder, turn: int, row: jit.Array) -> None:
    """Lets the player on roll double where that is right, and turns the row to the other's view."""
    store_chances(stored_chances(row).flipped(), row)
    for state in range(ladder.states):
        equity = row[EQUITY + state]
        if ladder.may_double(turn, state):
            equity = max(equity, ladder.answered(turn, state, row[EQUITY + doubled(turn, state)]))
        row[EQUITY + state] = -equity


def best_play(
    worker: Worker, board: Board, turn: int, state: int, sums: jit.Array, roll: int, row: jit.Array
) -> int:
    """The statically best play with the cube in `state`. `row` is for its player."""
    plays = jit.scratch(np.int64, MAX_PLAYS)
    candidate = jit.scratch(np.float64, WIDTH)
    best = NO_PLAY
    for number in range(shortlist(worker.evaluator, board, sums, roll, plays)):
        static_eval(worker, played(board, plays[number]), 1 - turn, candidate)
        back_up(worker.ladder, 1 - turn, candidate)
        if number == 0 or _merit(candidate, state) > _merit(row, state):
            best = plays[number]
            for field in range(EQUITY + worker.ladder.states):
                row[field] = candidate[field]
    return best


def _merit(row: jit.Array, state: int) -> float:
    """Plays that all end in a pass are told apart by how they would fare without the cube."""
    return float(row[EQUITY + state] + 1e-6 * stored_chances(row).equity())


def _after_roll(
    worker: Worker, board: Board, turn: int, sums: jit.Array, roll: int, plies: int, row: jit.Array
) -> int:
    """Returns the play that is followed. `row` is for its player, `plies` - 1 rolls later."""
    play = best_play(worker, board, turn, 0, sums, roll, row)
    after = played(board, play)
    if plies == 1 or after.is_over() or worker.must_stop():
        return play
    after_sums = jit.scratch(np.float32, PRUNING_WIDTH)
    reply = jit.scratch(np.float64, WIDTH)
    pruning_sums(worker.evaluator.pruning, after.swapped(), after_sums)
    fields = EQUITY + worker.ladder.states
    for field in range(fields):
        row[field] = 0.0
    for next_roll in range(ROLLS):
        _after_roll(worker, after, 1 - turn, after_sums, next_roll, plies - 1, reply)
        for field in range(fields):
            row[field] += ROLL_CHANCE[next_roll] * reply[field]
    back_up(worker.ladder, 1 - turn, row)
    return play


def search_boards(
    worker: Worker, boards: jit.Array, turn: int, plies: int, first: int, step: int, out: jit.Array
) -> None:
    """Fills `out[board, roll]` with rows, or with no plies to search just `out[board, 0]`.

    A thread takes every `step`th of them from `first`. They are void if the worker had to stop.
    """
    sums = jit.scratch(np.float32, PRUNING_WIDTH)
    rolls = out.shape[1]
    for task in range(first, len(boards) * rolls, step):
        number, roll = task // rolls, task % rolls
        board = stored(boards[number])
        if plies == 0 or board.is_over():
            static_eval(worker, board, turn, out[number, roll])
        else:
            pruning_sums(worker.evaluator.pruning, board.swapped(), sums)
            _after_roll(worker, board, turn, sums, roll, plies, out[number, roll])


@jit.kernel
def back_up_all(ladder: CubeLadder, turn: int, rows: jit.Array) -> None:
    for number in range(len(rows)):
        back_up(ladder, turn, rows[number])
