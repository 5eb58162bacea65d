"""Finds a position's ID among the names, board and analysis that programs copy along with it."""

import re

from plywise.errors import PositionError

_BASE_64 = "[A-Za-z0-9+/]"
_RULES = r"((?: +(?:jacoby|beavers|cubeless|limit=\d+)\b)*)"
_XGID = re.compile(rf"(?:xgid ?[=:] ?|(?<!\S)(?=[-a-z]{{26}}:\d))([-a-z]+:[-\w:]*\w){_RULES}", re.I)
_JOINED_IDS = re.compile(rf"(?<![\w+/])({_BASE_64}{{14}}:{_BASE_64}{{12}})(?![\w+/]){_RULES}", re.I)
_LABEL = r"\bID\b[^:\n]{0,20}: *"
_LABELLED_IDS = re.compile(rf"{_LABEL}({_BASE_64}{{14}})\s[^:]{{0,80}}?{_LABEL}(\S+){_RULES}", re.I)
"""GNU Backgammon's two lines. It translates their labels, all but the word "ID"."""
_MOST_WORDS_OF_A_SLIP = 2


def bare_id(text: str) -> str:
    """The ID in a text, with any rules that follow it, or the whole text if it holds none.

    An ID with only a word or two after it is left whole too. Those are a roll or a mistyped rule,
    and to drop them would answer for another position than the one meant.
    """
    for pattern in (_XGID, _JOINED_IDS, _LABELLED_IDS):
        found = list(pattern.finditer(text))
        distinct = {" ".join(one.groups()).strip() for one in found}
        if len(distinct) > 1:
            raise PositionError(f"the text holds {len(distinct):,} positions; give one at a time")
        if found:
            rest = text[found[0].end() :]
            slip = "\n" not in rest and len(rest.split()) <= _MOST_WORDS_OF_A_SLIP
            return distinct.pop() + (rest if slip and re.search(r"\w", rest) else "")
    return text
