"""The parts of an SVG drawing: elements, text, and a position's diagram as a small board."""

import html
import re
from typing import NamedTuple

from plywise import text

INK, FAINT, PAPER = "#1f2933", "#9aa5b1", "#ffffff"
FONT = "Helvetica, Arial, 'DejaVu Sans', sans-serif"
MAX_ROWS, MAX_COLUMNS = 22, 44

CHESSMEN = dict(zip("KQRBNPkqrbnp", "♔♕♖♗♘♙♚♛♜♝♞♟", strict=True))
_STONES = {"W": PAPER, "B": INK, "w": PAPER, "b": INK}
_MARKS = {"X": "#1d4ed8", "O": "#c2410c"}
_NOT_XML = re.compile("[\ufffe\uffff]")


class Picture(NamedTuple):
    width: float
    height: float
    markup: str
    """With its top left corner at the origin."""


def element(name: str, inside: str = "", /, **attributes: object) -> str:
    """An underscore in an attribute's name stands for a hyphen."""
    pairs = "".join(
        f' {key.replace("_", "-")}="{round(value, 1) if isinstance(value, float) else value}"'
        for key, value in attributes.items()
        if value is not None
    )
    return f"<{name}{pairs}>{inside}</{name}>" if inside else f"<{name}{pairs}/>"


def escaped(words: str) -> str:
    return html.escape(_NOT_XML.sub("", text.printable(words)))


def label(words: str, x: float, y: float, size: float, **attributes: object) -> str:
    """Text, centred on a point unless told otherwise."""
    if not words:
        return ""
    attributes = {"text_anchor": "middle", "fill": INK} | attributes
    return element("text", escaped(words), x=x, y=y + 0.35 * size, font_size=size, **attributes)


def text_width(words: str, size: float) -> float:
    return 0.6 * size * len(words)


def document(width: float, height: float, title: str, content: str) -> str:
    paper = element("rect", width=width, height=height, fill=PAPER)
    return element(
        "svg",
        f"{element('title', escaped(title))}\n{paper}\n{content}\n",
        xmlns="http://www.w3.org/2000/svg",
        width=width,
        height=height,
        viewBox=f"0 0 {width:.1f} {height:.1f}",
        font_family=FONT,
        role="img",
    )


def board(rows: list[str], cell: float | None = None) -> Picture:
    """Rows of equal length, one character a cell, become a grid. Others stay lines of text."""
    rows = [row[:MAX_COLUMNS] for row in rows[:MAX_ROWS]]
    if rows and all(set(row[1::2]) == {" "} for row in rows):
        rows = [row[::2] for row in rows]
    if not rows:
        return Picture(0, 0, "")
    if len(set(map(len, rows))) > 1 or any(" " in row for row in rows):
        return _lines(rows, cell or 9.0)
    return _grid(rows, cell or max(5.0, min(12.0, 80 / max(len(rows), len(rows[0])))))


def _lines(rows: list[str], size: float) -> Picture:
    style = {"text_anchor": "start", "font_family": "monospace"}
    lines = [
        label(row.replace(" ", "\u00a0"), 0, size * (1.15 * at + 0.6), size, **style)
        for at, row in enumerate(rows)
    ]
    return Picture(text_width(max(rows, key=len), size), 1.15 * size * len(rows), "".join(lines))


def _grid(rows: list[str], cell: float) -> Picture:
    width, height = cell * len(rows[0]), cell * len(rows)
    used = set("".join(rows)) - {"."}
    chess = {"K", "k"} <= used <= CHESSMEN.keys()
    rules = [f"M0 {cell * at:.1f}h{width:.1f}" for at in range(1, len(rows))]
    rules += [f"M{cell * at:.1f} 0v{height:.1f}" for at in range(1, len(rows[0]))]
    parts = [element("path", d="".join(rules), stroke="#cbd2d9", stroke_width=0.5)]
    for row, cells in enumerate(rows):
        for column, mark in enumerate(cells):
            x, y = cell * (column + 0.5), cell * (row + 0.5)
            if chess and mark != ".":
                parts.append(label(CHESSMEN[mark] + "\ufe0e", x, y, 1.1 * cell))
            elif used <= _STONES.keys() and mark != ".":
                look = {"fill": _STONES[mark], "stroke": INK, "stroke_width": 0.7}
                parts.append(element("circle", cx=x, cy=y, r=0.38 * cell, **look))
                if mark.isupper() and not used <= {"W", "B"}:  # A king among men.
                    parts.append(element("circle", cx=x, cy=y, r=0.16 * cell, fill=_MARKS["O"]))
            elif mark != ".":
                look = {"fill": _MARKS.get(mark, INK), "font_weight": "bold"}
                parts.append(label(mark, x, y, 0.85 * cell, **look))
    return Picture(width, height, "".join(parts))


def position_svg(rows: list[str], title: str) -> str:
    """One position, for a notebook."""
    picture = board(rows, 16.0 if any(" " in row.strip()[::2] for row in rows) else 28.0)
    frame = element("g", picture.markup, transform="translate(8 8)")
    return document(picture.width + 16, picture.height + 16, title, frame)
