"""Decides which moves of a node deserve less search than the others, or none."""

from typing import NamedTuple

from plywise import jit
from plywise.games.chess.engine import tuning
from plywise.games.chess.engine.exchange import wins_at_least
from plywise.games.chess.engine.scores import NO_SCORE
from plywise.games.chess.engine.table import Record
from plywise.games.chess.engine.worker import Worker
from plywise.games.chess.rules import Position


class Node(NamedTuple):
    """What is known of a node before its moves are searched."""

    ply: int
    depth: int
    principal: bool
    """Whether its window is open, so that it may be on the best line."""
    expects_cut: bool
    improving: bool
    """Whether the mover stands better than on its last turn."""
    estimate: int
    """NO_SCORE in check."""
    record: Record
    """The table's, with mates counted from the root."""


@jit.inline
def is_improving(worker: Worker, estimate: int, ply: int) -> bool:
    earlier = worker.frame(ply - 2).estimate
    if earlier == NO_SCORE:
        earlier = worker.frame(ply - 4).estimate
    return bool(estimate != NO_SCORE and estimate > earlier)


@jit.inline
def is_far_ahead(node: Node, lead: int, wary: bool) -> bool:
    """Whether the mover leads beta by more than it could lose in the depth that is left."""
    if wary:
        return node.depth <= tuning.WARY_FUTILITY_DEPTH and lead >= tuning.WARY_MARGIN * node.depth
    margin = tuning.STATIC_CUT_MARGIN * (node.depth - int(node.improving))
    return node.depth <= tuning.STATIC_CUT_DEPTH and lead >= margin


@jit.inline
def null_depth(node: Node, lead: int, wary: bool) -> int:
    """How deep to search after a pass. A wary search keeps a ply, in which a mate threat shows."""
    if wary:
        return max(1, node.depth - tuning.WARY_NULL_REDUCTION)
    depth = node.depth - tuning.NULL_REDUCTION - node.depth // tuning.NULL_DEPTH_DIVISOR
    return depth - min(lead // tuning.NULL_LEAD_DIVISOR, tuning.NULL_MOST_FOR_LEAD)


@jit.inline
def is_idle(node: Node, position: Position, move: int, alpha: int) -> bool:
    """All that a wary search skips: a quiet move near the leaves, far short of alpha."""
    return (
        node.depth <= tuning.WARY_FUTILITY_DEPTH
        and node.estimate != NO_SCORE
        and node.estimate + tuning.WARY_MARGIN * (node.depth - 1) + tuning.FUTILITY_BASE <= alpha
        and not position.is_noisy(move)
        and position.play(move).checkers() == 0
    )


def _usual_reduction(depth: int, tried: int) -> int:
    return int(tuning.REDUCTIONS[min(depth, 63) & 63, min(tried, 63) & 63])


def _likely_depth(node: Node, tried: int, history: int) -> int:
    """About how deep a quiet move would be searched."""
    cut = _usual_reduction(node.depth, tried) - int(history / tuning.HISTORY_DIVISOR)
    return max(0, node.depth - cut // tuning.PLY)


@jit.inline
def enough_quiet_moves(node: Node, tried: int) -> bool:
    return tried >= (tuning.LATE_MOVES + node.depth * node.depth) >> int(not node.improving)


@jit.inline
def is_futile(node: Node, tried: int, history: int, alpha: int) -> bool:
    """Whether a quiet move has too little depth left to make up the distance to alpha."""
    depth = _likely_depth(node, tried, history)
    hope = node.estimate + tuning.FUTILITY_BASE + tuning.FUTILITY_MARGIN * depth
    return node.estimate != NO_SCORE and depth <= tuning.FUTILITY_DEPTH and hope <= alpha


@jit.inline
def is_hopeless(node: Node, position: Position, move: int, tried: int, history: int) -> bool:
    """Whether a move has failed too often, or gives away more than its depth can win back."""
    margin = tuning.NOISY_EXCHANGE_MARGIN * node.depth
    if not position.is_noisy(move):
        if node.depth <= tuning.BAD_HISTORY_DEPTH and history < tuning.BAD_HISTORY * node.depth:
            return True
        depth = _likely_depth(node, tried, history)
        margin = tuning.QUIET_EXCHANGE_MARGIN * depth * depth
    return not wins_at_least(position, move, margin)


@jit.inline
def reduction(
    worker: Worker, node: Node, position: Position, move: int, tried: int, history: int
) -> int:
    """Plies to take off a late move, which has just been played."""
    here, there = worker.frame(node.ply), worker.frame(node.ply + 1)
    hint = node.record.move
    cut = _usual_reduction(node.depth, tried) - int(history / tuning.HISTORY_DIVISOR)
    cut -= tuning.NOISY_RELIEF * int(not here.quiet)
    cut -= tuning.PRINCIPAL_RELIEF * int(node.record.principal)
    cut -= tuning.CHECK_RELIEF * int(there.in_check)
    cut -= tuning.KILLER_RELIEF * int(move == here.killer)
    cut += tuning.CUT_NODE_PENALTY * int(node.expects_cut)
    cut += tuning.WORSENING_PENALTY * int(not node.improving)
    cut += tuning.NOISY_HINT_PENALTY * int(position.is_noisy(hint))
    cut += tuning.EASY_REFUTATIONS_PENALTY * int(there.refutations > tuning.EASY_REFUTATIONS)
    if worker.is_wary():
        forcing = there.in_check or here.in_check or not here.quiet
        cut = 0 if forcing else cut // tuning.WARY_REDUCTION_DIVISOR
    return max(0, cut) // tuning.PLY
