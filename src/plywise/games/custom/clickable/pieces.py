"""Which marks are empty cells and which are pieces, whose those are, and how to draw them."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from plywise.game import Json
from plywise.games.custom.clickable.layout import Marks
from plywise.search.tree.pictures import CHESSMEN

EMPTY_MARKS = (".", "·", "", "None", "_", "-", "⋅", "∙", "□", "⬜", "🟩", "🟦", "⬛", "+", "0", "*")
"""Of those that a game uses, the first is its empty cell."""
COLOURS = {
    "dark": ("x", "b", "black", "●", "⚫"),
    "light": ("o", "w", "white", "○", "⚪"),
    "red": ("r", "red", "🔴"),
    "yellow": ("y", "yellow", "🟡"),
}
BARS = {"across": "-_=─━═—", "down": "|│┃║"}
MOSTLY = 0.8


class Ply(NamedTuple):
    """One move of a random game."""

    player: int
    move: Hashable
    choices: int
    before: Marks
    after: Marks


def changes(before: Marks, after: Marks) -> Marks:
    return {cell: mark for cell, mark in after.items() if before.get(cell) != mark}


class Pieces:
    def __init__(self, plies: Sequence[Ply]) -> None:
        made: defaultdict[str, Counter[int]] = defaultdict(Counter)
        self._used: set[str] = set()
        for ply in plies:
            for cell, mark in changes(ply.before, ply.after).items():
                made[mark][ply.player] += 1
                self._used |= {mark, ply.before.get(cell, "")}
        start = list(plies[0].before.values())
        self._scenery = set(start) - self._used
        """Walls, and squares that are never played on."""
        self._empty = self._empty_marks(start, plies)
        self._bars = {
            mark: way
            for mark in self._used - self._empty
            for way, signs in BARS.items()
            if mark and set(mark) <= set(signs)
        }
        self.are_lines = len(set(self._bars.values())) == len(BARS)
        """Whether the players draw lines between points, as in Dots and Boxes."""
        self.are_counts = sum(mark.isdigit() for mark in self._used - self._empty) > 3
        self._owners = {
            mark: player
            for mark, players in sorted(made.items(), key=lambda item: -item[1].total())
            for player, times in players.items()
            if times >= MOSTLY * players.total() and not (self.are_counts or self.is_empty(mark))
        }
        first, second = (self._colour_of_side(player) for player in (0, 1))
        first = first or ("light" if second == "dark" or self._families(0) > 1 else "dark")
        self.colours = [
            first,
            second if second not in (None, first) else "light" if first != "light" else "dark",
        ]

    def _empty_marks(self, start: list[str], plies: Sequence[Ply]) -> set[str]:
        written = {mark for ply in plies for mark in changes(ply.before, ply.after).values()}
        if len(set(start)) == len(start) and not written <= set(start):
            return set(start)  # Each empty cell shows its own number.
        blanks = [mark for mark in self._used if mark[:1] * len(mark) == mark and mark[:1] in ".-_"]
        usual = [mark for mark in (*EMPTY_MARKS, *blanks) if mark in self._used][:1]
        counts = [(Counter(ply.before.values()), ply.choices) for ply in plies]
        # Some games mark the cells on which the next move may be made.
        hints = (
            mark
            for mark in self._used
            if sum(seen[mark] == choices for seen, choices in counts) >= MOSTLY * len(counts)
        )
        return {*usual, *hints}

    def is_empty(self, mark: str) -> bool:
        unplayed = mark in self._scenery and mark in EMPTY_MARKS and not self.are_lines
        return not mark or mark in self._empty or unplayed

    def is_line(self, mark: str) -> bool:
        return self.are_lines and mark in self._bars

    def owner(self, mark: str) -> int | None:
        """A king that no random game crowned belongs with the men of the same letter."""
        return self._owners.get(
            mark, None if mark in self._used else self._owners.get(mark.swapcase())
        )

    def _marks_of(self, player: int) -> list[str]:
        return [mark for mark, owner in self._owners.items() if owner == player]

    def _families(self, player: int) -> int:
        return len({mark.lower() for mark in self._marks_of(player)})

    def _colour_of_side(self, player: int) -> str | None:
        return _colour(self._marks_of(player)[0]) if self._families(player) == 1 else None

    def look(self, mark: str) -> Json:
        """A stone's `colour`, if it is drawn as one, and any `text`; or a line's direction."""
        if self.is_line(mark):
            return {"colour": None, "text": "", "line": self._bars[mark]}
        owner = self.owner(mark)
        if owner is None:
            colour = None if self.are_counts or mark in self._scenery else _colour(mark)
            return {
                "colour": colour,
                "text": "" if colour else mark,
                "scenery": mark in self._scenery,
            }
        crown = "♛" * (mark != self._marks_of(owner)[0])
        text = crown if self._families(owner) == 1 else mark
        if {"K", "k"} <= self._used <= CHESSMEN.keys() | self._empty:
            text = CHESSMEN.get(mark.lower(), mark) + "\ufe0e"
        return {"colour": self.colours[owner], "text": text, "player": owner}


def _colour(mark: str) -> str | None:
    return next((colour for colour, marks in COLOURS.items() if mark.lower() in marks), None)
