"""Keeps each finished game, so that a stopped match goes on with none lost or counted twice."""

from __future__ import annotations

import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from plywise import paths
from plywise.arena.fixtures import Played
from plywise.errors import InputError, StorageError

FORMAT = 1
SUFFIX = ".journal"

_SCHEMA = f"""
    CREATE TABLE IF NOT EXISTS plan (identity TEXT NOT NULL);
    CREATE TABLE IF NOT EXISTS games (
        number INTEGER PRIMARY KEY, score REAL, reason TEXT, forfeiter INTEGER, record TEXT
    );
    PRAGMA user_version = {FORMAT};
"""


class JournalBusyError(StorageError):
    """Another process is playing this match."""


class Journal:
    """An SQLite file beside the file of games, locked while it is open.

    The journal is the truth. The file of games is its copy, in order, and is rewritten on resuming.
    With no `output` nothing outlasts the match.
    """

    def __init__(self, output: Path | None, identity: str, fresh: bool) -> None:
        self.output = output
        self._path = Path(f"{output}{SUFFIX}") if output else None
        with self._storing():
            if output and output.is_dir():
                raise InputError(f"{output} is a folder; name a file for the games")
            if output and not fresh and not self.exists(output) and _has_content(output):
                raise InputError(f"{output} exists already; choose another file, or pass --fresh")
            if self._path:
                self._path.parent.mkdir(parents=True, exist_ok=True)
                if fresh and _damaged(self._path):
                    self._path.unlink()
            self._database = sqlite3.connect(self._path or ":memory:", timeout=0)
            try:
                self._claim(identity, fresh)
            except BaseException:
                self._database.close()
                raise

    @staticmethod
    def exists(output: Path) -> bool:
        return os.path.exists(f"{output}{SUFFIX}")

    def _claim(self, identity: str, fresh: bool) -> None:
        run = self._database.execute
        run("PRAGMA locking_mode = EXCLUSIVE")
        if run("PRAGMA user_version").fetchone()[0] > FORMAT:
            raise InputError(f"{self._path} was written by a newer Plywise; upgrade to resume it")
        run("PRAGMA journal_mode = WAL")
        run("PRAGMA synchronous = NORMAL")
        self._database.executescript(_SCHEMA)
        with self._database:
            if fresh:
                run("DELETE FROM games")
            other = run("SELECT 1 FROM plan WHERE identity != ?", (identity,)).fetchone()
            if other and run("SELECT 1 FROM games").fetchone():
                raise InputError(
                    f"{self.output} holds a match with other players or settings; choose another "
                    "file, or pass --fresh"
                )
            run("DELETE FROM plan")
            run("INSERT INTO plan VALUES (?)", (identity,))

    def numbers(self) -> set[int]:
        """Of the games that it holds."""
        with self._storing():
            return {number for (number,) in self._database.execute("SELECT number FROM games")}

    def add(self, games: Sequence[Played]) -> None:
        rows = games if self.output else [game._replace(record="") for game in games]
        with self._storing(), self._database:
            self._database.executemany("INSERT OR IGNORE INTO games VALUES (?, ?, ?, ?, ?)", rows)

    def run_from(self, first: int, end: int) -> Iterator[Played]:
        """The games from number `first`, up to `end` or the first that is missing."""
        query = "SELECT * FROM games WHERE number >= ? AND number < ? ORDER BY number"
        with self._storing():
            for number, row in enumerate(self._database.execute(query, (first, end)), first):
                if row[0] != number:
                    return
                yield Played(*row)

    def publish(self, games: Iterator[Played], anew: bool = False) -> None:
        """Adds games to the file of games, or replaces what it holds."""
        records = (f"{game.record.rstrip()}\n\n".encode() for game in games if game.record)
        content = b"".join(records)
        if self.output is None or not (content or (anew and self.output.exists())):
            return
        if anew:
            paths.write_atomically(self.output, content)
            return
        with self._storing(), self.output.open("ab", buffering=0) as file:
            whole = file.tell()
            try:
                if file.write(content) != len(content):
                    raise OSError("the disk is full")
            except BaseException:
                file.truncate(whole)
                raise

    def close(self, discard: bool = False) -> None:
        self._database.close()
        if discard and self._path:
            with suppress(OSError):
                self._path.unlink()

    @contextmanager
    def _storing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise StorageError(f"cannot write {self.output}: {error.strerror or error}") from error
        except sqlite3.Error as error:
            if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY:
                raise JournalBusyError(f"another match is writing {self.output}") from error
            advice = "" if isinstance(error, sqlite3.OperationalError) else "; pass --fresh"
            raise StorageError(f"cannot use {self._path}: {error}{advice}") from error


def _has_content(path: Path) -> bool:
    return path.exists() and path.stat().st_size > 0


def _damaged(path: Path) -> bool:
    database = sqlite3.connect(path, timeout=0)
    try:
        return bool(database.execute("PRAGMA quick_check").fetchone()[0] != "ok")
    except sqlite3.DatabaseError as error:
        return not isinstance(error, sqlite3.OperationalError)
    finally:
        database.close()
