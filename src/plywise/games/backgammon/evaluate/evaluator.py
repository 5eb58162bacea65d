"""A board's static evaluation, and the plays that deserve one."""

from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np

from plywise import jit
from plywise.games.backgammon.evaluate import bearoff
from plywise.games.backgammon.evaluate.bearoff import Bearoff, bearoff_chances
from plywise.games.backgammon.evaluate.chances import Chances, certain
from plywise.games.backgammon.evaluate.features import CONTACT_INPUTS, contact_inputs, race_inputs
from plywise.games.backgammon.evaluate.network import (
    BACK_GAME,
    CONTACT,
    CONTACT_NETWORKS,
    CONTACT_SIZES,
    CRASHED,
    LAYER_SIZES,
    PRUNING,
    RACE,
    RACE_SIZES,
    PruningNetwork,
    ValueNetwork,
    network_chances,
    network_of,
    pruning_network_of,
    pruning_score,
)
from plywise.games.backgammon.rules.board import FAR_HOME, HOME, Board, Side
from plywise.games.backgammon.rules.movegen import HIGH_DIE, LOW_DIE, list_plays, played
from plywise.learning import weights
from plywise.learning.network import Network

SHIPPED_WEIGHTS = Path(__file__).with_name("weights.npz")
SHORTLIST = 6
PRUNING_MARGIN = 2.75
"""A play stays if the pruning network gives it at least e^-2.75 of the favourite's odds."""
_MANY_CHECKERS_BACK = 5
_MANY_DEAD_CHECKERS = 5
_ACE_AND_DEUCE = 0b11
_VERSION_1_UNITS = {"contact": (256, 64), "race": (64, 32), PRUNING: (64,)}


class Evaluator(jit.Struct):
    """Everything that evaluation reads. It never changes, so threads share one."""

    contact: ValueNetwork
    back_game: ValueNetwork
    crashed: ValueNetwork
    race: ValueNetwork
    pruning: PruningNetwork
    bearoff: Bearoff


def matrices_of(stored: weights.Weights, network: str) -> list[jit.Array]:
    """One network's matrices, from inputs to outputs. The last row of a matrix is its bias.

    In a file that has no specialists, the contact network does their work. A smaller network of
    version 1 is grown to today's size, with the same outputs.
    """
    if network in CONTACT_NETWORKS and f"{network}.0" not in stored.arrays:
        network = "contact"
    sizes = LAYER_SIZES[network]
    is_old = network in _VERSION_1_UNITS and "contact.3" not in stored.arrays
    stored_sizes = (sizes[0], *_VERSION_1_UNITS[network], sizes[-1]) if is_old else sizes
    matrices = [
        stored.array(f"{network}.{depth}", (inputs + 1, outputs), np.float32)
        for depth, (inputs, outputs) in enumerate(pairwise(stored_sizes))
    ]
    return Network(matrices).grown(sizes).matrices


def evaluator_of(stored: weights.Weights) -> Evaluator:
    return Evaluator(
        contact=network_of(matrices_of(stored, "contact")),
        back_game=network_of(matrices_of(stored, "back_game")),
        crashed=network_of(matrices_of(stored, "crashed")),
        race=network_of(matrices_of(stored, "race")),
        pruning=pruning_network_of(matrices_of(stored, PRUNING)),
        bearoff=bearoff.database(),
    )


def load(path: Path) -> Evaluator:
    return evaluator_of(weights.read(path, "backgammon"))


@cache
def shipped() -> Evaluator:
    return load(SHIPPED_WEIGHTS)


def plays_back_game(side: Side) -> bool:
    """Whether it has two anchors in the opponent's home board, or so many checkers that it will."""
    anchors = side.made() & FAR_HOME
    return anchors & anchors - 1 != 0 or side.within(FAR_HOME) >= _MANY_CHECKERS_BACK


def was_hit_bearing_off(side: Side) -> bool:
    return side.occupied() > HOME and side.off() > 0


def has_crashed(side: Side) -> bool:
    """Whether many of its checkers are out of play, or it was hit with some already off."""
    dead = side.off() + side.within(_ACE_AND_DEUCE)
    return dead >= _MANY_DEAD_CHECKERS or was_hit_bearing_off(side)


def class_of(board: Board) -> int:
    """Which of `VALUE_NETWORKS` evaluates the board."""
    if board.is_race():
        return RACE
    if plays_back_game(board.mover) or plays_back_game(board.other):
        return BACK_GAME
    return CRASHED if has_crashed(board.mover) or has_crashed(board.other) else CONTACT


@jit.kernel
def chances_of(evaluator: Evaluator, board: Board) -> Chances:
    """The chances of the side that is about to roll, with no cube and no search."""
    if board.is_over():
        return certain(board.points_won())
    if board.is_bearoff():
        return bearoff_chances(evaluator.bearoff, board)
    inputs = jit.scratch(np.float32, CONTACT_INPUTS)
    kind = class_of(board)
    if kind == RACE:
        race_inputs(evaluator.bearoff, board, inputs)
        return network_chances(evaluator.race, RACE_SIZES, board, inputs)
    contact_inputs(board, inputs)
    specialist = evaluator.back_game if kind == BACK_GAME else evaluator.crashed
    network = evaluator.contact if kind == CONTACT else specialist
    return network_chances(network, CONTACT_SIZES, board, inputs)


def shortlist(
    evaluator: Evaluator, board: Board, sums: jit.Array, roll: int, plays: jit.Array
) -> int:
    """Lists the plays of a roll that may be best. `sums` are the swapped board's."""
    count = list_plays(board, HIGH_DIE[roll], LOW_DIE[roll], plays)
    if count == 1 or board.is_race():
        return count
    scores = jit.scratch(np.float64, SHORTLIST + 1)
    listed = 0
    for number in range(count):
        play = plays[number]
        score = pruning_score(evaluator.pruning, board.swapped(), sums, played(board, play))
        if listed and score < scores[0] - PRUNING_MARGIN:
            continue
        place = listed
        while place and scores[place - 1] < score:
            scores[place], plays[place] = scores[place - 1], plays[place - 1]
            place -= 1
        scores[place], plays[place] = score, play
        listed = min(listed + 1, SHORTLIST)
    while scores[listed - 1] < scores[0] - PRUNING_MARGIN:
        listed -= 1
    return listed
