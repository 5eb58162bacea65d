"""Starts the processes that a benchmark times."""

import json
import os
import platform
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from plywise import games as registry
from plywise.base.game_type import GameType
from plywise.errors import InputError, PlywiseError
from plywise.game import Json, Progress

FORMAT = 1
WARM_STARTS = 3


def run_bench(
    games: str | Sequence[str] | None = None, *, cold: bool = True, progress: Progress | None = None
) -> Json:
    """Speed, peak memory and start-up for each game. `work` changes only when a search does."""
    able = [entry.name for entry in registry.entries() if "benchmark" in entry.abilities]
    chosen = [
        registry.built_in(name) for name in ([games] if isinstance(games, str) else games or able)
    ]
    for game in chosen:
        if not game.can("benchmark"):
            raise InputError(f"{game.name} has no benchmark; choose from {', '.join(able)}")
    measured = []
    for done, game in enumerate(chosen):
        if progress:
            progress(f"Measuring {game.name}", done, len(chosen))
        measured.append(_measure(game, cold))
    return {"format": FORMAT, "machine": machine(), "games": measured}


def _measure(game: GameType, cold: bool) -> Json:
    # The first run compiles whatever is missing, and the compiler's memory is not the engine's.
    figures: Json = json.loads(_python("plywise.bench.probe", game.name))
    if figures.pop("compiled"):
        figures = json.loads(_python("plywise.bench.probe", game.name))
        del figures["compiled"]
    warm = min(_start_up(game) for _ in range(WARM_STARTS))
    starts: Json = {"cold_start_seconds": None, "warm_start_seconds": warm}
    if cold:
        with tempfile.TemporaryDirectory(prefix="plywise-") as home:
            starts["cold_start_seconds"] = _start_up(game, PLYWISE_HOME=home)
    return {"game": game.name} | figures | starts


def _start_up(game: GameType, **environment: str) -> float:
    """The seconds from typing `plywise analyse` to its answer at depth 1."""
    started = time.perf_counter()
    _python(
        "plywise", "analyse", game.name, game.entry.sample, "--depth=1", "--json", **environment
    )
    return time.perf_counter() - started


def _python(module: str, *arguments: str, **environment: str) -> str:
    command = [sys.executable, "-m", module, *arguments]
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)
    if done.returncode:
        last = done.stderr.strip().rpartition("\n")[2] or f"exit status {done.returncode}"
        raise PlywiseError(f"measuring with `{' '.join(command[1:])}` failed: {last}")
    return done.stdout


def machine() -> str:
    processor = platform.processor() or platform.machine()
    with suppress(OSError, StopIteration):
        lines = Path("/proc/cpuinfo").read_text().splitlines()
        processor = next(line for line in lines if line.startswith("model name")).partition(": ")[2]
    return f"{processor}, {platform.system()}, Python {platform.python_version()}"
