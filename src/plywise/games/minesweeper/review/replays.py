"""Turns the replays of Minesweeper Arbiter, Viennasweeper and Metasweeper into records.

ms-toollib reads them. It can abort or hang on a damaged file, so it runs in a process of its own.
"""

import datetime
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path, PurePath

from plywise import text as texts
from plywise.base import record
from plywise.base.game_type import GameType
from plywise.errors import InputError, LimitError
from plywise.game import Json
from plywise.games.minesweeper import grids
from plywise.games.minesweeper.play.actions import Action
from plywise.games.minesweeper.rules import BURIED, COVERED, Position

PROGRAMS = {"avf": "Minesweeper Arbiter", "rmv": "Viennasweeper", "evf": "Metasweeper"}
MAX_BYTES = 8 * 2**20
MAX_SECONDS = 60

_READER = Path(__file__).with_name("replay_reader.py")
_EVF_HEADER = re.compile(rb"[\x01-\x04][\x00\x80-\xf8].[^\0]{2}", re.DOTALL)
"""It has no signature: only a version, two bytes of flags, and the rows and columns."""


def format_of(name: str, data: bytes) -> str | None:
    """By the content where that tells, and otherwise by the suffix of a file that is not text."""
    if data.startswith(b"*rmv"):
        return "rmv"
    if b"Minesweeper Arbiter" in data[-400:] and b"\0" in data:
        return "avf"
    suffix = PurePath(name).suffix.lower()[1:]
    if suffix in PROGRAMS:
        return None if record.by_game(texts.decode(data[:4096])) else suffix
    return "evf" if _EVF_HEADER.match(data) else None


class ReplayConverter:
    def __init__(self, game: GameType) -> None:
        self._game = game

    def convert(self, name: str, data: bytes) -> str | None:
        if (kind := format_of(name, data)) is None:
            return None
        if len(data) > MAX_BYTES:
            raise LimitError(f"a replay may have at most {MAX_BYTES // 2**20} MB")
        replay = _read(kind, data)
        grid = ["".join(BURIED if mine else COVERED for mine in row) for row in replay["mines"]]
        layout = Position(tuple(grid), "".join(grid).count(BURIED))
        tags = {
            "Players": replay["player"],
            **_when(replay["microseconds"]),
            "Program": PROGRAMS[kind],
            "Size": str(layout.size),
            "First click": "safe",
            "Layout": grids.one_line(layout),
            "Clicks": str(replay["clicks"]),
        }
        lines = [str(Action(verb, (row, at), time)) for verb, row, at, time in replay["actions"]]
        return record.write(self._game.name, tags, lines)


def _read(kind: str, data: bytes) -> Json:
    # -P keeps this folder's modules from hiding the standard library's.
    command = [sys.executable, "-P", str(_READER), kind]
    try:
        # When ms-toollib panics, it writes a crash.log into the current folder.
        with tempfile.TemporaryDirectory(prefix="plywise-", ignore_cleanup_errors=True) as scratch:
            done = subprocess.run(
                command, input=data, capture_output=True, timeout=MAX_SECONDS, cwd=scratch
            )
        replay: Json = json.loads(done.stdout)
    except (subprocess.TimeoutExpired, ValueError):
        raise InputError(
            f"it is damaged, or is not a .{kind} replay as {PROGRAMS[kind]} saves them"
        ) from None
    return replay


def _when(microseconds: int) -> dict[str, str]:
    """The timing programs write 0, or nonsense, for a date that they do not know."""
    if not 10**14 < microseconds < 10**16:
        return {}
    moment = datetime.datetime.fromtimestamp(microseconds // 10**6, datetime.UTC)
    return {"Date": f"{moment:%Y.%m.%d}", "Time": f"{moment:%H:%M:%S}"}
