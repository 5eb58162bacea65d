"""The engine plays itself from random openings, and notes what it thought of each position."""

import random
from collections.abc import Sequence

import numpy as np

from plywise import jit
from plywise.games.chess.engine.root import SearchThread
from plywise.games.chess.engine.transposition import new_transposition_table
from plywise.games.chess.evaluate import weights
from plywise.games.chess.notation import fen
from plywise.games.chess.rules import FIFTY_MOVES, Position
from plywise.games.chess.rules.pieces import MAX_MOVES, NO_MOVE
from plywise.games.chess.train.samples import GAME, PLY
from plywise.learning.selfplay import Games
from plywise.learning.weights import Arrays, Weights

USUAL_START = 518
CHESS960_SHARE = 0.2
RANDOM_PLIES = (4, 9)
MAX_PLIES = 300
WON_SCORE, WON_PLIES = 900, 4
DRAWN_SCORE, DRAWN_PLIES, DRAWN_FROM = 12, 10, 70
OVERRUN = 6
"""An iteration that has begun within the nodes for a move may take this many times as many."""
LEAST_HARD_NODES = 5000
NETWORK_SPEED = 0.8
"""Nodes a second with a network, as a share of those without."""
_HASH_MB = 2


def play(nodes: int, job: Games) -> Arrays:
    """A job's games. Each depends only on its seed and the weights."""
    thread, games, plies = thread_for(job.weights), [], []
    for seed in job.seeds():
        start = random_opening(random.Random(seed))
        played, result = play_game((thread, thread), start, (nodes, nodes))
        games.append((start, len(played), result))
        plies += played
    return {"games": np.array(games, GAME), "plies": np.array(plies, PLY)}


def match(nodes: int, challenger: Arrays, job: Games) -> list[float]:
    """The challenger's score in pairs of games, each pair from one opening.

    A network gets fewer nodes than the classical evaluation, as it would on a clock.
    """
    threads = thread_for(challenger), thread_for(job.weights)
    first, second = (
        round(nodes * (NETWORK_SPEED if one.worker.evaluator.network.blocks else 1))
        for one in threads
    )
    scores = []
    for seed in job.seeds():
        start = random_opening(random.Random(seed))
        lead = play_game(threads, start, (first, second))[1]
        lead -= play_game(threads[::-1], start, (second, first))[1]
        scores.append(0.5 + lead / 4)
    return scores


def thread_for(arrays: Arrays) -> SearchThread:
    chosen = weights.from_file(Weights(arrays))
    return SearchThread(new_transposition_table(_HASH_MB), chosen, jit.Flag(), compiled=True)


def random_opening(chance: random.Random) -> Position:
    shuffled = chance.random() < CHESS960_SHARE
    position = fen.numbered_start(
        chance.randrange(fen.CHESS960_STARTS) if shuffled else USUAL_START
    )
    moves = np.empty(MAX_MOVES, np.int64)
    for _ in range(chance.randint(*RANDOM_PLIES)):
        if count := _list_moves(position, moves):
            position = _after(position, int(moves[chance.randrange(count)]))
    return position


@jit.kernel
def _list_moves(position: Position, out: jit.Array) -> int:
    """Compiled, as is `_after`, since searches are so short that the rules in Python would tell."""
    return position.list_moves(out)


@jit.kernel
def _after(position: Position, move: int) -> Position:
    return position.play(move)


def play_game(
    threads: Sequence[SearchThread],
    start: Position,
    nodes: Sequence[int],
    overrun: int = OVERRUN,
    won_score: int = WON_SCORE,
) -> tuple[list[tuple[int, int]], int]:
    """Each move with its score, and the result for the side that moves first."""
    for thread in set(threads):
        thread.clear()
        thread.worker.table.clear()
    game, played = [start], list[tuple[int, int]]()
    after = _after.prepare(start, NO_MOVE)
    scores: list[int] = []
    """As the first side sees them."""
    while True:
        side, position = len(played) % 2, game[-1]
        thread, sign = threads[side], 1 - 2 * side
        thread.worker.table.new_search()
        thread.begin(game, max(overrun * nodes[side], LEAST_HARD_NODES))
        move, score = thread.best_move(position, nodes[side])
        if move == NO_MOVE:
            return played, -sign if position.checkers() else 0
        played.append((move, score))
        scores.append(sign * score)
        game.append(after(position, move))
        if (
            game[-1].halfmoves >= FIFTY_MOVES
            or game[-1].insufficient_material()
            or _is_threefold(game)
        ):
            return played, 0
        if (result := _adjudicated(scores, won_score)) is not None:
            return played, result


def _is_threefold(game: list[Position]) -> bool:
    counters = Position._fields.index("halfmoves")
    same_side = game[-1 : -2 - game[-1].halfmoves : -2]
    return sum(earlier[:counters] == game[-1][:counters] for earlier in same_side) >= 3


def _adjudicated(scores: list[int], won_score: int) -> int | None:
    recent = scores[-WON_PLIES:]
    if len(recent) == WON_PLIES and (min(recent) >= won_score or max(recent) <= -won_score):
        return 1 if recent[0] > 0 else -1
    level = len(scores) >= DRAWN_FROM and max(map(abs, scores[-DRAWN_PLIES:])) <= DRAWN_SCORE
    return 0 if level or len(scores) >= MAX_PLIES else None
