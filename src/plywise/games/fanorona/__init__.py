"""Fanorona, on the 5×9 board and on smaller odd ones."""

from pathlib import Path

from plywise.base.entry import Entry, Option

FIRST_USE_STONES = 4
"""Endgame tables up to this many stones are built when the engine first needs them."""
MAX_TABLE_STONES = 14


FANORONA = Entry(
    name="fanorona",
    title="Fanorona",
    sample="BB.B...../BBB.B..../BWBW...W./WWW.....W/WWWWW..W. b",
    abilities={
        "notation": "plywise.games.fanorona.notation:FanoronaNotation",
        "analyst": "plywise.games.fanorona.analyst:FanoronaAnalyst",
        "session": "plywise.games.fanorona.session:FanoronaSession",
        "reviewer": "plywise.games.fanorona.review:FanoronaReviewer",
        "judge": "plywise.games.fanorona.review:FanoronaJudge",
        "benchmark": "plywise.games.fanorona.benchmark:FanoronaBenchmark",
        "trainer": "plywise.games.fanorona.train.trainer:FanoronaTrainer",
    },
    argument="ROWSxCOLUMNS",
    options=(
        Option(
            "weights",
            Path,
            None,
            "Evaluation weights from `plywise train`.",
            ("analyse", "play", "match", "review"),
        ),
        Option(
            "stones",
            int,
            None,
            "Build the endgame tables up to this many stones, instead of fitting the evaluation.",
            ("train",),
            bounds=(2, MAX_TABLE_STONES),
        ),
        Option("games", int, 1000, "Self-play games in a round.", ("train",), bounds=(1, 100_000)),
        Option("rounds", int, 4, "Rounds of self-play and fitting.", ("train",), bounds=(1, 1000)),
    ),
    view="fanorona",
)
