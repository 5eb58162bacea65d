"""A search of the library, as SQL. Whatever a user typed is only ever a bound parameter."""

from __future__ import annotations

import datetime
import re
from dataclasses import dataclass
from typing import Literal, get_args

from plywise import text as texts
from plywise.errors import InputError

Outcome = Literal["win", "draw", "loss", "unfinished"]
Dimension = Literal["phase", "error", "decision", "time_left"]
"""The ways in which decisions are divided. Each is a column of `review_errors`."""

OWN_SCORE = "r.score * (1 - 2 * r.side)"
"""The score of the record `r` as the player sees it."""

_DAY = re.compile(r"(\d{4})(?:[-./](\d\d?)(?:[-./](\d\d?))?)?")
_WRITTEN_RESULTS = {"1-0": "> 0", "0-1": "< 0", "1/2-1/2": "= 0", "*": "IS NULL"}
_OUTCOMES = {"win": "> 0", "loss": "< 0"}


def folded(name: str) -> str:
    """A name as it is compared."""
    return texts.one_line(name).casefold()


@dataclass(frozen=True)
class Selection:
    """The stored games that meet every condition that is given."""

    game: str | None = None
    """A game's name without its size."""
    player: str | None = None
    """Part of either player's name."""
    result: str | None = None
    """An Outcome, for `player` if given and else for the user; or 1-0, 0-1 or 1/2-1/2."""
    since: str | None = None
    until: str | None = None
    """A year, month or day, which is included."""
    opening: str | None = None
    """The start of an ECO code, or part of a name."""
    opening_family: str | None = None
    """The whole of a name up to its colon."""
    own: bool = False
    side: int | None = None
    """The side that the user had."""
    measure: str | None = None
    """A figure that the user's review has."""
    dimension: Dimension | None = None
    topic: str | None = None
    """Where the user erred, in that dimension."""
    position: int | None = None
    """The explorer's key of a position that was reached."""
    id: int | None = None
    event: str | None = None

    def where(self) -> tuple[str, dict[str, object]]:
        """A condition on `records r`, and its parameters."""
        conditions = {
            "game": "r.family = :game",
            "player": "(instr(r.first_folded, :player) OR instr(r.second_folded, :player))",
            "since": "r.date >= :since",
            "until": "r.date != '' AND substr(r.date, 1, length(:until)) <= :until",
            "opening": "(instr(lower(r.eco), :opening) = 1 OR instr(lower(r.opening), :opening))",
            "opening_family": "r.opening_family = :opening_family",
            "side": "r.side = :side",
            "measure": "EXISTS (SELECT 1 FROM review_figures f "
            "WHERE f.record = r.id AND f.side = r.side AND f.measure = :measure)",
            "topic": "EXISTS (SELECT 1 FROM review_errors e "
            f"WHERE e.record = r.id AND e.side = r.side AND {self.error_condition()})",
            "position": "r.id IN (SELECT record FROM explorer_moves WHERE position = :position)",
            "id": "r.id = :id",
            "event": "r.event = :event",
        }
        values: dict[str, object] = vars(self) | {
            "player": self.player and folded(self.player),
            "opening": self.opening and texts.one_line(self.opening).lower().replace("’", "'"),
            "since": self.since and _day(self.since),
            "until": self.until and _day(self.until),
        }
        chosen = [sql for name, sql in conditions.items() if values[name] not in (None, "")]
        chosen += ["r.side IS NOT NULL"] * self.own + self._result_conditions()
        return " AND ".join(chosen) or "1", values

    def error_condition(self) -> str:
        """A condition on `review_errors e`, with the parameters of `where`."""
        if not self.topic:
            return "1"
        if self.dimension not in get_args(Dimension):
            raise InputError(f"a topic needs its dimension: {', '.join(get_args(Dimension))}")
        return f"e.{self.dimension} = :topic"

    def _result_conditions(self) -> list[str]:
        if not self.result:
            return []
        result = self.result.strip().lower()
        result = {"draw": "1/2-1/2", "unfinished": "*"}.get(result, result)
        if result in _WRITTEN_RESULTS:
            return [f"r.score {_WRITTEN_RESULTS[result]}"]
        if result not in _OUTCOMES:
            known = ", ".join([*get_args(Outcome), "1-0", "0-1"])
            raise InputError(f"{texts.quoted(result)} is no result; choose {known} or 1/2-1/2")
        theirs = "r.score * CASE WHEN instr(r.first_folded, :player) THEN 1 ELSE -1 END"
        return [f"{theirs if self.player else OWN_SCORE} {_OUTCOMES[result]}"]


def _day(written: str) -> str:
    found = _DAY.fullmatch(written.strip())
    parts = [int(part) for part in found.groups() if part] if found else []
    try:
        day = datetime.date(*[*parts, 1, 1][:3])
    except (TypeError, ValueError):
        raise InputError(
            f"{texts.quoted(written)} is no date; write 2025, 2025-03 or 2025-03-09"
        ) from None
    return day.isoformat()[: 1 + 3 * len(parts)]
