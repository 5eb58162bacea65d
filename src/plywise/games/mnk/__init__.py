"""The m,n,k games: k stones in a row win, on a board of m rows and n columns."""

from pathlib import Path

from plywise.base.entry import Entry, Option

RULES = ("freestyle", "standard", "renju")

_ABILITIES = {
    "notation": "plywise.games.mnk.notation:MnkNotation",
    "analyst": "plywise.games.mnk.engine:MnkAnalyst",
}

TICTACTOE = Entry(
    name="tictactoe",
    title="Tic-tac-toe",
    sample="X../.O./..X",
    abilities=_ABILITIES,
    view="mnk",
)

MNK = Entry(
    name="mnk",
    title="m,n,k",
    sample="..../.XO./..../....",
    abilities=_ABILITIES | {"benchmark": "plywise.games.mnk.benchmark:ProofBenchmark"},
    argument="ROWS,COLUMNS,K",
    view="mnk",
)

GOMOKU = Entry(
    name="gomoku",
    title="Gomoku",
    sample="15/15/15/15/15/15/7OX6/6OX7/7XO6/15/15/15/15/15/15",
    abilities={
        **_ABILITIES,
        "benchmark": "plywise.games.mnk.benchmark:GomokuBenchmark",
        "reviewer": "plywise.games.mnk.records.reviewer:GomokuReviewer",
        "external_engines": "plywise.games.mnk.gomocup_client:GomocupEngines",
        "trainer": "plywise.games.mnk.gomoku.training:GomokuTrainer",
    },
    argument="SIZE",
    options=(
        Option(
            "rule",
            str,
            RULES[0],
            "What wins: five or more, exactly five, or five with Black's forbidden moves.",
            ("analyse", "solve", "moves", "play", "match", "tree", "review", "train"),
            choices=RULES,
            selects_variant=True,
        ),
        Option(
            "weights",
            Path,
            None,
            "Evaluation weights from `plywise train`.",
            ("analyse", "play", "match", "review", "train"),
        ),
        Option(
            "games",
            int,
            None,
            "Games of self-play, instead of 15 minutes.",
            ("train",),
            bounds=(1, 10**10),
        ),
    ),
    view="mnk",
)
