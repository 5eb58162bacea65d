"""What a node's search leaves behind for later ones, in the histories and the TT.

The bonuses for a move's static eval and for its re-search follow Stockfish's.
"""

from plywise import jit
from plywise.games.chess.engine import tuning
from plywise.games.chess.engine.history import history_bonus
from plywise.games.chess.engine.pruning import Node
from plywise.games.chess.engine.scores import is_decisive, mate_adjusted
from plywise.games.chess.engine.transposition import UPPER, TranspositionEntry
from plywise.games.chess.engine.worker import Worker
from plywise.games.chess.rules import Position
from plywise.games.chess.rules.pieces import NO_MOVE


@jit.inline
def after_static_eval(worker: Worker, ply: int, gain: int) -> None:
    """The quiet move that led here is ordered by what it added to the static eval."""
    parent, most = worker.at_ply(ply - 1), tuning.MAX_EVAL_HISTORY_BONUS
    if parent.quiet:
        bonus = worker.margins().eval_history * (gain + tuning.TWO_TEMPI)
        worker.history.update_butterfly(parent.quiet_index, max(-most, min(bonus, most)))


@jit.inline
def after_research(worker: Worker, node: Node, held: bool) -> None:
    """A quiet move that beat alpha when reduced has been searched again, deeper."""
    here = worker.at_ply(node.ply)
    if here.quiet:
        bonus = history_bonus(node.depth, worker.margins().history_bonus)
        worker.history.update_continuation(
            here.piece_to, worker.previous(node.ply), bonus if held else -bonus
        )


def after_cutoff(
    worker: Worker,
    position: Position,
    node: Node,
    attacked: int,
    move: int,
    failures: jit.Array,
    surprise: bool,
) -> None:
    """After a beta cutoff: a bonus for the move, and a malus for those tried before it."""
    history, previous = worker.history, worker.previous(node.ply)
    bonus = history_bonus(node.depth + int(surprise), worker.margins().history_bonus)
    malus = history_bonus(node.depth, worker.margins().history_malus)
    quiet = not position.is_noisy(move)
    worker.at_ply(node.ply).cutoffs += 1
    if quiet:
        worker.at_ply(node.ply).killer = move
        history.update_quiet(position, move, attacked, previous, bonus)
    else:
        history.update_noisy(position, move, bonus)
    for failure in jit.numbers(failures):
        if position.is_noisy(failure):
            history.update_noisy(position, failure, -malus)
        elif quiet:
            history.update_quiet(position, failure, attacked, previous, -malus)


@jit.inline
def store_result(
    worker: Worker, position: Position, node: Node, move: int, score: int, bound: int
) -> None:
    """Writes the TT entry, rewards the move that led to a fail-low, and corrects the eval."""
    ply, here, parent = node.ply, worker.at_ply(node.ply), worker.at_ply(node.ply - 1)
    if here.excluded != NO_MOVE or ply == 0:
        return
    if bound == UPPER and parent.quiet:
        bonus = history_bonus(node.depth, worker.margins().history_bonus) // 2
        worker.history.update_continuation(parent.piece_to, worker.previous(ply - 1), bonus)
        worker.history.update_butterfly(parent.quiet_index, bonus)
    entry = node.entry
    found = TranspositionEntry(
        move, mate_adjusted(score, ply), entry.static_eval, node.depth, bound, entry.was_pv
    )
    worker.table.store(here.key, found)
    informative = found.bound_holds(score, node.static_eval) and not is_decisive(score)
    if informative and not here.in_check and not position.is_noisy(move):
        worker.history.update_correction(
            position, worker.previous(ply), score - node.static_eval, node.depth
        )
