"""`plywise review`: every move of recorded games, judged."""

from __future__ import annotations

import json
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from plywise import paths, text
from plywise.base.review import ReviewedGame, ReviewedMove, Verdict
from plywise.cli.common import (
    INTERRUPTED,
    AsJson,
    Depth,
    Nodes,
    Scheduler,
    Workers,
    figure,
    new_table,
    note,
    out,
    progress_bar,
    safe,
    show,
    with_game_options,
)
from plywise.errors import InputError
from plywise.game import Limit
from plywise.study.review import ReviewRun, Upload
from plywise.study.review.files import describe
from plywise.study.review.sources import named_game

_COLOURS = {"inaccuracy": "cyan", "mistake": "yellow", "blunder": "red"}
_ABBREVIATIONS = {"pr": "PR", "bbbv": "3BV"}

PositionTime = Annotated[float | None, typer.Option("--time", help="Seconds for each position.")]
RecordsGame = Annotated[
    str | None,
    typer.Option("--game", help="Your own game, as FILE.py:CLASS, if the records are of that."),
]


@with_game_options("review")
def review(
    files: Annotated[
        list[Path],
        typer.Argument(metavar="FILE...", help="PGN, .mat, .sgf or other records; - for stdin."),
    ],
    game: RecordsGame = None,
    depth: Depth = None,
    time: PositionTime = None,
    nodes: Nodes = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Write the games here, annotated.")
    ] = None,
    every: Annotated[bool, typer.Option("--all", help="List good moves too.")] = False,
    workers: Workers = None,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
    *,
    options: dict[str, object],
) -> None:
    """Judge every move of recorded games."""
    sources = [source_of(file) for file in files]
    with ExitStack() as stack:
        progress = stack.enter_context(progress_bar())
        run = ReviewRun(sources, Limit(depth, time, nodes), options, progress, named_game(game))
        if output and any(_same_file(output, file) for file in files):
            raise InputError(f"{output} is being reviewed; choose another file for --output")
        if output and len(run.kinds) > 1:
            raise InputError("--output takes the games of one kind; review the others apart")
        annotated = stack.enter_context(paths.atomic_file(output)) if output else None

        def games() -> Iterator[ReviewedGame]:
            for judged in run.games(workers, scheduler, annotate=output is not None):
                if annotated:
                    annotated.write(f"{judged.annotated.rstrip()}\n\n".encode())
                yield judged.game

        if as_json:
            _emit(run, games())
        else:
            for number, one in enumerate(games(), 1):
                show_game(number, one, every)
        if run.interrupted:
            note("Interrupted. The games above are all that were judged.")
            if output and annotated and (output.exists() or not annotated.tell()):
                note(f"{output} was not written.")
                raise typer.Exit(INTERRUPTED)  # A part never takes the place of a whole file.
    if not as_json:
        _show_totals(run)
    if run.interrupted:
        raise typer.Exit(INTERRUPTED)


def source_of(file: Path) -> Path | Upload:
    if str(file) != "-":
        return file
    return Upload("standard input", sys.stdin.buffer.read(text.MAX_FILE_BYTES + 1))


def _same_file(one: Path, other: Path) -> bool:
    return one.exists() and other.exists() and one.samefile(other)


def _emit(run: ReviewRun, games: Iterator[ReviewedGame]) -> None:
    """One JSON object. Its games wait on disk, so that a failure prints no half of it."""
    with tempfile.SpooledTemporaryFile(2**24, "w+") as spool:
        for number, game in enumerate(games):
            spool.write((", " if number else "") + json.dumps(game.to_json(), allow_nan=False))
        rest = run.summary().to_json()
        del rest["games"]
        spool.seek(0)
        sys.stdout.write('{"games": [')
        shutil.copyfileobj(spool, sys.stdout)
        sys.stdout.write("], " + json.dumps(rest, allow_nan=False)[1:] + "\n")
        sys.stdout.flush()


def show_game(number: int, game: ReviewedGame, every: bool) -> None:
    title = f" ({game.title})" if game.title else ""
    show(f"\n[bold]Game {number}: {safe(' - '.join(game.players) + title)}[/]")
    if game.extra.get("opening"):
        show(safe("{eco} {name}".format_map(game.extra["opening"])))
    if game.extra.get("winner") is not None and (points := game.extra.get("points")):
        winner = safe(game.players[game.extra["winner"]])
        show(f"Won by {winner}: {points} point{'s' * (points > 1)}")
    listed = [move for move in game.moves if move.verdict or every]
    width = max((len(move.label) for move in listed), default=0)
    for move in listed:
        _show_move(move, width)
    if not listed:
        show("No errors.")
    summary = new_table("", *(f">{safe(name)}" for name in game.players))
    for key in [key for key in game.summary[0] if key != "player"] if game.summary else []:
        summary.add_row(_heading(key), *(figure(one.get(key)) for one in game.summary))
    out.print("", summary)


def _show_move(move: ReviewedMove, width: int) -> None:
    """Lines are left unwrapped, so that a position can be copied whole."""
    verdict = f"[{_COLOURS[move.verdict]}]{move.verdict}[/] " if move.verdict else ""
    loss = f"(loses {move.loss:.3g})" if move.loss else ""
    verdict += "[dim]book[/] " * bool(move.extra.get("book"))
    evaluation = move.extra.get("evaluation", "")
    show(f"{safe(f'{move.label:{width}} {evaluation:>7}')}  {verdict}{loss}".rstrip())
    better = move.extra.get("line_label") or move.best_label
    notes = [move.comment[:1].upper() + move.comment[1:]]
    if move.loss and better.lower() not in move.comment.lower():
        notes.append(f"Better: {better}")
    for words in filter(None, notes):
        show(f"    {safe(words)}")
    if "position_label" in move.extra:
        show(f"    [dim]{safe(move.extra['position_label'])}[/]")


def error_words(label: str, verdict: Verdict | None, loss: float) -> str:
    """A sentence, in Rich markup, on a move that has a verdict."""
    assert verdict
    article = "an" if verdict == "inaccuracy" else "a"
    return f"{safe(label)} is {article} [{_COLOURS[verdict]}]{verdict}[/] (loses {loss:.3g})."


def _heading(key: str) -> str:
    return " ".join(_ABBREVIATIONS.get(word, word) for word in key.split("_"))


def _show_totals(run: ReviewRun) -> None:
    for file in run.summary().files:
        totals = {key: value for key, value in file.items() if key not in ("file", "games")}
        if "won" in totals:
            won = totals.pop("won")
            totals |= {"games won": f"{won:,} of {file['games']:,}"} if file["games"] > 1 else {}
        if file["games"] == 1:
            totals.pop("summary", None)  # It would repeat the game's table.
        if totals:
            show(f"\n[bold]{safe(file['file'])}[/]")
        for key, value in totals.items():
            rows = value if isinstance(value, list) and value and isinstance(value[0], dict) else []
            if not rows:
                show(f"{_heading(key)}: {figure(value)}")
                continue
            table = new_table("", *[">"] * len(rows))
            table.show_header = False
            for name in rows[0]:
                table.add_row(_heading(name), *(figure(row.get(name)) for row in rows))
            out.print(table)
    for problem in run.problems:
        note(f"Problem: {describe(problem)}")
