"""Reads and reviews the `Tag: value` records of any game that has a tree."""

from __future__ import annotations

import random
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from plywise.base import record as records
from plywise.base.game_type import GameType
from plywise.base.judge import Judgement, judge_of
from plywise.base.record import Line, TaggedRecord
from plywise.base.review import Evidence, Problem, ReviewedGame, ReviewedMove, Reviewer, tally
from plywise.base.session import RESIGN, roll
from plywise.errors import InputError, LimitError, MoveError, PositionError
from plywise.game import CHANCE, Game, Json, Limit, Progress, Request, own_key

MAX_MOVES = 10_000

_MOVE_NUMBER = re.compile(r"(?:^| )[0-9]{1,5}[.)…]+(?= |$)")
_RESIGNATION = re.compile(rf"{RESIGN}(?: [01])?", re.IGNORECASE)


@dataclass
class RecordedGame:
    """A game whose moves are known to be legal."""

    tags: dict[str, str]
    start: str | None = None
    """The position, or None for the usual start."""
    moves: list[str] = field(default_factory=list)
    """By name, with the chance events among them."""
    complete: bool = True
    """False if the reading stopped at a fault."""

    @property
    def score(self) -> float | None:
        """For player 0, if the record gives it."""
        with suppress(InputError):
            return records.score_of(self.tags.get("Result", ""))
        return None


@dataclass(frozen=True)
class ReviewedRecord(ReviewedGame):
    result: str = own_key()


class RecordReviewer:
    """A game with a format of its own overrides `recognises` and `read`."""

    suffix = ".txt"

    def __init__(self, game: GameType) -> None:
        self.game = game
        self.notation = game.notation

    def recognises(self, text: str) -> Evidence:
        return Evidence.NONE

    def read(self, text: str, options: Mapping[str, object]) -> Iterator[RecordedGame | Problem]:
        for record in records.read(text, re.compile("") if not records.by_game(text) else None):
            yield from self.checked(record)

    def checked(self, record: TaggedRecord) -> Iterator[RecordedGame | Problem]:
        """A game with a bad move is kept up to that move, and comes after its problem."""
        game, line = RecordedGame(record.tags), record.line
        try:
            record.check()
            if len(record.actions) > MAX_MOVES:
                raise LimitError(f"a game may have at most {MAX_MOVES:,} moves")
            game.start = self._start(record.tags.get("Start", ""))
            replay = _Replay(self, game)
            for action in record.actions:
                line = action.number
                replay.follow(action)
            replay.finish()
        except LimitError as error:
            raise LimitError(f"game {record.number}, line {line}: {error}") from None
        except InputError as error:
            yield Problem(str(error), record.number, line)
            if not game.moves:
                return
            game.complete = False
        yield game

    def _start(self, written: str) -> str | None:
        if written.lower() in ("", records.USUAL_START):
            return None
        try:
            self.notation.read(written)
        except PositionError as error:
            # The first release wrote the start as it was typed, with spaces for its line ends.
            with suppress(PositionError):
                return self.notation.format(self.notation.read(written.replace(" ", "\n")))
            raise error
        return written

    def positions(self, record: RecordedGame) -> list[Game]:
        """From the start to the end: one more than the moves."""
        positions = [self.notation.read(record.start)]
        for name in record.moves:
            positions.append(positions[-1].play(self.notation.parse_move(positions[-1], name)))
        return positions

    def judge(
        self,
        record: RecordedGame,
        limit: Limit,
        options: Mapping[str, object],
        progress: Progress | None = None,
    ) -> ReviewedGame:
        judge, positions = judge_of(self.game), self.positions(record)
        moves: list[ReviewedMove] = []
        for ply, (position, name) in enumerate(zip(positions, record.moves, strict=False)):
            if position.player != CHANCE:
                request = Request(limit, history=positions[:ply], options=options)
                judgement = judge.assess(position, name, request)
                chosen = judgement if judgement.loss else replace(judgement, best=judgement.played)
                move = ReviewedMove(
                    move=judgement.played.move,
                    best=chosen.best.move,
                    loss=judgement.loss,
                    verdict=judgement.verdict,
                    player=position.player,
                    label=self.numbered(positions[0], len(moves), judgement.label),
                    position=self.notation.format(position),
                    advantage=judge.analyst.advantage(judgement.played.value)
                    * self.notation.sign(position)
                    + 0.0,
                    best_label=judge.label(position, chosen.best),
                    comment=judgement.comment,
                )
                moves.append(self.detailed(move, position, judgement))
            if progress:
                progress("Reviewing", ply + 1, len(record.moves))
        players = records.players_of(record.tags, self.notation.sides[: self.game.entry.players])
        summary = [
            {"player": name} | self.summary([move for move in moves if move.player == side])
            for side, name in enumerate(players)
        ]
        final = self.notation.format(positions[-1])
        title = record.tags.get("Event", "")
        name, result = self.name_of(positions[0]), records.result_text(record.score)
        return ReviewedRecord(name, players, moves, summary, final, title, result=result)

    def name_of(self, position: Game) -> str:
        """A start position may be on another board than the game's usual one."""
        return str(position.game_name()) if hasattr(position, "game_name") else self.game.name

    def numbered(self, start: Game, index: int, label: str) -> str:
        return f"{index + 1}. {label}"

    def detailed(self, move: ReviewedMove, position: Game, judgement: Judgement) -> ReviewedMove:
        """The move with the game's own keys."""
        return move

    def summary(self, moves: Sequence[ReviewedMove]) -> Json:
        mean = sum(move.loss for move in moves) / max(1, len(moves))
        return tally(moves) | {"mean_loss": round(mean, 2)}

    def totals(self, games: Sequence[ReviewedGame]) -> Json:
        return {}

    def annotate(self, record: RecordedGame, review: ReviewedGame) -> str:
        return self.write(record, review.moves)

    def write(self, record: RecordedGame, judged: Sequence[ReviewedMove] = ()) -> str:
        moves, lines = iter(judged), []
        for position, name in zip(self.positions(record), record.moves, strict=False):
            move = None if position.player == CHANCE else next(moves, None)
            comment = ""
            if move and move.verdict:
                comment = f"{move.verdict}, {move.loss:.0f} points. {move.best_label} was best."
            lines.append(records.action_line(name, position.player, comment))
        tags = record.tags | {"Start": record.start}
        return records.write(records.game_tag(self.game), tags, lines)


