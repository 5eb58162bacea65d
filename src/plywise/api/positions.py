"""Games, their positions and their moves."""

from __future__ import annotations

import secrets
from contextlib import closing
from typing import TYPE_CHECKING, Any

from plywise import games
from plywise.base.entry import GAME_TREE
from plywise.base.game_type import GameType
from plywise.base.session import Session
from plywise.errors import InputError
from plywise.game import Json, whole_number
from plywise.games.custom import fallback, loading

if TYPE_CHECKING:
    from plywise.search.count import Census, Perft


def list_games() -> list[Json]:
    """The built-in games, each with a sample position."""
    return [
        {
            "game": entry.name,
            "title": entry.title,
            "argument": entry.argument,
            "players": entry.players,
            "levels": list(entry.levels),
            "sample": entry.sample,
        }
        for entry in games.entries()
    ]


def position(game: Any, text: str | None = None) -> Any:
    """A game's position, from its text or else at the start."""
    return games.resolve(game, text)[1]


def moves(game: Any, position: Any = None) -> list[Json]:
    """The legal moves, each as `move` and the `position` after it."""
    found, position = games.resolve(game, position)
    with loading.blaming_rules():
        return found.notation.successors(position)


def svg(game: Any, position: Any = None) -> str:
    """A drawing of a position. A class's `_repr_svg_` can return it, for notebooks."""
    found, position = games.resolve(game, position)
    return found.notation.svg(position)


def count(
    game: Any, position: Any = None, *, depth: int | None = None, compiled: bool = True
) -> Perft | Census:
    """Counts the lines of `depth` moves, or without a depth every game to its end."""
    return count_from(*games.resolve(game, position), depth, compiled)


def count_from(game: GameType, start: Any, depth: int | None, compiled: bool) -> Perft | Census:
    from plywise.search.count import census, perft

    require_tree(game)

    def work(compiled: bool) -> Perft | Census:
        return census(start, compiled) if depth is None else perft(start, depth, compiled)

    return fallback.guarded(game, start, compiled, work)


def require_tree(game: GameType) -> None:
    if not game.can(GAME_TREE):
        raise InputError(f"{game.name} hides its state, so it has no game tree; try analyse")


def new_game(
    game: Any, position: Any = None, *, seed: int | None = None, **options: Any
) -> Session:
    """A game to be played action by action, with `apply`. It throws its own dice."""
    found, start = games.resolve(game, None if isinstance(position, str) else position)
    if start is game or start is position:
        position = found.notation.format(start)
    seed = secrets.randbelow(10**9) if seed is None else whole_number("seed", seed, 0, 2**63 - 1)
    return found.session(position, seed, found.options("play", options))


def warm(game: Any) -> None:
    """Compiles a game's engine and builds its tables, so that later starts are quick."""
    with closing(games.resolve(game)[0].analyst()) as analyst:
        analyst.warm()
