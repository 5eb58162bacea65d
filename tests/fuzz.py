"""Fuzzes one parser, outside CI: `python tests/fuzz.py TARGET -max_total_time=180`.

It needs `pip install atheris`. Anything but an InputError is a finding, and so is a position that
does not read back. Each finding becomes a test.
"""

import contextlib
import os
import random
import sys
import tempfile
from pathlib import Path

os.environ["NUMBA_BOUNDSCHECK"] = "1"

import atheris

import plywise
from plywise import games, text
from plywise.base.review import Problem
from plywise.base.reviewer import reviewer_of
from plywise.cli.uci.go import read_go
from plywise.search.tree import literal
from plywise.study.review import Upload

GAMES = ("chess", "backgammon", "fanorona", "minesweeper", "tictactoe", "connect4", "pig")


def random_game(name):
    options = {"size": "beginner"} if name == "minesweeper" else {}
    session, rng = plywise.new_game(name, seed=1, **options), random.Random(1)
    while len(session.steps) < 8 and not session.result():
        session.apply(rng.choice(session.opening_actions()))
    return session


def positions(name):
    """A position, and after a NUL byte a move to play in it."""
    session = random_game(name)
    notation, shown = session.notation, session.notation.format(session.position)

    def parse(data):
        written, _, move = data.partition(b"\0") if name != "minesweeper" else (data, 0, b"")
        position = notation.read_file(written)
        line = notation.format(position)
        assert notation.format(notation.read(line)) == line
        notation.view(position)
        if move:
            notation.format(position.play(notation.parse_move(position, text.decode(move))))

    moves = [] if name == "minesweeper" else session.legal()[:3]
    others = [session.view().get("xgid", ""), games.find(name).entry.sample]
    return parse, [shown, *others, *(f"{shown}\0{move}" for move in moves)]


def records(name, annotated=False):
    reviewer, sample = reviewer_of(games.find(name)), random_game(name).record(["Ann", "Ben"])
    if annotated:
        upload = Upload("sample", sample.encode())
        sample = plywise.review_games(upload, depth=1, workers=1, annotate=True).annotated

    def parse(data):
        reviewer.recognises(content := text.decode(data))
        for record in reviewer.read(content, {}):
            if not isinstance(record, Problem) and hasattr(record, "tree"):
                str(record.tree())

    return parse, [sample]


def small_languages():
    def parse(data):
        read_go(text.decode(data).split()).limit(0)
        literal.read(text.decode(data), 0, None)

    return parse, ["[[3,12],{0.5: [1,2], 0.5: chance(3,4)}]", "wtime 5 depth 3 searchmoves e2e4"]


TARGETS = {name: lambda name=name: positions(name) for name in GAMES} | {
    "pgn": lambda: records("chess", annotated=True),
    "mat": lambda: records("backgammon"),
    "sgf": lambda: records("backgammon", annotated=True),
    "fanorona-record": lambda: records("fanorona"),
    "minesweeper-record": lambda: records("minesweeper"),
    "trees": small_languages,
}
PARSERS = """
    notation fen san records reader tokens languages glyphs move_list
    mat sgf ids plays reading grids actions literal go psq
"""


def instrument():
    """Only the parsers: the compiler cannot read instrumented code."""
    for name, module in list(sys.modules.items()):
        if name.startswith("plywise.") and name.rpartition(".")[2] in PARSERS.split():
            for owner in [module, *(one for one in vars(module).values() if isinstance(one, type))]:
                for function in vars(owner).values():
                    if getattr(function, "__module__", "") == name and hasattr(
                        function, "__code__"
                    ):
                        atheris.instrument_func(function)


def main():
    if sys.argv[1:2] not in [[name] for name in TARGETS]:
        sys.exit(f"{__doc__}\nTargets: {', '.join(TARGETS)}")
    parse, seeds = TARGETS[sys.argv[1]]()
    corpus = tempfile.mkdtemp()
    for number, seed in enumerate(seeds):
        Path(corpus, str(number)).write_bytes(seed.encode())

    def try_one(data):
        with contextlib.suppress(plywise.InputError):
            parse(data)

    instrument()
    atheris.Setup([sys.argv[0], corpus, "-max_len=1500", *sys.argv[2:]], try_one)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
