"""A board's chances at a glance, and the plays that deserve one."""

import numpy as np

from plywise import jit
from plywise.games.backgammon.evaluate import bearoff
from plywise.games.backgammon.evaluate.bearoff import Bearoff, bearoff_chances
from plywise.games.backgammon.evaluate.chances import Chances, certain
from plywise.games.backgammon.evaluate.features import CONTACT_INPUTS, contact_inputs, race_inputs
from plywise.games.backgammon.evaluate.network import (
    CONTACT_SIZES,
    RACE_SIZES,
    Network,
    Sieve,
    Weights,
    network_chances,
    network_of,
    sieve_of,
    sieve_score,
)
from plywise.games.backgammon.rules.board import Board
from plywise.games.backgammon.rules.movegen import HIGH_DIE, LOW_DIE, list_plays, played

SHORTLIST = 5
SIEVE_MARGIN = 2.0
"""A play stays if the sieve gives it at least e^-2 of the favourite's chance of being best."""


class Evaluator(jit.Struct):
    """Everything that evaluation reads. It never changes, so threads share one."""

    contact: Network
    race: Network
    sieve: Sieve
    bearoff: Bearoff


def evaluator_of(weights: Weights) -> Evaluator:
    return Evaluator(
        contact=network_of(weights["contact"]),
        race=network_of(weights["race"]),
        sieve=sieve_of(weights["sieve"]),
        bearoff=bearoff.database(),
    )


@jit.kernel
def chances_of(evaluator: Evaluator, board: Board) -> Chances:
    """The chances of the side that is about to roll, with no cube and no search."""
    if board.is_over():
        return certain(board.points_won())
    if board.is_bearoff():
        return bearoff_chances(evaluator.bearoff, board)
    inputs = jit.scratch(np.float32, CONTACT_INPUTS)
    if board.is_race():
        race_inputs(evaluator.bearoff, board, inputs)
        return network_chances(evaluator.race, RACE_SIZES, board, inputs)
    contact_inputs(board, inputs)
    return network_chances(evaluator.contact, CONTACT_SIZES, board, inputs)


def shortlist(
    evaluator: Evaluator, board: Board, sums: jit.Array, roll: int, plays: jit.Array
) -> int:
    """Lists the plays of a roll that may be best. `sums` are the sieve's for `board.swapped()`."""
    count = list_plays(board, HIGH_DIE[roll], LOW_DIE[roll], plays)
    if count == 1 or board.is_race():
        return count
    scores = jit.scratch(np.float64, SHORTLIST + 1)
    kept = 0
    for number in range(count):
        play = plays[number]
        score = sieve_score(evaluator.sieve, board.swapped(), sums, played(board, play))
        if kept and score < scores[0] - SIEVE_MARGIN:
            continue
        place = kept
        while place and scores[place - 1] < score:
            scores[place], plays[place] = scores[place - 1], plays[place - 1]
            place -= 1
        scores[place], plays[place] = score, play
        kept = min(kept + 1, SHORTLIST)
    while scores[kept - 1] < scores[0] - SIEVE_MARGIN:
        kept -= 1
    return kept
