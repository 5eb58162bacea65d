"""The games played here. Each change is one transaction, on disk before its method returns."""

import json
import sqlite3
import time
from collections.abc import Iterable
from dataclasses import asdict, astuple, replace

from plywise.game import Result
from plywise.study.library.database import RESTORABLE_SECONDS, Database, NotFoundError, StaleError
from plywise.study.library.saved import Action, Help, Hold, SavedGame, Setup

_SEPARATOR = ", "


class Library:
    def __init__(self, database: Database) -> None:
        self._transaction = database.transaction

    def create(self, setup: Setup, players: tuple[str, ...], result: Result | None) -> SavedGame:
        helped, now = "known board" if setup.same_board else "", time.time()
        described = json.dumps(asdict(setup)), json.dumps(players)
        with self._transaction(write=True) as database:
            cursor = database.execute(
                "INSERT INTO games (setup, players, score, reason, helped, created, updated) "
                "VALUES (?, ?, ?, ?, ?, ?, ?)",
                (*described, *_columns(result), helped, now, now),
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

    def recent(self, count: int, skip: int = 0, deleted: bool = False) -> list[SavedGame]:
        """The games last played, latest first; or those last deleted."""
        query = (
            "SELECT * FROM games WHERE (deleted IS NOT NULL) = ? "
            f"ORDER BY {'deleted' if deleted else 'updated'} DESC, id DESC LIMIT ? OFFSET ?"
        )
        with self._transaction() as database:
            return [_saved(row) for row in database.execute(query, (deleted, count, skip))]

    def append(
        self, game: SavedGame, action: Action, result: Result | None, hold: Hold | None = None
    ) -> SavedGame:
        """Adds an action after those that stand, in place of any that were undone."""
        after = replace(game, played=game.played + 1, result=result, hold=hold, spent=0.0)
        with self._transaction(write=True) as database:
            changed = _revise(database, after)
            place = (game.id, game.played)
            database.execute("DELETE FROM actions WHERE game = ? AND number >= ?", place)
            database.execute(
                "INSERT INTO actions VALUES (?, ?, ?, ?, ?, ?)", (*place, *astuple(action))
            )
            return changed

    def revise(self, game: SavedGame, helped: Help | None = None) -> SavedGame:
        """Stores a game's `played`, `result`, `hold` and `spent`, as its next revision."""
        with self._transaction(write=True) as database:
            if helped:
                _note_help(database, game.id, helped)
            return _revise(database, game)

    def note_help(self, game_id: int, helped: Help) -> None:
        with self._transaction(write=True) as database:
            _note_help(database, game_id, helped)

    def note_spent(self, turns: Iterable[tuple[int, int, float]]) -> list[int]:
        """Stores each (game, revision, seconds). Returns the games that have moved on or gone."""
        query = "UPDATE games SET spent = ? WHERE id = ? AND revision = ? AND deleted IS NULL"
        with self._transaction(write=True) as database:
            return [
                game_id
                for game_id, revision, seconds in turns
                if not database.execute(query, (seconds, game_id, revision)).rowcount
            ]

    def delete(self, game_id: int) -> None:
        """Hides a game, and drops for good those that were hidden long ago."""
        now = time.time()
        with self._transaction(write=True) as database:
            _fetch(database, game_id)
            database.execute("UPDATE games SET deleted = ? WHERE id = ?", (now, game_id))
            database.execute("DELETE FROM games WHERE deleted < ?", (now - RESTORABLE_SECONDS,))

    def restore(self, game_id: int) -> SavedGame:
        with self._transaction(write=True) as database:
            database.execute("UPDATE games SET deleted = NULL WHERE id = ?", (game_id,))
            return _fetch(database, game_id)


def _columns(result: Result | None) -> tuple[float | None, str | None]:
    return (result.score, result.reason) if result else (None, None)


def _revise(database: sqlite3.Connection, game: SavedGame) -> SavedGame:
    if _fetch(database, game.id).revision != game.revision:
        raise StaleError
    hold = game.hold and json.dumps(asdict(game.hold))
    database.execute(
        "UPDATE games SET revision = revision + 1, played = ?, score = ?, reason = ?, hold = ?, "
        "spent = ?, updated = ? WHERE id = ?",
        (game.played, *_columns(game.result), hold, game.spent, time.time(), game.id),
    )
    return _fetch(database, game.id)


def _note_help(database: sqlite3.Connection, game_id: int, helped: Help) -> None:
    kinds = _SEPARATOR.join(dict.fromkeys([*_fetch(database, game_id).helped, helped]))
    database.execute("UPDATE games SET helped = ? WHERE id = ?", (kinds, game_id))


def _fetch(database: sqlite3.Connection, game_id: int) -> SavedGame:
    query = "SELECT * FROM games WHERE id = ? AND deleted IS NULL"
    row = database.execute(query, (game_id,)).fetchone()
    if row is None:
        raise NotFoundError(f"there is no saved game {game_id}; it may have been deleted")
    return _saved(row)


def _saved(row: sqlite3.Row) -> SavedGame:
    return SavedGame(
        id=row["id"],
        revision=row["revision"],
        setup=Setup.from_json(json.loads(row["setup"])),
        players=tuple(json.loads(row["players"])),
        played=row["played"],
        result=None if row["score"] is None else Result(row["score"], row["reason"]),
        created=row["created"],
        updated=row["updated"],
        helped=tuple(filter(None, row["helped"].split(_SEPARATOR))),
        hold=row["hold"] and Hold(**json.loads(row["hold"])),
        spent=row["spent"],
    )
