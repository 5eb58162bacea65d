"""Reads and writes positions: text grids, and JSMinesweeper's .mine and .mbf files."""

import re
import struct
from typing import NamedTuple

from plywise import text as texts
from plywise.errors import InputError, LimitError, PositionError
from plywise.games.minesweeper.rules import BURIED, COVERED, Position, Size, label
from plywise.games.minesweeper.words import counted

MAX_CHARACTERS = 1 << 20

_EXAMPLE = "as in '01../01../.... 3'"
_SYMBOLS = str.maketrans("?xXhHf", ".....F", " \t,")
_STRANGER = re.compile(r"[^0-8.F*]")
_ROW_ENDS = re.compile(r"[/;|]")
_TABLE_RULES = re.compile(r"[;|]")
"""These part the rows on one line, but the cells of a table that has many."""
_NAMED_TOTAL = re.compile(
    r"(?:total(?: of)? )?mines ?[:=]? ?([0-9]{1,9})$|(?<!\S)([0-9]{1,9}) ?mines?$", re.IGNORECASE
)
_BARE_TOTAL = re.compile(r"(?<![^ ,/;|])(-?[0-9]{1,9})$")
_MBF_HEADER = struct.Struct(">BBH")


class _Row(NamedTuple):
    line: int
    text: str

    @property
    def symbols(self) -> str:
        return self.text.translate(_SYMBOLS)


def parse(text: str) -> Position:
    """A grid on one line or many. Its total is after it, named anywhere, or in a .mine header."""
    if len(text) > MAX_CHARACTERS:
        raise LimitError(f"a position may have {MAX_CHARACTERS:,} characters, not {len(text):,}")
    if sum(bool(_TABLE_RULES.search(line)) for line in text.split("\n")) > 1:
        text = _TABLE_RULES.sub(" ", text)
    lines = [_Row(at, texts.one_line(line)) for at, line in enumerate(text.split("\n"), 1)]
    lines, sizes, totals = _take_headers([line for line in lines if line.text])
    if not totals and lines:
        totals = _take_last_total(lines)
    rows = _split(lines)
    grid = _grid(rows, named_lines="\n" in text.strip())
    buried = "".join(grid).count(BURIED)
    totals |= {buried} if buried else set()
    if not totals:
        raise PositionError(f"the total of mines is missing: put it after the rows, {_EXAMPLE}")
    if len(totals) > 1:
        raise PositionError(
            f"the total of mines is given as both {min(totals):,} and {max(totals):,}"
            + (f"; '{BURIED}' must mark every mine or none" if buried else "")
        )
    position = Position(grid, totals.pop())
    for size in sizes - {position.size}:
        raise PositionError(
            f"the header says {size} (width, height, mines), "
            f"but the grid has {counted(len(grid), 'row')} of {counted(len(grid[0]), 'cell')}"
        )
    return position


def _take_headers(lines: list[_Row]) -> tuple[list[_Row], set[Size], set[int]]:
    """Sets apart titles, a .mine header, and totals that are named as such."""
    kept: list[_Row] = []
    totals = set()
    for number, text in lines:
        if named := _NAMED_TOTAL.search(text):
            totals.add(int(named[1] or named[2]))
            text = text[: named.start()].strip()
        if text and (kept or not _is_title(text)):
            kept.append(_Row(number, text))
    rows = _split(kept, at_spaces=False)
    size = Size.spelled(rows[0].text) if rows and not _is_a_row(rows) else None
    return (rows[1:], {size}, totals | {size.mines}) if size else (rows, set(), totals)


def _is_a_row(rows: list[_Row]) -> bool:
    """Tells a first row like 1x2x1 from a header, which gives the width of the next row."""
    first = rows[0].symbols
    if len(rows) == 1 or _STRANGER.search(first):
        return False
    second = rows[1].text
    widths = {len(text.translate(_SYMBOLS)) for text in (second, _BARE_TOTAL.sub("", second))}
    return len(first) in widths and not first.startswith(f"{len(first)}.")


def _is_title(text: str) -> bool:
    """Mostly words, so that a row with a slip in it is never passed over."""
    symbols = text.translate(_SYMBOLS)
    letters = sum(symbol.isalpha() for symbol in _STRANGER.findall(symbols))
    return letters >= 3 and 3 * letters > len(symbols) and not _ROW_ENDS.search(text[:2])


