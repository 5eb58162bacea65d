"""Saved games in SQLite. Each change is one transaction, on disk before its method returns."""

import json
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict, astuple
from pathlib import Path

from plywise.errors import PlywiseError, StorageError
from plywise.game import Result
from plywise.study.library.saved import Action, SavedGame, Setup

SCHEMA_VERSION = 1
BUSY_SECONDS = 20.0

_SCHEMA = (
    """CREATE TABLE games (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        revision INTEGER NOT NULL DEFAULT 0,
        setup TEXT NOT NULL,
        players TEXT NOT NULL,
        played INTEGER NOT NULL DEFAULT 0,
        score REAL,
        reason TEXT,
        updated REAL NOT NULL
    )""",
    """CREATE TABLE actions (
        game INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
        number INTEGER NOT NULL,
        player INTEGER NOT NULL,
        text TEXT NOT NULL,
        label TEXT NOT NULL,
        seconds REAL NOT NULL,
        PRIMARY KEY (game, number)
    ) WITHOUT ROWID""",
    "CREATE INDEX games_by_age ON games (updated)",
    f"PRAGMA user_version = {SCHEMA_VERSION}",
)


class NotFoundError(PlywiseError):
    """There is no such saved game."""


class StaleError(PlywiseError):
    """The game has changed since the revision that a change was based on."""

    def __init__(self) -> None:
        super().__init__("this game has moved on in another tab or window")


class Library:
    """Safe to share between threads and processes, since each call has its own connection."""

    def __init__(self, path: Path) -> None:
        """Raises StorageError, and writes nothing, if the file is newer, damaged or read-only."""
        self.path = path
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise StorageError(f"cannot create {path.parent}: {error.strerror}") from error
        with self._transaction(write=True) as database:
            version = database.execute("PRAGMA user_version").fetchone()[0]
            if version > SCHEMA_VERSION:
                raise StorageError(
                    f"{path} was saved by a newer Plywise (format {version}; this one reads "
                    f"{SCHEMA_VERSION}) and has been left untouched; upgrade to open it"
                )
            if version == 0:
                for statement in _SCHEMA:
                    database.execute(statement)

    @contextmanager
    def _transaction(self, write: bool = False) -> Iterator[sqlite3.Connection]:
        try:
            connection = sqlite3.connect(self.path, timeout=BUSY_SECONDS, isolation_level=None)
            with closing(connection) as database:
                database.row_factory = sqlite3.Row
                database.execute("PRAGMA foreign_keys = ON")
                database.execute("PRAGMA synchronous = FULL")
                database.execute("BEGIN IMMEDIATE" if write else "BEGIN")
                yield database
                database.execute("COMMIT")
        except sqlite3.Error as error:
            raise StorageError(f"cannot use the saved games in {self.path}: {error}") from error

    def create(self, setup: Setup, players: tuple[str, ...], result: Result | None) -> SavedGame:
        with self._transaction(write=True) as database:
            cursor = database.execute(
                "INSERT INTO games (setup, players, score, reason, updated) VALUES (?, ?, ?, ?, ?)",
                (json.dumps(asdict(setup)), json.dumps(players), *_columns(result), time.time()),
            )
            return _fetch(database, cursor.lastrowid or 0)

    def load(self, game_id: int) -> tuple[SavedGame, list[Action]]:
        """A game and all its actions, the undone ones too."""
        with self._transaction() as database:
            rows = database.execute(
                "SELECT player, text, label, seconds FROM actions WHERE game = ? ORDER BY number",
                (game_id,),
            )
            return _fetch(database, game_id), [Action(*row) for row in rows]

    def recent(self, count: int, skip: int = 0) -> list[SavedGame]:
        """The games last played, latest first."""
        with self._transaction() as database:
            query = "SELECT * FROM games ORDER BY updated DESC, id DESC LIMIT ? OFFSET ?"
            return [_saved(row) for row in database.execute(query, (count, skip))]

    def append(self, game: SavedGame, action: Action, result: Result | None) -> SavedGame:
        """Adds an action after those that stand, in place of any that were undone."""
        with self._transaction(write=True) as database:
            changed = _revise(database, game, game.played + 1, result)
            place = (game.id, game.played)
            database.execute("DELETE FROM actions WHERE game = ? AND number >= ?", place)
            database.execute(
                "INSERT INTO actions VALUES (?, ?, ?, ?, ?, ?)", (*place, *astuple(action))
            )
            return changed

    def seek(self, game: SavedGame, played: int, result: Result | None) -> SavedGame:
        """Undoes or redoes actions until `played` of them stand."""
        with self._transaction(write=True) as database:
            return _revise(database, game, played, result)

    def delete(self, game_id: int) -> None:
        with self._transaction(write=True) as database:
            if not database.execute("DELETE FROM games WHERE id = ?", (game_id,)).rowcount:
                raise _missing(game_id)


def _columns(result: Result | None) -> tuple[float | None, str | None]:
    return (result.score, result.reason) if result else (None, None)


def _revise(
    database: sqlite3.Connection, game: SavedGame, played: int, result: Result | None
) -> SavedGame:
    if _fetch(database, game.id).revision != game.revision:
        raise StaleError
    database.execute(
        "UPDATE games SET revision = revision + 1, played = ?, score = ?, reason = ?, updated = ? "
        "WHERE id = ?",
        (played, *_columns(result), time.time(), game.id),
    )
    return _fetch(database, game.id)


def _missing(game_id: int) -> NotFoundError:
    return NotFoundError(f"there is no saved game {game_id}; it may have been deleted")


def _fetch(database: sqlite3.Connection, game_id: int) -> SavedGame:
    row = database.execute("SELECT * FROM games WHERE id = ?", (game_id,)).fetchone()
    if row is None:
        raise _missing(game_id)
    return _saved(row)


def _saved(row: sqlite3.Row) -> SavedGame:
    return SavedGame(
        id=row["id"],
        revision=row["revision"],
        setup=Setup.from_json(json.loads(row["setup"])),
        players=tuple(json.loads(row["players"])),
        played=row["played"],
        result=None if row["score"] is None else Result(row["score"], row["reason"]),
        updated=row["updated"],
    )
