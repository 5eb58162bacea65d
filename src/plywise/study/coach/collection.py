"""The player's games in the library: storing, finding and removing them, and whose they are."""

from __future__ import annotations

import hashlib
import json
import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from plywise import games as registry
from plywise import text as texts
from plywise.base.coaching import GameFacts
from plywise.base.game_type import GameType
from plywise.base.record import result_text
from plywise.errors import InputError
from plywise.game import Json
from plywise.study.coach.selection import Selection, folded
from plywise.study.library import Database, NotFoundError

OWN_SEAT = "You"
"""What the app and the terminal call a person who plays the engine."""
NEWEST_FIRST = "ORDER BY r.date DESC, r.id DESC"
TEXTS_AT_ONCE = 200
SWEEP_AFTER = 100
"""Fewer deleted games leave their moves in the explorer's table, where no query finds them, since
sweeping it takes long enough to hold up a game in progress."""

_IS_OWN = f"IN (SELECT folded FROM own_names UNION SELECT '{folded(OWN_SEAT)}')"
# Games for one are all the user's until some bear a name of theirs. Then only the unsigned are too.
_SIDE = (
    f"CASE WHEN first_folded {_IS_OWN} THEN 0 WHEN second_folded {_IS_OWN} THEN 1 "
    "WHEN second IS NULL AND (first_folded = 'player' OR family NOT IN (SELECT family FROM records "
    "WHERE second IS NULL AND first_folded IN (SELECT folded FROM own_names))) THEN 0 END"
)
_SET_SIDES = f"UPDATE records SET side = {_SIDE} WHERE side IS NOT {_SIDE}"
_GAME_DIGITS = 32
_SAME_GAME = (
    f"SELECT id FROM records WHERE identity BETWEEN substr(:identity, 1, {_GAME_DIGITS}) "
    f"AND substr(:identity, 1, {_GAME_DIGITS}) || '~' "
    "AND (identity GLOB :identity OR :identity GLOB identity) ORDER BY identity != :identity"
)
# The fuller identity is kept, so that an undated copy stands for one dated game, not for all.
_MET_AGAIN = (
    "UPDATE records SET wanted = CASE WHEN reviewed IS NULL THEN :wanted ELSE wanted END, "
    "identity = CASE WHEN :identity GLOB identity THEN :identity ELSE identity END, "
    "saved_game = CASE WHEN :saved_game THEN saved_game END WHERE id = :id"
)


class Added(NamedTuple):
    """The ids of games that were given to the library."""

    new: list[int]
    known: list[int]


@dataclass(frozen=True)
class StoredGame:
    """A line of the library."""

    id: int
    game: str
    players: list[str]
    side: int | None
    """The user's, if one of the names is theirs."""
    date: str | None
    result: str
    event: str
    opening: Json | None
    reviewed: bool
    waiting: bool
    problem: str | None
    """Why its review failed."""
    figures: dict[str, float]
    """The user's, such as `accuracy`."""

    def to_json(self) -> Json:
        return dict(vars(self))


class StoredReview(NamedTuple):
    review: Json
    engine: str
    effort: Json
    """The `depth`, `time` and `nodes` for each position; `usual` if the game chose them."""


