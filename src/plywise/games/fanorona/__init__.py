"""Fanorona, on the 5×9 board and on smaller odd ones."""

from plywise.game import MAX_HASH_MB
from plywise.games.entry import Entry, Option

FIRST_USE_STONES = 4
"""Endgame tables up to this many stones are built when the engine first needs them."""

FANORONA = Entry(
    name="fanorona",
    title="Fanorona",
    sample="BB.B...../BBB.B..../BWBW...W./WWW.....W/WWWWW..W. b",
    abilities={
        "notation": "plywise.games.fanorona.notation:FanoronaNotation",
    },
    argument="ROWSxCOLUMNS",
    options=(
        Option(
            "hash",
            int,
            32,
            "Megabytes for the engine's table",
            ("analyse", "play", "match"),
            bounds=(1, MAX_HASH_MB),
        ),
        Option(
            "stones",
            int,
            None,
            "Build the endgame tables up to this many stones, instead of fitting the evaluation",
            ("train",),
            bounds=(2, 12),
        ),
        Option("games", int, 1000, "Self-play games a round", ("train",), bounds=(1, 1_000_000)),
        Option("rounds", int, 4, "Rounds of self-play and fitting", ("train",), bounds=(1, 100)),
    ),
    view="fanorona",
)
