"""Connect Four on bitboards: the rules, then the optional methods that make searches quick.

A set of discs is one integer. Each column takes seven bits, from the bottom up. The seventh stays
empty, so that a shifted line never wraps round into the next column:

    5 12 19 26 33 40 47
    4 11 18 25 32 39 46
    3 10 17 24 31 38 45
    2  9 16 23 30 37 44
    1  8 15 22 29 36 43
    0  7 14 21 28 35 42

A move is a column, from 0 to 6. People call them 1 to 7.
"""

from collections.abc import Iterator, MutableSequence
from typing import TYPE_CHECKING, NamedTuple

import plywise

ROWS, COLUMNS = 6, 7
STRIDE = ROWS + 1
COLUMN = (1 << ROWS) - 1
BOTTOM = sum(1 << STRIDE * column for column in range(COLUMNS))
BOARD = BOTTOM * COLUMN
CENTRE = COLUMN << STRIDE * 3
MIDDLE = sum(0b011110 << STRIDE * column for column in (2, 3, 4))
CENTRE_FIRST = (3, 2, 4, 1, 5, 0, 6)


def fours(discs: int, step: int) -> int:
    """The discs at which a line of four starts, in the direction of `step`."""
    pairs = discs & discs >> step
    return pairs & pairs >> 2 * step


def has_four(discs: int) -> bool:
    diagonal = fours(discs, STRIDE - 1) | fours(discs, STRIDE + 1)
    return fours(discs, 1) | fours(discs, STRIDE) | diagonal != 0


def gaps(discs: int, step: int) -> int:
    """The cells that would complete a line of four in the direction of `step`."""
    before = discs << step & discs << 2 * step
    after = discs >> step & discs >> 2 * step
    ends = before & discs << 3 * step | after & discs >> 3 * step
    return ends | before & discs >> step | after & discs << step


def threats(discs: int, filled: int) -> int:
    """The empty cells that would complete a line of four, whether or not they can be played yet."""
    above = discs << 1 & discs << 2 & discs << 3
    across = gaps(discs, STRIDE - 1) | gaps(discs, STRIDE) | gaps(discs, STRIDE + 1)
    return (above | across) & BOARD & ~filled


def mirrored(bits: int) -> int:
    image = 0
    for column in range(COLUMNS):
        image = image << STRIDE | bits >> STRIDE * column & (1 << STRIDE) - 1
    return image


