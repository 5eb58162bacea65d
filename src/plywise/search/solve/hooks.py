"""The hooks through which a game makes proofs smaller. All are optional, and all are believed.

The solvers also read `symmetric_key`, `priority`, `gain` and `evaluate` from
`plywise.search.hooks`, and `probe` and `ordered_moves` from `plywise.search.engine.hooks`.
"""

import numpy as np

from plywise import jit
from plywise.errors import RulesError
from plywise.game import Game
from plywise.search import hooks


@jit.hook
def proof_moves(position: Game, out: jit.Array) -> int:
    """Like `list_moves`, but may leave out a move if one that it lists is surely as good.

    As good means no worse a result, and no slower a win or quicker a loss.
    """
    return hooks.list_moves(position, out)


@jit.hook
def hopeless(position: Game, player: int) -> bool:
    """True only if the opponent of `player` can surely get a draw or better."""
    return False


def likeliest_first(position: Game, out: jit.Array) -> int:
    """The `proof_moves`, sorted. Of moves that rank alike the earlier stays first."""
    if position.player != 0 and position.player != 1:
        raise RulesError("player must be 0 or 1, or plywise.CHANCE in a class that has chances()")
    count = proof_moves(position, out)
    if count == 0:
        raise RulesError("a position has no moves, but its outcome() is None")
    if count == 1 or getattr(position, "ordered_moves", False):
        return count
    ranks = jit.scratch(np.float64, count)
    for index in range(count):
        move = int(out[index])
        rank, place = _rank(position, move), index
        while place > 0 and ranks[place - 1] < rank:
            out[place], ranks[place] = out[place - 1], ranks[place - 1]
            place -= 1
        out[place], ranks[place] = move, rank
    return count


def _rank(position: Game, move: int) -> float:
    if jit.has(position, "priority") or jit.has(position, "gain"):
        return 1.0 * hooks.gain(position, move) + hooks.priority(position, move)
    if not jit.has(position, "evaluate"):
        return 0.0
    return hooks.sign(position) * hooks.estimate(position.play(move))
