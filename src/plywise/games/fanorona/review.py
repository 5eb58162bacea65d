"""Judges each turn of a recorded game, and names the chain that was missed."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import cast

from plywise.base.judge import Judge, Judgement
from plywise.base.review import Evidence, Problem, ReviewedMove
from plywise.base.reviewer import RecordedGame, RecordReviewer
from plywise.game import Game, Json, Limit, MoveName, Request, own_key
from plywise.games.fanorona import records
from plywise.games.fanorona.rules import Position

HASH_MB = 8
_MARKS = {"inaccuracy": "?!", "mistake": "?", "blunder": "??"}


@dataclass(frozen=True)
class ReviewedTurn(ReviewedMove):
    taken: int = own_key()
    missed: MoveName | None = own_key(always=True)
    """The better turn, if it captures."""


class FanoronaJudge(Judge[Position]):
    usual_limit = Limit(nodes=300_000)

    def limited(self, request: Request | None) -> Request:
        request = super().limited(request)
        return replace(request, options={"hash": HASH_MB, **request.options})

    def comment(self, position: Position, judgement: Judgement) -> str:
        best, played = judgement.best, judgement.played
        taken, most = int(position.gain(played.code)), int(position.gain(best.code))
        if not (judgement.verdict or (judgement.loss and most > taken)):
            return ""
        words = f"{best.move} was better"
        if most > taken:
            words = f"Missed {best.move}, which takes {most} stones instead of {taken}"
        if best.plies and best.value > 0:
            words += ", and wins by force"
        after = position.play(played.code)
        if len(played.line) == 1:
            return f"{words}. This ends the game." if played.plies else f"{words}."
        reply = played.line[1]
        if played.plies and played.value < 0:
            return f"{words}. Now {reply} wins by force."
        if lost := int(after.gain(self.notation.parse_move(after, str(reply)))):
            return f"{words}. Now {reply} takes {lost}."
        return f"{words}."


class FanoronaReviewer(RecordReviewer):
    suffix = records.SUFFIX

    def recognises(self, text: str) -> Evidence:
        return Evidence.DISTINCT if records.starts_with_capture(text) else Evidence.NONE

    def read(self, text: str, options: Mapping[str, object]) -> Iterator[RecordedGame | Problem]:
        for record in records.split(text):
            yield from self.checked(record)

    def numbered(self, start: Game, index: int, label: str) -> str:
        return records.numbered(cast(Position, start), index, label)

    def detailed(self, move: ReviewedMove, position: Game, judgement: Judgement) -> ReviewedTurn:
        gain, best = cast(Position, position).gain, judgement.best
        missed = best.move if move.loss and gain(best.code) else None
        return ReviewedTurn(**vars(move), taken=int(gain(judgement.played.code)), missed=missed)

    def summary(self, moves: Sequence[ReviewedMove]) -> Json:
        return super().summary(moves) | {"taken": sum(move.extra["taken"] for move in moves)}

    def write(self, record: RecordedGame, judged: Sequence[ReviewedMove] = ()) -> str:
        turns = list(record.moves)
        for index, move in enumerate(judged):
            if move.verdict:
                told = f"{move.verdict}, {move.loss:.0f} points. {move.comment}"
                turns[index] += f"{_MARKS[move.verdict]}  # {told}"
        return records.write(self.notation.read(record.start), record.tags, turns)
