"""Singular extensions: a TT move that is much better than all the others is searched deeper.

The double, triple and negative extensions follow Stockfish's forms.
"""

from plywise import jit
from plywise.games.chess.engine import tuning
from plywise.games.chess.engine.pruning import Node
from plywise.games.chess.engine.scores import NO_SCORE, is_decisive
from plywise.games.chess.engine.transposition import LOWER
from plywise.games.chess.engine.worker import Worker
from plywise.games.chess.rules import Position
from plywise.games.chess.rules.pieces import NO_MOVE


@jit.inline
def is_singular_candidate(worker: Worker, node: Node) -> bool:
    entry = node.entry
    return (
        node.depth >= tuning.SINGULAR_DEPTH
        and 0 < node.ply < 2 * worker.root_depth
        and worker.at_ply(node.ply).excluded == NO_MOVE
        and entry.bound & LOWER != 0
        and entry.depth >= node.depth - tuning.SINGULAR_TT_DEPTH_MARGIN
        and not is_decisive(entry.score)
    )


@jit.inline
def seems_singular(worker: Worker, node: Node, alpha: int) -> bool:
    """Too near the leaves for a singular search: the TT move fails high where the eval does not."""
    return (
        node.depth < tuning.SINGULAR_DEPTH
        and node.cut_node
        and node.ply < 2 * worker.root_depth
        and node.entry.bound == LOWER
        and NO_SCORE < node.static_eval <= alpha - worker.margins().shallow_singular
        and not worker.full_width
    )


@jit.inline
def singular_extension(worker: Worker, node: Node, position: Position, lead: int, beta: int) -> int:
    """Extends the TT move if all others failed low by `lead`, and reduces it if one did not."""
    if lead > 0:
        spare = worker.at_ply(node.ply).double_extensions < tuning.MAX_DOUBLE_EXTENSIONS
        margins = worker.margins()
        if not spare or node.is_pv or lead <= margins.double_extension:
            return 1
        return 2 + int(lead > margins.triple_extension and not position.is_noisy(node.entry.move))
    return -2 if node.entry.score >= beta or node.cut_node else 0
