"""Reads Jellyfish's match format (.mat and .txt), in the dialects of many programs and sites."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from plywise import text as texts
from plywise.base.coaching import iso_date
from plywise.base.review import Problem
from plywise.errors import InputError, LimitError
from plywise.games.backgammon.notation import ids
from plywise.games.backgammon.position import BEAVER, DOUBLE, RACCOON, position_of
from plywise.games.backgammon.records.mat_rows import MAX_ROW, ROW_NUMBER, Rows
from plywise.games.backgammon.records.record import GameRecord
from plywise.games.backgammon.records.replay import Entry, Replay, StatedResult
from plywise.games.backgammon.rules.stakes import USUAL_LIMIT, Cube, Terms, cube_limit

_MOST_TAGS = 200
_FLAGS = re.IGNORECASE | re.ASCII
_NUMBER = r"(\d{1,9})"
_TAG = re.compile(r';?\s*\[([^"\]]+)"(.*)"\s*\]', _FLAGS)
_LENGTH = re.compile(
    rf"{_NUMBER}[\s-]*points?\s+match\b.*|(?:money|unlimited)\s+(?:game|session|match)", _FLAGS
)
_GAME = re.compile(rf"game\s+{_NUMBER}\W*", _FLAGS)
_NAMES = re.compile(rf"(.*?):\s*{_NUMBER}\s+(.*):\s*{_NUMBER}", _FLAGS)
_INNER_ROW = re.compile(r"(?<=[^\s(]\s)\s*+(?=\d+\)(?:\s|$))", _FLAGS)
"""Before a row that Backgammon Galaxy has written on the same line as the last one."""
_RECOGNISED = re.compile(
    r"^[^\S\n]*(?:\d+\)[^\S\n]*\d-?\d ?:|\d+[^\S\n]+points? match)", _FLAGS | re.M
)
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
            names = short and not (section.players or section.rows or ROW_NUMBER.match(row))
            if names and (found := _NAMES.fullmatch(bare)):
                section.players = texts.one_line(found[1]), texts.one_line(found[3])
                section.score = int(found[2]), int(found[4])
            else:
                section.rows += [(line, part) for part in _INNER_ROW.split(row, 1)]
    if section:
        yield section


def count(text: str) -> int:
    return sum(1 for _ in _sections(text))


def read(text: str, galaxy_money: bool = True) -> Iterator[GameRecord | Problem]:
    """`galaxy_money` says how to read Backgammon Galaxy's one-game "16 point match"."""
    sections = _sections(text)
    section, previous, game = next(sections, None), None, 1
    if section is None:
        yield Problem("no game was found: each starts with a line such as `Game 1`")
    while section:
        following = next(sections, None)
        same_match = following if following and not following.opens_match else None
        previous = None if section.opens_match else previous
        try:
            replay = _replayed(section, game, previous, same_match, galaxy_money)
            previous = replay.record
            yield from replay.findings()
        except LimitError:
            raise
        except InputError as error:
            previous = None
            yield Problem(f"{error}; this game is left out", game, section.line)
        section, game = following, game + 1


def _replayed(
    section: _Section,
    game: int,
    previous: GameRecord | None,
    following: _Section | None,
    galaxy_money: bool,
) -> Replay:
    variation = section.tags.get("variation", "backgammon")
    if variation.lower() not in ("backgammon", "standard", ""):
        raise InputError(f"it is {texts.quoted(variation)}, and only backgammon is reviewed")
    if section.players is None:
        raise InputError("the line of names and scores, such as `Ann : 0   Ben : 0`, is missing")
    rows = Rows(section.rows)
    tags = section.tags
    date = iso_date(f"{tags.get('eventdate') or tags.get('date')} {tags.get('eventtime')}")
    record = GameRecord(
        section.players, section.number, position_of(), date=date, event=tags.get("event", "")
    )
    replay = Replay(record, game)
    terms = _terms(section, previous, rows.entries)._replace(limit=_limit(section, rows, replay))
    alone = section.opens_match and not following and section.score == (0, 0)
    if section.from_galaxy and section.length == _GALAXY_MONEY_LENGTH and alone:
        record.nominal_length = terms.length
        terms = terms._replace(length=0, jacoby=True) if galaxy_money else terms
    record.position = position_of(terms=ids.checked_terms(terms, Cube()))
    if section.length is None and game == 1:
        replay.report("no line such as `7 point match`, so this is judged as money", section.line)
    if previous and previous.winner is not None and section.length:
        expected = previous.position.terms.after(previous.winner, previous.points).score
        if previous.players == section.players and expected != section.score:
            told = "the score is {}-{}, but the last game left it at {}-{}"
            replay.report(told.format(*section.score, *expected), section.line)
    for entry in rows.entries:
        replay.take(entry, entry is rows.entries[-1])
    if rows.fault:
        replay.abandon(*rows.fault)
    line = section.rows[-1][0] if section.rows else section.line
    winner = None if rows.points is None else _winner(replay, rows, following)
    # Only the columns tell who was left the match when a game that had ended did not decide it.
    ends_match = (rows.ends_match or section.from_galaxy) and not following
    ends_match &= rows.winner in (None, winner) or not record.natural_result()
    replay.settle(StatedResult(rows.result_line or line, winner, rows.points or 0, ends_match))
    return replay


def _limit(section: _Section, rows: Rows, replay: Replay) -> int:
    stated = section.tags.get("cubelimit", "")
    limit = cube_limit(int(stated) if re.fullmatch(_NUMBER, stated, _FLAGS) else 0)
    if 1 << sum(entry.action in (DOUBLE, BEAVER, RACCOON) for entry in rows.entries) <= limit:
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


def _winner(replay: Replay, rows: Rows, following: _Section | None) -> int:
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
    if rows.winner is not None:
        return rows.winner
    left, right = record.position.sides()
    leader = int(right.pips() < left.pips())
    told = f"the columns are lost, so {record.players[leader]} is taken to win, leading the race"
    replay.report(told, rows.result_line)
    return leader
