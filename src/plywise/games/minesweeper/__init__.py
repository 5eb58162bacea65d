"""Minesweeper: one player against hidden mines, so it stands outside the Game protocol."""

from pathlib import Path

from plywise.base.entry import GAME_TREE, OPPONENT, Entry, Option

MINESWEEPER = Entry(
    name="minesweeper",
    title="Minesweeper",
    sample="001....../001....../112....../........./........./........./........./........./"
    "......... 10",
    abilities={
        "notation": "plywise.games.minesweeper.notation:MinesweeperNotation",
        "analyst": "plywise.games.minesweeper.analyst:MinesweeperAnalyst",
        "session": "plywise.games.minesweeper.play.session:MinesweeperSession",
        "reviewer": "plywise.games.minesweeper.review.reviewer:MinesweeperReviewer",
        "judge": "plywise.games.minesweeper.review.judge:MinesweeperJudge",
        "coach": "plywise.games.minesweeper.review.coach:MinesweeperCoach",
        "converter": "plywise.games.minesweeper.review.replays:ReplayConverter",
        "autoplay": "plywise.games.minesweeper.win_rate:MinesweeperAutoplay",
        "benchmark": "plywise.games.minesweeper.benchmark:MinesweeperBenchmark",
    },
    lacks=(GAME_TREE, OPPONENT),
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
