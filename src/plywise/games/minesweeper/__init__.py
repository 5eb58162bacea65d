"""Minesweeper: one player against hidden mines, so it stands outside the Game protocol."""

from pathlib import Path

from plywise.games.entry import Entry, Option

_HERE = "plywise.games.minesweeper"

MINESWEEPER = Entry(
    name="minesweeper",
    title="Minesweeper",
    sample="001....../001....../112....../........./........./........./........./........./"
    "......... 10",
    abilities={
        "notation": f"{_HERE}.notation:MinesweeperNotation",
        "analyst": f"{_HERE}.analyst:MinesweeperAnalyst",
        "session": f"{_HERE}.session:MinesweeperSession",
        "reviewer": f"{_HERE}.review:MinesweeperReviewer",
        "trial": f"{_HERE}.trial:MinesweeperTrial",
        "benchmark": f"{_HERE}.benchmark:MinesweeperBenchmark",
    },
    players=1,
    options=(
        Option(
            "size",
            str,
            "expert",
            "The board: beginner, intermediate, expert, or WIDTHxHEIGHTxMINES.",
            ("play", "match"),
        ),
        Option(
            "first_click",
            str,
            "opening",
            "Whether the first click opens a zero or is merely safe.",
            ("play", "match", "analyse"),
            choices=("opening", "safe"),
        ),
        Option(
            "mode",
            str,
            "classic",
            "A no-guess board never needs a guess; in fair mode a forced guess succeeds.",
            ("play",),
            choices=("classic", "no-guess", "fair"),
        ),
        Option("explain", bool, False, "Prove every certain cell.", ("analyse",)),
        Option(
            "export",
            Path,
            None,
            "Also write the position to this .mine, .mbf or text file.",
            ("analyse",),
        ),
    ),
    levels=("Safest cell", "Full strength"),
    view="minesweeper",
)
