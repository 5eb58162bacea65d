"""`plywise import` and `plywise library`: storing a player's games, and finding them again."""

from __future__ import annotations

import sys
from dataclasses import fields
from pathlib import Path
from typing import Annotated

import typer

from plywise import games, paths
from plywise.base.review import ReviewedGame, ReviewedMove
from plywise.cli.common import (
    INTERRUPTED,
    AsJson,
    Depth,
    Nodes,
    Scheduler,
    Workers,
    emit,
    figure,
    new_table,
    note,
    out,
    progress_bar,
    safe,
    show,
    with_game_options,
)
from plywise.cli.review import PositionTime, RecordsGame, show_game, source_of
from plywise.errors import InputError
from plywise.game import Json, Limit
from plywise.study.coach.collection import Collection, StoredGame
from plywise.study.coach.exporting import Export
from plywise.study.coach.public import Imported, import_games, open_collection
from plywise.study.coach.reviewing import ReviewQueue
from plywise.study.coach.selection import Selection
from plywise.study.review.files import describe

Since = Annotated[str | None, typer.Option(help="From this year, month or day: 2025-03.")]
Until = Annotated[str | None, typer.Option(help="Up to and including this one.")]


@with_game_options("review")
def import_command(
    files: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[FILE]...",
            help="Files or folders of games. With none, it goes on with the waiting reviews.",
            show_default=False,
        ),
    ] = None,
    me: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A name of yours. It is remembered.")
    ] = None,
    not_me: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Forget a name.")] = None,
    game: RecordsGame = None,
    review: Annotated[bool, typer.Option(help="Review the games now.")] = True,
    depth: Depth = None,
    time: PositionTime = None,
    nodes: Nodes = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
    *,
    options: dict[str, object],
) -> None:
    """Store your games in the library, and review them."""
    with progress_bar() as progress:
        stored = import_games(
            [source_of(file) for file in files or ()],
            me=me or (),
            not_me=not_me or (),
            game=game,
            review=review and as_json,
            depth=depth,
            time=time,
            nodes=nodes,
            workers=workers,
            scheduler=scheduler,
            progress=progress,
            **options,
        )
    if as_json:
        emit(stored.to_json())
        raise typer.Exit(INTERRUPTED if stored.interrupted else 0)
    # Reviews may take hours, so what was stored is told first.
    _note_problems(stored.problems)
    if files:
        show(f"{stored.added:,} added, {stored.duplicates:,} already in the library.")
    _settle_names(stored)
    last = stored
    if review and stored.waiting:
        show(f"Reviewing {stored.waiting:,}, newest first. After Ctrl-C, `plywise import` goes on.")
        with progress_bar() as progress:
            last = import_games(game=game, workers=workers, scheduler=scheduler, progress=progress)
        _note_problems(last.problems)
        show(f"{last.reviewed:,} reviewed.")
    if last.waiting:
        show(f"{last.waiting:,} wait for a review: run `plywise import`, or the web app.")
    elif not (files or stored.waiting):
        show("No game waits for a review. `plywise import FILE` brings in more.")
    show("Next: `plywise insights GAME` or `plywise practice GAME`.")
    if last.interrupted:
        raise typer.Exit(INTERRUPTED)


def _note_problems(problems: list[Json]) -> None:
    for problem in problems:
        note(f"Problem: {describe(problem)}")


def _settle_names(imported: Imported) -> None:
    if imported.names:
        show(f"You are {safe(', '.join(imported.names))}.")
    name = imported.suggested
    if name and not imported.names and sys.stdin.isatty() and out.is_terminal:
        if typer.confirm(f"The commonest name is {name}. Is that you?", default=True):
            open_collection().change_names([name])
            name = None
    if name:
        show(naming_advice(name))


def naming_advice(name: str) -> str:
    return (
        f"Some games are not known to be yours; their commonest name is [bold]{safe(name)}[/]. "
        "Say which is yours with `plywise import --me NAME`."
    )


