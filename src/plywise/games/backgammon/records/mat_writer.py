"""Writes games in Jellyfish's match format, as GNU Backgammon and XG read it."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

from plywise import text as texts
from plywise.games.backgammon.position import BEAVER, DOUBLE, PASS, TAKE
from plywise.games.backgammon.records.record import Event, GameRecord
from plywise.games.backgammon.rules.stakes import USUAL_LIMIT, Terms

_CELL_WIDTH = 33


def header(terms: Terms, players: Sequence[str], tags: Mapping[str, str]) -> str:
    rules = (
        {"Crawford": True} if terms.length else {"Jacoby": terms.jacoby, "Beaver": terms.beavers}
    )
    told = {**tags, "Player 1": _plain(players[0]), "Player 2": _plain(players[1])}
    told |= {rule: "On" if applies else "Off" for rule, applies in rules.items()}
    if terms.limit != USUAL_LIMIT:
        told["CubeLimit"] = str(terms.limit)
    return f"{tag_lines(told)}\n {terms.length} point match\n\n"


def tag_lines(tags: Mapping[str, str]) -> str:
    return "".join(f'; [{_plain(tag)} "{_plain(value)}"]\n' for tag, value in tags.items())


def _plain(words: str) -> str:
    """Text without the characters to which the format gives a meaning."""
    return texts.one_line(re.sub(r'[:;#,"()\[\]]', " ", texts.printable(words)))[:100] or "?"


def _cell(event: Event) -> str:
    value = event.position.cube.value
    words = {DOUBLE: f"Doubles => {2 * value}", TAKE: "Takes", PASS: "Drops"}
    words[BEAVER] = f"Beavers => {4 * value}"
    if event.move in words:
        return f" {words[event.move]}"
    hops = (f" {start}/{end}{'*' * hit}" for start, end, hit in event.hops)
    return "{}{}:{}".format(*event.position.dice() or (), "".join(hops))


def game_text(record: GameRecord, left: int = 0) -> str:
    """One game, with the player `left` in the left column."""
    cells = []
    for event in record.events:
        cells.append((event.position.actor(), _cell(event)))
        if event.move == BEAVER:
            cells.append((event.position.turn, " Takes"))
    if (dice := record.position.dice()) and record.winner is not None:
        cells.append((record.position.turn, "{}{}:".format(*dice)))
    rows: list[list[str]] = []
    for player, cell in cells:
        if player == left or not rows or rows[-1][1]:
            rows.append(["", ""])
        rows[-1][player != left] = cell
    score = record.start.terms.score
    first, second = (f"{_plain(record.players[side])} : {score[side]}" for side in (left, 1 - left))
    lines = [f" Game {record.number}", f" {first:<{_CELL_WIDTH + 2}}  {second}"]
    # The last row keeps its padding: GNU Backgammon fills a short one from the row before.
    lines += [f"{row:3}) {one:<{_CELL_WIDTH}}{two}" for row, (one, two) in enumerate(rows, 1)]
    if record.winner is not None:
        indent = " " * (6 if record.winner == left else 6 + _CELL_WIDTH)
        won = f"Wins {record.points} point{'s' * (record.points != 1)}"
        decided = record.start.terms.after(record.winner, record.points).is_decided()
        lines.append(indent + won + " and the match" * decided)
    return "\n".join([*lines, "", ""])
