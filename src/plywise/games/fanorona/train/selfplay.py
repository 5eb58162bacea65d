"""The engine plays itself, and labels each position with what came of it.

Where tables larger than those of a first use are stored, they give exact labels, and so teach the
network endings that the engine must otherwise judge for itself.
"""

import random

import numpy as np

from plywise import jit
from plywise.games.fanorona import FIRST_USE_STONES, endgames
from plywise.games.fanorona.board.bitboards import members
from plywise.games.fanorona.board.board import Board
from plywise.games.fanorona.rules import WHITE, Position
from plywise.games.fanorona.weights import parameters_of
from plywise.jit.luck import Luck
from plywise.learning.returns import Searched, lambda_returns
from plywise.learning.selfplay import Games
from plywise.learning.weights import Arrays, Weights
from plywise.search import hooks
from plywise.search.engine import pvs, scores
from plywise.search.engine.scores import DECISIVE, INFINITY, WIN
from plywise.search.engine.table import new_table
from plywise.search.engine.worker import Worker, new_worker

MAX_SEARCH_DEPTH = 12
MAX_PLIES, MAX_TABLE_PLIES = 70, 16
OPENING_PLIES = (1, 7)
ENDING_SHARE = 0.4
"""Of the games, those that start from a few scattered stones."""
ENDING_STONES = (3, 7)
ENDING_LEADS = (-2, -1, -1, 0, 0, 0, 1, 1, 2)
"""Of one side there, and how many more the other has. Close games teach most."""
EXPLORATION, TABLE_EXPLORATION = 0.05, 0.15
"""The chance of a random move."""
LAMBDA = 0.7
"""TD(λ): the part of a label that comes from the next position's label, not from its own search."""
DISCOUNT = 0.99
"""For each move until a result, so that progress towards a win is worth something."""

SAMPLE = np.dtype([("own", "i8"), ("other", "i8"), ("label", "f4")])


class _Log(jit.Struct):
    luck: Luck
    plies: int
    samples: jit.Array = jit.array(SAMPLE, MAX_PLIES)
    """Labelled with their own searches' values."""
    final: jit.Array = jit.array(np.bool_, MAX_PLIES)
    """Whether the rest of the game says nothing more of a position."""

    def has(self, position: Position) -> bool:
        for ply in range(self.plies - 2, -1, -2):
            if self.samples[ply].own == position.own and self.samples[ply].other == position.other:
                return True
        return False

    def add(self, position: Position, value: float, final: bool) -> None:
        sample = self.samples[self.plies]
        sample.own, sample.other, sample.label = position.own, position.other, value
        self.final[self.plies] = final
        self.plies += 1


def play(board: Board, nodes: int, games: Games) -> Arrays:
    """A search deepens until it has visited `nodes`."""
    board = board.having(endgames.usual(board), parameters_of(Weights(games.weights)))
    start, log = Position(*board.opening(), WHITE, board), _Log(luck=Luck())
    worker, played = new_worker(start, new_table(1), jit.Flag(), (), Worker), []
    play_game = _play_game.prepare(worker, log, start, 0, 0)
    for seed in games.seeds():
        rng = random.Random(seed)
        log.luck.seed(seed)
        if rng.random() < ENDING_SHARE:
            play_game(worker, log, _scattered(board, rng), 1, nodes)
        else:
            play_game(worker, log, start, 1 + rng.randint(*OPENING_PLIES), nodes)
        samples = log.samples[: log.plies].copy()
        searches = list(map(Searched, samples["label"].tolist(), log.final.tolist()))
        samples["label"] = lambda_returns(searches, LAMBDA, DISCOUNT)
        played.append(samples)
    return {"stones": np.concatenate(played)}


@jit.kernel
def _play_game(worker: Worker, log: _Log, start: Position, random_plies: int, nodes: int) -> None:
    parent, position, move, table_plies = start, start, 0, 0
    for _ in range(random_plies):
        if position.outcome() is None:
            move = _any_move(worker, log, position)
            parent, position = position, position.play(move)
    log.plies = 0
    worker.table.age += 1
    while log.plies < MAX_PLIES and table_plies < MAX_TABLE_PLIES:
        ended = position.outcome() is not None or position.stone_count <= FIRST_USE_STONES
        if ended or log.has(position):
            break
        if position.stone_count <= position.board.endgames.stones:
            table_plies += 1
            log.add(position, _table_value(position), True)
            exploring = log.luck.fraction() < TABLE_EXPLORATION
            move = _table_move(worker, log, position)
        else:
            exploring = log.luck.fraction() < EXPLORATION
            log.add(position, _searched_value(worker, parent, move, nodes), exploring)
            move = int(worker.pv[0, 1])
        if exploring:
            move = _any_move(worker, log, position)
        parent, position = position, position.play(move)


def _searched_value(worker: Worker, parent: Position, move: int, nodes: int) -> float:
    """Of the position after a move, for its mover. It leaves the best line in the worker."""
    worker.nodes, score = 0, 0.0
    for depth in range(1, MAX_SEARCH_DEPTH):
        score = -pvs.search_move(worker, parent, move, depth, -INFINITY, INFINITY)
        if worker.nodes >= nodes:
            break
    plies = WIN - abs(score) if abs(score) > DECISIVE else float(worker.pv_lengths[0])
    return float(scores.value_of(score, 1.0) * DISCOUNT ** (plies - 1))


def _table_value(position: Position) -> float:
    if position.outcome() is not None:
        return -1.0
    outcome, plies = position.probe()
    return hooks.sign(position) * outcome * DISCOUNT**plies


def _table_move(worker: Worker, log: _Log, position: Position) -> int:
    """One of the best, at random."""
    least, chosen = INFINITY, 0
    for index in range(position.search_moves(worker.moves)):
        move = int(worker.moves[index])
        value = _table_value(position.play(move)) + 1e-6 * log.luck.fraction()
        if value < least:
            least, chosen = value, move
    return chosen


def _any_move(worker: Worker, log: _Log, position: Position) -> int:
    return int(worker.moves[log.luck.below(position.list_moves(worker.moves))])


def _scattered(board: Board, rng: random.Random) -> Position:
    usual = rng.randint(*ENDING_STONES)
    mine, theirs = (min(board.army, usual + lead) for lead in (0, rng.choice(ENDING_LEADS)))
    stones = [1 << point for point in rng.sample(members(board.points), mine + theirs)]
    return Position(sum(stones[:mine]), sum(stones[mine:]), WHITE, board)
