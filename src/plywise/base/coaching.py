"""What a game tells the coach: the facts of a record, what to measure, and what an error was."""

from __future__ import annotations

import datetime
import hashlib
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from typing import NamedTuple

from plywise.base import record as records
from plywise.base.game_type import GameType
from plywise.base.judge import Judgement
from plywise.base.review import AnyRecord, ReviewedGame, ReviewedMove, Verdict
from plywise.base.reviewer import RecordedGame, RecordReviewer, reviewer_of
from plywise.game import CHANCE

EXPLORER_PLIES = 50
"""The explorer knows this many moves of each game, counting both sides'."""

SHORT_GAME_PLIES = 20
"""Two players may well repeat a shorter game, move for move, on one day."""

_DATE = re.compile(
    r"(\d{4})(?!\d)"
    r"(?:[-./](\d\d?)(?:[-./](\d\d?)(?:[ T](\d\d?)[:.](\d\d)(?:[:.](\d\d))?)?)?)?"
)


class Opening(NamedTuple):
    eco: str
    name: str


@dataclass(frozen=True)
class GameFacts:
    """What is known of a recorded game before any search."""

    game: str
    """The name that `plywise.games.find` takes for its positions."""
    players: Sequence[str]
    text: str
    """This game alone, with its comments, as a file that its reviewer reads with no option."""
    identity: Sequence[str]
    """Equal for two records of one game, however each was saved or annotated."""
    date: str | None = None
    """From `iso_date`."""
    score: float | None = None
    """Above 0 if `players[0]` won, 0 for a draw, and None if the game is unfinished."""
    event: str = ""
    opening: Opening | None = None
    moves: Sequence[tuple[int, str]] = ()
    """For the explorer: the first moves, each as the `position_key` before it and its name."""
    occasion: Sequence[str] = ()
    """From `occasion_of`: what tells apart games of one `identity`. A copy may lack some of it."""


class Measure(NamedTuple):
    """A figure of a player's summary that is worth following from game to game."""

    key: str
    label: str
    better: int = 1
    """1 if more is better, -1 if less is, and 0 for what is no skill, such as luck."""
    weights: tuple[str, ...] = ()
    """The summary's keys whose sum weighs a game in the mean. Without any, games weigh alike."""


@dataclass(frozen=True)
class Decision:
    """One choice that a player had to make. Forced moves are none."""

    index: int
    """Of the reviewed move at which it can be seen."""
    player: int
    loss: float
    verdict: Verdict | None
    phase: str
    error: str | None = None
    """The kind of error, such as "hung piece", if it is one of a known kind."""
    clock: float | None = None
    """The seconds that the player had left."""
    kind: str | None = None
    """In a game with several kinds of decision: "checker play" or "cube"."""
    action: str | None = field(default=None, kw_only=True)
    """What was done, as the judge takes it, if the position is worth practising."""


