"""The networks, and the arithmetic that runs them on one board.

A first layer takes four inputs for each place where a side's checkers can be, then the computed
inputs, then a constant 1. What the four add up to is worked out beforehand for every number of
checkers, so a board costs one row of weights for each occupied point.
"""

import math

import numpy as np

from plywise import jit
from plywise.games.backgammon.evaluate.chances import Chances
from plywise.games.backgammon.evaluate.features import CONTACT_INPUTS, RACE_INPUTS
from plywise.games.backgammon.rules.board import BAR, CHECKERS, FAR_HOME, Board, Side
from plywise.learning.inference import aligned, dot, layer, list_nonzero, relu

OFF = BAR + 1
PLACES = OFF + 1
"""For one side: the points, the bar and the tray."""
UNITS = 4
BOARD_INPUTS = 2 * PLACES * UNITS
_COUNTS = CHECKERS + 1
_BOARD_ROWS = 2 * PLACES * _COUNTS

OUTCOME_POINTS = np.array([1, 2, 3, -1, -2, -3], np.float32)
"""The outputs, in order."""
OUTCOMES = len(OUTCOME_POINTS)

CONTACT_SIZES = (BOARD_INPUTS + CONTACT_INPUTS, 256, 128, 64, OUTCOMES)
RACE_SIZES = (BOARD_INPUTS + RACE_INPUTS, 64, 64, 64, OUTCOMES)
PRUNING_WIDTH = 128
CONTACT_NETWORKS = ("contact", "back_game", "crashed")
"""The general network and the specialists, which share the boards that have contact."""
VALUE_NETWORKS = (*CONTACT_NETWORKS, "race")
CONTACT, BACK_GAME, CRASHED, RACE = range(len(VALUE_NETWORKS))
"""The classes of board, each numbered as its network is."""
PRUNING = "sieve"
LAYER_SIZES = {
    **dict.fromkeys(CONTACT_NETWORKS, CONTACT_SIZES),
    "race": RACE_SIZES,
    PRUNING: (BOARD_INPUTS, PRUNING_WIDTH, 1),
}
"""Of each network, under its name in a weights file."""
_WIDEST = 256
_MOST_ROWS = _WIDEST + 1


def _encoding() -> jit.Array:
    count = np.arange(_COUNTS)
    on_point = np.stack([count == 1, count >= 2, count >= 3, np.maximum(count - 3, 0) / 2], axis=1)
    ramps = [np.clip(count - start, 0, 5) / 3 for start in (0, 5, 10)]
    in_tray = np.stack([count >= 1, *ramps], axis=1)
    return np.stack([on_point] * OFF + [in_tray]).astype(np.float32)


ENCODING = _encoding()
"""The inputs for each place and number of checkers."""


class ValueNetwork(jit.Struct):
    first: jit.Array = jit.buffer(np.float32, 2)
    second: jit.Array = jit.buffer(np.float32, 2)
    third: jit.Array = jit.buffer(np.float32, 2)
    output: jit.Array = jit.buffer(np.float32, 2)
    """One row for each outcome."""


class PruningNetwork(jit.Struct):
    """A small network that sees only the checkers, and picks out the plays worth evaluating."""

    first: jit.Array = jit.buffer(np.float32, 2)
    output: jit.Array = jit.buffer(np.float32)


def _first_layer(matrix: jit.Array) -> jit.Array:
    by_place = matrix[:BOARD_INPUTS].reshape(2, PLACES, UNITS, -1)
    by_count = (ENCODING @ by_place).reshape(_BOARD_ROWS, -1)
    return aligned(np.concatenate([by_count, matrix[BOARD_INPUTS:]]))


def network_of(matrices: list[jit.Array]) -> ValueNetwork:
    first, second, third, output = matrices
    return ValueNetwork(
        first=_first_layer(first),
        second=aligned(second),
        third=aligned(third),
        output=aligned(output.T),
    )


def pruning_network_of(matrices: list[jit.Array]) -> PruningNetwork:
    first, output = matrices
    return PruningNetwork(first=_first_layer(first), output=aligned(output[:-1, 0]))


def _row(turn: int, place: int, checkers: int) -> int:
    return (turn * PLACES + place) * _COUNTS + checkers