class Collection:
    def __init__(self, database: Database, own_game: GameType | None = None) -> None:
        """`own_game` is a user's game that the caller has named. No stored name loads code."""
        self.database = database
        self.transaction = database.transaction
        self.own_game = own_game

    def game(self, name: str) -> GameType:
        if self.own_game and name == self.own_game.name:
            return self.own_game
        if not is_built_in(name):
            raise InputError(f"{texts.quoted(name)} is not built in; name it in the command")
        return registry.built_in(name)

    def add(self, games: Sequence[GameFacts], wanted: str, saved_game: int | None = None) -> Added:
        """Stores those that are new, in one transaction. All with no review get the `wanted` one.

        A game that was played in the app and is then imported outlives its saved game.
        """
        rows = [self._columns(facts, saved_game) | {"wanted": wanted} for facts in games]
        moves: list[tuple[int, int, str]] = []
        added = Added([], [])
        with self.transaction(write=True) as database:
            for facts, row in zip(games, rows, strict=True):
                if known := database.execute(_SAME_GAME, row).fetchone():
                    added.known.append(known[0])
                    database.execute(_MET_AGAIN, row | {"id": known[0]})
                    continue
                query = f"INSERT INTO records ({', '.join(row)}) VALUES (:{', :'.join(row)})"
                record = database.execute(query, row).lastrowid or 0
                added.new.append(record)
                database.execute("INSERT INTO record_texts VALUES (?, ?)", (record, facts.text))
                moves += [(key, record, move) for key, move in facts.moves]
            if added.new:
                alone = any(row["second"] is None for row in rows)
                database.execute(f"{_SET_SIDES} AND id >= ?", (0 if alone else added.new[0],))
            moves.sort(key=lambda move: move[0])  # A position met twice keeps its first move.
            database.executemany("INSERT OR IGNORE INTO explorer_moves VALUES (?, ?, ?)", moves)
        return added

    def _columns(self, facts: GameFacts, saved_game: int | None) -> dict[str, object]:
        family = self.game(facts.game).entry.name
        first, second = [*map(texts.printable, facts.players), None][:2]
        eco, opening = facts.opening or (None, None)
        return {
            "identity": _identity(family, facts, saved_game),
            "saved_game": saved_game,
            "family": family,
            "game": facts.game,
            "first": first,
            "second": second,
            "first_folded": folded(first or ""),
            "second_folded": second and folded(second),
            "date": facts.date or "",
            "score": facts.score,
            "event": texts.printable(facts.event),
            "eco": eco,
            "opening": opening,
            "opening_family": opening and opening.partition(":")[0].partition(",")[0],
        }

    def remove(self, selection: Selection, agreed: int | None = None) -> int:
        """Deletes games for good, with their reviews and puzzles: as many as `agreed`, or none."""
        where, values = selection.where()
        with self.transaction(write=True) as database:
            removed = remove_where(database, where, values)
            if agreed not in (None, removed):
                raise InputError(f"{removed:,} games match now, so none was deleted; ask again")
            return removed

    def count(self, selection: Selection) -> int:
        where, values = selection.where()
        with self.transaction() as database:
            return int(
                database.execute(
                    f"SELECT count(*) FROM records r WHERE {where}", values
                ).fetchone()[0]
            )

    def search(self, selection: Selection, count: int, skip: int = 0) -> list[StoredGame]:
        where, values = selection.where()
        query = f"SELECT * FROM records r WHERE {where} {NEWEST_FIRST} LIMIT :count OFFSET :skip"
        with self.transaction() as database:
            rows = database.execute(query, values | {"count": count, "skip": skip}).fetchall()
            return [_stored_game(database, row) for row in rows]

    def find(self, record: int) -> StoredGame:
        if not (found := self.search(Selection(id=record), 1)):
            raise NotFoundError(f"there is no game {record} in the library")
        return found[0]

    def review(self, record: int) -> StoredReview | None:
        query = "SELECT review, engine, effort FROM reviews WHERE record = ?"
        with self.transaction() as database:
            row = database.execute(query, (record,)).fetchone()
        if row is None:
            return None
        return StoredReview(json.loads(zlib.decompress(row[0])), row[1], json.loads(row[2]))

    def families(self, selection: Selection) -> list[Json]:
        """Each `game` among those selected, with how many `games` it has and how many are `own`."""
        where, values = selection.where()
        query = (
            "SELECT family AS game, count(*) AS games, count(side) AS own FROM records r "
            f"WHERE {where} GROUP BY family ORDER BY own DESC, games DESC, family"
        )
        with self.transaction() as database:
            return [dict(row) for row in database.execute(query, values)]

    def texts(self, selection: Selection, annotated: bool = False) -> Iterator[str]:
        """The records, oldest first. No transaction stays open while the caller writes them."""
        where, values = selection.where()
        with self.transaction() as database:
            query = f"SELECT id FROM records r WHERE {where} ORDER BY date, id"
            records = [row[0] for row in database.execute(query, values)]
        query = (
            "SELECT text, CASE WHEN ? THEN annotated END FROM record_texts "
            "LEFT JOIN reviews USING (record) WHERE record = ?"
        )
        for first in range(0, len(records), TEXTS_AT_ONCE):
            with self.transaction() as database:
                chosen = records[first : first + TEXTS_AT_ONCE]
                rows = [row for one in chosen for row in database.execute(query, (annotated, one))]
            yield from (zlib.decompress(notes).decode() if notes else text for text, notes in rows)

    def names(self) -> list[str]:
        """Those that the user has said are theirs."""
        with self.transaction() as database:
            return [row[0] for row in database.execute("SELECT name FROM own_names ORDER BY rowid")]

    def change_names(self, add: Iterable[str] = (), drop: Iterable[str] = ()) -> None:
        added = [(folded(name), texts.one_line(name)) for name in map(texts.printable, add)]
        if any(not name for name, _ in added):
            raise InputError("a name cannot be empty")
        with self.transaction(write=True) as database:
            dropped = [(folded(texts.printable(name)),) for name in drop]
            database.executemany("DELETE FROM own_names WHERE folded = ?", dropped)
            database.executemany("INSERT OR IGNORE INTO own_names VALUES (?, ?)", added)
            database.execute(_SET_SIDES)

    def suggested_names(self, family: str | None = None, most: int = 4) -> list[Json]:
        """The commonest `name`s in the imported games that are nobody's yet, with their `games`."""
        unclaimed = "FROM records WHERE side IS NULL AND saved_game IS NULL"
        unclaimed += " AND family = coalesce(:family, family)"
        query = (
            f"SELECT name, count(*) AS games FROM (SELECT first AS name, first_folded AS folded "
            f"{unclaimed} UNION ALL SELECT second, second_folded {unclaimed}) "
            "WHERE folded NOT IN ('', '?') GROUP BY folded ORDER BY games DESC, folded LIMIT :most"
        )
        with self.transaction() as database:
            return [dict(row) for row in database.execute(query, {"family": family, "most": most})]


