"""Jellyfish's match format (.mat and .txt), in the dialects of the programs and sites that use it.

Each numbered row has the left player's action and then the right player's. The layout is trusted
only where the order of play cannot tell who acted.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from plywise import text as texts
from plywise.base.review import Problem
from plywise.errors import InputError, LimitError
from plywise.games.backgammon.notation import ids
from plywise.games.backgammon.position import BEAVER, DOUBLE, PASS, TAKE, position_of
from plywise.games.backgammon.records.replay import Entry, Event, GameRecord, Replay, StatedResult
from plywise.games.backgammon.rules.stakes import USUAL_LIMIT, Cube, Terms, cube_limit

MAX_ROW = 400
"""Characters in a row of moves or a line of names."""

_MOST_TAGS = 200
_FLAGS = re.IGNORECASE | re.ASCII
_NUMBER = r"(\d{1,9})"
_TAG = re.compile(r';?\s*\[([^"\]]+)"(.*)"\s*\]', _FLAGS)
_LENGTH = re.compile(
    rf"{_NUMBER}[\s-]*points?\s+match\b.*|(?:money|unlimited)\s+(?:game|session|match)", _FLAGS
)
_GAME = re.compile(rf"game\s+{_NUMBER}\W*", _FLAGS)
_NAMES = re.compile(rf"(.*?):\s*{_NUMBER}\s+(.*):\s*{_NUMBER}", _FLAGS)
_ROW_NUMBER = re.compile(r"\s*\d+\)", _FLAGS)
_INNER_ROW = re.compile(r"(?<=[^\s(]\s)\s*+(?=\d+\)(?:\s|$))", _FLAGS)
"""Before a row that Backgammon Galaxy has written on the same line as the last one."""
_ILLEGAL_PLAY = re.compile(r"illegal (?:play|move)\s*(?:\((.*?;[-\d; ]{50,})\))?", _FLAGS)
_CELL = re.compile(
    r"(?<![\w/])(?:(?P<dice>\d-?\d)\s?:"
    r"|(?P<word>(?:re)?doubles?|takes?|accepts?|drops?|pass(?:es)?|rejects?|beavers?|raccoons?"
    r"|wins?|loses|losses|resigns?)\b)",
    _FLAGS,
)
_RECOGNISED = re.compile(
    r"^[^\S\n]*(?:\d+\)[^\S\n]*\d-?\d ?:|\d+[^\S\n]+points? match)", _FLAGS | re.M
)
_ACTIONS = {"dou": DOUBLE, "red": DOUBLE, "tak": TAKE, "acc": TAKE, "bea": BEAVER}
_ACTIONS |= dict.fromkeys(("dro", "pas", "rej"), PASS)
_RIGHT_COLUMN = 18
"""A cell that starts this far in belongs to the right player."""
_CELL_WIDTH = 33
_GALAXY_MONEY_LENGTH = 16
"""Backgammon Galaxy exports a money game as a match of one game to this many points."""


def recognises(text: str) -> bool:
    return bool(_RECOGNISED.search(text))


@dataclass
class _Section:
    """One game's lines, and what the lines before it said of the match."""

    line: int
    number: int
    length: int | None
    tags: dict[str, str]
    opens_match: bool
    players: tuple[str, str] | None = None
    score: tuple[int, int] = (0, 0)
    rows: list[tuple[int, str]] = field(default_factory=list)

    @property
    def from_galaxy(self) -> bool:
        return "galaxy" in self.tags.get("site", "").lower()


def _sections(text: str) -> Iterator[_Section]:
    length, opens, section = None, True, None
    tags: dict[str, str] = {}
    new_tags: dict[str, str] = {}
    for line, row in enumerate(text.split("\n"), 1):
        bare = row.strip()
        short = len(bare) <= MAX_ROW
        if tag := _TAG.fullmatch(bare) if short else None:
            if len(tags) + len(new_tags) < _MOST_TAGS:
                new_tags["".join(tag[1].lower().split())] = tag[2].strip()
        elif not bare or bare.startswith((";", "#")):
            continue
        elif found := _LENGTH.fullmatch(bare):
            length, opens, tags = int(found[1] or 0), True, {}
        elif found := _GAME.fullmatch(bare):
            if section:
                yield section
            tags, new_tags = tags | new_tags, {}
            section, opens = _Section(line, int(found[1]), length, tags, opens), False
        elif section and not opens:
            names = short and not (section.players or section.rows or _ROW_NUMBER.match(row))
            if names and (found := _NAMES.fullmatch(bare)):
                section.players = texts.one_line(found[1]), texts.one_line(found[3])
                section.score = int(found[2]), int(found[4])
            else:
                section.rows += [(line, part) for part in _INNER_ROW.split(row, 1)]
    if section:
        yield section


def count(text: str) -> int:
    return sum(1 for _ in _sections(text))


def read(text: str) -> Iterator[GameRecord | Problem]:
    sections = _sections(text)
    section, previous, game = next(sections, None), None, 1
    if section is None:
        yield Problem("no game was found: each starts with a line such as `Game 1`")
    while section:
        following = next(sections, None)
        same_match = following if following and not following.opens_match else None
        try:
            replay = _replayed(section, game, None if section.opens_match else previous, same_match)
            previous = replay.record
            yield from replay.findings()
        except LimitError:
            raise
        except InputError as error:
            previous = None
            yield Problem(f"{error}; this game is left out", game, section.line)
        section, game = following, game + 1


