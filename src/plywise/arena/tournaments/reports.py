"""A tournament's table as CSV and as a web page. Players' names are users' text, and stay text."""

from __future__ import annotations

import csv
import io

from plywise import text
from plywise.arena.tournaments.table import Standings

_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def csv_text(standings: Standings) -> str:
    """With a byte-order mark, without which Excel misreads names that are not ASCII."""
    solo = standings.format == "solo"
    names = [] if solo else [row.player for row in standings.table]
    file = io.StringIO()
    # Quoted text stays in one cell where the spreadsheet splits at semicolons too.
    writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
    columns = (
        "rank player score elo interval_low interval_high forfeits games wins draws losses mean"
    )
    writer.writerow([*columns.split(), *(f"against {_inert(name)}" for name in names)])
    for rank, row in enumerate(standings.table, 1):
        elo = None if row.elo is None else round(row.elo, 1)
        interval = (round(end, 4 if solo else 1) for end in row.interval)
        counts = (row.forfeits, row.games, row.wins, row.draws, row.losses)
        figures = (round(row.score, 4), elo, *interval, *counts, round(row.mean, 4))
        writer.writerow([rank, _inert(row.player), *figures, *map(row.taken_from, names)])
    return "\ufeff" + file.getvalue()


def _inert(name: str) -> str:
    """A leading apostrophe keeps a spreadsheet from taking text for a formula."""
    parts = text.printable(text.one_line(name)).split(";")
    return ";".join(
        f"'{part}" if part.lstrip(' "').startswith(_FORMULA_STARTS) else part for part in parts
    )


def html_page(standings: Standings, fragment: bool = False) -> str:
    """A whole document, or the `fragment` of one that a notebook shows."""
    import jinja2

    pages = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "."),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
        finalize=lambda value: text.printable(value) if type(value) is str else value,
    )
    low = min(row.interval[0] for row in standings.table)
    width = max(row.interval[1] for row in standings.table) - low or 1.0
    return pages.get_template("report.html.jinja").render(
        event=standings,
        solo=standings.format == "solo",
        fragment=fragment,
        place=lambda value: round(100 * (value - low) / width, 1),
        halves=halves,
    )


def halves(score: float) -> str:
    """A score as cross tables write it: 3½."""
    return f"{int(score)}½".removeprefix("0") if score % 1 else str(int(score))