class ConnectFour(NamedTuple):
    mine: int = 0  # the discs of the player to move
    theirs: int = 0
    player: int = 0

    # The rules: these three methods are the whole game.

    def moves(self) -> Iterator[int]:
        for column in CENTRE_FIRST:
            if self.landings() & COLUMN << STRIDE * column:
                yield column

    def play(self, move: int) -> "ConnectFour":
        disc = self.landings() & COLUMN << STRIDE * move
        return ConnectFour(self.theirs, self.mine | disc, 1 - self.player)

    def outcome(self) -> float | None:
        if has_four(self.theirs):
            return 1.0 if self.player == 1 else -1.0
        return 0.0 if self.mine | self.theirs == BOARD else None

    def landings(self) -> int:
        """The lowest empty cell of each column: adding 1 to a column carries up to it."""
        return (self.mine | self.theirs) + BOTTOM & BOARD

    # Optional methods. Each makes some search stronger or quicker.

    if not TYPE_CHECKING:  # type: ignore[misc]  # Only mypy needs this line.
        max_moves = COLUMNS
        sides = ("X", "O")

    def evaluate(self) -> float:
        """Discs near the middle lie on the most lines."""
        lead = (self.mine & CENTRE).bit_count() - (self.theirs & CENTRE).bit_count()
        lead += (self.mine & MIDDLE).bit_count() - (self.theirs & MIDDLE).bit_count()
        return (lead if self.player == 0 else -lead) * 0.02

    def features(self) -> Iterator[int]:
        """What `plywise train` learns from: each side's discs, and the cells where it threatens."""
        filled = self.mine | self.theirs
        layers = self.mine, self.theirs, threats(self.mine, filled), threats(self.theirs, filled)
        for layer in range(len(layers)):
            for cell in range(STRIDE * COLUMNS):
                if layers[layer] >> cell & 1:
                    yield 64 * layer + cell

    def key(self) -> int:
        """The mover's discs, with a mark on top of each column. No two positions share it."""
        return self.mine + (self.mine | self.theirs) + BOTTOM

    def symmetric_key(self) -> int:
        return min(self.key(), mirrored(self.key()))

    def priority(self, move: int) -> float:
        """The threats that the mover would then have."""
        after = self.play(move)
        return threats(after.theirs, after.mine | after.theirs).bit_count()

    def proof_moves(self, out: MutableSequence[int]) -> int:
        """Lists the moves that a proof must try."""
        cells, count = self.worth_playing(), 0
        for column in CENTRE_FIRST:
            if cells & COLUMN << STRIDE * column:
                out[count] = column
                count += 1
        return count

    def worth_playing(self) -> int:
        """A cell that wins, or else those that do not lose at once, or else any one."""
        filled, landings = self.mine | self.theirs, self.landings()
        wins = threats(self.mine, filled) & landings
        if wins:
            return wins & -wins
        dangers = threats(self.theirs, filled)
        blocks = dangers & landings
        if blocks:
            return blocks & -blocks
        safe = landings & ~(dangers >> 1)
        return safe if safe else landings & -landings

    # Text. This is never compiled, so any Python will do.

    def name(self, move: int) -> str:
        return str(move + 1)

    @classmethod
    def parse(cls, text: str) -> "ConnectFour":
        """Reads the columns played so far, such as "4453". The empty board is "-"."""
        position = cls()
        for number, digit in enumerate("" if text == "-" else "".join(text.split()), 1):
            if digit not in "1234567":
                raise ValueError(f"move {number} is {digit!r}; write columns 1 to 7, as in '4453'")
            if position.outcome() is not None:
                raise ValueError(f"move {number} comes after the end of the game")
            if int(digit) - 1 not in position.moves():
                raise ValueError(f"move {number} is in column {digit}, which is full")
            position = position.play(int(digit) - 1)
        return position

    def format(self) -> str:
        """A position keeps no history, so this finds some order of moves that reaches it."""
        columns = self.way_back(set())
        if columns is None:
            raise ValueError("no game reaches this position")
        return columns or "-"

    def way_back(self, dead_ends: set["ConnectFour"]) -> str | None:
        if self == ConnectFour():
            return ""
        tops = self.theirs & ~((self.mine | self.theirs) >> 1)
        heights = {column: tops >> STRIDE * column & COLUMN for column in CENTRE_FIRST[::-1]}
        for column in sorted(filter(heights.get, heights), key=lambda column: -heights[column]):
            disc = heights[column] << STRIDE * column
            before = ConnectFour(self.theirs ^ disc, self.mine, 1 - self.player)
            if before in dead_ends or before.outcome() is not None or before.play(column) != self:
                continue
            columns = before.way_back(dead_ends)
            if columns is not None:
                return columns + self.name(column)
        dead_ends.add(self)
        return None

    def highlights(self) -> list[tuple[int, int]]:
        """The cells of the winning line, as (row, column) from the top left of `__str__`."""
        line = 0
        for step in (1, STRIDE - 1, STRIDE, STRIDE + 1):
            for disc in range(4):
                line |= fours(self.theirs, step) << disc * step
        cells = (divmod(bit, STRIDE) for bit in range(STRIDE * COLUMNS) if line >> bit & 1)
        return [(ROWS - 1 - row, column) for column, row in cells]

    def mark(self, row: int, column: int) -> str:
        """What stands on a cell. Row 0 is the bottom one."""
        cell = 1 << STRIDE * column + row
        if self.mine & cell:
            return "XO"[self.player]
        return "OX"[self.player] if self.theirs & cell else "."

    def __str__(self) -> str:
        rows = [[self.mark(row, column) for column in range(COLUMNS)] for row in range(ROWS)]
        return "\n".join(" ".join(row) for row in [*rows[::-1], list("1234567")])

    def _repr_svg_(self) -> str:
        return plywise.svg(self)
