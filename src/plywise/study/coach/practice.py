"""The player's errors as puzzles, repeated on the schedule of FSRS."""

from __future__ import annotations

import json
import sqlite3
import time
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta

import fsrs

from plywise import jobs
from plywise.base.game_type import GameType
from plywise.game import Json, Progress
from plywise.games.custom.portable import PortableGame
from plywise.jit import Flag
from plywise.study.coach.collection import NEWEST_FIRST, Collection, players_in
from plywise.study.coach.puzzles import Attempt, Suspect, confirm, judge_answer
from plywise.study.coach.reviewing import limit_in
from plywise.study.coach.selection import Selection
from plywise.study.library import NotFoundError

NEW_PUZZLES = 20
"""How many errors are made ready at a time, since each costs a deep search."""

# One learning step: a puzzle that is solved at sight has no need to come back the same day.
_SCHEDULER = fsrs.Scheduler(learning_steps=[timedelta(minutes=10)])
_PUZZLES = (
    "FROM puzzles p CROSS JOIN records r ON r.id = p.record AND r.side = p.side "
    "LEFT JOIN review_errors e ON (e.record, e.side, e.move) = (p.record, p.side, p.move) "
    "WHERE p.solution IS NOT NULL"
)
_COLUMNS = "p.*, r.game, r.first, r.second, r.date"


@dataclass(frozen=True)
class Puzzle:
    id: int
    game: str
    position: str
    played: str
    played_label: str
    answers: list[str]
    """The best first. Any other move that is as good is accepted too."""
    answer_labels: list[str]
    due: str
    """In ISO 8601, in UTC."""
    new: bool
    record: int
    move: int
    """The game in the library, and the move of its review, counted from 0."""
    side: int
    players: list[str]
    date: str | None
    solution: Json = field(repr=False)

    def to_json(self) -> Json:
        return {key: value for key, value in vars(self).items() if key != "solution"}


