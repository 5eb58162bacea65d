"""What one search thread keeps: its limits, its path from the root and what it has learnt."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np

from plywise import jit
from plywise.errors import RulesError
from plywise.game import Game
from plywise.search import hooks
from plywise.search.engine import hooks as engine_hooks
from plywise.search.engine import scores
from plywise.search.engine.table import TranspositionTable

MAX_PLY = 256
"""The longest path, chance events included."""
HISTORY_BITS = 13
_FILTER_MASK = 2**13 - 1


class Worker(jit.Struct):
    """Arrays are indexed by ply: the number of moves and chance events since the root."""

    table: TranspositionTable
    halt: jit.Flag
    node_limit: int
    strict: bool
    """Deeper entries are not used, so that the value is the minimax value of the depth asked."""
    probing: bool

    scale: float
    max_moves: int
    repetitions: int
    full_depth_moves: int
    ordered_moves: bool
    quiescence_depth: int
    quiescence_width: int
    futility_margin: float

    nodes: int
    unproven: int
    """Scores so far that rest on an estimate. A search that adds none has proved its result."""
    stopped: bool

    played: jit.Array = jit.array(np.int64, MAX_PLY + 1)
    """Players' moves since the root."""
    keys: jit.Array = jit.array(np.int64, MAX_PLY + 1)
    past: jit.Array = jit.buffer(np.int64)
    """Keys of the game's positions, the root included, that would draw by coming once more."""
    key_filter: jit.Array = jit.array(np.int32, _FILTER_MASK + 1)
    """How many keys of the path and the past end in these bits. Where none do, none is sought."""

    moves: jit.Array = jit.buffer(np.int64)
    ranks: jit.Array = jit.buffer(np.float64)
    first_move: jit.Array = jit.array(np.int64, MAX_PLY + 1)
    """Where each ply's list starts in `moves` and `ranks`."""
    killers: jit.Array = jit.array(np.int64, MAX_PLY, 2)
    history: jit.Array = jit.array(np.float64, 2, 2**HISTORY_BITS)

    pv: jit.Array = jit.buffer(np.int64, 2)
    """The triangular table of principal variations."""
    pv_lengths: jit.Array = jit.array(np.int64, MAX_PLY + 1)

    def evaluate(self, position: Game) -> float:
        """As player 0 sees it. A learned evaluation overrides this."""
        return 1.0 * engine_hooks.engine_evaluate(position)

    def adapt(self, position: Game) -> None:
        """Called before a search. An evaluation may change the settings that the game gave."""

    def must_stop(self) -> bool:
        if self.nodes >= self.node_limit or self.halt.is_set():
            self.stopped = True
        return self.stopped

    def enter(self, ply: int, key: int) -> None:
        self.keys[ply] = key
        self.key_filter[key & _FILTER_MASK] += 1

    def leave(self, key: int) -> None:
        self.key_filter[key & _FILTER_MASK] -= 1

    def repeats(self, ply: int, key: int) -> bool:
        """A return to a position below the root is a draw: whoever chose it can choose it again."""
        if self.key_filter[key & _FILTER_MASK] == 0:
            return False
        for earlier in range(1, ply):
            if self.keys[earlier] == key:
                return True
        for index in range(len(self.past)):
            if self.past[index] == key:
                return True
        return False

    def update_pv(self, ply: int, move: int) -> None:
        """The best line from `ply` becomes `move`, then the best line of the ply below."""
        length = self.pv_lengths[ply + 1]
        self.pv[ply, 0] = move
        for index in range(length):
            self.pv[ply, index + 1] = self.pv[ply + 1, index]
        self.pv_lengths[ply] = length + 1


W = TypeVar("W", bound=Worker)


def new_worker(
    position: Game,
    table: TranspositionTable,
    halt: jit.Flag,
    past: Sequence[int],
    kind: Callable[..., W],
) -> W:
    """A worker for the game of `position`, with no limits."""
    scale, max_moves = hooks.max_score(position), hooks.max_moves(position)
    if not 0 < scale <= scores.LARGEST_SCALE:
        raise RulesError(f"max_score must be above 0 and at most {scores.LARGEST_SCALE:g}")
    worker = kind(
        table=table,
        halt=halt,
        node_limit=2**62,
        probing=True,
        scale=scale,
        max_moves=max_moves,
        repetitions=hooks.repetitions(position),
        full_depth_moves=engine_hooks.full_depth_moves(position),
        ordered_moves=engine_hooks.ordered_moves(position),
        quiescence_depth=engine_hooks.quiescence_depth(position),
        quiescence_width=engine_hooks.quiescence_width(position),
        futility_margin=engine_hooks.futility_margin(position),
        past=np.array(past, np.int64),
        moves=np.empty((MAX_PLY + 1) * max_moves, np.int64),
        ranks=np.empty((MAX_PLY + 1) * max_moves, np.float64),
        pv=np.empty((MAX_PLY + 1, MAX_PLY + 1), np.int64),
    )
    worker.adapt(position)
    for key in past:
        worker.enter(0, key)
    return worker
