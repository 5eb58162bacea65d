"""Chess and Chess960."""

from dataclasses import replace
from pathlib import Path

from plywise.base.entry import Entry, Option
from plywise.game import MAX_HASH_MB

DEFAULT_HASH_MB = 32
DEFAULT_OVERHEAD_MS = 20
MAX_OVERHEAD_MS = 60_000
RATINGS = (600, 1000, 1400, 1780, 1860, 2030, 2170)
"""Of each level below full strength, on the scale of Stockfish 15.1's `UCI_Elo`."""
HIGHEST_RATING = 2850

_PLAYING = ("analyse", "play", "match")
_SEARCHING = (*_PLAYING, "review")

CHESS = Entry(
    name="chess",
    title="Chess",
    sample="r1bq1rk1/pp2bppp/2n1pn2/3p4/2PP4/2N2N2/PP2BPPP/R1BQ1RK1 w - - 0 9",
    abilities={
        "notation": "plywise.games.chess.notation:ChessNotation",
        "analyst": "plywise.games.chess.analyst:ChessAnalyst",
        "session": "plywise.games.chess.session:ChessSession",
        "judge": "plywise.games.chess.review.judge:ChessJudge",
        "coach": "plywise.games.chess.review.coach:ChessCoach",
        "openings": "plywise.games.chess.openings:ChessOpenings",
        "variations": "plywise.games.chess.records.variations:PgnVariations",
        "reviewer": "plywise.games.chess.review:ChessReviewer",
        "external_engines": "plywise.games.chess.uci_client:UciPlayers",
        "trainer": "plywise.games.chess.train:ChessTrainer",
        "benchmark": "plywise.games.chess.benchmark:ChessBenchmark",
    },
    options=(
        Option(
            "hash",
            int,
            DEFAULT_HASH_MB,
            "Size of the transposition table, in MB.",
            _SEARCHING,
            bounds=(1, MAX_HASH_MB),
        ),
        Option("searchmoves", str, "", "Consider only these moves: 'e4 d4'.", ("analyse",)),
        Option("book", Path, None, "A Polyglot opening book.", _PLAYING),
        Option("syzygy", Path, None, "A folder of Syzygy tablebases.", _PLAYING),
        Option(
            "weights", Path, None, "Evaluation weights from `plywise train`.", (*_PLAYING, "train")
        ),
        Option(
            "nnue",
            bool,
            True,
            "Evaluate with the network, not only the classical terms.",
            _SEARCHING,
        ),
        Option(
            "elo",
            int,
            None,
            "Play at about this rating, in place of a level.",
            ("play", "match"),
            bounds=(RATINGS[0], HIGHEST_RATING),
        ),
        Option(
            "move_overhead",
            int,
            DEFAULT_OVERHEAD_MS,
            "Milliseconds of the clock that each move loses outside the search.",
            _PLAYING,
            bounds=(0, MAX_OVERHEAD_MS),
        ),
        Option("games", int, 1000, "Self-play games in a round.", ("train",), bounds=(1, 100_000)),
        Option("rounds", int, 10, "Rounds of self-play and fitting.", ("train",), bounds=(1, 1000)),
        Option("nodes", int, 700, "Nodes for a self-play move.", ("train",), bounds=(1, 10**7)),
        Option(
            "hidden", int, 32, "Units in the network; 0 for none.", ("train",), bounds=(0, 1024)
        ),
        Option(
            "initial",
            str,
            "textbook",
            "Start from textbook values, or go on from a built-in evaluation.",
            ("train",),
            choices=("textbook", "classical", "network"),
        ),
    ),
    levels=(
        "Beginner",
        "Novice",
        "Casual",
        "Club",
        "Strong club",
        "Expert",
        "Master",
        "Full strength",
    ),
    ratings=RATINGS,
    view="chess",
)

CHESS960 = replace(
    CHESS,
    name="chess960",
    title="Chess960",
    sample="nrbkqbrn/pppppppp/8/8/8/8/PPPPPPPP/NRBKQBRN w KQkq - 0 1",
    abilities={
        ability: path
        for ability, path in CHESS.abilities.items()
        if ability not in ("trainer", "benchmark")
    },
    options=tuple(option for option in CHESS.options if option.commands != ("train",)),
)
