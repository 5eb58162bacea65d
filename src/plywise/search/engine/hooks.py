"""The hooks through which a game makes the engine selective. All are optional.

The engine also reads `evaluate`, `key`, `priority` and `gain` from `plywise.search.hooks`.

Class constants, written in the class without an annotation:

- `full_depth_moves = 0`: above 0, turns on late-move reductions. Quiet moves after this many are
  first searched less deeply, and again in full only if they surprise.
- `ordered_moves = False`: `search_moves` lists the best first, so killers and history are not used.
- `quiescence_depth = 16`: the most moves played beyond the depth limit.
- `quiescence_width = 0`: above 0, the most moves tried in a position there, unless it is forced.
- `futility_margin = 0.0`: above 0, turns on futility pruning. A position near the depth limit is
  not searched if its estimate is outside the window by this much for each move of depth.
"""

from plywise import jit
from plywise.game import Game
from plywise.search import hooks

UNKNOWN = (0.0, -1)
"""What `probe` returns when it cannot tell."""


def full_depth_moves(position: Game) -> int:
    return int(getattr(position, "full_depth_moves", 0))


def ordered_moves(position: Game) -> bool:
    return bool(getattr(position, "ordered_moves", False))


def quiescence_depth(position: Game) -> int:
    return int(getattr(position, "quiescence_depth", 16))


def quiescence_width(position: Game) -> int:
    return int(getattr(position, "quiescence_width", 0)) or hooks.max_moves(position)


def futility_margin(position: Game) -> float:
    return float(getattr(position, "futility_margin", 0.0))


@jit.hook
def engine_evaluate(position: Game) -> float:
    """The engine's own estimate, for a game whose `evaluate` is a textbook one."""
    return hooks.evaluate(position)


@jit.hook
def search_moves(position: Game, out: jit.Array) -> int:
    """Like `list_moves`, but may leave out a move if one that it lists is at least as good.

    It lists at least one move. The engine's wins are only as true as that promise, so moves left
    out on a guess belong in `spare_moves`. Among moves that rank alike, the list's order is kept.
    """
    return hooks.list_moves(position, out)


@jit.hook
def spare_moves(position: Game, out: jit.Array) -> int:
    """The moves that `search_moves` left out on a guess. They are tried if all the others lose."""
    return 0


@jit.hook
def probe(position: Game) -> tuple[float, int]:
    """(outcome with best play as player 0 sees it, moves until then), or UNKNOWN.

    It is asked in every unfinished position below the root in which a player is to move, and is
    believed. The number of moves is 0 for a draw, and may be an upper bound for a win.
    """
    return UNKNOWN


@jit.hook
def probe_leaf(position: Game) -> tuple[float, int]:
    """A `probe` that is asked only at the depth limit and past it: a search of forcing lines."""
    return UNKNOWN


@jit.hook
def forced(position: Game) -> bool:
    """Whether the mover must answer something, so that `evaluate` would mislead.

    At the depth limit such a position is searched on, with all its `search_moves`. Before the
    limit its moves are never reduced, and an only move costs no depth.
    """
    return False


@jit.hook
def noisy(position: Game) -> bool:
    """False if no move can have a `gain`, which saves quiescence from listing them."""
    return jit.has(position, "gain")
