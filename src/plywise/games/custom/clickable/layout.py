"""Finds the cells in the text of a board, by comparing the texts of many positions.

What changes is a cell, and so is what looks like one and lines up with those. The rest is a frame,
a coordinate or a caption.
"""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import count, pairwise, product
from typing import NamedTuple

Cell = tuple[float, float]
"""Its row and column, from 0 at the top left."""
Marks = dict[Cell, str]

MAX_CELLS, MAX_LINE, MAX_MARK = 900, 160, 6
BLOCK_GAP = 0.2
"""Between the small boards of a large one, in cells."""

_BARS = "|│┃║"
_SEPARATORS = rf"\s{_BARS},:;'\"()\[\]{{}}"
_WORD = re.compile(f"[^{_SEPARATORS}]+")
_LETTER = re.compile(rf"^\s*[0-9]{{2}}(?=\W)|(?<=\s)[0-9]{{2}}$|[^{_SEPARATORS}]")
_FIELD = re.compile(f"(?:^|(?<=[{_BARS}]))[^{_BARS}]*")
_STROKES = {
    (0, 1): "-─━═—",
    (1, 0): _BARS,
    (1, 1): "\\╲",
    (1, 2): "\\╲",
    (1, -1): "/╱",
    (1, -2): "/╱",
}
"""The characters of a line in each direction, as lines down and characters right."""
_INVISIBLE = re.compile("\x1b\\[[0-9;]*m|[\ufe0e\ufe0f]")


class Token(NamedTuple):
    offset: int
    text: str


Splitter = Callable[[str], tuple[Token, ...]]


def _splitter(pattern: re.Pattern[str], width: int = 0) -> Splitter:
    @lru_cache(maxsize=4096)
    def split(line: str) -> tuple[Token, ...]:
        found = pattern.finditer(_without_aside(_INVISIBLE.sub("", line)).ljust(width))
        return tuple(Token(one.start(), one[0].strip()) for one in found)

    return split


_CHARACTERS = _splitter(re.compile("."), MAX_LINE)
_SPLITTERS = (_splitter(_WORD), _splitter(_LETTER), _splitter(_FIELD), _CHARACTERS)
"""For `X . O`, for `X.O`, for `X| |O`, and for any other board whose empty cells are blank."""


def _is_prose(text: str) -> bool:
    words = re.findall("[a-z]{4,}", _INVISIBLE.sub("", text).replace("None", "").lower())
    return any(len(set(word)) >= 4 and set(word) & set("aeiu") for word in words)


def _without_aside(line: str) -> str:
    """A row without words that stand well to its right."""
    board, gap, aside = line.strip().partition("   ")
    is_aside = gap and not _is_prose(board) and _is_prose(aside.split()[0])
    return line[: line.index(board) + len(board)] if is_aside else line


@dataclass
class Layout:
    split: Splitter
    widths: dict[int, int]
    """The number of tokens in each line of the text that is a row of the board."""
    tokens: dict[Cell, tuple[int, int]] = field(default_factory=dict)
    """Each cell's line, and its place among that line's tokens."""
    drawn_at: dict[Cell, Cell] = field(default_factory=dict)
    frame: set[int] = field(default_factory=set)
    """Lines that never change and hold no words."""
    row_labels: list[str] = field(default_factory=list)
    column_labels: list[str] = field(default_factory=list)
    rectangular: bool = True
    links: list[tuple[Cell, Cell]] = field(default_factory=list)
    """The cells that the text joins with lines, as on a board for Nine Men's Morris."""

    @property
    def has_blank_cells(self) -> bool:
        return self.split is _CHARACTERS

    def read(self, lines: Sequence[str]) -> Marks | None:
        """None if the text has another shape."""
        rows = {index: self.split(lines[index]) for index in self.widths if index < len(lines)}
        if {index: len(row) for index, row in rows.items()} != self.widths:
            return None
        return {cell: rows[line][place].text for cell, (line, place) in self.tokens.items()}

    def captions(self, lines: Sequence[str]) -> list[str]:
        """What the text says besides the board."""
        plain = [_INVISIBLE.sub("", line) for line in lines]
        rest = (
            line[len(_without_aside(line)) :] if index in self.widths else line
            for index, line in enumerate(plain)
            if index not in self.frame
        )
        return [line.strip() for line in rest if line.strip()]