def _take_last_total(lines: list[_Row]) -> set[int]:
    """Removes the number at the very end, unless it completes the last row."""
    last, rows = lines[-1], _split(lines, at_spaces=False)
    found = _BARE_TOTAL.search(last.text)
    if not found:
        return set()
    if len(rows) > 1 and len(rows[-1].symbols) == len(rows[0].symbols):
        if "9" not in found[1] and len(rows[0].symbols) == len(rows[-2].symbols):
            if BURIED in "".join(row.text for row in rows):
                return set()
            raise PositionError(
                f"the total of mines is missing, as {texts.quoted(rows[-1].text)} reads as a row: "
                "add a last line such as 'mines: 10'"
            )
    lines[-1] = _Row(last.line, last.text[: found.start()])
    return {int(found[1])}


def _split(lines: list[_Row], at_spaces: bool = True) -> list[_Row]:
    """Spaces and commas part the cells of a row, or the rows if nothing else does."""
    rows = [_Row(line.line, part.strip()) for line in lines for part in _ROW_ENDS.split(line.text)]
    rows = [row for row in rows if row.symbols]
    if at_spaces and len(rows) == 1:
        parts = rows[0].text.replace(",", " ").split()
        if any(len(part) > 1 for part in parts):
            return [_Row(rows[0].line, part) for part in parts]
    return rows


def _grid(rows: list[_Row], named_lines: bool) -> tuple[str, ...]:
    if not rows:
        raise PositionError(f"there is no board: give its rows and the total of mines, {_EXAMPLE}")
    grid = tuple(row.symbols for row in rows)
    for index, (row, symbols) in enumerate(zip(rows, grid, strict=True)):
        where = f"line {row.line}: " if named_lines else ""
        if stranger := _STRANGER.search(symbols):
            raise PositionError(
                f"{where}{stranger[0]!r} at {label((index, stranger.start()))} is no cell: use 0 "
                "to 8, F for a flag, and '.', '?', x or H for a hidden cell"
            )
        if len(symbols) != len(grid[0]):
            raise PositionError(
                f"{where}the row {texts.quoted(row.text)} has {counted(len(symbols), 'cell')}, "
                f"but the first row has {len(grid[0]):,}"
            )
    return grid


def is_mbf(data: bytes) -> bool:
    """Whole or damaged. Text has no bytes below a tab, but in UTF-16 or UTF-32."""
    if len(data) < _MBF_HEADER.size or min(data) >= ord("\t"):
        return False
    if len(data) == _MBF_HEADER.size + 2 * _MBF_HEADER.unpack_from(data)[2]:
        return bool(data[0] and data[1])
    text = texts.decode(data)
    return texts.printable(text) != text or not any(map(str.isdigit, text))


def parse_mbf(data: bytes) -> Position:
    columns, rows, count = _MBF_HEADER.unpack_from(data)
    places = data[_MBF_HEADER.size :]
    if len(places) != 2 * count:
        raise PositionError(
            f"this is not text, nor a whole .mbf file: with {counted(count, 'mine')} that has "
            f"{_MBF_HEADER.size + 2 * count:,} bytes, not {len(data):,}"
        )
    size, mines = Size(rows, columns, count), set()
    for number, cell in enumerate(zip(places[1::2], places[::2], strict=True), 1):
        if cell in mines or cell[0] >= rows or cell[1] >= columns:
            fault = "is listed twice" if cell in mines else f"is off a board of {size}"
            raise PositionError(f"mine {number} of the .mbf file, at {label(cell)}, {fault}")
        mines.add(cell)
    return Position.covered(size).marked(mines, BURIED)


def one_line(position: Position) -> str:
    return f"{'/'.join(position.grid)} {position.mines}"


def as_text(position: Position) -> str:
    return "\n".join([*position.grid, f"mines: {position.mines}", ""])


def as_mine(position: Position) -> str:
    """The format has no place for a layout."""
    rows = [row.replace(COVERED, "H").replace(BURIED, "H") for row in position.grid]
    return "\n".join([str(position.size), *rows, ""])


def as_mbf(position: Position) -> bytes:
    """Takes a position in which every mine is BURIED."""
    size, mines = position.size, list(position.cells(BURIED))
    if len(mines) != size.mines:
        raise InputError(
            f"an .mbf file lists every mine, and only {len(mines):,} of the {size.mines:,} are "
            "known here; write a .mine or .txt file instead"
        )
    places = bytes(value for row, column in mines for value in (column, row))
    return _MBF_HEADER.pack(size.columns, size.rows, size.mines) + places
