"""Games that the network plays against itself, turned into examples to learn from.

A board's target is the mean over all 21 rolls of the best play's chances, so the dice add no noise
to it. To that is added a fading share of the same correction for each later board of the game:
TD(λ), with the luck taken out.
"""

import math
from typing import NamedTuple

import numpy as np

from plywise import jit
from plywise.games.backgammon.evaluate.chances import (
    CHANCE_FIELDS,
    NOTHING,
    Chances,
    store_chances,
    stored_chances,
)
from plywise.games.backgammon.evaluate.evaluator import (
    Evaluator,
    chances_of,
    evaluator_of,
    shortlist,
)
from plywise.games.backgammon.evaluate.network import SIEVE_WIDTH, Weights, sieve_sums
from plywise.games.backgammon.rules.board import BOARD_WORDS, START, Board, store
from plywise.games.backgammon.rules.movegen import (
    HIGH_DIE,
    LOW_DIE,
    MAX_PLAYS,
    ROLL_CHANCE,
    ROLLS,
    list_plays,
    played,
    random_roll,
)

TRACE = 0.65
"""λ."""
EXPLORED_SHARE = 0.25
"""Of turns: every play is evaluated, and one is picked with noise, so that worse ones are met."""
NOISE = 0.07
WILD_SHARE = 0.06
"""Of games: they begin with much noisier turns, which lead to back games and odd structures."""
WILD_NOISE = 0.35
WILD_TURNS = 24
LESSON_SHARE = 0.3
"""Of explored turns: their plays and equities are kept for the sieve."""
MOST_TURNS = 400
_LESSON_ROWS_A_GAME = 4000


class Examples(NamedTuple):
    boards: jit.Array
    targets: jit.Array
    is_race: jit.Array
    lesson_boards: jit.Array
    lesson_equities: jit.Array
    lesson_starts: jit.Array
    """True for the first play of each roll."""
    error: float
    """The sum of the squared gaps between a board's equity and its mean one roll later."""


class _Log(jit.Struct):
    random: int
    turns: int
    lessons: int
    most_lessons: int
    """Set for each game, so that no game depends on which others share its batch."""
    error: float
    boards: jit.Array = jit.buffer(np.int32, 2)
    targets: jit.Array = jit.buffer(np.float32, 2)
    is_race: jit.Array = jit.buffer(np.bool_)
    lesson_boards: jit.Array = jit.buffer(np.int32, 2)
    lesson_equities: jit.Array = jit.buffer(np.float32)
    lesson_starts: jit.Array = jit.buffer(np.bool_)
    estimates: jit.Array = jit.array(np.float32, MOST_TURNS, CHANCE_FIELDS)
    was_best: jit.Array = jit.array(np.bool_, MOST_TURNS)

    def bits(self) -> int:
        self.random = jit.add(self.random, 1)
        return jit.mix(self.random)

    def uniform(self) -> float:
        return (jit.shr(self.bits(), 12) + 0.5) / (1 << 52)


def _look_ahead(evaluator: Evaluator, board: Board, best_plays: jit.Array) -> Chances:
    plays = jit.scratch(np.int64, MAX_PLAYS)
    sums = jit.scratch(np.float32, SIEVE_WIDTH)
    sieve_sums(evaluator.sieve, board.swapped(), sums)
    mean = NOTHING
    for roll in range(ROLLS):
        best = NOTHING
        for number in range(shortlist(evaluator, board, sums, roll, plays)):
            chances = chances_of(evaluator, played(board, plays[number])).flipped()
            if number == 0 or chances.equity() > best.equity():
                best, best_plays[roll] = chances, plays[number]
        mean = mean.plus(best, ROLL_CHANCE[roll])
    return mean


def _explore(evaluator: Evaluator, log: _Log, board: Board, roll: int, noise: float) -> int:
    plays = jit.scratch(np.int64, MAX_PLAYS)
    count = list_plays(board, HIGH_DIE[roll], LOW_DIE[roll], plays)
    fits = 1 < count <= log.most_lessons - log.lessons
    is_lesson = fits and not board.is_race() and log.uniform() < LESSON_SHARE
    chosen, highest = 0, -math.inf
    for number in range(count):
        after = played(board, plays[number])
        equity = -chances_of(evaluator, after).equity()
        if is_lesson:
            store(after, log.lesson_boards[log.lessons])
            log.lesson_equities[log.lessons] = equity
            log.lesson_starts[log.lessons] = number == 0
            log.lessons += 1
        noisy = equity - noise * math.log(-math.log(log.uniform()))
        if noisy > highest:
            chosen, highest = plays[number], noisy
    return chosen


@jit.kernel
def _play_game(evaluator: Evaluator, log: _Log, board: Board) -> None:
    best_plays = jit.scratch(np.int64, ROLLS)
    wild_turns = int(WILD_TURNS * log.uniform()) if log.uniform() < WILD_SHARE else 0
    first, turn = log.turns, 0
    while turn < MOST_TURNS and not (board.is_over() or board.is_bearoff()):
        estimate, mean = chances_of(evaluator, board), _look_ahead(evaluator, board, best_plays)
        store(board, log.boards[first + turn])
        store_chances(mean, log.targets[first + turn])
        store_chances(estimate, log.estimates[turn])
        log.is_race[first + turn] = board.is_race()
        log.error += (mean.equity() - estimate.equity()) ** 2
        roll = random_roll(log.bits())
        play = best_plays[roll]
        if turn < wild_turns or log.uniform() < EXPLORED_SHARE:
            play = _explore(evaluator, log, board, roll, WILD_NOISE if turn < wild_turns else NOISE)
        log.was_best[turn] = play == best_plays[roll]
        board = played(board, play)
        turn += 1
    log.turns += turn
    for later in range(turn - 1, 0, -1):
        if log.was_best[later - 1]:
            target = stored_chances(log.targets[first + later - 1])
            target = target.plus(stored_chances(log.targets[first + later]).flipped(), TRACE)
            target = target.plus(stored_chances(log.estimates[later]).flipped(), -TRACE)
            store_chances(target, log.targets[first + later - 1])


def play_games(weights: Weights, seed: int, games: range) -> Examples:
    """A game's dice and noise depend only on the seed and its number."""
    evaluator = evaluator_of(weights)
    turns, lessons = MOST_TURNS * len(games), _LESSON_ROWS_A_GAME * len(games)
    log = _Log(
        boards=np.empty((turns, BOARD_WORDS), np.int32),
        targets=np.empty((turns, CHANCE_FIELDS), np.float32),
        is_race=np.empty(turns, np.bool_),
        lesson_boards=np.empty((lessons, BOARD_WORDS), np.int32),
        lesson_equities=np.empty(lessons, np.float32),
        lesson_starts=np.empty(lessons, np.bool_),
    )
    play_game = _play_game.prepare(evaluator, log, START)
    for game in games:
        log.random = jit.mix(jit.mix(seed) ^ game)
        log.most_lessons = log.lessons + _LESSON_ROWS_A_GAME
        play_game(evaluator, log, START)
    return Examples(
        log.boards[: log.turns],
        log.targets[: log.turns],
        log.is_race[: log.turns],
        log.lesson_boards[: log.lessons],
        log.lesson_equities[: log.lessons],
        log.lesson_starts[: log.lessons],
        log.error,
    )
