"""`plywise practice`: a player's own errors, asked again in the terminal."""

from __future__ import annotations

from datetime import datetime
from typing import Annotated

import typer

from plywise import games
from plywise.base.game_type import GameType
from plywise.cli.common import (
    AsJson,
    GameName,
    Workers,
    emit,
    new_table,
    out,
    progress_bar,
    safe,
    show,
)
from plywise.cli.play import typed_line
from plywise.cli.review import error_words
from plywise.errors import InputError
from plywise.study.coach import public
from plywise.study.coach.practice import NEW_PUZZLES, Practice, Puzzle
from plywise.study.coach.puzzles import Attempt

NAMED_ANSWERS = 5


def practice(
    game: GameName,
    listing: Annotated[bool, typer.Option("--list", help="List them instead of asking.")] = False,
    new: Annotated[int, typer.Option(min=0, help="The most new puzzles to add.")] = NEW_PUZZLES,
    workers: Workers = None,
    as_json: AsJson = False,
) -> None:
    """Find the moves that you missed in your own games."""
    found, listing = games.find(game), listing or as_json
    with progress_bar() as progress:
        session = public.practice(
            found, new=new if listing else 0, workers=workers, progress=progress
        )
    if as_json:
        return emit(session.to_json())
    if not listing:
        _ask_all(session, new)
    elif puzzles := session.puzzles:
        table = new_table("Position", "Played", "Due")
        for puzzle in puzzles:
            table.add_row(safe(puzzle.position), safe(puzzle.played_label), _local(puzzle.due))
        out.print(table)
    _show_what_is_left(session, found)


def _local(moment: str) -> str:
    return f"{datetime.fromisoformat(moment).astimezone():%Y-%m-%d %H:%M}"


def _show_what_is_left(session: Practice, game: GameType) -> None:
    counts = session.counts()
    if counts["later"]:
        show(f"{counts['later']:,} to come back later, the first on {_local(counts['next'])}.")
    elif not (counts["repeats"] or counts["new"]):
        show(
            f"No puzzles. They are made from your errors in reviewed {safe(game.entry.title)} "
            "games: plywise import FILE --me NAME"
        )


def _ask_all(session: Practice, new: int) -> None:
    while True:
        if new and not session.due(1):
            with progress_bar() as progress:
                session.prepare(1, progress=progress)
        due = session.due(1)
        if not due or (due[0].new and not new) or not _ask(session, due[0]):
            return
        new -= due[0].new


def _ask(session: Practice, puzzle: Puzzle) -> bool:
    """Prompts until the puzzle is solved or given up. False if the player leaves."""
    notation = session.game_of(puzzle).notation
    source = ", ".join(filter(None, (" - ".join(puzzle.players), puzzle.date)))
    show(
        f"\n[bold]{safe(source)}[/]\n{notation.render(notation.read(puzzle.position), puzzle.side)}"
    )
    show(f"You played {safe(puzzle.played_label)}. Type something better, or answer or quit.")
    good, others = (
        safe(", ".join(puzzle.answer_labels[:NAMED_ANSWERS])),
        puzzle.answers[NAMED_ANSWERS:],
    )
    good += f" and {len(others)} more" if others else ""
    while (line := typed_line(notation.sides[puzzle.side])) is not None:
        if line.lower() in ("answer", "skip"):
            show(f"Good here: {good}.")
            played = session.give_up(puzzle)
            _show_refutation(played, played.comment)
            return True
        try:
            attempt = session.answer(puzzle, line) if line else None
        except InputError as error:
            show(f"[red]Illegal move: {safe(error)}[/]")
            continue
        if attempt and attempt.correct:
            show(f"[green]Correct:[/] {safe(attempt.label)}. Good here: {good}.")
            return True
        if attempt:
            _show_refutation(attempt, attempt.fault)
            show("Try again.")
    return False


def _show_refutation(attempt: Attempt, words: str) -> None:
    comment = words[:1].upper() + words[1:].removesuffix(".")
    show(
        error_words(attempt.label, attempt.verdict, attempt.loss)
        + f" {safe(comment)}." * bool(comment)
    )
    if attempt.refutation[1:]:
        show(f"Refutation: {safe('  '.join(step['label'] for step in attempt.refutation))}")
