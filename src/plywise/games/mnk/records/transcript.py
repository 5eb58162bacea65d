"""What a file says of one game, before any rule is applied to it."""

import re
from dataclasses import dataclass, field
from string import ascii_lowercase

from plywise import text as texts
from plywise.base.record import Line
from plywise.errors import InputError

_RULE_WORDS = {
    "renju": "renju|rif|yamaguchi|soosyrv|taraguchi|sakata|tarannikov|连珠|連珠|有禁",
    "freestyle": r"free[ _-]?style|fastgame|无禁|\bfree\b",
    "standard": "standard|exact",
}
_RULE_CODES = {"0": "freestyle", "1": "standard", "4": "renju"}
"""Gomocup's numbers, which match managers write in place of a name."""
_OTHER_GAMES = re.compile(r"\b(caro|pente|connect ?6|ninuki|keryo)(?![a-z])")


@dataclass
class Transcript:
    line: int
    size: tuple[int, int] | None = None
    """Rows and columns."""
    rule: str | None = None
    tags: dict[str, str] = field(default_factory=dict)
    """As Plywise's own records name them."""
    moves: list[Line] = field(default_factory=list)
    fault: str | None = None
    """Why the moves stop short."""
    may_be_go: bool = False

    def add(self, line: int, row: int, column: int) -> None:
        """A move, counted from 0 at the top left."""
        assert self.size
        rows, columns = self.size
        if 0 <= row < rows and 0 <= column < columns <= len(ascii_lowercase):
            name = f"{ascii_lowercase[column]}{rows - row}"
            self.moves.append(Line(line, name, name))
        else:
            self.stop(f"is off the {rows}×{columns} board")

    def stop(self, reason: str) -> None:
        self.fault = f"move {len(self.moves) + 1} {reason}"


def rule_in(words: str) -> str | None:
    """The rule that the name of a rule set or of a tournament states, if it states one."""
    words = words.lower()
    if other := _OTHER_GAMES.search(words):
        raise InputError(f"it is a game of {texts.quoted(other[1])}, which Plywise does not play")
    found = (
        rule for rule, names in _RULE_WORDS.items() if re.search(f"(?<![a-z])({names})", words)
    )
    return next(found, _RULE_CODES.get(words.strip()))
