"""Reviews the games that are waiting, newest first. The queue is in the library, so it resumes."""

from __future__ import annotations

import json
import os
import sqlite3
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from importlib.metadata import version

import psutil

from plywise import games as registry
from plywise import jobs
from plywise.base.coaching import coach_of
from plywise.base.game_type import GameType
from plywise.base.judge import judge_of
from plywise.base.review import Problem
from plywise.errors import InputError, PlywiseError, RulesError
from plywise.game import Json, Limit, Progress
from plywise.games.custom.portable import PortableGame
from plywise.study.coach.collection import NEWEST_FIRST, Collection
from plywise.study.coach.digest import Digest, digest_of
from plywise.study.coach.selection import Selection
from plywise.study.review.sources import borrowed_reviewer

CLAIM_SECONDS = 1800
"""A claim lapses when its process ends, or after this long, since process ids are used again."""


@dataclass(frozen=True)
class Effort:
    """What a review is asked to spend on each position, and the game's options for it."""

    limit: Limit = field(default_factory=Limit)
    options: Mapping[str, object] = field(default_factory=dict)

    def text(self) -> str:
        asked = limit_json(self.limit) | {"options": self.options}
        return json.dumps(asked, default=os.path.abspath)


def limit_json(limit: Limit) -> Json:
    return {"depth": limit.depth, "time": limit.time, "nodes": limit.nodes}


def limit_in(effort: Json) -> Limit:
    return Limit(effort["depth"], effort["time"], effort["nodes"])


@dataclass(frozen=True)
class ReviewJob:
    record: int
    game: PortableGame
    text: str
    wanted: str


Finished = tuple[int, str, Digest | Problem]


def review_record(job: ReviewJob, progress: Progress | None = None) -> Finished:
    """Runs on a worker. A game that cannot be reviewed must not hold up those behind it."""
    try:
        with borrowed_reviewer(job.game) as reviewer:
            game, asked = job.game.game, json.loads(job.wanted)
            limit, options = limit_in(asked), game.options("review", asked["options"])
            records = [one for one in reviewer.read(job.text, {}) if not isinstance(one, Problem)]
            if not records:
                raise InputError("its stored record can no longer be read")
            review = reviewer.judge(records[0], limit, options, progress)
            annotated = reviewer.annotate(records[0], review)
    except (InputError, RulesError) as error:
        return job.record, job.wanted, Problem(str(error))
    except PlywiseError:
        raise  # The caller's own stop, or a full disk: no fault of this game.
    except Exception as error:
        return job.record, job.wanted, Problem(f"its review failed: {error!r}")
    spent = judge_of(game).usual_limit if limit.unset else limit
    engine = f"Plywise {version('plywise')}"
    engine += f" with {options['weights']}" if "weights" in options else ""
    effort = limit_json(spent) | {"usual": limit.unset}
    return job.record, job.wanted, digest_of(coach_of(game), review, annotated, engine, effort)


