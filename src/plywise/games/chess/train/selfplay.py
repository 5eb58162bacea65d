"""The engine plays itself from random openings, and notes what it thought of each position."""

import random

import numpy as np

from plywise import jit
from plywise.games.chess.engine.root import MAX_ITERATIONS, SearchThread
from plywise.games.chess.engine.transposition import new_transposition_table
from plywise.games.chess.evaluate import weights
from plywise.games.chess.notation import fen
from plywise.games.chess.rules import FIFTY_MOVES, Position
from plywise.games.chess.train.samples import GAME, PLY
from plywise.learning.selfplay import Games
from plywise.learning.weights import Arrays, Weights
from plywise.search import hooks

USUAL_START = 518
CHESS960_SHARE = 0.2
RANDOM_PLIES = (4, 9)
MAX_PLIES = 300
WON_SCORE, WON_PLIES = 900, 4
DRAWN_SCORE, DRAWN_PLIES, DRAWN_FROM = 12, 10, 70
OVERRUN = 6
"""An iteration that has begun within the nodes for a move may take this many times as many."""
_HASH_MB = 2


def play(nodes: int, job: Games) -> Arrays:
    """A job's games. Each depends only on its seed and the weights."""
    chosen = weights.from_file(Weights(job.weights))
    thread = SearchThread(new_transposition_table(_HASH_MB), chosen, jit.Flag(), compiled=True)
    games, plies = [], []
    for seed in job.seeds():
        start = _opening(random.Random(seed))
        played, result = _play(thread, start, nodes)
        games.append((start, len(played), result))
        plies += played
    return {"games": np.array(games, GAME), "plies": np.array(plies, PLY)}


def _opening(chance: random.Random) -> Position:
    shuffled = chance.random() < CHESS960_SHARE
    position = fen.numbered_start(
        chance.randrange(fen.CHESS960_STARTS) if shuffled else USUAL_START
    )
    for _ in range(chance.randint(*RANDOM_PLIES)):
        if moves := hooks.legal_moves(position):
            position = position.play(chance.choice(moves))
    return position


def _play(thread: SearchThread, start: Position, nodes: int) -> tuple[list[tuple[int, int]], int]:
    """Each move with its score, and the result for the side that moves first."""
    thread.clear()
    thread.worker.table.clear()
    position, played = start, []
    scores: list[int] = []
    """As White sees them, like the result."""
    past = [position.key()]
    result: int | None = None
    while result is None:
        thread.worker.table.new_search()
        thread.begin(past)
        for _ in thread.deepen(position, range(1, MAX_ITERATIONS)):
            thread.worker.node_limit = OVERRUN * nodes
            if thread.worker.nodes >= nodes or not thread.best:
                break
        if not thread.best:
            result = -hooks.sign(position) if position.checkers() else 0
            break
        score, (move, *_), _ = thread.best[0]
        played.append((move, score))
        scores.append(score * hooks.sign(position))
        position = position.play(move)
        past = [*past, position.key()] if position.halfmoves else [position.key()]
        drawn = past.count(past[-1]) == 3 or position.halfmoves >= FIFTY_MOVES
        result = 0 if drawn or position.insufficient_material() else _adjudicated(scores)
    return played, result * hooks.sign(start)


def _adjudicated(scores: list[int]) -> int | None:
    recent = scores[-WON_PLIES:]
    if len(recent) == WON_PLIES and (min(recent) >= WON_SCORE or max(recent) <= -WON_SCORE):
        return 1 if recent[0] > 0 else -1
    level = len(scores) >= DRAWN_FROM and max(map(abs, scores[-DRAWN_PLIES:])) <= DRAWN_SCORE
    return 0 if level or len(scores) >= MAX_PLIES else None