def reviewer_of(game: GameType) -> Reviewer:
    """The game's own reviewer, or the generic one."""
    own = game.ability("reviewer") if game.can("reviewer") else RecordReviewer
    reviewer: Reviewer = own(game)
    return reviewer


class _Replay:
    """Plays a record's actions into a RecordedGame."""

    def __init__(self, reviewer: RecordReviewer, game: RecordedGame) -> None:
        self._notation, self._numbered, self._game = reviewer.notation, reviewer.numbered, game
        self._positions = [self._notation.read(game.start)]
        seed = game.tags.get("Seed", "") if game.tags.get("Format", "1") == "1" else ""
        self._dice = random.Random(int(seed)) if re.fullmatch("[0-9]{1,20}", seed) else None
        self._throw()

    def follow(self, line: Line) -> None:
        """A line is one action, or several with spaces between, perhaps numbered."""
        if "#" in line.whole:
            with suppress(MoveError):
                return self._act(line.whole.partition("  #")[0].partition(" # ")[0])
        try:
            self._act(line.text)
        except MoveError:
            if not _RESIGNATION.fullmatch(line.text):
                self._follow_words(_MOVE_NUMBER.sub("", line.text).strip())

    def _follow_words(self, text: str) -> None:
        with suppress(MoveError):
            return self._act(text)
        for word in re.findall(rf"(?:{records.CHANCE_WORD})?\S+", text):
            self._act(word)

    def _act(self, text: str) -> None:
        *history, position = self._positions
        if result := self._notation.result(position, history):
            raise MoveError(f"the game is already over ({result.reason})")
        if position.player == CHANCE:
            if not text.lower().startswith(records.CHANCE_WORD):
                raise InputError(
                    "the dice are missing: a record needs a line such as `chance 4` for each "
                    "throw, or in format 1 the Seed of a finished game"
                )
            text = text[len(records.CHANCE_WORD) :]
        try:
            self._play(self._notation.parse_move(position, text))
        except MoveError as error:
            done = sum(earlier.player != CHANCE for earlier in history)
            label = self._numbered(self._positions[0], done, "").strip()
            raise MoveError(f"move {label} {error}") from None
        self._throw()

    def _play(self, move: int) -> None:
        if len(self._game.moves) >= MAX_MOVES:
            raise LimitError(f"a game may have at most {MAX_MOVES:,} moves")
        self._game.moves.append(str(self._notation.name(self._positions[-1], move)))
        self._positions.append(self._positions[-1].play(move))

    def _throw(self) -> None:
        """Format 1 holds no dice, but its seed gives them again."""
        while self._dice and (now := self._positions[-1]).player == CHANCE:
            if now.outcome() is not None:
                return
            self._play(roll(now, self._dice))

    def finish(self) -> None:
        *history, final = self._positions
        written, result = self._game.tags.get("Result", ""), self._notation.result(final, history)
        score = records.score_of(written)
        if result and score is not None and f"{score + 0.0:g}" != f"{result.score + 0.0:g}":
            found = f"{result.score:g} ({result.reason})"
            raise InputError(f"the result is given as {written}, but it is {found}")
        if result and score is None:
            self._game.tags["Result"] = f"{result.score:g} ({result.reason})"
