"""Forward pruning and late move reductions (LMR): which moves get less search, or none.

Late move pruning, the SEE margins, and the adjustments to a reduction, before the move and in
hindsight, follow Stockfish's forms.
"""

from typing import NamedTuple

from plywise import jit
from plywise.games.chess.engine import tuning
from plywise.games.chess.engine.scores import NO_SCORE
from plywise.games.chess.engine.see import see_at_least
from plywise.games.chess.engine.transposition import TranspositionEntry
from plywise.games.chess.engine.worker import Worker
from plywise.games.chess.rules import Position


class Node(NamedTuple):
    """What is known of a node before its moves are searched."""

    ply: int
    depth: int
    is_pv: bool
    """Whether its window is open, so that it may be on the principal variation."""
    cut_node: bool
    improving: bool
    """Whether the static eval is higher than on the mover's last turn."""
    static_eval: int
    """With correction history applied. NO_SCORE in check."""
    entry: TranspositionEntry
    """The TT's, with mates counted from the root."""


@jit.inline
def is_improving(worker: Worker, static_eval: int, ply: int) -> bool:
    earlier = worker.at_ply(ply - 2).static_eval
    if earlier == NO_SCORE:
        earlier = worker.at_ply(ply - 4).static_eval
    return bool(static_eval != NO_SCORE and static_eval > earlier)


@jit.inline
def hindsight(worker: Worker, depth: int, reduction: int, gain: int) -> int:
    """The depth after a reduced move, once it is known what the move added to the static eval."""
    if reduction >= tuning.HINDSIGHT_REDUCTION and gain >= 0:
        return depth + 1
    lost = reduction > 0 and -gain > worker.margins().hindsight
    return depth - int(lost and depth > 1 and not worker.is_tactical())


@jit.inline
def reverse_futility(worker: Worker, node: Node, lead: int) -> bool:
    """Reverse futility pruning: the eval beats beta by more than the depth left could lose."""
    if worker.is_tactical():
        return (
            node.depth <= tuning.TACTICAL_FUTILITY_DEPTH
            and lead >= tuning.TACTICAL_FUTILITY_MARGIN * node.depth
        )
    margin = worker.margins().reverse_futility * (node.depth - int(node.improving))
    doubt = abs(int(worker.at_ply(node.ply).correction))
    margin += worker.margins().reverse_futility_correction * doubt >> 4
    return node.depth <= tuning.REVERSE_FUTILITY_DEPTH and lead >= margin


