"""The chess engine beside Stockfish, Glaurung and Ethereal, on one thread each.

    python benchmarks/chess_engine.py [perft] [speed] [start] [memory] [tactics] [levels]
                                      [glaurung] [ethereal] [stockfish] [release] [threads]
                                      [--games N] [--seconds N] [--workers N]
                                      [--ethereal FILE] [--stockfish FILE] [--release FILE]

perft     leaves a second, beside Stockfish
speed     nodes a second and depth after a second, beside all three and any --release
start     seconds until plywise-uci is ready, warm and cold
memory    the peak over a long search, less the hash
tactics   the Win at Chess positions, at a second each
levels    each level against the one below
glaurung, ethereal, stockfish   a match, which resumes if it is interrupted
release   the same against the plywise-uci of another installation, which --release names
threads   the same between two threads and one

A match's clock is --seconds (4), and a hundredth of that for each move.

Every figure names the peer's build. Debian's are made without popcnt or AVX, so give --ethereal or
--stockfish one that was built for this processor. For Ethereal: `apt-get source ethereal-chess`,
install libfathom-dev, and compile with -O3 -march=native -DUSE_POPCNT.
"""

import os
import platform
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import chess.engine
from common import compare, match, program, reference, run_parts

import plywise
from plywise.games.chess import CHESS, DEFAULT_OVERHEAD_MS
from plywise.games.chess.benchmark import POSITIONS

UCI = [sys.executable, "-m", "plywise.cli.uci"]
PERFTS = list(zip(POSITIONS[:3], (6, 5, 5), strict=True))
HASH_MB = 64
ENGINE = f"engine:hash={HASH_MB}"
PROGRAMS = {"stockfish": "stockfish", "ethereal": "ethereal-chess", "glaurung": "glaurung"}


class Peer(NamedTuple):
    path: str
    build: str
    settings: dict
    """Those that put it on equal terms, under its own names."""


def peer(name, arguments):
    """The program given on the command line, or else the installed one. None if there is none."""
    given = getattr(arguments, name, None)
    if not (path := str(given.resolve()) if given else program(PROGRAMS[name])):
        return None
    with chess.engine.SimpleEngine.popen_uci(path, timeout=60) as engine:
        title, options = engine.id["name"], list(engine.options)
    overheads = [one for one in options if one.replace(" ", "").lower() == "moveoverhead"]
    settings = {"Hash": HASH_MB} | dict.fromkeys(overheads, DEFAULT_OVERHEAD_MS)
    return Peer(path, f"{title} ({origin(path)}, {popcnt(path)})", settings)


def origin(path):
    packaged = shutil.which("dpkg") and subprocess.run(["dpkg", "-S", path], capture_output=True)
    return "Debian's build" if packaged and packaged.returncode == 0 else path


def popcnt(path):
    """Whether the program counts bits with the processor's instruction, read from its code."""
    if not shutil.which("objdump") or platform.machine() != "x86_64":
        return "popcnt unknown"
    code = subprocess.run(["objdump", "-d", path], capture_output=True).stdout
    if not code:  # A script.
        return "popcnt unknown"
    return "with popcnt" if b"\tpopcnt" in code else "without popcnt"


def engine_of(command):
    engine = chess.engine.SimpleEngine.popen_uci(command, timeout=300)
    wanted = {"Threads": 1, "OwnBook": False, "Hash": HASH_MB}
    engine.configure({name: value for name, value in wanted.items() if name in engine.options})
    return engine


def perft(arguments):
    counts = [plywise.count("chess", fen, depth=depth) for fen, depth in PERFTS]
    leaves, theirs = sum(count.leaves for count in counts), None
    if rival := peer("stockfish", arguments):

        def seconds(script):
            started = time.perf_counter()
            said = subprocess.run(rival.path, input=script, text=True, capture_output=True).stdout
            return time.perf_counter() - started, said

        taken, said = seconds("".join(f"position fen {f}\ngo perft {d}\n" for f, d in PERFTS))
        assert all(f"Nodes searched: {count.leaves}\n" in said for count in counts)
        theirs = leaves / (taken - seconds("isready\n")[0])
    ours = leaves / sum(count.seconds for count in counts)
    compare("perft", ours, rival and rival.build, theirs, "leaves a second")