class ReviewQueue:
    """Several processes may work on it at once. Each claims a game before reviewing it."""

    def __init__(self, collection: Collection) -> None:
        self._collection = collection
        self._transaction = collection.transaction
        self.reviewed = 0
        self.problems: list[Json] = []
        """Of the reviews that have been made here, and that have failed here."""

    def _reviewable(self) -> tuple[str, Json]:
        """A game that is not built in waits until it is named again."""
        own, known = self._collection.own_game, [entry.name for entry in registry.entries()]
        named = "family IN (SELECT value FROM json_each(:known)) OR game = :own"
        values = {"own": own and own.name, "known": json.dumps(known)}
        return f"wanted IS NOT NULL AND ({named})", values

    def waiting(self) -> int:
        where, values = self._reviewable()
        with self._transaction() as database:
            query = f"SELECT count(*) FROM records WHERE {where}"
            return int(database.execute(query, values).fetchone()[0])

    def set_limit(self, limit: Limit) -> None:
        """For all the games that are waiting. Each keeps its options."""
        where, values = self._reviewable()
        with self._transaction(write=True) as database:
            query = f"SELECT id, wanted FROM records WHERE {where}"
            changes = [
                (Effort(limit, json.loads(wanted)["options"]).text(), record)
                for record, wanted in database.execute(query, values)
            ]
            database.executemany("UPDATE records SET wanted = ? WHERE id = ?", changes)

    def redo(self, selection: Selection, limit: Limit) -> int:
        """Queues games again: within `limit`, or if that is unset one step deeper than before.

        Each keeps its present review until the new one is made.
        """
        where, values = selection.where()
        query = (
            f"SELECT id, game, effort FROM records r LEFT JOIN reviews ON record = id WHERE {where}"
        )
        with self._transaction() as database:
            rows = database.execute(query, values).fetchall()
        wanted = {
            (game, effort): Effort(self._next_limit(game, effort, limit)).text()
            for game, effort in {(row[1], row[2]) for row in rows}
        }
        with self._transaction(write=True) as database:
            changes = [(wanted[game, effort], record) for record, game, effort in rows]
            database.executemany("UPDATE records SET wanted = ? WHERE id = ?", changes)
        return len(rows)

    def _next_limit(self, game: str, effort: str | None, asked: Limit) -> Limit:
        if not asked.unset or effort is None:
            return asked
        return judge_of(self._collection.game(game)).deeper(limit_in(json.loads(effort)))

    def run(
        self,
        workers: int | None = None,
        scheduler: str | None = None,
        progress: Progress | None = None,
    ) -> None:
        """Reviews until none is waiting. Several workers have low priority, to give way to play."""
        if waiting := self.waiting():
            count = min(waiting, jobs.cores()) if workers is None else workers
            with jobs.pool(count, scheduler, background=count > 1) as pool:
                self.work(pool, progress or (lambda what, done, total: None))

    def work(self, pool: jobs.Pool, progress: Progress) -> None:
        """`progress` is called after each game, and may raise to stop the work."""
        try:
            progress("Reviewing", 0, self.waiting())
            for done, finished in enumerate(pool.stream(review_record, iter(self._claim, None)), 1):
                self.finish(finished)
                progress("Reviewing", done, done + self.waiting())
        finally:
            with suppress(PlywiseError), self._transaction(write=True) as database:
                database.execute(
                    "UPDATE records SET claimant = NULL WHERE wanted IS NOT NULL AND claimant = ?",
                    (os.getpid(),),
                )

    def _claim(self) -> ReviewJob | None:
        where, values = self._reviewable()
        query = f"SELECT id, claimant, claimed FROM records r WHERE {where} {NEWEST_FIRST}"
        with self._transaction(write=True) as database:
            rows = database.execute(query, values)
            record = next((row["id"] for row in rows if not _is_claimed(row)), None)
            rows.close()
            if record is None:
                return None
            claim = os.getpid(), time.time(), record
            database.execute("UPDATE records SET claimant = ?, claimed = ? WHERE id = ?", claim)
            return self._job(database, record)

    def job(self, record: int) -> ReviewJob:
        """For a game that is wanted now, ahead of the queue."""
        self._collection.find(record)
        with self._transaction() as database:
            return self._job(database, record)

    def _job(self, database: sqlite3.Connection, record: int) -> ReviewJob:
        query = (
            "SELECT game, text, wanted FROM records JOIN record_texts ON record = id WHERE id = ?"
        )
        name, text, wanted = database.execute(query, (record,)).fetchone()
        game: GameType = self._collection.game(name)
        return ReviewJob(record, PortableGame(game), text, wanted or Effort().text())

    def finish(self, finished: Finished) -> None:
        """Stores a review, unless its game has gone or another review of it has been asked for."""
        record, wanted, outcome = finished
        problem = outcome.message if isinstance(outcome, Problem) else None
        if isinstance(outcome, Problem):
            self.problems.append({"file": f"library game {record}", **vars(outcome)})
        with self._transaction(write=True) as database:
            database.execute("UPDATE records SET claimant = NULL WHERE id = ?", (record,))
            current = database.execute(
                "UPDATE records SET wanted = NULL, problem = ?, reviewed = coalesce(?, reviewed) "
                "WHERE id = ? AND (wanted = ? OR wanted IS NULL AND reviewed IS NULL)",
                (problem, None if problem else time.time(), record, wanted),
            ).rowcount
            if current and isinstance(outcome, Digest):
                outcome.write(database, record)
                self.reviewed += 1


def _is_claimed(row: sqlite3.Row) -> bool:
    if row["claimant"] is None or time.time() - row["claimed"] > CLAIM_SECONDS:
        return False
    try:
        return bool(psutil.Process(row["claimant"]).status() != psutil.STATUS_ZOMBIE)
    except psutil.Error:
        return False
