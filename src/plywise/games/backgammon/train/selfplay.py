"""Games that the network plays against itself, turned into samples to learn from.

A board's target is the mean over all 21 rolls of the best play's chances, so the dice add no noise
to it. To that is added a fading share of the same correction for each later board of the game:
TD(λ), with the luck taken out.
"""

import math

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
    class_of,
    evaluator_of,
    shortlist,
)
from plywise.games.backgammon.evaluate.network import (
    BACK_GAME,
    PRUNING,
    PRUNING_WIDTH,
    VALUE_NETWORKS,
    pruning_sums,
)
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
from plywise.games.backgammon.train.starts import start_of
from plywise.learning.selfplay import Games
from plywise.learning.weights import Arrays, Weights

TRACE, BACK_GAME_TRACE = 0.7, 0.85
"""λ. A higher one makes targets noisier, but a back game is decided many turns later."""
EXPLORED_SHARE = 0.25
"""Of turns: every play is evaluated, and one is picked with noise, so that worse ones are met.
Their plays and equities are the samples for the pruning network."""
NOISE = 0.07
WILD_SHARE = 0.06
"""Of games: they begin with much noisier turns, which lead to back games and odd structures."""
WILD_NOISE = 0.35
WILD_TURNS = 24
RACED_SHARE = 0.25
"""Of games: they go on once contact is broken. Races are dear to play and quickly learnt."""
MOST_TURNS = 400
_RANKED_PLAYS_A_GAME = 4000


SAMPLE = np.dtype(
    [("board", np.int32, BOARD_WORDS), ("target", np.float32, CHANCE_FIELDS), ("error", np.float32)]
)
"""`error` is the gap between the board's equity and its mean one roll later."""
RANKED_PLAY = np.dtype([("board", np.int32, BOARD_WORDS), ("equity", np.float32), ("first", bool)])
"""`first` is true for the first play of each roll."""


class _Log(jit.Struct):
    random: int
    turns: int
    plays: int
    most_plays: int
    """Set for each game, so that no game depends on which others share its batch."""
    boards: jit.Array = jit.buffer(np.int32, 2)
    targets: jit.Array = jit.buffer(np.float32, 2)
    errors: jit.Array = jit.buffer(np.float32)
    classes: jit.Array = jit.buffer(np.int8)
    play_boards: jit.Array = jit.buffer(np.int32, 2)
    play_equities: jit.Array = jit.buffer(np.float32)
    play_firsts: jit.Array = jit.buffer(np.bool_)
    estimates: jit.Array = jit.array(np.float32, MOST_TURNS, CHANCE_FIELDS)
    was_best: jit.Array = jit.array(np.bool_, MOST_TURNS)

    def bits(self) -> int:
        self.random = jit.add(self.random, 1)
        return jit.mix(self.random)

    def uniform(self) -> float:
        return (jit.shr(self.bits(), 12) + 0.5) / (1 << 52)


def _look_ahead(evaluator: Evaluator, board: Board, best_plays: jit.Array) -> Chances:
    plays = jit.scratch(np.int64, MAX_PLAYS)
    sums = jit.scratch(np.float32, PRUNING_WIDTH)
    pruning_sums(evaluator.pruning, board.swapped(), sums)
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
    is_ranked = 1 < count <= log.most_plays - log.plays and not board.is_race()
    chosen, highest = 0, -math.inf
    for number in range(count):
        after = played(board, plays[number])
        equity = -chances_of(evaluator, after).equity()
        if is_ranked:
            store(after, log.play_boards[log.plays])
            log.play_equities[log.plays] = equity
            log.play_firsts[log.plays] = number == 0
            log.plays += 1
        noisy = equity - noise * math.log(-math.log(log.uniform()))
        if noisy > highest:
            chosen, highest = plays[number], noisy
    return chosen


@jit.kernel
def _play_game(evaluator: Evaluator, log: _Log, board: Board) -> None:
    best_plays = jit.scratch(np.int64, ROLLS)
    wild_turns = int(WILD_TURNS * log.uniform()) if log.uniform() < WILD_SHARE else 0
    first, turn, is_raced = log.turns, 0, log.uniform() < RACED_SHARE
    while turn < MOST_TURNS and not (board.is_over() or board.is_bearoff()):
        if board.is_race() and not is_raced:
            break
        estimate, mean = chances_of(evaluator, board), _look_ahead(evaluator, board, best_plays)
        store(board, log.boards[first + turn])
        store_chances(mean, log.targets[first + turn])
        store_chances(estimate, log.estimates[turn])
        log.classes[first + turn] = class_of(board)
        log.errors[first + turn] = mean.equity() - estimate.equity()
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
            trace = BACK_GAME_TRACE if log.classes[first + later] == BACK_GAME else TRACE
            target = stored_chances(log.targets[first + later - 1])
            target = target.plus(stored_chances(log.targets[first + later]).flipped(), trace)
            target = target.plus(stored_chances(log.estimates[later]).flipped(), -trace)
            store_chances(target, log.targets[first + later - 1])


def play_games(games: Games) -> Arrays:
    """Each network's samples. A game depends only on the weights, the seed and its number."""
    evaluator = evaluator_of(Weights(games.weights))
    turns, plays = MOST_TURNS * len(games.numbers), _RANKED_PLAYS_A_GAME * len(games.numbers)
    log = _Log(
        boards=np.empty((turns, BOARD_WORDS), np.int32),
        targets=np.empty((turns, CHANCE_FIELDS), np.float32),
        errors=np.empty(turns, np.float32),
        classes=np.empty(turns, np.int8),
        play_boards=np.empty((plays, BOARD_WORDS), np.int32),
        play_equities=np.empty(plays, np.float32),
        play_firsts=np.empty(plays, np.bool_),
    )
    play_game = _play_game.prepare(evaluator, log, START)
    for game in games.numbers:
        log.random = jit.mix(jit.mix(games.seed) ^ game)
        log.most_plays = log.plays + _RANKED_PLAYS_A_GAME
        play_game(evaluator, log, start_of(games.seed, game))
    samples = _table(SAMPLE, log.turns, log.boards, log.targets, log.errors)
    ranked = _table(RANKED_PLAY, log.plays, log.play_boards, log.play_equities, log.play_firsts)
    classes = log.classes[: log.turns]
    by_class = {name: samples[classes == kind] for kind, name in enumerate(VALUE_NETWORKS)}
    return by_class | {PRUNING: ranked}


def _table(dtype: np.dtype[np.void], rows: int, *columns: jit.Array) -> jit.Array:
    return np.asarray(np.rec.fromarrays([column[:rows] for column in columns], dtype), dtype)
