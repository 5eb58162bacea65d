"""A player's figures over many games, from the rows that their reviews were boiled down to."""

from __future__ import annotations

import math
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from plywise.base.coaching import Measure, coach_of
from plywise.base.game_type import GameType
from plywise.game import Json
from plywise.study.coach.breakdown import Results, Topic
from plywise.study.coach.collection import NEWEST_FIRST, Collection, players_in
from plywise.study.coach.digest import TIME_LEFT
from plywise.study.coach.selection import OWN_SCORE, Selection
from plywise.study.coach.weaknesses import FEWEST_GAMES, weaknesses

MOST_POINTS = 60
"""A trend over more games than this has a point for each run of games."""

_OWN_ROWS = "FROM records r CROSS JOIN {} ON record = r.id AND {}.side = r.side"


@dataclass(frozen=True)
class Insights:
    """Of the games in which one side was the user's. Scores run from 0 to 1."""

    game: str
    games: int
    reviewed: int
    results: Json
    """`score`, `wins`, `draws` and `losses`."""
    trend: list[Json]
    """Of the first measure, oldest first: `date`, `games` and `value`, also under its own key."""
    measures: list[Json]
    """Each with `key`, `label`, `better`, `mean` and `trend`."""
    event: Json | None
    """Where measures compare only on one board: its `label`, the `chosen` one and the `choices`."""
    by_phase: list[Json]
    by_side: list[Json]
    by_error: list[Json]
    by_decision: list[Json]
    by_time_left: list[Json]
    by_opening: list[Json]
    by_opening_family: list[Json]
    weaknesses: list[Json]
    """Up to three, each with `title`, `evidence` and `advice`."""
    note: str
    """Why there are no weaknesses, if there are none."""

    def to_json(self) -> Json:
        return dict(vars(self))


def insights_of(collection: Collection, game: GameType, selection: Selection) -> Insights:
    coach, sides = coach_of(game), game.notation.sides
    selection = replace(selection, game=game.entry.name, own=True)
    where, values = replace(selection, event=None).where()
    with collection.transaction() as database:
        groups = database.execute(
            "SELECT side, eco, opening, opening_family, count(*) AS games, "
            "count(reviewed) AS reviewed, "
            f"total({OWN_SCORE} > 0), total(r.score = 0), total({OWN_SCORE} < 0) "
            f"FROM records r WHERE {where} GROUP BY side, eco, opening",
            values,
        ).fetchall()
        sided = _topics(database, where, values)
        query = f"SELECT event FROM records r WHERE {where} GROUP BY 1 ORDER BY count(*) DESC, 1"
        events = [row[0] for row in database.execute(query, values)] if coach.event_label else []
        event = selection.event if events and selection.event else next(iter(events), None)
        measures = [
            _measure(database, replace(selection, event=event), one) for one in coach.measures
        ]
    games, reviewed_as = sum(row["games"] for row in groups), Counter[int]()
    for row in groups:
        reviewed_as[row["side"]] += row["reviewed"]
    reviewed = reviewed_as.total()
    topics = _merged(sided, sides if game.entry.players > 1 else (), reviewed_as)
    by_side, families = _results_by(groups, "side"), _results_by(groups, "opening_family")
    found = weaknesses(
        topics, {str(key[0]): one for key, (_, one) in families.items()}, reviewed, coach.advice
    )

    def listed(dimension: str, order: Sequence[str] = ()) -> list[Json]:
        own = [topic for topic in topics if topic.dimension == dimension]
        own.sort(key=lambda one: ([*order, one.name].index(one.name), -one.errors, one.name))
        return [topic.to_json() for topic in own]

    return Insights(
        game.entry.name,
        games,
        reviewed,
        sum((results for _, results in by_side.values()), Results()).to_json(),
        measures[0]["trend"],
        measures,
        {"label": coach.event_label, "chosen": event, "choices": events} if events else None,
        listed("phase", coach.phases),
        [row | by_side[sides.index(row["side"]),][1].to_json() for row in listed("side", sides)],
        listed("error"),
        listed("decision"),
        listed("time_left", list(TIME_LEFT)),
        [
            {"eco": eco, "name": name, "games": count} | results.to_json()
            for (eco, name), (count, results) in _results_by(groups, "eco", "opening").items()
        ],
        [
            {"name": name, "games": count} | results.to_json()
            for (name,), (count, results) in families.items()
        ],
        [weakness.to_json() for weakness in found],
        "" if found else _why_no_weakness(games, reviewed),
    )


