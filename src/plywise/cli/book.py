"""`plywise book`: a Polyglot opening book from PGN files."""

from pathlib import Path
from typing import Annotated

import typer

from plywise.cli.common import AsJson, emit, note, progress_bar, safe, show


def book(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="PGN files.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The book to write: book.bin.")],
    plies: Annotated[int, typer.Option(help="Half-moves to take from each game.")] = 20,
    min_games: Annotated[int, typer.Option(help="Leave out moves played in fewer games.")] = 1,
    as_json: AsJson = False,
) -> None:
    """Build a Polyglot opening book for chess from PGN files."""
    from plywise.games.chess.book import build_book
    from plywise.study.review.files import describe

    with progress_bar() as progress:
        built = build_book(files, output, plies=plies, min_games=min_games, progress=progress)
    if as_json:
        emit(built.to_json())
        return
    for problem in built.problems:
        note(f"Problem: {describe(problem)}")
    show(
        f"Wrote {safe(built.path)}. Games: {built.games:,}, positions: {built.positions:,}, "
        f"moves: {built.moves:,}."
    )
