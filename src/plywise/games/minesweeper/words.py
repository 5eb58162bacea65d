"""Small pieces of English that messages, proofs and reviews share."""

from collections.abc import Iterable, Sequence

from plywise.games.minesweeper.rules import Cell, Position, label

MOST_LISTED = 12


def listed(items: Sequence[str]) -> str:
    """As in "a, b and c". A long list is cut short."""
    if len(items) > MOST_LISTED:
        items = [*items[: MOST_LISTED - 2], f"{len(items) - MOST_LISTED + 2:,} more"]
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "s")


def named_cells(cells: Iterable[Cell]) -> str:
    return listed([label(cell) for cell in cells])


def named_numbers(position: Position, numbers: Iterable[Cell]) -> str:
    return listed([f"the {position[number]} at {label(number)}" for number in numbers])


def sentence(words: str) -> str:
    return f"{words[0].upper()}{words[1:]}."


def percent(chance: float) -> str:
    """Never rounded to 0% or 100%, which are kept for what is certain."""
    if 0.0 < chance < 0.001:
        return "under 0.1%"
    if 0.999 < chance < 1.0:
        return "over 99.9%"
    return f"{100 * chance:.1f}".removesuffix(".0") + "%"
