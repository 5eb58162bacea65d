"""The rows of one game in a .mat file.

Each numbered row has the left player's action and then the right player's. The layout is trusted
only where the order of play cannot tell who acted.
"""

from __future__ import annotations

import re

from plywise import text as texts
from plywise.errors import InputError
from plywise.games.backgammon.notation import ids
from plywise.games.backgammon.position import BEAVER, DOUBLE, PASS, RACCOON, TAKE
from plywise.games.backgammon.records.replay import Entry

MAX_ROW = 400
"""Characters in a row of moves or a line of names."""

_FLAGS = re.IGNORECASE | re.ASCII
ROW_NUMBER = re.compile(r"\s*\d+\)", _FLAGS)
_ILLEGAL_PLAY = re.compile(r"illegal (?:play|move)\s*(?:\((.*?;[-\d; ]{50,})\))?", _FLAGS)
_CELL = re.compile(
    r"(?<![\w/])(?:(?P<dice>\d-?\d)\s?:"
    r"|(?P<word>(?:re)?doubles?|takes?|accepts?|drops?|pass(?:es)?|rejects?|beavers?|raccoons?"
    r"|wins?|loses|losses|resigns?)\b)",
    _FLAGS,
)
_ACTIONS = {"dou": DOUBLE, "red": DOUBLE, "tak": TAKE, "acc": TAKE, "bea": BEAVER, "rac": RACCOON}
_ACTIONS |= dict.fromkeys(("dro", "pas", "rej"), PASS)
_RIGHT_COLUMN = 18
"""A cell that starts this far in belongs to the right player."""


def _masked(row: str) -> str:
    """Hides the position after an illegal play, since the names in it may read like actions."""
    return _ILLEGAL_PLAY.sub(lambda found: "_" * len(found[0]), row)


class Rows:
    """What a game's rows say, up to the first that cannot be read."""

    def __init__(self, rows: list[tuple[int, str]]) -> None:
        self.entries: list[Entry] = []
        self.fault: tuple[str, int] | None = None
        self.winner: int | None = None
        self.points: int | None = None
        self.result_line = 0
        self.ends_match = False
        self._aligned = any(re.search(r"\S {3}", row) or row.startswith("  ") for _, row in rows)
        self._first_row = True
        for line, row in rows:
            self._read_row(line, row.rstrip(), len(rows) > 2)

    def _read_row(self, line: int, row: str, more_follow: bool) -> None:
        numbered = ROW_NUMBER.match(row)
        begin = numbered.end() if numbered else 0
        marks = list(_CELL.finditer(_masked(row), begin)) if len(row) <= MAX_ROW else []
        if row[begin : marks[0].start() if marks else None].strip():
            if numbered or self.points is None:
                self._fail(f"{texts.quoted(row.strip())} is no row of moves", line)
            return
        for column, mark in enumerate(marks):
            end = marks[column + 1].start() if column + 1 < len(marks) else len(row)
            player = min(column, 1) if len(marks) > 1 else self._column(row[: mark.start()])
            if self._first_row and len(marks) == 1 and more_follow:
                player = 1
            self._read_cell(line, player, mark, row[mark.end() : end].strip())
        self._first_row = self._first_row and not marks

    def _column(self, lead: str) -> int | None:
        if len(lead.expandtabs()) >= _RIGHT_COLUMN:
            return 1
        return 0 if self._aligned and lead and "\t" not in lead else None

    def _read_cell(self, line: int, player: int | None, mark: re.Match[str], rest: str) -> None:
        figure = re.search("[0-9]{1,9}", rest)
        number = int(figure[0]) if figure else None
        word = (mark["word"] or "").lower()[:3]
        if word in ("win", "los", "res"):
            if number is not None:
                self.points, self.result_line = number, line
            self.ends_match |= "match" in rest.lower()
            if player is not None and (self.winner is None or word == "win"):
                self.winner = player if word == "win" else 1 - player
        elif self.fault:
            return
        elif mark["dice"]:
            dice = int(mark["dice"][0]), int(mark["dice"][-1])
            self._read_play(Entry(line, player, dice=dice), rest)
        else:
            self.entries.append(Entry(line, player, _ACTIONS[word], cube=number))

    def _read_play(self, roll: Entry, play: str) -> None:
        illegal = _ILLEGAL_PLAY.match(play)
        if not illegal:
            self.entries.append(roll._replace(play=None if set(play) == {"?"} else play))
        elif not illegal[1]:
            self._fail("an illegal play is marked, but not the position that it left", roll.line)
        else:
            try:
                self.entries.append(roll._replace(stood=ids.read_snowie_board(illegal[1])))
            except InputError as error:
                self._fail(f"after an illegal play, {error}", roll.line)

    def _fail(self, reason: str, line: int) -> None:
        self.fault = self.fault or (reason, line)
