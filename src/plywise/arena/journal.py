"""Keeps each finished game, so that a stopped event goes on with none lost or counted twice."""

from __future__ import annotations

import itertools
import os
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from plywise import paths
from plywise.arena.fixtures import Played
from plywise.errors import InputError, StorageError

FORMAT = 2
SUFFIX = ".journal"

_MIGRATIONS = (
    """
    CREATE TABLE IF NOT EXISTS plan (identity TEXT NOT NULL);
    CREATE TABLE IF NOT EXISTS games (
        number INTEGER PRIMARY KEY, score REAL, reason TEXT, forfeiter INTEGER, record TEXT
    );
    """,
    """
    ALTER TABLE games RENAME TO games_1;
    CREATE TABLE games (
        pairing TEXT NOT NULL, number INTEGER NOT NULL, score REAL, reason TEXT,
        forfeiter INTEGER, record TEXT, traceback TEXT, PRIMARY KEY (pairing, number)
    );
    INSERT INTO games SELECT '', *, '' FROM games_1;
    DROP TABLE games_1;
    """,
)
"""Each takes a journal to the next format. A match has one pairing, whose name is empty."""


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
        version = run("PRAGMA user_version").fetchone()[0]
        if version > FORMAT:
            raise InputError(f"{self._path} was written by a newer Plywise; upgrade to resume it")
        run("PRAGMA journal_mode = WAL")
        run("PRAGMA synchronous = NORMAL")
        for number, script in enumerate(_MIGRATIONS[version:], version + 1):
            self._database.executescript(f"BEGIN; {script} PRAGMA user_version = {number}; COMMIT")
        with self._database:
            if fresh:
                run("DELETE FROM games")
            other = run("SELECT 1 FROM plan WHERE identity != ?", (identity,)).fetchone()
            if other and run("SELECT 1 FROM games").fetchone():
                raise InputError(
                    f"{self.output} holds games with other players or settings; choose another "
                    "file, or pass --fresh"
                )
            run("DELETE FROM plan")
            run("INSERT INTO plan VALUES (?)", (identity,))

    def numbers(self) -> set[int]:
        """Of the games that it holds."""
        with self._storing():
            return {number for (number,) in self._database.execute("SELECT number FROM games")}

    def games(self, pairing: str, end: int) -> Iterator[Played]:
        """Those of a pairing's games that it holds, up to number `end`."""
        return self._select(pairing, 0, end)

    def forget(self, pairing: str) -> None:
        with self._storing(), self._database:
            self._database.execute("DELETE FROM games WHERE pairing = ?", (pairing,))

    def add(self, pairing: str, games: Sequence[Played]) -> None:
        rows = [(pairing, *(one if self.output else one._replace(record=""))) for one in games]
        with self._storing(), self._database:
            self._database.executemany(
                "INSERT OR IGNORE INTO games VALUES (?, ?, ?, ?, ?, ?, ?)", rows
            )

    def run_from(self, first: int, end: int) -> Iterator[Played]:
        """The games from number `first`, up to `end` or the first that is missing."""
        for number, played in enumerate(self._select("", first, end), first):
            if played.number != number:
                return
            yield played

    def _select(self, pairing: str, first: int, end: int) -> Iterator[Played]:
        query = "SELECT * FROM games WHERE pairing = ? AND number >= ? AND number < ?"
        with self._storing():
            for row in self._database.execute(f"{query} ORDER BY number", (pairing, first, end)):
                yield Played(*row[1:])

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


def saved_journal(
    folder: str, suffix: str, identity: str, fresh: bool, say: Callable[[str], None]
) -> Journal:
    """A journal in the data folder, named for its event so that the same command finds it."""
    copies = itertools.count()
    while True:
        output = paths.data_folder() / folder / f"{identity[:12]}-{next(copies)}{suffix}"
        try:
            return Journal(output, identity, fresh or not Journal.exists(output))
        except JournalBusyError:
            continue
        except StorageError as error:
            say(f"The games are not being saved: {error}")
            return Journal(None, identity, fresh)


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