def _list_board_rows(board: Board, rows: jit.Array, scales: jit.Array) -> int:
    count = 0
    for turn in range(2):
        side = board.other if turn else board.mover
        points = side.occupied()
        while points:
            index = jit.lowest(points)
            points &= points - 1
            rows[count], scales[count] = _row(turn, index, side.on(index)), 1.0
            count += 1
        off = side.off()
        rows[count], scales[count] = _row(turn, OFF, off), 1.0
        count += off > 0
    return count


def most_lost(side: Side, race: bool) -> int:
    """The most points that a side can still lose."""
    if side.off() > 0:
        return 1
    return 2 if race and not side.occupied() & FAR_HOME else 3


@jit.inline
def network_chances(
    network: ValueNetwork, sizes: tuple[int, ...], board: Board, inputs: jit.Array
) -> Chances:
    """The chances of the side to roll, given the network's layer sizes and computed inputs."""
    all_inputs, wide, middle, narrow, _ = sizes
    rows = jit.scratch(np.uint32, _MOST_ROWS)
    scales = jit.scratch(np.float32, _MOST_ROWS)
    first, second = jit.scratch(np.float32, _WIDEST), jit.scratch(np.float32, _WIDEST)
    third = jit.scratch(np.float32, _WIDEST)
    count = _list_board_rows(board, rows, scales)
    count = list_nonzero(inputs, all_inputs - BOARD_INPUTS, _BOARD_ROWS, rows, scales, count)
    layer(network.first, wide, rows, scales, count, first)
    relu(first, wide)
    count = list_nonzero(first, wide, 0, rows, scales, 0)
    layer(network.second, middle, rows, scales, count, second)
    relu(second, middle)
    count = list_nonzero(second, middle, 0, rows, scales, 0)
    layer(network.third, narrow, rows, scales, count, third)
    relu(third, narrow)

    race = board.is_race()
    most_to_win, most_to_lose = most_lost(board.other, race), most_lost(board.mover, race)
    odds = jit.scratch(np.float64, OUTCOMES)
    total = 0.0
    for outcome in range(OUTCOMES):
        odds[outcome] = 0.0
        if -most_to_lose <= OUTCOME_POINTS[outcome] <= most_to_win:
            weights = network.output[outcome]
            logit = dot(third, weights, narrow) + weights[narrow]
            odds[outcome] = math.exp(min(max(logit, -600.0), 600.0))
            total += odds[outcome]
    share = 1.0 / total
    return Chances(
        (odds[0] + odds[1] + odds[2]) * share,
        (odds[1] + odds[2]) * share,
        odds[2] * share,
        (odds[4] + odds[5]) * share,
        odds[5] * share,
    )


def pruning_sums(network: PruningNetwork, board: Board, sums: jit.Array) -> None:
    """The first layer for a board, which `pruning_score` updates for each board like it."""
    rows = jit.scratch(np.uint32, _MOST_ROWS)
    scales = jit.scratch(np.float32, _MOST_ROWS)
    layer(network.first, PRUNING_WIDTH, rows, scales, _list_board_rows(board, rows, scales), sums)


@jit.fastmath
def pruning_score(network: PruningNetwork, before: Board, sums: jit.Array, board: Board) -> float:
    """The log odds that the play which led to `board` is best. `sums` are those of `before`."""
    first = network.first
    width = PRUNING_WIDTH
    hidden = jit.scratch(np.float32, PRUNING_WIDTH)
    old, new = _row(1, OFF, before.other.off()), _row(1, OFF, board.other.off())
    for unit in range(width):
        hidden[unit] = sums[unit] + first[new, unit] - first[old, unit]
    for turn in range(2):
        was, now = (before.other, board.other) if turn else (before.mover, board.mover)
        points = was.changes(now)
        while points:
            index = jit.lowest(points)
            points &= points - 1
            old, new = _row(turn, index, was.on(index)), _row(turn, index, now.on(index))
            for unit in range(width):
                hidden[unit] += first[new, unit] - first[old, unit]
    score = np.float32(0)
    for unit in range(width):
        score += (hidden[unit] if hidden[unit] > 0 else np.float32(0)) * network.output[unit]
    return 1.0 * score  # type: ignore[return-value]