class Practice:
    """The puzzles from a selection of the player's games, in its topic if it has one."""

    def __init__(self, collection: Collection, selection: Selection) -> None:
        self._collection = collection
        self._transaction = collection.transaction
        where, self._values = replace(selection, own=True).where()
        self._where = f"{where} AND {selection.error_condition()}"

    @property
    def puzzles(self) -> list[Puzzle]:
        """Those that are due: repeats first, then new ones."""
        return self.due()

    def due(self, most: int = -1) -> list[Puzzle]:
        query = (
            f"SELECT {_COLUMNS} {_PUZZLES} AND {self._where} AND due <= :now "
            "ORDER BY card IS NULL, due, p.id LIMIT :most"
        )
        with self._transaction() as database:
            rows = database.execute(query, self._values | {"now": time.time(), "most": most})
            return [_puzzle(row) for row in rows]

    def counts(self) -> Json:
        """How many `repeats` and `new` puzzles are due, how many come `later`, and when `next`."""
        query = (
            "SELECT total(card IS NOT NULL AND due <= :now), total(card IS NULL), "
            f"total(due > :now), min(CASE WHEN due > :now THEN due END) "
            f"{_PUZZLES} AND {self._where}"
        )
        with self._transaction() as database:
            *counts, soonest = database.execute(
                query, self._values | {"now": time.time()}
            ).fetchone()
        named = dict(zip(("repeats", "new", "later"), map(int, counts), strict=True))
        return named | {"next": soonest and _iso(soonest)}

    def to_json(self) -> Json:
        return {"puzzles": [puzzle.to_json() for puzzle in self.puzzles]} | self.counts()

    def prepare(
        self,
        wanted: int = NEW_PUZZLES,
        pool: jobs.Pool | None = None,
        progress: Progress | None = None,
        stop: Flag | None = None,
    ) -> None:
        """Confirms errors, from the newest game back, until `wanted` new puzzles are ready."""
        while (ready := self.counts()["new"]) < wanted and (
            errors := self._suspects(wanted - ready)
        ):
            if progress:
                progress("Confirming errors", ready, wanted)
            found = (
                pool.stream(confirm, errors, True) if pool else (confirm(e, stop) for e in errors)
            )
            for error, solution in found:
                if stop and stop.is_set():
                    return  # A search that was cut short confirms nothing.
                self._keep(error, solution)
                ready += solution is not None
                if progress:
                    progress("Confirming errors", ready, wanted)

    def _suspects(self, most: int) -> list[Suspect]:
        """A position that is a puzzle already is not made one again."""
        query = (
            "SELECT e.record, e.side, e.move, r.game, e.position, e.action, v.effort "
            "FROM records r CROSS JOIN review_errors e ON e.record = r.id AND e.side = r.side "
            f"JOIN reviews v ON v.record = r.id WHERE e.action IS NOT NULL AND {self._where} "
            "AND NOT EXISTS (SELECT 1 FROM puzzles p WHERE p.position = e.position AND "
            "(p.solution IS NOT NULL OR (p.record, p.side, p.move) = (e.record, e.side, e.move))) "
            f"{NEWEST_FIRST}, e.loss DESC LIMIT :most"
        )
        with self._transaction() as database:
            rows = database.execute(query, self._values | {"most": most}).fetchall()
        return [
            Suspect(
                record,
                side,
                move,
                PortableGame(self._collection.game(game)),
                position,
                action,
                limit_in(json.loads(effort)),
            )
            for record, side, move, game, position, action, effort in rows
        ]

    def _keep(self, error: Suspect, solution: Json | None) -> None:
        place = {"record": error.record, "side": error.side, "move": error.move}
        row = place | {"position": error.position, "now": time.time()}
        with self._transaction(write=True) as database:
            # A deeper review may have another error under this number.
            database.execute(
                "DELETE FROM puzzles WHERE (record, side, move) = (:record, :side, :move) "
                "AND position != :position",
                row,
            )
            database.execute(
                "INSERT OR IGNORE INTO puzzles (record, side, move, position, solution, due) "
                "SELECT id, :side, :move, :position, :solution, :now FROM records "
                "WHERE id = :record AND NOT EXISTS "
                "(SELECT 1 FROM puzzles WHERE position = :position AND solution IS NOT NULL)",
                row | {"solution": solution and json.dumps(solution)},
            )

    def find(self, puzzle_id: int) -> Puzzle:
        with self._transaction() as database:
            query = f"SELECT {_COLUMNS} {_PUZZLES} AND p.id = ?"
            row = database.execute(query, (puzzle_id,)).fetchone()
        if row is None:
            raise NotFoundError(f"there is no puzzle {puzzle_id}; its game may have been deleted")
        return _puzzle(row)

    def game_of(self, puzzle: Puzzle) -> GameType:
        return self._collection.game(puzzle.game)

    def answer(self, puzzle: Puzzle, action: str, stop: Flag | None = None) -> Attempt:
        """Judges an answer, and schedules the puzzle. Raises MoveError for what is no move."""
        attempt = judge_answer(self.game_of(puzzle), puzzle.position, puzzle.solution, action, stop)
        if not (stop and stop.is_set()):
            self._schedule(puzzle, fsrs.Rating.Good if attempt.correct else fsrs.Rating.Again)
        return attempt

    def give_up(self, puzzle: Puzzle) -> Attempt:
        """Counts as a wrong answer. Returns the move that was played, with its refutation."""
        self._schedule(puzzle, fsrs.Rating.Again)
        return Attempt(**puzzle.solution["played"])

    def _schedule(self, puzzle: Puzzle, rating: fsrs.Rating) -> None:
        """Only the first answer counts: after it the puzzle is no longer due."""
        query = "SELECT card FROM puzzles WHERE id = ? AND due <= ?"
        with self._transaction(write=True) as database:
            now = time.time()
            if row := database.execute(query, (puzzle.id, now)).fetchone():
                card = fsrs.Card.from_json(row[0]) if row[0] else fsrs.Card(puzzle.id)
                card, _ = _SCHEDULER.review_card(card, rating, datetime.fromtimestamp(now, UTC))
                change = card.to_json(), card.due.timestamp(), puzzle.id
                database.execute("UPDATE puzzles SET card = ?, due = ? WHERE id = ?", change)


def _iso(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="seconds")


def _puzzle(row: sqlite3.Row) -> Puzzle:
    solution = json.loads(row["solution"])
    return Puzzle(
        id=row["id"],
        game=row["game"],
        position=row["position"],
        played=solution["played"]["move"],
        played_label=solution["played"]["label"],
        answers=list(solution["answers"]),
        answer_labels=list(solution["answers"].values()),
        due=_iso(row["due"]),
        new=row["card"] is None,
        record=row["record"],
        move=row["move"],
        side=row["side"],
        players=players_in(row),
        date=row["date"][:10] or None,
        solution=solution,
    )