def infer(texts: Sequence[Sequence[str]]) -> Layout | None:
    """From the lines of many positions, the first of which is the start."""
    height = Counter(map(len, texts)).most_common(1)[0][0]
    texts = [text for text in texts if len(text) == height]
    if height > MAX_LINE or any(len(line) > MAX_LINE for text in texts for line in text):
        return None
    versions = [list(dict.fromkeys(text[index] for text in texts)) for index in range(height)]
    prose = {
        index
        for index, lines in enumerate(versions)
        if all(_is_prose(_without_aside(line)) for line in lines)
    }
    for split in _SPLITTERS:
        lines = {
            index: _Line.of(one, split) for index, one in enumerate(versions) if index not in prose
        }
        if layout := _layout(lines, split):
            static = {index for index, one in enumerate(versions) if len(one) == 1}
            layout.frame = static - prose - layout.widths.keys()
            if split is _CHARACTERS:
                _drop_repeated_columns(layout, versions)
            _spread_dark_squares(layout)
            layout.links = _links(layout, texts[0])
            return layout if len(layout.tokens) <= MAX_CELLS else None
    return None


def _drop_repeated_columns(layout: Layout, versions: list[list[str]]) -> None:
    """A mark several characters wide, such as `---` between two dots, is one cell."""
    if not layout.rectangular:
        return
    rows, columns = (sorted({cell[axis] for cell in layout.tokens}) for axis in (0, 1))
    history = {
        cell: [layout.split(text)[place].text for text in versions[line]]
        for cell, (line, place) in layout.tokens.items()
    }

    def repeats(column: float, other: float) -> bool:
        pairs = [(history[row, column], history[row, other]) for row in rows]
        return all(own == theirs or not any(own) for own, theirs in pairs)

    kept = list(columns)
    for column in columns:
        if any(abs(other - column) == 1 and repeats(column, other) for other in kept):
            kept.remove(column)
    if kept != columns:
        _rearrange(layout, {(row, old): (row, x) for row in rows for x, old in enumerate(kept)})


def _spread_dark_squares(layout: Layout) -> None:
    """A draughts board whose light squares are blank looks like hexagons, but twice as tall."""
    rows: dict[float, list[float]] = {}
    for (row, _), (_, x) in layout.drawn_at.items():
        rows.setdefault(row, []).append(x)
    indents = [min(xs) for xs in rows.values()]
    if set(indents) == {0, 0.5} and all(2 * len(xs) == len(rows) for xs in rows.values()):
        moved = {cell: (cell[0], 2 * x) for cell, (_, x) in layout.drawn_at.items()}
        _rearrange(layout, moved)


def _links(layout: Layout, text: Sequence[str]) -> list[tuple[Cell, Cell]]:
    if layout.has_blank_cells or layout.read(text) is None:
        return []
    cells = {
        (line, layout.split(text[line])[place].offset): cell
        for cell, (line, place) in layout.tokens.items()
    }
    signs = {
        (line, offset): sign
        for line, words in enumerate(text)
        for offset, sign in enumerate(_INVISIBLE.sub("", words))
    }
    links = []
    for (start, cell), ((down, right), strokes) in product(cells.items(), _STROKES.items()):
        ray = ((start[0] + down * step, start[1] + right * step) for step in count(1))
        length, end = next(
            (length, at)
            for length, at in enumerate(ray)
            if at in cells or signs.get(at, " ") not in strokes
        )
        if length and end in cells:
            links.append((cell, cells[end]))
    return links if any(one[0] != other[0] for one, other in links) else []


def _rearrange(layout: Layout, moved: dict[Cell, Cell]) -> None:
    layout.tokens = {new: layout.tokens[old] for old, new in moved.items()}
    layout.drawn_at = {new: new for new in moved.values()}


class _Line(NamedTuple):
    """All that one line of the text has been seen to hold."""

    seen: list[set[str]]
    """For each token. Empty if their number varies."""
    offsets: list[int]
    """Empty if they vary."""
    changes: bool

    @classmethod
    def of(cls, versions: list[str], split: Splitter) -> "_Line":
        rows = [split(line) for line in versions]
        if len(set(map(len, rows))) > 1:
            return cls([], [], True)
        seen = [{token.text for token in column} for column in zip(*rows, strict=True)]
        offsets = {tuple(token.offset for token in row) for row in rows}
        steady = list(offsets.pop()) if len(offsets) == 1 else []
        return cls(seen, steady, any(len(marks) > 1 for marks in seen))

    def changing(self) -> list[set[str]]:
        return [marks for marks in self.seen if len(marks) > 1]