def library(
    game: Annotated[str | None, typer.Argument(metavar="[GAME]", show_default=False)] = None,
    player: Annotated[str | None, typer.Option(help="Part of either player's name.")] = None,
    result: Annotated[
        str | None,
        typer.Option(help="win, draw, loss (yours, or --player's), unfinished, 1-0 or 0-1."),
    ] = None,
    since: Since = None,
    until: Until = None,
    opening: Annotated[str | None, typer.Option(help="An ECO code, or part of a name.")] = None,
    number: Annotated[
        int | None, typer.Option("--id", min=0, max=2**53, help="One game, with its review.")
    ] = None,
    count: Annotated[int, typer.Option(min=0, max=2**53, help="How many to list.")] = 30,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="Export them all; several games to a .zip."),
    ] = None,
    annotated: Annotated[bool, typer.Option("--annotated", help="Export with reviews.")] = False,
    redo: Annotated[
        bool, typer.Option("--redo", help="Review them again: deeper, or with the limits given.")
    ] = False,
    delete: Annotated[bool, typer.Option("--delete", help="Remove them, after asking.")] = False,
    depth: Depth = None,
    time: PositionTime = None,
    nodes: Nodes = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
) -> None:
    """Search your stored games; show, export, redo or delete them."""
    found, limit = games.find(game) if game else None, Limit(depth, time, nodes)
    if not (redo or limit.unset):
        raise InputError("--depth, --time and --nodes go with --redo")
    collection = open_collection(found)
    family = found.entry.name if found else None
    selection = Selection(family, player, result, since, until, opening, id=number)
    total = collection.count(selection)
    if number is not None and not total:
        raise InputError(f"no game with the id {number} matches")
    if redo:
        queue = ReviewQueue(collection)
        queue.redo(selection, limit)
        with progress_bar() as progress:
            queue.run(workers, scheduler, progress)
        _note_problems(queue.problems)
    if output:
        export = Export(collection, selection, annotated)
        if output.exists() and output.samefile(collection.database.path):
            raise InputError(f"{output} is the library itself; choose another file")
        with paths.atomic_file(output) as file:
            export.write(file, output.name)
        note(f"Wrote {export.games:,} games to {output}.")
    if delete:
        typer.confirm(f"Delete {total:,} games and their reviews for good?", abort=True, err=True)
        note(f"Deleted {collection.remove(selection, total):,} games.")
    elif as_json or not output:
        _list(collection, selection, total, count, as_json)


def _list(
    collection: Collection, selection: Selection, total: int, count: int, as_json: bool
) -> None:
    listed = collection.search(selection, count)
    stored = None if selection.id is None else collection.review(selection.id)
    if as_json:
        answer = {"total": total, "games": [one.to_json() for one in listed]}
        emit(answer | (stored._asdict() if stored else {}))
    elif stored:
        show_game(listed[0].id, _revived(stored.review), every=False)
        limits = [f"{key} {figure(stored.effort[key])}" for key in _LIMITS if stored.effort[key]]
        show(f"\nReviewed by {safe(', '.join([stored.engine, *limits]))}.")
    elif total:
        table = new_table(">Id", "Date", "Game", "Players", "Result", "Opening", "Review")
        for one in listed:
            table.add_row(*map(safe, _cells(one)))
        out.print(table)
        show(f"{len(listed):,} of {total:,} games. `plywise library --id N` shows a review.")
    elif collection.count(Selection()):
        show("No game matches.")
    else:
        show("The library is empty. `plywise import FILE --me NAME` brings your games in.")


_LIMITS = ("depth", "nodes", "time")


def _cells(game: StoredGame) -> list[object]:
    state = "waiting" if game.waiting else "done" if game.reviewed else game.problem
    opening = "{eco} {name}".format_map(game.opening).partition(":")[0] if game.opening else ""
    players = " - ".join(game.players)
    alone = {"1-0": "won", "0-1": "lost"} if len(game.players) == 1 else {}
    result = alone.get(game.result, game.result)
    return [game.id, (game.date or "")[:10], game.game, players, result, opening, state]


def _revived(review: Json) -> ReviewedGame:
    """A review from its JSON, with the game's own keys in `extra`."""

    def parts(kind: type[ReviewedGame | ReviewedMove], keys: Json) -> Json:
        known = {one.name for one in fields(kind)}
        extra = {key: value for key, value in keys.items() if key not in known}
        return {key: keys[key] for key in keys.keys() & known} | {"extra": extra}

    moves = [ReviewedMove(**parts(ReviewedMove, move)) for move in review["moves"]]
    return ReviewedGame(**parts(ReviewedGame, review | {"moves": moves}))
