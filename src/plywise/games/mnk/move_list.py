"""A game as the list of its moves, as people and sites write it: `h8i9i7`, `1. H8 I9 2. I7`."""

import re
from collections.abc import Iterator

from plywise import text as texts
from plywise.errors import PositionError

_CELL = r"[a-z][ ]?[0-9]{1,4}"
_TOKEN = re.compile(
    rf"""
      (?P<skipped> \{{[^{{}}]*\}} | ^\ *\#.* | \[\w+\ +"[^"\n]*"\] | ^\ *moves\ *[:=] )
    | (?P<result> 1-0 | 0-1 | 1/2(?:-1/2)? | ½-½ | 0\.5-0\.5 | \* | resign(?:s|ed)? | draw )
    | (?P<side> \b(?:black|white|[xobw]) ) [\ :=(\[]* (?={_CELL})
    | (?P<swap> swap2? | black | white | --(?=\s) )
    | (?P<cell> {_CELL} )
    | (?P<number> [0-9]{{1,9}} )
    | (?P<separator> [\s,;.:|/()\[\]"'`!?+>→–—…-] )
    | (?P<other> \S+ )
    """,
    re.VERBOSE | re.MULTILINE,
)
_LINK = re.compile(rf"https?://\S*[/#=]((?:{_CELL})+)/?")
_NUMBER_PAIRS = re.compile(r"(?:[\s,;(\[]*+[0-9]++ *+, *+[0-9]++[)\]]*+)++")
_BOARD = re.compile(r"[xo.0-9/\s]*")
_FIRST_PLAYER = ("x", "b", "black")


def is_move_list(text: str, rows: int) -> bool:
    """Whether the text lists moves, and does not draw a board of so many rows.

    `o8` could be either, but no column is called x, and a board with an O has an X too.
    """
    text = text.lower()
    signs = [_BOARD.fullmatch(text), "x" in text, text.rstrip("/").count("/") == rows - 1]
    is_board = sum(map(bool, signs)) >= 2 and not _LINK.fullmatch(text)
    return bool(_NUMBER_PAIRS.fullmatch(text) or (re.search(_CELL, text) and not is_board))


def cell_names(text: str) -> Iterator[str]:
    """The moves. Move numbers and the names of sides are checked, so that no gap goes unseen."""
    text = text.lower()
    if _NUMBER_PAIRS.fullmatch(text):
        raise PositionError(
            "programs count pairs of numbers from 0 or from 1, and from the top or the bottom; "
            "write each move as a column's letter and a row's number, with a1 at the bottom left"
        )
    link = _LINK.fullmatch(text)
    played, swapped, ended = 0, False, False
    for token in _TOKEN.finditer(link[1] if link else text):
        kind = token.lastgroup or ""
        word, place = texts.quoted(token[kind]), f"move {played + 1}"
        if kind == "other":
            raise PositionError(f"{place} is {word}; write a column's letter and a row's number")
        if kind == "cell" and ended:
            raise PositionError(f"{place}, {word}, comes after the result; give one game")
        if kind == "side" and not swapped and (token[kind] in _FIRST_PLAYER) == played % 2:
            raise PositionError(f"{place} is given to {word}, but it is the other side's turn")
        if kind == "number" and not swapped and int(token[0]) not in (played + 1, played // 2 + 1):
            raise PositionError(f"{place} has the number {token[0]}; is a move missing?")
        if kind == "cell":
            played += 1
            yield token[0]
        swapped |= kind == "swap"  # The players change seats, but the stones still alternate.
        ended |= kind == "result"