def _replayed(
    section: _Section, game: int, previous: GameRecord | None, following: _Section | None
) -> Replay:
    variation = section.tags.get("variation", "backgammon")
    if variation.lower() not in ("backgammon", "standard", ""):
        raise InputError(f"it is {texts.quoted(variation)}, and only backgammon is reviewed")
    if section.players is None:
        raise InputError("the line of names and scores, such as `Ann : 0   Ben : 0`, is missing")
    cells = _Cells(section.rows)
    record = GameRecord(section.players, section.number, position_of())
    replay = Replay(record, game)
    terms = _terms(section, previous, cells.entries)._replace(limit=_limit(section, cells, replay))
    alone = section.opens_match and not following and section.score == (0, 0)
    if section.from_galaxy and section.length == _GALAXY_MONEY_LENGTH and alone:
        terms, record.nominal_length = terms._replace(length=0, jacoby=True), terms.length
    record.position = position_of(terms=ids.checked_terms(terms, Cube()))
    if section.length is None and game == 1:
        replay.report("no line such as `7 point match`, so this is judged as money", section.line)
    if previous and previous.winner is not None and section.length:
        expected = previous.position.terms.after(previous.winner, previous.points).score
        if previous.players == section.players and expected != section.score:
            told = "the score is {}-{}, but the last game left it at {}-{}"
            replay.report(told.format(*section.score, *expected), section.line)
    for entry in cells.entries:
        replay.take(entry, entry is cells.entries[-1])
    if cells.fault:
        replay.abandon(*cells.fault)
    line = section.rows[-1][0] if section.rows else section.line
    winner = None if cells.points is None else _winner(replay, cells, following)
    # Only the columns tell who was left the match when a game that had ended did not decide it.
    ends_match = (cells.ends_match or section.from_galaxy) and not following
    ends_match &= cells.winner in (None, winner) or not record.natural_result()
    replay.settle(StatedResult(cells.result_line or line, winner, cells.points or 0, ends_match))
    return replay


def _limit(section: _Section, cells: _Cells, replay: Replay) -> int:
    stated = section.tags.get("cubelimit", "")
    limit = cube_limit(int(stated) if re.fullmatch(_NUMBER, stated, _FLAGS) else 0)
    if 1 << sum(entry.action in (DOUBLE, BEAVER) for entry in cells.entries) <= limit:
        return limit
    if limit < USUAL_LIMIT:
        replay.report(
            f"the cube is turned past its limit of {limit}, so that is ignored", section.line
        )
    return USUAL_LIMIT


def _terms(section: _Section, previous: GameRecord | None, entries: list[Entry]) -> Terms:
    length, score = section.length or 0, section.score
    rules = {name: value.lower() in ("on", "true", "yes") for name, value in section.tags.items()}
    crawford = (
        rules.get("crawford", True)
        and min(score) < max(score) == length - 1
        and (previous is None or max(previous.position.terms.score) < length - 1)
        and all(entry.action != DOUBLE for entry in entries)
    )
    return Terms(length, score, crawford, rules.get("jacoby", False), rules.get("beaver", False))


def _winner(replay: Replay, cells: _Cells, following: _Section | None) -> int:
    """The board tells best, then the next game's score, then the column of the word "Wins"."""
    record = replay.record
    if natural := record.natural_result():
        return natural[0]
    if following and following.players == record.players:
        gains = [
            new > old for new, old in zip(following.score, record.start.terms.score, strict=True)
        ]
        if sum(gains) == 1:
            return gains.index(True)
    if cells.winner is not None:
        return cells.winner
    left, right = record.position.sides()
    leader = int(right.pips() < left.pips())
    told = f"the columns are lost, so {record.players[leader]} is taken to win, leading the race"
    replay.report(told, cells.result_line)
    return leader


def _masked(row: str) -> str:
    """Hides the position after an illegal play, since the names in it may read like actions."""
    return _ILLEGAL_PLAY.sub(lambda found: "_" * len(found[0]), row)


class _Cells:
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
        self._beavered = False
        for line, row in rows:
            self._read_row(line, row.rstrip(), len(rows) > 2)

    def _read_row(self, line: int, row: str, more_follow: bool) -> None:
        numbered = _ROW_NUMBER.match(row)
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
        figure = re.search(_NUMBER, rest, _FLAGS)
        number = int(figure[1]) if figure else None
        word = (mark["word"] or "").lower()[:3]
        if word in ("win", "los", "res"):
            if number is not None:
                self.points, self.result_line = number, line
            self.ends_match |= "match" in rest.lower()
            if player is not None and (self.winner is None or word == "win"):
                self.winner = player if word == "win" else 1 - player
        elif self.fault or (self._beavered and _ACTIONS.get(word) == TAKE):
            self._beavered = False
        elif mark["dice"]:
            dice = int(mark["dice"][0]), int(mark["dice"][-1])
            self._read_play(Entry(line, player, dice=dice), rest)
            self._beavered = False
        elif word in _ACTIONS:
            doubled = bool(self.entries) and self.entries[-1].action == DOUBLE
            self._beavered = doubled and _ACTIONS[word] in (DOUBLE, BEAVER)
            self.entries.append(Entry(line, player, _ACTIONS[word], cube=number))
        else:
            self._fail("raccoons are not reviewed", line)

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
    lines += [
        f"{row:3}) {one:<{_CELL_WIDTH}}{two}".rstrip() for row, (one, two) in enumerate(rows, 1)
    ]
    if record.winner is not None:
        indent = " " * (6 if record.winner == left else 6 + _CELL_WIDTH)
        lines.append(f"{indent}Wins {record.points} point{'s' * (record.points != 1)}")
    return "\n".join([*lines, "", ""])
