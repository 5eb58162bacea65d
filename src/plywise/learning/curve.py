"""The learning curve, as a table and as a picture."""

import csv
import io
import math
from collections.abc import Mapping, Sequence
from html import escape
from pathlib import Path

from plywise import paths

Rows = Sequence[Mapping[str, float]]

_WIDTH, _PANEL, _LEFT, _RIGHT, _TOP, _BOTTOM = 640, 170, 64, 20, 34, 28
_TITLES = {
    "elo": "Strength: Elo over the first weights, from the matches that admit new ones",
    "outcome": "Mean outcome in self-play",
    "moves": "Moves in a game of self-play",
    "error": "Error of the fit",
}


def write(folder: Path, rows: Rows, drawn: Sequence[str] | None) -> None:
    """Writes curve.csv, and curve.svg with the figures that are named, or with all."""
    columns = list({key: None for row in rows for key in row})
    table = io.StringIO()
    writer = csv.DictWriter(table, columns)
    writer.writeheader()
    writer.writerows({key: round(value, 6) for key, value in row.items()} for row in rows)
    paths.write_atomically(folder / "curve.csv", table.getvalue())
    plain = [name for name in columns if name not in ("games", "cpu_seconds", "admitted")]
    paths.write_atomically(folder / "curve.svg", svg(rows, drawn or plain))


def svg(rows: Rows, figures: Sequence[str]) -> str:
    """A panel for each figure, against CPU minutes."""
    minutes = rows[-1]["cpu_seconds"] / 60 or 1.0
    parts: list[str] = []
    for name in figures:
        points = [(row["cpu_seconds"] / 60, row[name]) for row in rows if name in row]
        if points := [point for point in points if math.isfinite(point[1])]:
            parts.append(_panel(_TITLES.get(name, name), points, minutes, _PANEL * len(parts)))
    size = _WIDTH, _PANEL * max(1, len(parts))
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" '
        'font-family="sans-serif" font-size="12" role="img"><title>Learning curve</title>'
        '<rect width="{0}" height="{1}" fill="white"/>'.format(*size)
        + "".join(parts)
        + "</svg>\n"
    )


def _panel(title: str, points: list[tuple[float, float]], minutes: float, top: int) -> str:
    least, most = min(y for _, y in points), max(y for _, y in points)
    right, bottom = _WIDTH - _RIGHT, _PANEL - _BOTTOM
    places = [
        (
            _LEFT + (right - _LEFT) * x / minutes,
            bottom - (bottom - _TOP) * (y - least) / (most - least or 1),
        )
        for x, y in points
    ]
    line = " ".join(f"{x:.1f},{y:.1f}" for x, y in places)
    dots = (f'<circle cx="{x:.1f}" cy="{y:.1f}" r="3"/>' for x, y in places if len(places) < 40)
    return (
        f'<g transform="translate(0 {top})">'
        f'<text x="{_LEFT}" y="20" font-weight="bold">{escape(title)}</text>'
        f'<path d="M{_LEFT} {_TOP}V{bottom}H{right}" fill="none" stroke="#888"/>'
        f'<g text-anchor="end"><text x="{_LEFT - 6}" y="{_TOP + 4}">{most:.4g}</text>'
        f'<text x="{_LEFT - 6}" y="{bottom + 4}">{least:.4g}</text>'
        f'<text x="{right}" y="{bottom + 16}">{minutes:.3g} CPU minutes</text></g>'
        f'<text x="{_LEFT}" y="{bottom + 16}">0</text><g fill="#1b6ac9">{"".join(dots)}</g>'
        f'<polyline points="{line}" fill="none" stroke="#1b6ac9" stroke-width="1.5"/></g>'
    )
