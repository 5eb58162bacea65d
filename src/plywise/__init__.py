"""Plays, solves and explains games by searching their trees.

The names in `__all__` are public and stable. Most are imported when first used, to start quickly.
"""

import pkgutil
from typing import TYPE_CHECKING, Any

from plywise.errors import (
    AmbiguousMoveError,
    IllegalMoveError,
    InputError,
    LimitError,
    MalformedMoveError,
    MoveError,
    PlywiseError,
    PositionError,
    RulesError,
    RulesWarning,
    StorageError,
)
from plywise.game import CHANCE, Analysis, Candidate, Game, Limit, Solution
from plywise.jit import replaced

if TYPE_CHECKING:
    from plywise.api.checking import check
    from plywise.api.naming import format_position, move_name
    from plywise.api.positions import count, list_games, moves, new_game, position, svg, warm
    from plywise.api.searching import Engine, analyse, analyze, solve
    from plywise.api.trees import compare_orders, exercise, tree
    from plywise.arena import match, player, tournament, train
    from plywise.bench import run_bench
    from plywise.cli.play import play
    from plywise.games.chess.book import build_book
    from plywise.study.coach.public import import_games, insights, practice
    from plywise.study.review import review_games

_HOMES = {
    "plywise.api.checking": ("check",),
    "plywise.api.naming": ("format_position", "move_name"),
    "plywise.api.positions": (
        "count",
        "list_games",
        "moves",
        "new_game",
        "position",
        "svg",
        "warm",
    ),
    "plywise.api.searching": ("Engine", "analyse", "analyze", "solve"),
    "plywise.api.trees": ("compare_orders", "exercise", "tree"),
    "plywise.arena": ("match", "player", "tournament", "train"),
    "plywise.bench": ("run_bench",),
    "plywise.cli.play": ("play",),
    "plywise.games.chess.book": ("build_book",),
    "plywise.study.coach.public": ("import_games", "insights", "practice"),
    "plywise.study.review": ("review_games",),
}

__all__ = [
    "CHANCE",
    "AmbiguousMoveError",
    "Analysis",
    "Candidate",
    "Engine",
    "Game",
    "IllegalMoveError",
    "InputError",
    "Limit",
    "LimitError",
    "MalformedMoveError",
    "MoveError",
    "PlywiseError",
    "PositionError",
    "RulesError",
    "RulesWarning",
    "Solution",
    "StorageError",
    "analyse",
    "analyze",
    "build_book",
    "check",
    "compare_orders",
    "count",
    "exercise",
    "format_position",
    "import_games",
    "insights",
    "list_games",
    "match",
    "move_name",
    "moves",
    "new_game",
    "play",
    "player",
    "position",
    "practice",
    "replaced",
    "review_games",
    "run_bench",
    "solve",
    "svg",
    "tournament",
    "train",
    "tree",
    "warm",
]


def __getattr__(name: str) -> Any:
    if name == "__version__":
        from importlib.metadata import version

        return version(__name__)
    for module, names in _HOMES.items():
        if name in names:
            return pkgutil.resolve_name(f"{module}:{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted(__all__)
