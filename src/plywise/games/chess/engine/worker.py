"""The state of one searching thread, and the steps that every kind of node takes."""

import numpy as np

from plywise import jit
from plywise.games.chess.engine import tuning
from plywise.games.chess.engine.history import NO_GESTURE, History, gesture_of
from plywise.games.chess.engine.scores import MAX_ESTIMATE, MAX_PLY
from plywise.games.chess.engine.table import Table
from plywise.games.chess.evaluate import Evaluator
from plywise.games.chess.pieces import MAX_MOVES, NO_MOVE
from plywise.games.chess.rules import FIFTY_MOVES, Position

RING = 256
"""Plies are indexes modulo this, so that the game's past lies just before the root."""
MOVE_CODES = 2**15

FRAME = np.dtype(
    [
        ("key", "i8"),
        ("in_check", "?"),
        ("reversible", "i4"),  # Plies back to which a repetition could reach.
        ("estimate", "i4"),
        ("gesture", "i4"),  # Of the move being searched.
        ("quiet", "?"),  # Whether that move is.
        ("killer", "i4"),  # The quiet move that last refuted a sibling.
        ("excluded", "i4"),  # The move to leave out, in a test of whether it is the only good one.
        ("refutations", "i4"),  # Cut-offs at this ply since the grandparent began.
        ("double_extensions", "i4"),
        ("line_length", "i4"),
    ],
    align=True,
)


class Worker(jit.Struct):
    table: Table
    history: History
    evaluator: Evaluator
    halt: jit.Flag

    nodes: int
    node_limit: int
    stopped: bool
    """Once this is set, scores mean nothing and must not be stored."""
    thorough: bool
    """Whether to search every move to the full depth."""
    wary_until: int
    """For so many nodes the search prunes little and follows checks, so as to see sacrifices."""
    root_depth: int
    deepest: int
    no_null_before: int

    best_move: int
    """With `best_score`, and the line in `lines[0]`: the root's best so far."""
    best_score: int
    banned: jit.Array = jit.array(np.bool_, MOVE_CODES)
    """Moves not to play at the root."""
    effort: jit.Array = jit.array(np.int64, MOVE_CODES)
    """Nodes spent under each move of the root."""

    frames: jit.Array = jit.array(FRAME, RING)
    drawn: jit.Array = jit.array(np.int64, RING)
    """By ply, a key that draws if it comes again: any in the search, and any that stood twice."""
    lines: jit.Array = jit.array(np.int16, MAX_PLY + 2, MAX_PLY + 2)

    def frame(self, ply: int) -> np.record:
        return self.frames[ply & RING - 1]  # type: ignore[no-any-return]

    def before(self, ply: int) -> tuple[int, int, int]:
        """The gestures that history tables pair a move with."""
        return (
            int(self.frame(ply - 1).gesture),
            int(self.frame(ply - 2).gesture),
            int(self.frame(ply - 4).gesture),
        )

    def is_wary(self) -> bool:
        return self.nodes < self.wary_until

    def must_stop(self) -> bool:
        if self.nodes >= self.node_limit or self.halt.is_set():
            self.stopped = True
        return self.stopped

    @jit.inline
    def descend(self, position: Position, move: int, ply: int) -> Position:
        """Plays a move, or passes for NO_MOVE, and sets up the next ply."""
        here, there = self.frame(ply), self.frame(ply + 1)
        child = position.play(move) if move != NO_MOVE else position.passed()
        key = child.key()
        self.table.prefetch(key)
        there.key = self.drawn[ply + 1 & RING - 1] = key
        there.in_check = child.checkers() != 0
        there.reversible = min(child.halfmoves, here.reversible + 1) if move != NO_MOVE else 0
        there.double_extensions = here.double_extensions
        there.line_length = 0
        here.gesture = gesture_of(position, move) if move != NO_MOVE else NO_GESTURE
        here.quiet = move != NO_MOVE and not position.is_noisy(move)
        self.nodes += int(not self.stopped)
        return child

    @jit.inline
    def is_draw(self, position: Position, ply: int) -> bool:
        frame = self.frame(ply)
        if position.halfmoves >= FIFTY_MOVES:
            return not frame.in_check or has_moves(position)
        for back in range(4, frame.reversible + 1, 2):
            if self.drawn[ply - back & RING - 1] == frame.key:
                return True
        return position.insufficient_material()

    @jit.inline
    def corrected(self, position: Position, estimate: int, ply: int) -> int:
        fade = tuning.FIFTY_MOVE_FADE
        faded = int(estimate * (fade - min(position.halfmoves, FIFTY_MOVES)) / fade)
        return faded + self.history.correction(position, self.before(ply))

    def estimate(self, position: Position) -> int:
        return max(-MAX_ESTIMATE, min(self.evaluator.evaluate(position), MAX_ESTIMATE))

    def extend_line(self, ply: int, move: int) -> None:
        """Makes this ply's best line a move and then the next ply's."""
        length = self.frame(ply + 1).line_length
        self.lines[ply, 0] = move
        for index in range(length):
            self.lines[ply, index + 1] = self.lines[ply + 1, index]
        self.frame(ply).line_length = length + 1


def has_moves(position: Position) -> bool:
    return position.list_moves(jit.scratch(np.int64, MAX_MOVES)) > 0
