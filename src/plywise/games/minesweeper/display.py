"""Draws boards for a terminal, as Rich markup."""

from collections.abc import Mapping, Sequence

from plywise.games.minesweeper.rules import Cell

EXPLODED, WRONG_FLAG = "X", "x"

_STYLES = {
    "1": "bright_blue",
    "2": "green",
    "3": "bright_red",
    "4": "blue",
    "5": "red",
    "6": "cyan",
    "7": "magenta",
    "8": "bright_black",
    "F": "bold yellow",
    "?": "bold magenta",
    "*": "bold",
    EXPLODED: "bold white on red",
    WRONG_FLAG: "bold red",
}
_GLYPHS = {"0": " ", ".": "·"}


def draw(grid: Sequence[str], marks: Mapping[Cell, tuple[str, str]] | None = None) -> str:
    """`marks` puts a character and a style in a cell's place. Column numbers read downwards."""
    marks = marks or {}
    margin, height = len(str(len(grid) - 1)), len(str(len(grid[0]) - 1))
    headings = [str(column).rjust(height) for column in range(len(grid[0]))]
    lines = [f"{' ' * margin} [dim]{' '.join(digits)}[/]" for digits in zip(*headings, strict=True)]
    for row, line in enumerate(grid):
        cells = [
            marks.get((row, column), (_GLYPHS.get(symbol, symbol), _STYLES.get(symbol, "")))
            for column, symbol in enumerate(line)
        ]
        shown = " ".join(f"[{style}]{glyph}[/]" if style else glyph for glyph, style in cells)
        lines.append(f"[dim]{row:>{margin}}[/] {shown} [dim]{row}[/]")
    return "\n".join(lines)