@jit.inline
def null_move_depth(worker: Worker, node: Node, lead: int) -> int:
    """The depth after a null move. Tactical mode keeps a ply, in which a mate threat shows."""
    if worker.is_tactical():
        return max(1, node.depth - tuning.TACTICAL_NULL_MOVE_REDUCTION)
    margins = worker.margins()
    depth = (
        node.depth - (margins.null_move_base + margins.null_move_depth * node.depth) // tuning.PLY
    )
    return depth - min(lead // margins.null_move_lead, tuning.NULL_MOVE_MAX_EVAL_REDUCTION)


@jit.inline
def tactical_futility(node: Node, position: Position, move: int, alpha: int) -> bool:
    """The only move pruning in tactical mode: a quiet move near the leaves, far below alpha."""
    return (
        node.depth <= tuning.TACTICAL_FUTILITY_DEPTH
        and node.static_eval != NO_SCORE
        and node.static_eval
        + tuning.TACTICAL_FUTILITY_MARGIN * (node.depth - 1)
        + tuning.TACTICAL_FUTILITY_BASE
        <= alpha
        and not position.is_noisy(move)
        and position.play(move).checkers() == 0
    )


@jit.inline
def _base_reduction(worker: Worker, depth: int, move_count: int, history: int) -> int:
    margins = worker.margins()
    logs = int(tuning.LMR_TABLE[min(depth, 63) & 63, min(move_count, 63) & 63])
    return margins.lmr_base + (margins.lmr_scale * logs - margins.lmr_history * history >> 10)


def _lmr_depth(worker: Worker, node: Node, move_count: int, history: int) -> int:
    """About the depth that a move would get after its reduction."""
    reduction = _base_reduction(worker, node.depth, move_count, history)
    return max(0, node.depth - reduction // tuning.PLY)


@jit.inline
def late_move_pruning(worker: Worker, node: Node, move_count: int) -> bool:
    """Late move pruning: after this many moves, the remaining quiet ones are skipped."""
    most = worker.margins().late_moves_base + worker.margins().late_moves * node.depth * node.depth
    return move_count >= most >> 4 + int(not node.improving)


@jit.inline
def futility(worker: Worker, node: Node, move_count: int, history: int, alpha: int) -> bool:
    """Futility pruning: a quiet move has too little depth left to bring the eval up to alpha."""
    depth = _lmr_depth(worker, node, move_count, history)
    hope = node.static_eval + worker.margins().futility_base + worker.margins().futility * depth
    return node.static_eval != NO_SCORE and depth <= tuning.FUTILITY_DEPTH and hope <= alpha


@jit.inline
def noisy_futility(worker: Worker, node: Node, gain: int, move_count: int, alpha: int) -> bool:
    """The same for a capture, with the material that it gains."""
    depth = _lmr_depth(worker, node, move_count, 0)
    hope = node.static_eval + gain + worker.margins().noisy_futility * (depth + 1)
    return node.static_eval != NO_SCORE and depth <= tuning.NOISY_FUTILITY_DEPTH and hope <= alpha


@jit.inline
def history_or_see_pruning(
    worker: Worker, node: Node, position: Position, move: int, move_count: int, history: int
) -> bool:
    """Whether a move has a bad history, or loses more by SEE than its depth can win back."""
    margins = worker.margins()
    margin = -margins.noisy_see * node.depth - (margins.noisy_see_history * history >> 10)
    if not position.is_noisy(move):
        if (
            node.depth <= tuning.HISTORY_PRUNING_DEPTH
            and history < -margins.history_pruning * node.depth
        ):
            return True
        depth = _lmr_depth(worker, node, move_count, history)
        margin = -margins.quiet_see * depth * depth
    return not see_at_least(position, move, margin)


@jit.inline
def late_move_reduction(
    worker: Worker,
    node: Node,
    position: Position,
    move: int,
    move_count: int,
    history: int,
    alpha: int,
) -> int:
    """LMR: the plies to take off a late move, which has just been made."""
    here, child = worker.at_ply(node.ply), worker.at_ply(node.ply + 1)
    tt_move, margins = node.entry.move, worker.margins()
    reduction = _base_reduction(worker, node.depth, move_count, history)
    reduction -= margins.lmr_correction * abs(int(here.correction))
    reduction -= margins.lmr_noisy * int(not here.quiet)
    reduction -= margins.lmr_tt_pv * int(node.entry.was_pv)
    disappointed = node.entry.was_pv and node.entry.bound != 0 and node.entry.score <= alpha
    reduction += margins.lmr_tt_fail_low * int(disappointed)
    reduction -= margins.lmr_gives_check * int(child.in_check)
    reduction -= margins.lmr_killer * int(move == here.killer)
    reduction += margins.lmr_cut_node * int(node.cut_node)
    reduction += margins.lmr_not_improving * int(not node.improving)
    reduction += margins.lmr_noisy_tt_move * int(position.is_noisy(tt_move))
    reduction += margins.lmr_many_cutoffs * int(child.cutoffs > tuning.LMR_CUTOFF_COUNT)
    if worker.is_tactical():
        forcing = child.in_check or here.in_check or not here.quiet
        reduction = 0 if forcing else reduction // tuning.TACTICAL_LMR_DIVISOR
    return max(0, reduction) // tuning.PLY
