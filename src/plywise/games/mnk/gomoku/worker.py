"""What one thread of Gomoku's search keeps, beside what the generic engine's does."""

import numpy as np

from plywise import jit
from plywise.games.mnk.geometry import MAX_CELLS
from plywise.games.mnk.gomoku.board import Board
from plywise.games.mnk.gomoku.network import CHANNELS, HIDDEN, PatternNetwork
from plywise.jit import Array
from plywise.search.engine.worker import MAX_PLY, Worker

FAILURE_SLOTS = 2**13


class GomokuWorker(Worker):
    board: Board
    network: PatternNetwork
    pooled: Array = jit.array(np.int32, MAX_PLY + 1, CHANNELS)
    hidden: Array = jit.array(np.float32, MAX_PLY + 1, HIDDEN)
    """The network's layers in each position of the path."""

    threats_left: int
    """How many more moves the threat search may try."""
    failures: Array = jit.array(np.int64, FAILURE_SLOTS)
    """Keys of threat searches that failed, since threats can be played in many orders."""

    stoppable: bool
    excluded: Array = jit.array(np.bool_, MAX_CELLS)
    """Root moves that have their lines already."""
    root_moves: int
    root_score: float
    """Of the line in `pv[0]`."""

    def must_stop(self) -> bool:
        if self.stoppable and (self.nodes >= self.node_limit or self.halt.is_set()):
            self.stopped = True
        return self.stopped

    def room(self, ply: int) -> Array:
        """For one position's moves."""
        return self.moves[ply * MAX_CELLS : (ply + 1) * MAX_CELLS]

    def end_pv(self, ply: int, move: int) -> None:
        self.pv[ply, 0], self.pv_lengths[ply] = move, 1
