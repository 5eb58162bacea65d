"""Backgammon: money games and matches, played by a network that learned from playing itself."""

from pathlib import Path

from plywise.base.entry import Entry, Option

MAX_MATCH_LENGTH = 25
"""As far as the match equity table goes."""

DEPTH_3, DEPTH_4, TRUNCATED_ROLLOUT = "depth-3", "depth-4", "truncated-rollout"
"""The levels of analysis."""

_PLAYING = ("play", "match")

BACKGAMMON = Entry(
    name="backgammon",
    title="Backgammon",
    sample="4HPwATDgc/ABMA 31",
    abilities={
        "notation": "plywise.games.backgammon.notation.positions:BackgammonNotation",
        "analyst": "plywise.games.backgammon.analyst:BackgammonAnalyst",
        "session": "plywise.games.backgammon.session:BackgammonSession",
        "reviewer": "plywise.games.backgammon.review.reviewer:BackgammonReviewer",
        "judge": "plywise.games.backgammon.review.judge:BackgammonJudge",
        "coach": "plywise.games.backgammon.review.coach:BackgammonCoach",
        "trainer": "plywise.games.backgammon.train.trainer:BackgammonTrainer",
        "benchmark": "plywise.games.backgammon.benchmark:BackgammonBenchmark",
    },
    options=(
        Option("cubeless", bool, False, "Ignore the doubling cube", ("analyse", *_PLAYING)),
        Option(
            "jacoby",
            bool,
            False,
            "For money, gammons count only once the cube is turned",
            ("analyse", *_PLAYING),
        ),
        Option(
            "beavers",
            bool,
            False,
            "For money, a player who is doubled may redouble and keep the cube",
            ("analyse", *_PLAYING),
        ),
        Option(
            "length",
            int,
            0,
            "Play a match to this many points; 0 is one game for money",
            _PLAYING,
            bounds=(0, MAX_MATCH_LENGTH),
        ),
        Option(
            "rollout",
            int,
            0,
            "Roll out the best plays, or the cube decision, with this many games each",
            ("analyse",),
            bounds=(0, 1_000_000),
        ),
        Option(
            "truncate",
            int,
            None,
            "Cut each game of a rollout short after this many turns",
            ("analyse",),
            bounds=(1, 100),
        ),
        Option(
            "plays",
            str,
            "",
            'The plays to roll out, as "8/5 6/5; 24/20", instead of the best',
            ("analyse",),
        ),
        Option(
            "analysis_level",
            str,
            None,
            "How closely to look, in place of a depth",
            ("analyse",),
            choices=(DEPTH_3, DEPTH_4, TRUNCATED_ROLLOUT),
        ),
        Option(
            "second_look",
            str,
            None,
            "How a seeming error is checked: with no limit given, by a truncated rollout",
            ("review",),
            choices=("none", DEPTH_4, TRUNCATED_ROLLOUT),
        ),
        Option(
            "weights",
            Path,
            None,
            "A network written by `plywise train backgammon`, to use or to go on from",
            ("analyse", "review", "train"),
        ),
        Option(
            "galaxy_16",
            str,
            "money",
            'How to read a Backgammon Galaxy "16 point match" of one game',
            ("review",),
            choices=("money", "match"),
        ),
        Option(
            "games",
            int,
            360_000,
            "Games of self-play to learn from",
            ("train",),
            bounds=(1, 1_000_000_000),
        ),
    ),
    levels=("Beginner", "Casual", "Intermediate", "Expert", "World class"),
    view="backgammon",
)
