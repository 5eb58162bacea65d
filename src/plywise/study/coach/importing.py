"""Brings games into the library: from files and folders, and from the app's own boards."""

from __future__ import annotations

import json
import time
from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain

from plywise import games as registry
from plywise import jobs
from plywise.base.coaching import GameFacts
from plywise.base.entry import checked_options
from plywise.errors import InputError
from plywise.game import Json, Limit, Progress
from plywise.study.coach.collection import Collection, remove_where
from plywise.study.coach.reading import (
    PIECE_BYTES,
    Reading,
    bundles,
    files_in,
    read_bundle,
    read_part,
    renumbered,
)
from plywise.study.coach.reviewing import Effort
from plywise.study.library import Library, LiveGame, NotFoundError
from plywise.study.review.archives import unpacked_size
from plywise.study.review.sources import Part, Source, listed

GAMES_AT_ONCE, GAMES_AT_ONCE_IN_BACKGROUND = 500, 50
"""In one transaction. Many share its cost, but a move that is being saved must wait for it."""


@dataclass
class Stored:
    added: int = 0
    duplicates: int = 0
    problems: list[Json] = field(default_factory=list)
    """Each with `message`, `file`, and `game` and `line` where they are known."""


def store_files(
    collection: Collection,
    sources: Source | Iterable[Source],
    limit: Limit,
    options: Mapping[str, object],
    progress: Progress | None = None,
    *,
    workers: int | None = None,
    background: bool = False,
) -> Stored:
    """Stores every sound game that is new, and marks it as waiting for a review."""
    _check_options(options)
    files, stored = list(files_in(listed(sources))), Stored()
    size = sum(map(unpacked_size, files))
    waiting: dict[str, list[GameFacts]] = defaultdict(list)
    read = games_before = 0
    at_once = GAMES_AT_ONCE_IN_BACKGROUND if background else GAMES_AT_ONCE

    def store() -> None:
        while waiting:
            wanted, games = waiting.popitem()
            for first in range(0, len(games), at_once):
                added = collection.add(games[first : first + at_once], wanted)
                stored.added += len(added.new)
                stored.duplicates += len(added.known)

    large = size > 2 * PIECE_BYTES
    with jobs.pool(workers if large else 1, background=background and large) as pool:
        task, pieces = partial(read_bundle, options=options), bundles(files, collection.own_game)
        for reading in chain.from_iterable(pool.stream(task, pieces, ordered=True)):
            games_before *= reading.continues
            for problem in reading.problems:
                placed = renumbered(problem, games_before)
                stored.problems.append({"file": reading.name, **vars(placed)})
            games_before += reading.count
            for facts, taken in reading.games:
                waiting[Effort(limit, taken).text()].append(facts)
            if sum(map(len, waiting.values())) >= at_once // 2:
                store()
            read += reading.size
            if progress:
                progress("Storing", read, size)
    store()
    return stored


def _check_options(options: Mapping[str, object]) -> None:
    """Before anything is stored, and so before it is known which games the files hold."""
    declared = [option for entry in registry.entries() for option in entry.options]
    checked_options("import", [one for one in declared if "review" in one.commands], options)


def join_played_games(collection: Collection) -> None:
    """Adds the games that a person has finished in the app, and drops those undone or deleted."""
    changed = (
        "SELECT g.id FROM games g LEFT JOIN joined_games j ON j.saved_game = g.id "
        "WHERE g.score IS NOT NULL AND g.deleted IS NULL AND j.revision IS NOT g.revision"
    )
    gone = (
        "SELECT j.saved_game FROM joined_games j LEFT JOIN games g ON j.saved_game = g.id "
        "WHERE g.score IS NULL OR g.deleted IS NOT NULL"
    )
    with collection.transaction() as database:
        finished = [row[0] for row in database.execute(changed)]
        any_gone = database.execute(gone).fetchone()
    if any_gone:
        with collection.transaction(write=True) as database:
            remove_where(database, f"saved_game IN ({gone})", {})
            database.execute(f"DELETE FROM joined_games WHERE saved_game IN ({gone})")
    for saved_game in finished:
        # A user's own game joins when it is next served.
        with suppress(InputError, NotFoundError):
            _join(collection, saved_game)


def _join(collection: Collection, saved_game: int) -> None:
    saved, actions = Library(collection.database).load(saved_game)
    game, games = collection.game(saved.setup.game), []
    if saved.played > 1 and any(seat.kind == "human" for seat in saved.setup.seats):
        text = LiveGame(game, saved.setup, actions[: saved.played]).record(saved)
        ended = time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(saved.updated))
        read_part(Part("the game", game, {}, text), reading := Reading("the game"))
        games = [replace(facts, date=ended) for facts, _ in reading.games]
    added = collection.add(games, Effort().text(), saved_game)
    current = json.dumps(added.new + added.known)
    with collection.transaction(write=True) as database:
        stale = "saved_game = :id AND id NOT IN (SELECT value FROM json_each(:current))"
        remove_where(database, stale, {"id": saved_game, "current": current})
        database.execute("REPLACE INTO joined_games VALUES (?, ?)", (saved_game, saved.revision))