def _layout(lines: dict[int, _Line], split: Splitter) -> Layout | None:
    rows = {index: line for index, line in lines.items() if line.changes and line.seen}
    if not rows or 2 * sum(line.changes and not line.seen for line in lines.values()) > len(rows):
        return None
    width = Counter(len(line.seen) for line in rows.values()).most_common(1)[0][0]
    usual = [
        marks for line in rows.values() if len(line.seen) == width for marks in line.changing()
    ]
    if len(usual) < 3 or not all(map(_is_one_cell, usual)):
        return None
    uses = Counter(mark for marks in usual for mark in marks)
    marks, commonest = set(uses), {mark for mark in uses if uses[mark] == max(uses.values())}
    for index, line in lines.items():
        if line.changes and len(line.seen) != width:
            # A shorter or longer row has the same marks as the others. A score has not.
            if not (line.seen and all(commonest <= seen for seen in line.changing())):
                rows.pop(index, None)
        elif (
            len(line.seen) == width
            and split is not _CHARACTERS
            and _could_be_cells(line.seen, marks)
        ):
            rows[index] = line
    if any(
        line.changes and min(rows) < index < max(rows)
        for index, line in lines.items()
        if index not in rows
    ):
        return None
    layout = Layout(split, {index: len(rows[index].seen) for index in sorted(rows)})
    if set(layout.widths.values()) == {width}:
        return _rectangle(layout, lines, marks)
    return _ragged(layout, lines, marks)


def _is_one_cell(marks: set[str]) -> bool:
    """Not a run of cells with nothing between them, such as `X.O`."""
    lengths = set(map(len, marks))
    is_run = len(lengths) == 1 and min(lengths) > 2
    return not is_run and max(lengths) <= MAX_MARK and not any(" " in mark for mark in marks)


def _could_be_cells(seen: list[set[str]], marks: set[str]) -> bool:
    """For a row or a column that never changed. Coordinates all differ, and cells do not."""
    known = [mark for one in seen for mark in one if mark in marks]
    return 2 * len(known) > len(seen) and len(set(known)) < len(known)


def _rectangle(layout: Layout, lines: dict[int, _Line], marks: set[str]) -> Layout:
    rows = [lines[index] for index in layout.widths]
    columns = [list(column) for column in zip(*(row.seen for row in rows), strict=True)]
    places = [
        place
        for place, column in enumerate(columns)
        if any(len(seen) > 1 for seen in column) or _could_be_cells(column, marks - {""})
    ]
    xs = ys = None
    indents = [0.0] * len(rows)
    if all(row.offsets for row in rows) and len(places) > 1 and layout.split is not _SPLITTERS[2]:
        offsets = [rows[0].offsets[place] for place in places]
        xs, ys = _spaced(offsets), _spaced(list(layout.widths))
        if len(xs) == len(ys) and ys[-1] == len(ys) - 1:  # Blocks across imply blocks down.
            ys = xs
        starts = [row.offsets[places[0]] for row in rows]
        if len(rows) > 1 and all(one != other for one, other in pairwise(starts)):
            pitch = min(right - left for left, right in pairwise(offsets))
            indents = [(start - min(starts)) / pitch for start in starts]
    for row, line in enumerate(layout.widths):
        for column, place in enumerate(places):
            layout.tokens[row, column] = line, place
            x = indents[row] + (xs[column] if xs else column)
            layout.drawn_at[row, column] = ys[row] if ys else row, x
    others = (column for place, column in enumerate(columns) if place not in places)
    layout.row_labels = _labels([[min(seen) for seen in column] for column in others], len(rows))
    headings = [
        [min(seen) for seen in line.seen if seen != {""}]
        for line in lines.values()
        if not line.changes
    ]
    layout.column_labels = _labels(headings, len(places))
    return layout


def _spaced(offsets: list[int]) -> list[float]:
    """Places one cell apart, with a gap wherever the text has a wider one."""
    steps = [right - left for left, right in pairwise(offsets)]
    places = [0.0]
    for step in steps:
        places.append(round(places[-1] + 1 + BLOCK_GAP * (step > min(steps)), 2))
    return places


def _labels(candidates: list[list[str]], length: int) -> list[str]:
    fitting = (one for one in candidates if len(set(one)) == len(one) == length > 1)
    return next((one for one in fitting if all(map(str.isalnum, one))), [])


def _ragged(layout: Layout, lines: dict[int, _Line], marks: set[str]) -> Layout | None:
    """A cross, a triangle or a hexagon, drawn as it is printed."""
    rows = {
        index: [
            (place, lines[index].offsets)
            for place, seen in enumerate(lines[index].seen)
            if len(seen) > 1 or seen <= marks
        ]
        for index in layout.widths
    }
    if not all(lines[index].offsets for index in rows) or sum(map(str.isdigit, marks)) > 3:
        return None
    offsets = [[steady[place] for place, steady in row] for row in rows.values()]
    steps = [right - left for row in offsets for left, right in pairwise(row)]
    pitch, margin = min(steps, default=1), min(map(min, offsets))
    xs = [[(offset - margin) / pitch for offset in row] for row in offsets]
    staggered = any(x % 1 for row in xs for x in row)
    for row, (line, cells) in enumerate(rows.items()):
        for index, (place, _) in enumerate(cells):
            cell = row, index if staggered else xs[row][index]
            layout.tokens[cell], layout.drawn_at[cell] = (line, place), (row, xs[row][index])
    layout.rectangular = False
    return layout
