"""The files last given to the review page, each with its games as far as they are judged."""

import hashlib
import json
import sqlite3
import time
from dataclasses import dataclass
from importlib.metadata import version

from plywise.game import Json
from plywise.study.library.database import Database, NotFoundError

MAX_UPLOADS = 100
_ID_LENGTH = 16
_HEADING_KEYS = ("players", "title", "result", "winner", "points")


@dataclass(frozen=True)
class StoredUpload:
    id: str
    name: str
    expected: int
    """About how many games the file holds."""
    suffix: str
    """Of the annotated file."""
    conclusion: Json | None
    """Its problems and totals, once the review has ended."""
    headings: list[Json]
    """Of each judged game, what a menu shows."""


class Uploads:
    def __init__(self, database: Database) -> None:
        self._transaction = database.transaction

    def add(self, name: str, data: bytes, expected: int, suffix: str) -> str:
        """The same bytes get the same id, and so their review, until Plywise is upgraded."""
        upload_id = hashlib.sha256(version("plywise").encode() + data).hexdigest()[:_ID_LENGTH]
        with self._transaction(write=True) as database:
            database.execute(
                "INSERT INTO uploads (id, name, expected, suffix, opened, data) "
                "VALUES (?, ?, ?, ?, ?, ?) "
                "ON CONFLICT (id) DO UPDATE SET name = excluded.name, opened = excluded.opened",
                (upload_id, name, expected, suffix, time.time(), data),
            )
            database.execute(
                "DELETE FROM uploads WHERE id IN "
                "(SELECT id FROM uploads ORDER BY opened DESC LIMIT -1 OFFSET ?)",
                (MAX_UPLOADS,),
            )
        return upload_id

    def load(self, upload_id: str) -> StoredUpload:
        query = "SELECT heading FROM upload_games WHERE upload = ? ORDER BY number"
        with self._transaction() as database:
            *facts, conclusion = _fetch(
                database, upload_id, "id, name, expected, suffix, conclusion"
            )
            headings = [json.loads(row[0]) for row in database.execute(query, (upload_id,))]
        key, name, expected, suffix = facts
        return StoredUpload(key, name, expected, suffix, json.loads(conclusion or "null"), headings)

    def recent(self, count: int) -> list[Json]:
        query = "SELECT id, name, expected FROM uploads ORDER BY opened DESC LIMIT ?"
        with self._transaction() as database:
            return [dict(row) for row in database.execute(query, (count,))]

    def data(self, upload_id: str) -> bytes:
        with self._transaction() as database:
            return bytes(_fetch(database, upload_id, "data")[0])

    def add_game(self, upload_id: str, number: int, review: Json, annotated: str) -> None:
        heading = {key: review[key] for key in _HEADING_KEYS if key in review}
        with self._transaction(write=True) as database:
            database.execute(
                "INSERT OR REPLACE INTO upload_games VALUES (?, ?, ?, ?, ?)",
                (upload_id, number, json.dumps(heading), json.dumps(review), annotated),
            )

    def conclude(self, upload_id: str, conclusion: Json | None) -> None:
        with self._transaction(write=True) as database:
            stored = None if conclusion is None else json.dumps(conclusion)
            database.execute("UPDATE uploads SET conclusion = ? WHERE id = ?", (stored, upload_id))

    def game(self, upload_id: str, number: int) -> Json:
        query = "SELECT review FROM upload_games WHERE upload = ? AND number = ?"
        with self._transaction() as database:
            row = database.execute(query, (upload_id, number)).fetchone()
        if row is None:
            raise NotFoundError(f"game {number + 1} of this file has not been judged")
        review: Json = json.loads(row[0])
        return review

    def annotated(self, upload_id: str) -> str:
        query = "SELECT annotated FROM upload_games WHERE upload = ? ORDER BY number"
        with self._transaction() as database:
            return "".join(
                f"{row[0].rstrip()}\n\n" for row in database.execute(query, (upload_id,))
            )


def _fetch(database: sqlite3.Connection, upload_id: str, columns: str) -> sqlite3.Row:
    query = f"SELECT {columns} FROM uploads WHERE id = ?"
    row: sqlite3.Row | None = database.execute(query, (upload_id,)).fetchone()
    if row is None:
        raise NotFoundError(
            f"only the last {MAX_UPLOADS} reviews are kept; open this one's file again"
        )
    return row
