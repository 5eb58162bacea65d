"""Games, their positions and their moves."""

from __future__ import annotations

import random
import secrets
from contextlib import closing
from typing import TYPE_CHECKING, Any

from plywise import games
from plywise.api import own_values
from plywise.base.entry import GAME_TREE
from plywise.base.game_type import GameType
from plywise.base.session import Session
from plywise.errors import InputError, LimitError
from plywise.game import Game, Json, whole_number
from plywise.games.custom import blame, fallback, loading, playout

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


def _resolve(game: object, position: object, options: Json) -> tuple[GameType, Game]:
    found, start = games.resolve(game, position, options)
    found.options("moves", options)
    return found, start


def position(game: object, text: str | None = None, **options: object) -> Any:
    """A game's position, from its text or else at the start."""
    found, start = _resolve(game, text, options)
    return found.notation.own_position(start)


def moves(game: object, position: object = None, **options: object) -> list[Json]:
    """The legal moves, each as `move` and the `position` after it."""
    found, position = _resolve(game, position, options)
    with loading.blaming_rules():
        successors = found.notation.successors(position)
        return own_values.successors(found, position, successors)


def svg(game: object, position: object = None, **options: object) -> str:
    """A drawing of a position. A class's `_repr_svg_` can return it, for notebooks."""
    found, position = _resolve(game, position, options)
    return found.notation.svg(position)


def count(
    game: object,
    position: object = None,
    *,
    depth: int | None = None,
    compiled: bool = True,
    **options: object,
) -> Perft | Census:
    """Counts the lines of `depth` moves, or without a depth every game to its end."""
    return count_from(*_resolve(game, position, options), depth, compiled)


def count_from(game: GameType, start: Game, depth: int | None, compiled: bool) -> Perft | Census:
    from plywise.search.count import census, perft

    require_tree(game)

    def work(compiled: bool) -> Perft | Census:
        return census(start, compiled) if depth is None else perft(start, depth, compiled)

    if depth is None and game.position_class:
        fallback.guarded(game, start, False, lambda _: _require_end(start))
    return fallback.guarded(game, start, compiled, work)


def _require_end(start: Game) -> None:
    """One random game shows at once what counting would take all of its memory to find."""
    from plywise.search.count import LONGEST_GAME

    line, _ = playout.random_line(start, random.Random(0), 5 * LONGEST_GAME)
    if len(line) == 5 * LONGEST_GAME:
        fault = blame.never_ends(len(line)).partition(" (")[0]
        raise LimitError(f"{fault}; give a depth to count the first moves only")


def require_tree(game: GameType) -> None:
    if not game.can(GAME_TREE):
        raise InputError(f"{game.name} hides its state, so it has no game tree; try analyse")


def new_game(
    game: object, position: object = None, *, seed: int | None = None, **options: object
) -> Session:
    """A game to be played action by action, with `apply`. It throws its own dice."""
    return new_session(game, position, seed=seed, **options)


def new_session(
    game: object, position: object = None, *, seed: int | None = None, **options: object
) -> Session:
    """As `new_game`, but its positions are those that searches take."""
    found, start = games.resolve(game, None if isinstance(position, str) else position, options)
    text = position if isinstance(position, str) else None
    if text is None and (position is not None or not isinstance(game, str | type | GameType)):
        text = found.notation.format(start)
    seed = secrets.randbelow(10**9) if seed is None else whole_number("seed", seed, 0, 2**63 - 1)
    return found.session(text, seed, found.options("play", options))


def warm(game: object) -> None:
    """Compiles a game's engine and builds its tables, so that later starts are quick."""
    with closing(games.resolve(game)[0].analyst()) as analyst:
        analyst.warm()
