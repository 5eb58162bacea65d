"""Plays as people write them: `8/5 6/5`, `bar/22*`, `24/18*/13`, `6/off(2)`."""

import re
from collections import Counter
from contextlib import suppress
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from plywise.errors import AmbiguousMoveError, IllegalMoveError, MalformedMoveError
from plywise.games.backgammon.position import successors
from plywise.games.backgammon.rules.board import (
    BAR,
    HOME,
    ON_BAR,
    POINTS,
    Board,
    mirrored,
    stored,
)
from plywise.games.backgammon.rules.movegen import (
    DIE_BITS,
    DIE_MASK,
    HIGH_DIE,
    LOW_DIE,
    NO_PLAY,
    STEP_BITS,
    STEP_MASK,
    open_points,
)
from plywise.text import quoted

FROM_BAR, TO_TRAY = BAR + 1, 0
NO_MOVE = "no move"

_NO_MOVE_WORDS = ("", "-", NO_MOVE, "no play", "cannot move", "can't move", "pass")
_PLACE_NAMES = {FROM_BAR: "bar", TO_TRAY: "off"}
_PLACE_NUMBERS = {"bar": FROM_BAR, "b": FROM_BAR, "off": TO_TRAY, "o": TO_TRAY}
_PLACE = r"(?:bar|off|b|o|\d{1,2})"
_PATH = re.compile(rf"({_PLACE}(?:[/-]{_PLACE}\*?){{1,4}})(?:\(([1-4])\))?(\*?)", re.ASCII)
_MOST_CHARACTERS = 100


class Hop(NamedTuple):
    """A checker's way between two places, numbered as its player does: 25 the bar, 0 the tray."""

    start: int
    end: int
    hit: bool = False


def hops_of(board: Board, play: int) -> list[Hop]:
    """A play's steps, one for each die, in an order in which they can be made."""
    hops, blots = [], mirrored(board.other.blots())
    while play:
        start = ((play & STEP_MASK) >> DIE_BITS) + 1
        end = max(TO_TRAY, start - (play & DIE_MASK))
        hops.append(Hop(start, end, bool(blots & _bit(end))))
        blots &= ~_bit(end)
        play >>= STEP_BITS
    return hops


def _bit(place: int) -> int:
    return 1 << place >> 1


def _place_name(place: int) -> str:
    return _PLACE_NAMES.get(place) or str(place)


def written(hops: list[Hop]) -> str:
    """The usual short form: a checker's steps are joined, and like moves are counted."""
    hit = {hop.end for hop in hops if hop.hit}
    paths: list[list[int]] = []
    for start, end, _ in sorted(hops, reverse=True):
        path = next((path for path in paths if path[-1] == start), None)
        if path is None:
            paths.append([start, end])
        else:
            path.append(end)
    ends = {path[-1] for path in paths}
    shortened = []
    for first, *stops, last in paths:
        shortened.append((first, *(stop for stop in stops if stop in hit - ends), last))
        ends.update(stops)
    words = []
    for (first, *stops), count in sorted(Counter(shortened).items(), reverse=True):
        names = [_place_name(stop) + "*" * (stop in hit) for stop in stops]
        hit -= set(stops)
        words.append("/".join([_place_name(first), *names]) + (f"({count})" if count > 1 else ""))
    return " ".join(words) or NO_MOVE


def play_name(board: Board, play: int) -> str:
    return written(hops_of(board, play))


def read_hops(text: str) -> list[Hop]:
    """What a written play says, whether or not it is legal."""
    text = " ".join(text.lower().replace(",", " ").split())
    if text in _NO_MOVE_WORDS:
        return []
    if len(text) > _MOST_CHARACTERS:
        raise _malformed(text)
    words = re.sub(r" ?/ ?", "/", re.sub(r" (?=[(*])", "", text)).split()
    return [hop for word in words for hop in _hops_in(word)]


@lru_cache(maxsize=4096)
def _hops_in(word: str) -> tuple[Hop, ...]:
    """Cached, since a library of games is written in a few hundred such words."""
    found = _PATH.fullmatch(word)
    names = re.split("[/-]", found[1] + found[3]) if found else []
    places = [_place_number(name.rstrip("*")) for name in names]
    if not found or max(places) > FROM_BAR:
        raise _malformed(word)
    return tuple(
        Hop(start, end, name.endswith("*"))
        for (start, end), name in zip(pairwise(places), names[1:], strict=True)
        for _ in range(int(found[2] or 1))
    )


