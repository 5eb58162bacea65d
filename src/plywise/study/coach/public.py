"""The coach's library functions. They use the same library as the commands and the web app."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from plywise import games as registry
from plywise import jobs, paths
from plywise.base.game_type import GameType
from plywise.errors import InputError
from plywise.game import Json, Limit, Progress, whole_number
from plywise.study.coach.collection import Collection
from plywise.study.coach.importing import join_played_games, store_files
from plywise.study.coach.insights import Insights, insights_of
from plywise.study.coach.practice import NEW_PUZZLES, Practice
from plywise.study.coach.reviewing import ReviewQueue
from plywise.study.coach.selection import Selection
from plywise.study.library import Database
from plywise.study.review.files import why_no_game
from plywise.study.review.sources import Source, named_game

MAX_NEW_PUZZLES = 10_000


@dataclass(frozen=True)
class Imported:
    added: int
    duplicates: int
    problems: list[Json]
    """Each with `message`, `file`, and `game` and `line` where they are known."""
    reviewed: int
    waiting: int
    """Games still to be reviewed. The next import, or the web app, goes on with them."""
    names: list[str]
    """The user's own."""
    suggested: str | None
    """The commonest name in the games that are not known to be the user's."""
    interrupted: bool = False

    def to_json(self) -> Json:
        return dict(vars(self))


def open_collection(game: GameType | None = None) -> Collection:
    """The user's library, with the games that they have finished in the app."""
    if game and game.position_class and ".py" not in game.name.lower():
        raise InputError(f"the library needs {game.name} in a file of its own: FILE.py:{game.name}")
    collection = Collection(Database(paths.data_folder() / "library.sqlite"), game)
    join_played_games(collection)
    return collection


def import_games(
    files: Source | Iterable[Source] = (),
    *,
    me: str | Iterable[str] = (),
    not_me: str | Iterable[str] = (),
    game: object = None,
    review: bool = True,
    depth: int | None = None,
    time: float | None = None,
    nodes: int | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
    **options: object,
) -> Imported:
    """Stores the games of files and folders, then reviews all that are waiting, newest first.

    `me` adds to the names that are the user's, for good. The rest is as for `review_games`.
    With no files, a limit applies to the games that are waiting.
    """
    limit, collection = Limit(depth, time, nodes), open_collection(named_game(game))
    if me or not_me:
        collection.change_names(*([one] if isinstance(one, str) else one for one in (me, not_me)))
    stored = store_files(collection, files, limit, options, progress, workers=workers)
    if files and not (stored.added or stored.duplicates):
        raise InputError(why_no_game(stored.problems))
    queue, interrupted = ReviewQueue(collection), False
    if not (files or limit.unset):
        queue.set_limit(limit)
    try:
        if review:
            queue.run(workers, scheduler, progress)
    except KeyboardInterrupt:
        interrupted = True
    left, suggested = queue.waiting(), collection.suggested_names()
    return Imported(
        stored.added,
        stored.duplicates,
        stored.problems + queue.problems,
        queue.reviewed,
        left,
        collection.names(),
        suggested[0]["name"] if suggested else None,
        interrupted,
    )


def insights(
    game: object, *, since: str | None = None, until: str | None = None, board: str | None = None
) -> Insights:
    """The user's figures and weaknesses in one game. Dates are as "2025", "2025-03" or a day."""
    found = registry.resolve(game)[0]
    return insights_of(
        open_collection(found), found, Selection(since=since, until=until, event=board)
    )


def practice(
    game: object,
    *,
    new: int = NEW_PUZZLES,
    workers: int | None = 1,
    progress: Progress | None = None,
) -> Practice:
    """The `puzzles` that are due, with up to `new` more of the user's errors confirmed first."""
    found = registry.resolve(game)[0]
    session = Practice(open_collection(found), Selection(found.entry.name))
    with jobs.pool(workers) as pool:
        session.prepare(whole_number("new", new, 0, MAX_NEW_PUZZLES), pool, progress)
    return session
