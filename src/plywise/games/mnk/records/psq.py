"""The .psq files of the Piskvork manager and of Gomocup.

A header gives the width and height. Each move is `x,y,milliseconds`, from 1 at the top left. The
players' programs and an error code may follow, and in Gomocup's files the result and the league.
"""

import re
from collections.abc import Iterator
from itertools import takewhile

from plywise.base.record import player_tags
from plywise.base.review import Problem
from plywise.errors import InputError
from plywise.games.mnk.records.transcript import Transcript, rule_in

HEADER = re.compile(
    r"^[ \t\"]*Piskvorky[ \t]+([0-9]{1,4}) ?x ?([0-9]{1,4})(?:[^:\n]*:[^,\n]*,[ \t]*(1))?.*",
    re.IGNORECASE | re.MULTILINE,
)
_MOVE = re.compile(r"(-?[0-9]{1,9}) ?[,;] ?(-?[0-9]{1,9})(?: ?[,;] ?(-?[0-9.]{1,20}))?[,;]*")
_LEAGUE = re.compile(r"([012]) ?, ?([^0-9].*)")
_PROGRAM = re.compile(r"(?:pbrain-)?(.+?)(?:\.zip|\.exe)?", re.IGNORECASE)


def read(text: str) -> Iterator[Transcript | Problem]:
    """One game a header, so that files may be joined."""
    headers, line = list(HEADER.finditer(text)), 1
    for index, header in enumerate(headers):
        line += text.count("\n", headers[index - 1].start() if index else 0, header.start())
        end = headers[index + 1].start() if index + 1 < len(headers) else len(text)
        try:
            yield _game(header, line, text[header.end() : end])
        except InputError as error:
            yield Problem(str(error), index + 1, line)


def _game(header: re.Match[str], line: int, body: str) -> Transcript:
    game = Transcript(line, (int(header[2]), int(header[1])))
    rows = [(number, " ".join(row.split())) for number, row in enumerate(body.split("\n"), line)]
    rows = [(number, row) for number, row in rows if row and not row.startswith("#")]
    matches = [(number, _MOVE.fullmatch(row)) for number, row in rows]
    moves = [(number, move) for number, move in takewhile(lambda one: one[1], matches) if move]
    for number, move in moves:
        if not game.fault:
            game.add(number, int(move[2]) - 1, int(move[1]) - 1)
    trailer = [row for _, row in rows[len(moves) :]]
    if not game.fault and any(move for _, move in matches[len(moves) :]):
        game.stop(f"is not written as x,y,time (line {rows[len(moves)][0]})")
        return game
    second_began = bool(header[3])
    if trailer and (league := _LEAGUE.fullmatch(trailer[-1])):
        game.rule, game.tags["Event"] = rule_in(league[2]), league[2]
        # Gomocup's first program moves first after the opening, whose stones take no time.
        second_began = len(list(takewhile(lambda one: one[1][3] == "0", moves))) % 2 == 1
    names = [found[1] for row in trailer[:2] if (found := _PROGRAM.fullmatch(row))]
    if len(names) == 2 and not any(name.lstrip("-").isdigit() for name in names):
        game.tags |= player_tags(names[::-1] if second_began else names)
    return game
