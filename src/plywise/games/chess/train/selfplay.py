"""The engine plays itself from random openings, and notes what it thought of each position."""

import random
from typing import NamedTuple

import numpy as np

from plywise import jit
from plywise.games.chess.engine.root import MAX_ITERATIONS, SearchThread
from plywise.games.chess.engine.transposition import new_transposition_table
from plywise.games.chess.notation import fen
from plywise.games.chess.rules import FIFTY_MOVES, Position
from plywise.search import hooks

SAMPLE = np.dtype(
    [
        ("position", "i8", len(Position._fields)),
        ("move", "i2"),
        ("score", "i2"),
        ("ply", "i2"),
        ("result", "i2"),  # For the mover: 1, 0 or -1.
    ]
)

USUAL_START = 518
CHESS960_SHARE = 0.2
RANDOM_PLIES = (4, 9)
MAX_PLIES = 300
WON_SCORE, WON_PLIES = 900, 4
DRAWN_SCORE, DRAWN_PLIES, DRAWN_FROM = 12, 10, 70
OVERRUN = 6
"""An iteration that has begun within the nodes for a move may take this many times as many."""
_HASH_MB = 2


class Batch(NamedTuple):
    weights: jit.Array
    seed: str
    games: int
    nodes: int


def play_batch(batch: Batch) -> jit.Array:
    """The samples of some games, in the order of play. They depend on the batch alone."""
    root = SearchThread(new_transposition_table(_HASH_MB), batch.weights, jit.Flag(), compiled=True)
    chance = random.Random(batch.seed)
    games = [_play(root, _opening(chance), batch.nodes) for _ in range(batch.games)]
    return np.concatenate(games)


def _opening(chance: random.Random) -> Position:
    shuffled = chance.random() < CHESS960_SHARE
    position = fen.numbered_start(
        chance.randrange(fen.CHESS960_STARTS) if shuffled else USUAL_START
    )
    for _ in range(chance.randint(*RANDOM_PLIES)):
        if moves := hooks.legal_moves(position):
            position = position.play(chance.choice(moves))
    return position


def _play(root: SearchThread, position: Position, nodes: int) -> jit.Array:
    played: list[tuple[Position, int, int]] = []
    scores: list[int] = []
    """As White sees them, like the result."""
    past = [position.key()]
    result: int | None = None
    while result is None:
        root.worker.table.new_search()
        root.begin(past)
        for _ in root.deepen(position, range(1, MAX_ITERATIONS)):
            root.worker.node_limit = OVERRUN * nodes
            if root.worker.nodes >= nodes or not root.best:
                break
        if not root.best:
            result = -hooks.sign(position) if position.checkers() else 0
            break
        score, (move, *_), _ = root.best[0]
        played.append((position, move, score))
        scores.append(score * hooks.sign(position))
        position = position.play(move)
        past = [*past, position.key()] if position.halfmoves else [position.key()]
        drawn = past.count(past[-1]) == 3 or position.halfmoves >= FIFTY_MOVES
        result = 0 if drawn or position.insufficient_material() else _adjudicated(scores)
    rows = [
        (position, move, score, ply, result * hooks.sign(position))
        for ply, (position, move, score) in enumerate(played)
    ]
    return np.array(rows, SAMPLE)


def _adjudicated(scores: list[int]) -> int | None:
    recent = scores[-WON_PLIES:]
    if len(recent) == WON_PLIES and (min(recent) >= WON_SCORE or max(recent) <= -WON_SCORE):
        return 1 if recent[0] > 0 else -1
    level = len(scores) >= DRAWN_FROM and max(map(abs, scores[-DRAWN_PLIES:])) <= DRAWN_SCORE
    return 0 if level or len(scores) >= MAX_PLIES else None
