"""What the benchmark scripts share: finding peers and reference data, and printing ratios."""

import argparse
import importlib
import json
import os
import shutil
import sys
from pathlib import Path

import plywise

PLYWISE = [sys.executable, "-m", "plywise"]


class Journal:
    """Answers that are dear to find again, a line of JSON each."""

    def __init__(self, path):
        path.parent.mkdir(parents=True, exist_ok=True)
        written = path.read_bytes() if path.exists() else b""
        whole = written[: written.rfind(b"\n") + 1]
        self._answers = dict(map(json.loads, whole.splitlines()))
        self._file = path.open("a", buffering=1)
        self._file.truncate(len(whole))

    def answer(self, question, find, *arguments):
        if question not in self._answers:
            self._answers[question] = find(*arguments)
            self._file.write(json.dumps([question, self._answers[question]]) + "\n")
        return self._answers[question]

    def close(self):
        self._file.close()


def program(name):
    """A peer program's path, or None after saying that it is missing."""
    path = shutil.which(name) or shutil.which(name, path="/usr/games")
    if path is None:
        print(f"{name}: not installed, so not compared")
    return path


def module(name, package=None):
    """A peer library, or None after saying how to get it."""
    try:
        return importlib.import_module(name)
    except ImportError:
        print(f"{package or name}: not installed, so not compared (pip install {package or name})")
        return None


def reference(relative):
    """A file of reference data, or None after saying that it is missing."""
    folder = os.environ.get("PLYWISE_TEST_DATA")
    if folder and Path(folder, relative).exists():
        return Path(folder, relative)
    print(f"{relative}: not found under PLYWISE_TEST_DATA, so not measured")
    return None


def run_parts(usage, usual, long=(), **options):
    """Runs the functions named on the command line, or else the usual ones."""
    parts = {part.__name__: part for part in (*usual, *long)}
    parser = argparse.ArgumentParser(usage=usage)
    parser.add_argument("parts", nargs="*", default=[part.__name__ for part in usual])
    for name, default in options.items():
        parser.add_argument(f"--{name}", type=Path if default is None else int, default=default)
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(parts):
        parser.error(f"no part is called {unknown.pop()}; choose from {', '.join(parts)}")
    for name in arguments.parts:
        parts[name](arguments)


def match(game, a, b, **settings):
    """Plays or resumes a match, and prints its result."""
    result = plywise.match(game, a, b, save=True, **settings)
    low, high = result.interval
    forfeits = [f"{result.players[one['player']]}: {one['reason']}" for one in result.forfeits]
    print(
        f"{game}, {' against '.join(result.players)}: +{result.wins} ={result.draws} "
        f"-{result.losses}, {result.score:.1%}, Elo {result.elo:+.0f} ({low:+.0f} to {high:+.0f}); "
        f"forfeits: {forfeits or 'none'}",
        flush=True,
    )


def compare(what, ours, peer, theirs, unit):
    """Prints our figure beside a peer's, which is None if the peer is missing, with the ratio."""
    line = f"{what}: Plywise {_figure(ours)} {unit}"
    if theirs is not None:
        line += f", {peer} {_figure(theirs)} {unit}"
    if theirs:
        line += f", ratio {_figure(ours / theirs)}"
    print(line, flush=True)


def _figure(number):
    return f"{number:,.0f}" if abs(number) >= 100 else f"{number:.3g}"
