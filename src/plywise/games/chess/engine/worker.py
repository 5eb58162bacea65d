"""The state of one searching thread, and the steps that every kind of node takes."""

import numpy as np

from plywise import jit
from plywise.games.chess.engine import tuning
from plywise.games.chess.engine.history import NO_PIECE_TO, History, piece_to_of
from plywise.games.chess.engine.scores import MAX_PLY, MAX_STATIC_EVAL
from plywise.games.chess.engine.syzygy.files import WdlTables
from plywise.games.chess.engine.transposition import TranspositionTable
from plywise.games.chess.evaluate import Evaluator
from plywise.games.chess.evaluate.endings import FORCED_MATE, is_pawnless_with_lone_king
from plywise.games.chess.rules import FIFTY_MOVES, Position, position_from
from plywise.games.chess.rules.pieces import MAX_MOVES, NO_MOVE

STACK_SIZE = 256
"""The search stack is a ring, so that the game's past lies just before the root."""
MOVE_CODES = 2**15

STACK_ENTRY = np.dtype(
    [
        ("key", "i8"),
        ("in_check", "?"),
        ("reversible", "i4"),  # Plies back to which a repetition could reach.
        ("static_eval", "i4"),
        ("piece_to", "i4"),  # Of the move being searched.
        ("quiet", "?"),  # Whether that move is.
        ("quiet_index", "i4"),  # Its place in butterfly history, if it is.
        ("reduction", "i4"),  # In plies, during its reduced search.
        ("correction", "i4"),  # What correction history added to the static eval.
        ("killer", "i4"),  # The quiet move that last caused a cutoff at this ply.
        ("excluded", "i4"),  # The TT move, during its singular search.
        ("cutoffs", "i4"),  # Beta cutoffs at this ply since the grandparent began.
        ("double_extensions", "i4"),
        ("pv_length", "i4"),
    ],
    align=True,
)


class Worker(jit.Struct):
    table: TranspositionTable
    history: History
    evaluator: Evaluator
    tablebases: WdlTables
    halt: jit.Flag

    nodes: int
    tablebase_hits: int
    node_limit: int
    stopped: bool
    """Once this is set, scores mean nothing and must not be stored."""
    full_width: bool
    """Whether to search every move to the full depth."""
    tactical_until: int
    """Tactical mode lasts for so many nodes: little pruning, and checks extended."""
    root_depth: int
    seldepth: int
    null_move_min_ply: int

    best_move: int
    """With `best_score`, and the line in `pv_table[0]`: the root's best so far."""
    best_score: int
    root_excluded: jit.Array = jit.array(np.bool_, MOVE_CODES)
    """Moves not to play at the root."""
    root_nodes: jit.Array = jit.array(np.int64, MOVE_CODES)
    """Nodes spent under each move of the root."""

    tuned: jit.Array = jit.array(tuning.MARGINS, 1)
    stack: jit.Array = jit.array(STACK_ENTRY, STACK_SIZE)
    repetition_keys: jit.Array = jit.array(np.int64, STACK_SIZE)
    """By ply, a key that draws if it comes again: any in the search, and any that stood twice."""
    pv_table: jit.Array = jit.array(np.int16, MAX_PLY + 2, MAX_PLY + 2)

    def margins(self) -> tuning.Margins:
        return self.tuned[0]  # type: ignore[no-any-return]

    def at_ply(self, ply: int) -> np.record:
        return self.stack[ply & STACK_SIZE - 1]  # type: ignore[no-any-return]

    def previous(self, ply: int) -> tuple[int, int, int]:
        """The piece-to indexes under which continuation history is kept."""
        return (
            int(self.at_ply(ply - 1).piece_to),
            int(self.at_ply(ply - 2).piece_to),
            int(self.at_ply(ply - 4).piece_to),
        )

    def is_tactical(self) -> bool:
        return self.nodes < self.tactical_until

    def must_stop(self) -> bool:
        if self.nodes >= self.node_limit or self.halt.is_set():
            self.stopped = True
        return self.stopped

    @jit.inline
    def make_move(self, position: Position, move: int, ply: int) -> Position:
        """Plays a move, or a null move for NO_MOVE, and fills the next ply's stack entry."""
        here, there = self.at_ply(ply), self.at_ply(ply + 1)
        child = position.play(move) if move != NO_MOVE else position.null_move()
        key = child.key()
        self.table.prefetch(key)
        there.key = self.repetition_keys[ply + 1 & STACK_SIZE - 1] = key
        there.in_check = child.checkers() != 0
        there.reversible = min(child.halfmoves, here.reversible + 1) if move != NO_MOVE else 0
        there.double_extensions = here.double_extensions
        there.pv_length = here.reduction = 0
        here.piece_to = piece_to_of(position, move) if move != NO_MOVE else NO_PIECE_TO
        here.quiet = move != NO_MOVE and not position.is_noisy(move)
        self.nodes += int(not self.stopped)
        return child

    @jit.inline
    def is_draw(self, position: Position, ply: int) -> bool:
        here = self.at_ply(ply)
        if position.halfmoves >= FIFTY_MOVES:
            return not here.in_check or has_moves(position)
        for back in range(4, here.reversible + 1, 2):
            if self.repetition_keys[ply - back & STACK_SIZE - 1] == here.key:
                return True
        return position.insufficient_material()

    @jit.inline
    def corrected_eval(self, position: Position, static_eval: int, ply: int) -> int:
        """The static eval, scaled down as the fifty-move count rises, plus correction history.

        A forced mate's is left alone, since both would drown the small steps that lead to it.
        """
        if abs(static_eval) >= FORCED_MATE and is_pawnless_with_lone_king(position):
            self.at_ply(ply).correction = 0
            return static_eval
        scale = tuning.FIFTY_MOVE_SCALE
        scaled = int(static_eval * (scale - min(position.halfmoves, FIFTY_MOVES)) / scale)
        error = self.history.correction(position, self.previous(ply))
        self.at_ply(ply).correction = correction = int(error * self.margins().correction / 1024)
        return scaled + correction

    def static_eval(self, position: Position) -> int:
        return max(-MAX_STATIC_EVAL, min(self.evaluator.evaluate(position), MAX_STATIC_EVAL))

    def update_pv(self, ply: int, move: int) -> None:
        """The triangular PV table: this ply's line becomes a move and then the next ply's line."""
        length = self.at_ply(ply + 1).pv_length
        self.pv_table[ply, 0] = move
        for index in range(length):
            self.pv_table[ply, index + 1] = self.pv_table[ply + 1, index]
        self.at_ply(ply).pv_length = length + 1


@jit.kernel
def set_game(worker: Worker, positions: jit.Array) -> None:
    """Notes the positions that have stood twice. Each is a row, and the root's is the last."""
    keys, count = jit.scratch(np.int64, FIFTY_MOVES + 1), len(positions)
    for back in range(count):
        keys[back] = position_from(positions[count - 1 - back]).key()
    worker.repetition_keys[:] = 0
    for back in range(count):
        for other in range(back % 2, count, 2):
            if other != back and keys[other] == keys[back]:
                worker.repetition_keys[-back & STACK_SIZE - 1] = keys[back]


def has_moves(position: Position) -> bool:
    return position.list_moves(jit.scratch(np.int64, MAX_MOVES)) > 0
