"""Trees of variations. Every one is stored as it changes; a title keeps it for good."""

import json
import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from plywise.base.variations import ROOT, MoveTree
from plywise.errors import LimitError
from plywise.study.library.database import RESTORABLE_SECONDS, Database, NotFoundError

MAX_DRAFTS = 500
"""Of the analyses with no title, only the latest are kept."""
MAX_NODES = 20_000
OPENING_MOVES = 6

_SUMMARY = "id, revision, game, title, opening, moves, updated"


@dataclass(frozen=True)
class AnalysisSummary:
    id: int
    revision: int
    game: str
    title: str | None
    opening: str
    """Its players, or else its first moves: enough to know a draft by."""
    moves: int
    updated: float


@dataclass
class SavedAnalysis:
    id: int
    revision: int
    title: str | None
    tree: MoveTree


class Analyses:
    def __init__(self, database: Database) -> None:
        self._transaction = database.transaction

    def create(self, trees: Sequence[MoveTree]) -> list[SavedAnalysis]:
        insert = (
            "INSERT INTO analyses (game, opening, moves, tree, updated) VALUES (?, ?, ?, ?, ?) "
        )
        with self._transaction(write=True) as database:
            # Last to first, so that a list with the latest first has them in their own order.
            ids = [database.execute(insert, _columns(tree)).lastrowid or 0 for tree in trees[::-1]]
            database.execute(
                "DELETE FROM analyses WHERE id IN (SELECT id FROM analyses WHERE title IS NULL "
                "ORDER BY updated DESC, id DESC LIMIT -1 OFFSET ?)",
                (MAX_DRAFTS,),
            )
        return [
            SavedAnalysis(key, 0, None, tree) for key, tree in zip(ids[::-1], trees, strict=True)
        ]

    def load(self, analysis_id: int) -> SavedAnalysis:
        with self._transaction() as database:
            return _fetch(database, analysis_id)

    @contextmanager
    def editing(self, analysis_id: int) -> Iterator[SavedAnalysis]:
        """Stores what the block does to an analysis. Edits from two tabs take turns here."""
        with self._transaction(write=True) as database:
            analysis = _fetch(database, analysis_id)
            yield analysis
            analysis.revision += 1
            database.execute(
                "UPDATE analyses SET game = ?, opening = ?, moves = ?, tree = ?, updated = ?, "
                "title = ?, revision = ? WHERE id = ?",
                (*_columns(analysis.tree), analysis.title, analysis.revision, analysis_id),
            )

    def recent(self, deleted: bool = False) -> list[AnalysisSummary]:
        query = (
            f"SELECT {_SUMMARY} FROM analyses WHERE (deleted IS NOT NULL) = ? "
            "ORDER BY updated DESC, id DESC"
        )
        with self._transaction() as database:
            return [AnalysisSummary(*row) for row in database.execute(query, (deleted,))]

    def delete(self, analysis_id: int) -> None:
        now = time.time()
        with self._transaction(write=True) as database:
            _fetch(database, analysis_id)
            database.execute("UPDATE analyses SET deleted = ? WHERE id = ?", (now, analysis_id))
            database.execute("DELETE FROM analyses WHERE deleted < ?", (now - RESTORABLE_SECONDS,))

    def restore(self, analysis_id: int) -> SavedAnalysis:
        with self._transaction(write=True) as database:
            database.execute("UPDATE analyses SET deleted = NULL WHERE id = ?", (analysis_id,))
            return _fetch(database, analysis_id)


def _columns(tree: MoveTree) -> tuple[str, str, int, str, float]:
    if len(tree.nodes) > MAX_NODES:
        raise LimitError(f"an analysis may have at most {MAX_NODES:,} moves")
    return tree.game, _opening(tree), len(tree.nodes) - 1, json.dumps(tree.to_json()), time.time()


def _opening(tree: MoveTree) -> str:
    players = [tree.tags.get(side, "?") for side in ("White", "Black")]
    if "?" not in players:
        return " – ".join(players)
    labels, last = [], ROOT
    for index, node in enumerate(tree.nodes):
        if node.parent == last:
            labels.append(node.label)
            last = index
    return " ".join(labels[:OPENING_MOVES]) + " …" * (len(labels) > OPENING_MOVES)


def _fetch(database: sqlite3.Connection, analysis_id: int) -> SavedAnalysis:
    query = "SELECT revision, title, tree FROM analyses WHERE id = ? AND deleted IS NULL"
    row = database.execute(query, (analysis_id,)).fetchone()
    if row is None:
        raise NotFoundError(f"there is no analysis {analysis_id}; it may have been deleted")
    tree = MoveTree.from_json(json.loads(row["tree"]))
    return SavedAnalysis(analysis_id, row["revision"], row["title"], tree)