def _why_no_weakness(games: int, reviewed: int) -> str:
    if not games:
        return "None of the stored games is known to be yours."
    if reviewed < FEWEST_GAMES:
        return (
            f"Too few games to say what to work on: that takes {FEWEST_GAMES} reviewed games, "
            f"and you have {reviewed}."
        )
    return "No weakness stands out from chance in these games."


def _results_by(
    groups: Sequence[sqlite3.Row], *columns: str
) -> dict[tuple[str | int, ...], tuple[int, Results]]:
    """The games and results for each value of the columns, commonest first."""
    sums: dict[tuple[str | int, ...], tuple[int, Results]] = defaultdict(lambda: (0, Results()))
    for row in groups:
        if None not in (key := tuple(row[column] for column in columns)):
            games, results = sums[key]
            sums[key] = games + row["games"], results + Results(*map(int, row[6:]))
    return dict(sorted(sums.items(), key=lambda item: (-item[1][0], item[0])))


def _topics(database: sqlite3.Connection, where: str, values: Json) -> list[tuple[int, Topic]]:
    """For each side. It reads in key order, as a sort takes twice as long."""
    query = (
        "SELECT side, dimension, topic, count(*), sum(inaccuracies + mistakes + blunders > 0), "
        "sum(decisions), sum(loss), sum(inaccuracies), sum(mistakes), sum(blunders) "
        "FROM review_topics WHERE 2 * record + side IN "
        f"(SELECT 2 * r.id + r.side FROM records r WHERE {where}) GROUP BY dimension, topic, side"
    )
    return [(side, Topic(*rest)) for side, *rest in database.execute(query, values)]


def _merged(
    sided: Sequence[tuple[int, Topic]], sides: Sequence[str], reviewed: Counter[int]
) -> list[Topic]:
    """Both sides' topics together, and each side as a topic: the sum of its phases."""
    groups: dict[tuple[str, str], list[Topic]] = defaultdict(list)
    for _, topic in sided:
        groups[topic.dimension, topic.name].append(topic)
    topics = [Topic.total(*key, group) for key, group in groups.items()]
    for side, name in enumerate(sides):
        if phases := [one for own, one in sided if own == side and one.dimension == "phase"]:
            # A game may have errors in several phases, so the most in one is a safe count.
            erring = max(one.games_with_errors for one in phases)
            whole = Topic.total("side", name, phases)
            topics.append(replace(whole, games=reviewed[side], games_with_errors=erring))
    return topics


def _measure(database: sqlite3.Connection, selection: Selection, measure: Measure) -> Json:
    """Each point of the trend is for the games after `skip` newer ones that have the measure."""
    where, values = selection.where()
    cursor = database.cursor()
    cursor.row_factory = None  # Thousands of Row objects would set off the garbage collector.
    cursor.execute(
        f"SELECT r.id, r.date, value * weight, weight {_OWN_ROWS.format('review_figures f', 'f')} "
        f"WHERE {where} AND measure = :key {NEWEST_FIRST}",
        values | {"key": measure.key},
    )
    rows = cursor.fetchall()
    ids, dates, products, weights = ([row[column] for row in rows] for column in range(4))

    def mean(run: slice) -> float | None:
        return round(sum(products[run]) / weight, 3) if (weight := sum(weights[run])) else None

    size, trend = math.ceil(len(ids) / MOST_POINTS) or 1, []
    for skip in reversed(range(0, len(ids), size)):
        if (value := mean(slice(skip, skip + size))) is not None:
            place = {"games": min(size, len(ids) - skip), "skip": skip, "id": ids[skip]}
            point = {"date": dates[skip][:10] or None, "value": value, measure.key: value}
            trend.append(point | place)
    told = {"key": measure.key, "label": measure.label, "better": measure.better}
    return told | {"mean": mean(slice(None)), "trend": trend}


def errors_behind(
    collection: Collection, selection: Selection, count: int, skip: int = 0
) -> list[Json]:
    """The user's errors in the selection's topic, newest game first."""
    where, values = selection.where()
    query = (
        "SELECT r.id, r.game, first, second, date, e.side, move, loss, verdict, error, label, "
        f"best_label, position {_OWN_ROWS.format('review_errors e', 'e')} WHERE {where} "
        f"AND {selection.error_condition()} {NEWEST_FIRST}, move LIMIT :count OFFSET :skip"
    )
    with collection.transaction() as database:
        rows = database.execute(query, values | {"count": count, "skip": skip})
        return [dict(row) | {"players": players_in(row)} for row in rows]