class Coach:
    """Serves any game that has `Tag: value` records. A game's `coach` ability overrides it."""

    measures: tuple[Measure, ...] = (Measure("mean_loss", "Mean loss", -1, ("moves",)),)
    """The first is the one by which the player's progress is told."""
    event_label = ""
    """If the measures compare only among games with one `event`, what that is: "Board"."""
    game_boundary: re.Pattern[bytes] | None = None
    """If files are large: what ends between two games, so that a file may be read in pieces."""
    phases: tuple[str, ...] = ("opening", "middlegame", "endgame")
    advice: Mapping[str, str] = {}
    """For a phase, a kind of decision or a kind of error: a sentence on how to do better."""

    def __init__(self, game: GameType) -> None:
        self.game = game
        self.reviewer = reviewer_of(game)

    def facts(self, record: AnyRecord) -> GameFacts:
        """Must be quick: an import of 10,000 games has about 4 ms to read and describe each."""
        reviewer = self.reviewer
        assert isinstance(reviewer, RecordReviewer)
        assert isinstance(record, RecordedGame)
        tags, positions = record.tags, reviewer.positions(record)
        players = records.players_of(tags, self.game.notation.sides[: self.game.entry.players])
        date = iso_date(f"{tags.get('Date', '')} {tags.get('Time', '')}")
        start = self.game.notation.format(positions[0])
        first = zip(positions[:EXPLORER_PLIES], record.moves, strict=False)
        marks, event = [tags.get("Round", ""), tags.get("Seed", "")], tags.get("Event", "")
        return GameFacts(
            reviewer.name_of(positions[0]),
            players,
            reviewer.write(record),
            [*map(str.casefold, players), start, *record.moves, records.result_text(record.score)],
            date,
            record.score,
            event,
            moves=[(self.position_key(at), name) for at, name in first if at.player != CHANCE],
            occasion=occasion_of(date, marks, [event], len(record.moves)),
        )

    def position_key(self, position: object) -> int:
        """A signed 64-bit number that transpositions share. It is stored, so it never changes."""
        return text_key(self.game.notation.format(position))

    def figures(self, review: ReviewedGame, side: int) -> dict[str, tuple[float, float]]:
        """Each measure's value and weight in this game. One that the game lacks is left out."""
        summary = review.summary[side]
        return {
            one.key: (summary[one.key], sum(summary[key] for key in one.weights))
            if one.weights
            else (summary[one.key], 1)
            for one in self.measures
            if summary.get(one.key) is not None
        }

    def decisions(self, review: ReviewedGame) -> Iterator[Decision]:
        for index, move in enumerate(review.moves):
            yield Decision(
                index,
                move.player,
                move.loss,
                move.verdict,
                self.phase(review, index),
                self.error(move) if move.verdict else None,
                move.extra.get("clock"),
                action=str(move.move) if move.verdict in ("mistake", "blunder") else None,
            )

    def phase(self, review: ReviewedGame, index: int) -> str:
        """The move's own `phase`, or else its third of the game."""
        share = self.phases[len(self.phases) * index // len(review.moves)]
        return str(review.moves[index].extra.get("phase") or share)

    def error(self, move: ReviewedMove) -> str | None:
        known = {"loses by force": "allowed a forced win", "misses a forced win": "missed win"}
        return known.get(move.comment)

    def fault(self, judgement: Judgement) -> str:
        """What is wrong with a puzzle's answer, in words that do not give away the solution."""
        best = judgement.best_label, str(judgement.best.move)
        sentences = re.split(r"(?<=\.) ", judgement.comment)
        return " ".join(one for one in sentences if not any(name in one for name in best))


def coach_of(game: GameType) -> Coach:
    """The game's own coach, or the generic one."""
    coach: Coach = (game.ability("coach") if game.can("coach") else Coach)(game)
    return coach


def text_key(text: str) -> int:
    """A signed 64-bit hash that is the same on every machine."""
    digest = hashlib.blake2b(text.encode(errors="replace"), digest_size=8).digest()
    return int.from_bytes(digest, "big", signed=True)


def occasion_of(
    date: str | None, marks: Sequence[str], titles: Sequence[str], plies: int
) -> list[str]:
    """When and where a game was played, with "" for what is not known.

    `marks`, such as the round, always count. Each database words `titles`, such as the event, in
    its own way, so they count only for a game that is short or has no date.
    """
    moment = [*re.split("[- ]", date or ""), "", "", ""][:4]
    counted = plies < SHORT_GAME_PLIES or not date
    return [*moment, *marks, *(title if counted else "" for title in titles)]


def iso_date(written: str) -> str | None:
    """A date with the year first, and perhaps a time, as "2024-03-09" or "2024-03-09 18:05:00".

    An unknown month or day is left off: PGN's "2024.??.??" is "2024".
    """
    if not (found := _DATE.match(written.strip())):
        return None
    known = list(takewhile(bool, (int(part or 0) for part in found.groups()[:3])))
    year, month, day = [*known, 1, 1][:3] if known else (0, 0, 0)
    hour, minute, second = (int(part or 0) for part in found.groups()[3:])
    try:
        moment = datetime.datetime(year, month, day, hour, minute, second)
    except ValueError:
        return None
    timed = found[4] and len(known) == 3
    return moment.isoformat(" ") if timed else moment.isoformat()[: 1 + 3 * len(known)]