def is_built_in(name: str) -> bool:
    """Whether a stored game's rules can be had without the user's naming them."""
    known = [entry.name for entry in registry.entries()]
    return ".py" not in name.lower() and name.partition(":")[0] in known


def _identity(family: str, facts: GameFacts, saved_game: int | None) -> str:
    """A hash of the game, then one of each part of its occasion, or * for a part that is unknown.

    So it is also the GLOB pattern of every copy of the game that tells more.
    """

    def digest(words: str, size: int) -> str:
        return hashlib.blake2b(words.encode(errors="replace"), digest_size=size).hexdigest()

    occasion = map(folded, [*facts.occasion, str(saved_game or "")])
    game = digest(json.dumps([family, *facts.identity]), _GAME_DIGITS // 2)
    return "/".join([game, *(digest(part, 4) if part else "*" for part in occasion)])


def remove_where(database: sqlite3.Connection, where: str, values: dict[str, object]) -> int:
    removed = database.execute(f"DELETE FROM records AS r WHERE {where}", values).rowcount
    if removed >= SWEEP_AFTER:
        database.execute("DELETE FROM explorer_moves WHERE record NOT IN (SELECT id FROM records)")
    return removed


def players_in(row: sqlite3.Row) -> list[str]:
    return [name for name in (row["first"], row["second"]) if name is not None]


def _stored_game(database: sqlite3.Connection, row: sqlite3.Row) -> StoredGame:
    query = "SELECT measure, value FROM review_figures WHERE record = ? AND side = ?"
    return StoredGame(
        id=row["id"],
        game=row["game"],
        players=players_in(row),
        side=row["side"],
        date=row["date"] or None,
        result=result_text(row["score"]),
        event=row["event"],
        opening=row["opening"] and {"eco": row["eco"], "name": row["opening"]},
        reviewed=row["reviewed"] is not None,
        waiting=row["wanted"] is not None,
        problem=row["problem"],
        figures=dict(map(tuple, database.execute(query, (row["id"], row["side"])))),
    )