def speed(arguments):
    def measured(command):
        with engine_of(command) as engine:
            limit = chess.engine.Limit(time=1)
            found = [engine.analyse(chess.Board(fen), limit) for fen in POSITIONS]
        rate = sum(info["nodes"] for info in found) / sum(info["time"] for info in found)
        return rate, sum(info["depth"] for info in found) / len(found)

    rate, depth = measured(UCI)
    for name in [*PROGRAMS, *["release"] * bool(arguments.release)]:
        rival = peer(name, arguments)
        theirs = measured(rival.path) if rival else (None, None)
        compare("search", rate, rival and rival.build, theirs[0], "nodes a second")
        compare("mean depth in a second", depth, rival and rival.build, theirs[1], "plies")


def start(arguments):
    plywise.warm("chess")
    with tempfile.TemporaryDirectory() as empty:
        for name, home in (("warm", {}), ("cold", {"PLYWISE_HOME": empty})):
            began = time.perf_counter()
            with chess.engine.SimpleEngine.popen_uci(
                UCI, timeout=300, env=os.environ | home
            ) as engine:
                answered = time.perf_counter() - began
                engine.ping()
                ready = time.perf_counter() - began
                print(f"{name}: uciok in {answered:.2f} s, readyok in {ready:.2f} s")


def memory(arguments):
    with tempfile.TemporaryDirectory() as empty:
        for name, home in (("warm", {}), ("cold", {"PLYWISE_HOME": empty})):
            with chess.engine.SimpleEngine.popen_uci(
                UCI, timeout=300, env=os.environ | home
            ) as engine:
                engine.configure({"Hash": HASH_MB})
                engine.ping()
                status, peaks = Path(f"/proc/{engine.transport.get_pid()}/status"), []
                if not status.exists():
                    return print("memory: measured only on Linux")
                for fen in POSITIONS:
                    engine.analyse(chess.Board(fen), chess.engine.Limit(time=4))
                    peaks.append(int(status.read_text().partition("VmHWM:")[2].split()[0]) // 1024)
            print(
                f"{name}: peak MB beyond the hash, every 4 s:", *(peak - HASH_MB for peak in peaks)
            )


def tactics(arguments):
    if not (path := reference("chess/wac.epd")):
        return
    cases, missed = [chess.Board.from_epd(line) for line in path.read_text().splitlines()], []
    with plywise.Engine("chess", time=1) as engine:
        for board, notes in cases:
            engine.reset()
            if chess.Move.from_uci(engine.analyse(board.fen()).best) not in notes["bm"]:
                missed.append(notes["id"])
    print(f"Win at Chess: {len(cases) - len(missed)} of {len(cases)}; missed", *missed)


def levels(arguments):
    for level in range(2, len(CHESS.levels) + 1):
        players = (f"engine:level={number},nodes=300000" for number in (level, level - 1))
        match("chess", *players, games=arguments.games, workers=arguments.workers, adjudicate_win=9)


def on_a_clock(first, second, arguments):
    if openings := reference("chess/openings.fen"):
        conditions = {"clock": f"{arguments.seconds}+{arguments.seconds / 100}"}
        conditions |= {"openings": openings, "adjudicate_win": 9, "adjudicate_draw": 0.1}
        match(
            "chess", first, second, games=arguments.games, workers=arguments.workers, **conditions
        )


def against(name, arguments):
    if rival := peer(name, arguments):
        settings = ",".join(f"{option}={value}" for option, value in rival.settings.items())
        print(f"Against {rival.build}, with {settings}")
        on_a_clock(ENGINE, f"uci:{rival.path},{settings}", arguments)


def release(arguments):
    if not arguments.release:
        sys.exit("release: name the other plywise-uci with --release")
    against("release", arguments)


def threads(arguments):
    on_a_clock(f"{ENGINE},threads=2", ENGINE, arguments)


def glaurung(arguments):
    against("glaurung", arguments)


def ethereal(arguments):
    against("ethereal", arguments)


def stockfish(arguments):
    against("stockfish", arguments)


if __name__ == "__main__":
    run_parts(
        __doc__,
        [perft, speed, start],
        [memory, tactics, levels, glaurung, ethereal, stockfish, release, threads],
        games=200,
        seconds=4,
        workers=1,
        ethereal=None,
        stockfish=None,
        release=None,
    )
