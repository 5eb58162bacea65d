"""`plywise insights`: a player's figures and weaknesses."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Annotated

import typer

from plywise import games
from plywise.cli.common import AsJson, GameName, emit, figure, new_table, out, safe, show
from plywise.cli.library import Since, Until, naming_advice
from plywise.game import Json
from plywise.study.coach.insights import Insights, insights_of
from plywise.study.coach.public import open_collection
from plywise.study.coach.selection import Selection

LISTED_OPENINGS = 10
_SPARKS = "▁▂▃▄▅▆▇█"


def insights(
    game: GameName,
    since: Since = None,
    until: Until = None,
    board: Annotated[
        str | None, typer.Option(help="In Minesweeper, whose speed to follow: 30x16x99.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Your figures and weaknesses, from the games in the library."""
    found = games.find(game)
    collection = open_collection(found)
    answer = insights_of(collection, found, Selection(since=since, until=until, event=board))
    if as_json:
        emit(answer.to_json())
    elif answer.games:
        _show(answer, found.entry.title)
    elif (since or until) and collection.count(Selection(found.entry.name, own=True)):
        show("None of your games is from those dates.")
    elif names := collection.suggested_names(found.entry.name):
        show(naming_advice(names[0]["name"]))
    else:
        show(f"No {safe(found.entry.title)} games yet. Bring yours: plywise import FILE --me NAME")


def _show(answer: Insights, title: str) -> None:
    drawn = "{draws:,} drawn, " if answer.results["draws"] else ""
    results = ("{wins:,} won, " + drawn + "{losses:,} lost").format_map(answer.results)
    show(
        f"[bold]{safe(title)}[/]: {answer.games:,} games, {answer.reviewed:,} reviewed; {results}."
    )
    show("\n[bold]To work on[/]")
    for number, weakness in enumerate(answer.weaknesses, 1):
        words = safe("{evidence} {advice}".format_map(weakness).strip())
        out.print(f"{number}. [bold]{safe(weakness['title'])}.[/] {words}")
    if answer.note:
        show(answer.note)
    table = new_table(
        safe("{label} {chosen}".format_map(answer.event)) if answer.event else "",
        ">Mean",
        "Oldest to newest",
    )
    for measure in answer.measures:
        if measure["trend"]:
            values = [point["value"] for point in measure["trend"]]
            table.add_row(safe(measure["label"]), figure(measure["mean"]), _sparkline(values))
    if table.rows:
        out.print("", table)
    for dimension in ("phase", "side", "decision", "time_left", "error"):
        _show_topics(dimension, getattr(answer, f"by_{dimension}"))
    if answer.by_opening_family:
        table = new_table("Opening", ">Games", ">Score")
        for one in answer.by_opening_family[:LISTED_OPENINGS]:
            score = "-" if one["score"] is None else f"{one['score']:.0%}"
            table.add_row(safe(one["name"]), figure(one["games"]), score)
        out.print("", table)


def _sparkline(values: Sequence[float]) -> str:
    least, spread = min(values), (max(values) - min(values)) or 1
    return "".join(_SPARKS[round((len(_SPARKS) - 1) * (one - least) / spread)] for one in values)


def _show_topics(dimension: str, topics: Sequence[Json]) -> None:
    counts = ["decisions"] * (dimension != "error") + ["inaccuracies", "mistakes", "blunders"]
    heading = dimension.replace("_", " ").capitalize()
    table = new_table(heading, *(f">{key.capitalize()}" for key in counts))
    for topic in topics:
        table.add_row(safe(topic[dimension]), *(figure(topic[key]) for key in counts))
    if topics:
        out.print("", table)
