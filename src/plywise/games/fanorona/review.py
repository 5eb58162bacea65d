"""Judges each turn of a recorded game, and names the chain that was missed."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from plywise.base.review import Problem, ReviewedGame, ReviewedMove
from plywise.base.verdicts import tally, verdict_of
from plywise.game import Analysis, Candidate, Json, Limit, Progress, Request
from plywise.games.fanorona import records
from plywise.games.fanorona.records import Record
from plywise.games.fanorona.rules import Position
from plywise.search import hooks

if TYPE_CHECKING:
    from plywise.base.game_type import GameType

USUAL_LIMIT = Limit(nodes=300_000)
HASH_MB = 8
_MARKS = {None: "", "inaccuracy": "?!", "mistake": "?", "blunder": "??"}


class FanoronaReviewer:
    """A turn's `loss` is in points of winning chances, from 0 to 100."""

    suffix = records.SUFFIX

    def __init__(self, game: GameType) -> None:
        self.notation = game.notation
        self.analyst = game.analyst()

    def recognises(self, text: str) -> bool:
        return records.recognises(text)

    def read(self, text: str) -> Iterator[Record | Problem]:
        return records.read(text)

    def judge(
        self,
        record: Record,
        limit: Limit,
        options: Mapping[str, Any],
        progress: Progress | None = None,
    ) -> ReviewedGame:
        self.analyst.reset()
        request = Request(
            USUAL_LIMIT if limit.unset else limit, options={"hash": HASH_MB, **options}
        )
        moves = []
        for index in range(len(record.moves)):
            moves.append(self._judge(record, index, request))
            if progress:
                progress("Reviewing", index + 1, len(record.moves))
        summary = [
            {"player": name} | _summary([move for move in moves if move.player == side])
            for side, name in enumerate(record.players)
        ]
        final = record.positions[-1]
        title = record.tags.get("Event", "")
        return ReviewedGame(
            final.game_name(), record.players, moves, summary, self.notation.format(final), title
        )

    def _judge(self, record: Record, index: int, request: Request) -> ReviewedMove:
        *history, position, after = record.positions[: index + 2]
        move, name = record.moves[index], self.notation.name(position, record.moves[index])
        analysis = self._analyse(position, replace(request, history=history))
        best, answer = analysis.moves[0], None
        value = best.value
        if position.play(best.code) != after:
            # Values swing with the depth, so both turns are searched as deep as each other.
            depth = request.limit.depth if best.plies else max(1, analysis.depth - 1)
            limit = replace(request.limit, depth=depth)
            answer = self._analyse(
                after, replace(request, limit=limit, history=[*history, position])
            )
            value = -answer.value
        loss = round(max(0.0, 50 * (best.value - value)), 2)
        verdict = verdict_of(loss)
        better = best.move if loss else name
        notable = verdict or (loss and position.gain(best.code) > position.gain(move))
        return ReviewedMove(
            move=name,
            best=better,
            loss=loss,
            verdict=verdict,
            player=position.player,
            label=records.numbered(record.positions[0], index, str(name)),
            position=self.notation.format(position),
            advantage=value * hooks.sign(position) + 0.0,
            best_label=str(better),
            comment=_comment(position, move, best, answer) if notable and answer else "",
            extra={
                "taken": int(position.gain(move)),
                "missed": best.move if loss and position.gain(best.code) else None,
            },
        )

    def _analyse(self, position: Position, request: Request) -> Analysis:
        analysis = self.analyst.analyse(position, request)
        if analysis.interrupted:
            raise KeyboardInterrupt
        assert isinstance(analysis, Analysis)
        return analysis

    def totals(self, games: Sequence[ReviewedGame]) -> Json:
        return {}

    def annotate(self, record: Record, review: ReviewedGame) -> str:
        turns = [f"{move.move}{_MARKS[move.verdict]}" for move in review.moves]
        comments = [
            f"{move.verdict}, {move.loss:.0f} points. {move.comment}" if move.verdict else ""
            for move in review.moves
        ]
        return records.write(record.positions[0], record.tags, turns, comments)


def _summary(moves: Sequence[ReviewedMove]) -> Json:
    mean = sum(move.loss for move in moves) / max(1, len(moves))
    return tally(moves) | {"mean_loss": round(mean, 2), "taken": sum(move.taken for move in moves)}


def _comment(position: Position, move: int, best: Candidate, answer: Analysis) -> str:
    taken, most = int(position.gain(move)), int(position.gain(best.code))
    words = f"{best.move} was better"
    if most > taken:
        words = f"Missed {best.move}, which takes {most} stones instead of {taken}"
    if best.plies and best.value > 0:
        words += ", and wins by force"
    if answer.result:
        return f"{words}. This ends the game: {answer.result.reason}."
    reply = answer.moves[0]
    if reply.plies and reply.value > 0:
        return f"{words}. Now {reply.move} wins by force."
    if lost := int(position.play(move).gain(reply.code)):
        return f"{words}. Now {reply.move} takes {lost}."
    return f"{words}."