def _malformed(text: str) -> MalformedMoveError:
    return MalformedMoveError(
        f"{quoted(text)} is no move; write plays like 8/5 6/5, bar/22, 13/11(2) or 6/off"
    )


def _place_number(name: str) -> int:
    return _PLACE_NUMBERS[name] if name in _PLACE_NUMBERS else int(name)


def moved(board: Board, hops: list[Hop]) -> Board:
    """The board, with the same mover, once checkers have gone as told, whatever the dice."""
    (mover, other), landings = board, open_points(board)
    for start, end, _ in sorted(hops, reverse=True):
        if end >= start:
            way = f"{_place_name(start)}/{_place_name(end)}"
            raise IllegalMoveError(f"{way} does not go forward: checkers move from 24 towards 1")
        if not mover.on(start - 1):
            place = "bar" if start == FROM_BAR else f"{start} point"
            raise IllegalMoveError(f"there is no checker to move from the {place}")
        if _bit(end) & ~landings:
            raise IllegalMoveError(f"the {end} point is blocked")
        mover = mover.minus(_bit(start)).plus(_bit(end))
        if end and other.on(POINTS - end):
            other = other.minus(1 << POINTS - end).plus(ON_BAR)
    return Board(mover, other)


def hops_between(before: Board, after: Board) -> list[Hop]:
    """A way for the mover to get from one board to the other, or none if there is no way."""
    was, now = (
        Counter({TO_TRAY: side.off(), **dict(enumerate(side.counts(), 1))})
        for side in (before.mover, after.mover)
    )
    hit = mirrored(before.other.blots() & ~after.other.occupied())
    ways = zip(sorted((was - now).elements()), sorted((now - was).elements()), strict=True)
    hops = [Hop(start, end, bool(hit & _bit(end))) for start, end in ways]
    with suppress(IllegalMoveError):
        if moved(before, hops) == after:
            return hops
    return []


def legal_play(board: Board, roll: int, hops: list[Hop]) -> int:
    """The play that the hops describe. A blot is hit in passing only if that is said or forced."""
    reached = moved(board, hops)
    plays, boards = successors(board, roll)
    alike = np.flatnonzero((boards[:, len(reached.mover) :] == reached.mover).all(axis=1))
    named = board.other.blots() & ~reached.other.blots()
    fitting = {}
    for number in alike:
        hits = board.other.blots() & ~stored(boards[number]).mover.blots()
        if hits & named == named:
            fitting[hits] = int(plays[number])
    stray_star = any(hop.hit and not _bit(hop.end) & mirrored(named) for hop in hops)
    if named in fitting and (not stray_star or len(fitting) == 1):
        return fitting[named]
    fitting.pop(named, None)
    if len(fitting) > 1:
        choices = " or ".join(play_name(board, play) for play in fitting.values())
        raise AmbiguousMoveError(f"say which blot is hit on the way: {choices}")
    if not fitting:
        raise IllegalMoveError(_why_illegal(board, roll, hops, int(plays[0])))
    return fitting.popitem()[1]


def _why_illegal(board: Board, roll: int, hops: list[Hop], example: int) -> str:
    high, low = int(HIGH_DIE[roll]), int(LOW_DIE[roll])
    if example == NO_PLAY:
        return f"{high}{low} cannot be played at all"
    mover, needed = moved(board, hops).mover, len(hops_of(board, example))
    lengths = [hop.start - hop.end for hop in hops]
    if mover.on(BAR) and any(hop.start != FROM_BAR for hop in hops):
        return "checkers on the bar must enter before any other moves"
    if mover.occupied() > HOME and any(hop.end == TO_TRAY for hop in hops):
        return "no checker may be borne off until all are in the home board"
    if any(hop.end == TO_TRAY and hop.start not in (high, low) for hop in hops) and (
        mover.occupied() >> min(hop.start for hop in hops if hop.end == TO_TRAY)
    ):
        return "a die larger than a checker needs bears off only from the highest point"
    if len(hops) < needed and set(lengths) <= {high, low}:
        dice = "both dice" if high != low else f"{needed} of the {high}s"
        return f"{dice if needed > 1 else 'a die'} can be played, and so must be"
    if needed == 1 and lengths == [low] and high != low:
        return f"when only one die can be played it must be the higher, the {high}"
    if lengths == [high + low] and needed > 1:
        return "the points on the way are blocked"
    return f"that is not a way to play {high}{low}; one that is: {play_name(board, example)}"
