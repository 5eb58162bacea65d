"""A count of the lines still open to one player, by the stones that they lack, in one integer.

These integers add and subtract like the counts in them, so a move updates all the counts at once.
"""

_FIELD_BITS = 12
_FIELD = (1 << _FIELD_BITS) - 1
MOST_LACKING = 4


def of_line(lacking: int) -> int:
    """The counts for one open line."""
    return 1 + (1 << _FIELD_BITS * lacking if 1 <= lacking <= MOST_LACKING else 0)


def open_lines(counts: int) -> int:
    return counts & _FIELD


def lacking(counts: int, stones: int) -> int:
    """The open lines that lack just so many stones, from 1 to MOST_LACKING."""
    return counts >> _FIELD_BITS * stones & _FIELD
