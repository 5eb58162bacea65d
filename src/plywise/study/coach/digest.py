"""Boils a review down to the rows from which insights and practice are drawn."""

from __future__ import annotations

import json
import sqlite3
import zlib
from collections import defaultdict
from dataclasses import dataclass

from plywise.base.coaching import Coach, Decision
from plywise.base.review import PLURALS, ReviewedGame
from plywise.game import Json

TIME_LEFT = {
    "under 10 seconds": 10,
    "10 to 30 seconds": 30,
    "30 to 60 seconds": 60,
    "1 to 3 minutes": 180,
    "3 to 10 minutes": 600,
    "over 10 minutes": float("inf"),
}
"""Each band of the clock, with the seconds at which the next begins."""

Row = tuple[object, ...]


@dataclass(frozen=True)
class Digest:
    """A review as the library holds it. Rows lack their first column, the record."""

    review: Row
    figures: list[Row]
    topics: list[Row]
    errors: list[Row]

    def write(self, database: sqlite3.Connection, record: int) -> None:
        """Takes the place of any earlier review."""
        database.execute("DELETE FROM reviews WHERE record = ?", (record,))
        for table, rows in (
            ("reviews", [self.review]),
            ("review_figures", self.figures),
            ("review_topics", self.topics),
            ("review_errors", self.errors),
        ):
            if rows:
                query = f"INSERT INTO {table} VALUES (?{', ?' * len(rows[0])})"
                database.executemany(query, [(record, *row) for row in rows])


def digest_of(
    coach: Coach, review: ReviewedGame, annotated: str, engine: str, effort: Json
) -> Digest:
    figures: list[Row] = [
        (side, measure, value, weight)
        for side in range(len(review.players))
        for measure, (value, weight) in coach.figures(review, side).items()
    ]
    groups: dict[tuple[int, str, str], list[Decision]] = defaultdict(list)
    errors: dict[tuple[int, int], Row] = {}
    for decision in coach.decisions(review):
        topics = _topics(decision)
        for dimension, topic in topics.items():
            if topic:
                groups[decision.player, dimension, topic].append(decision)
        if decision.verdict:
            place, move = (decision.player, decision.index), review.moves[decision.index]
            told = move.label, move.best_label, move.position, decision.action
            errors[place] = (*place, decision.loss, decision.verdict, *topics.values(), *told)
    totals: list[Row] = [
        (
            *key,
            len(group),
            sum(one.loss for one in group),
            *(sum(one.verdict == verdict for one in group) for verdict in PLURALS),
        )
        for key, group in groups.items()
    ]
    packed = (zlib.compress(text.encode()) for text in (json.dumps(review.to_json()), annotated))
    return Digest((engine, json.dumps(effort), *packed), figures, totals, list(errors.values()))


def _topics(decision: Decision) -> dict[str, str | None]:
    clock = decision.clock
    band = None if clock is None else next(name for name, end in TIME_LEFT.items() if clock < end)
    return {
        "phase": decision.phase,
        "error": decision.error,
        "decision": decision.kind,
        "time_left": band,
    }
