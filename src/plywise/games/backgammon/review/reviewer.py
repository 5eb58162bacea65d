"""Judges every play and cube decision of recorded games."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import cast

from plywise.base.game_type import GameType
from plywise.base.review import Evidence, Problem, ReviewedGame
from plywise.game import Json, Limit, Progress, Request
from plywise.games.backgammon.records import mat, sgf
from plywise.games.backgammon.records.record import GameRecord
from plywise.games.backgammon.results import (
    ReviewedBackgammonGame,
    ReviewedDecision,
)
from plywise.games.backgammon.review.decisions import GameReview
from plywise.games.backgammon.review.judge import BackgammonJudge
from plywise.games.backgammon.review.summary import (
    combined,
    summary_of,
)
from plywise.games.backgammon.rules.stakes import Terms

_AS_MONEY = (
    'Galaxy\'s "16 point match" of one game is read as a money game with the Jacoby rule; '
    "--galaxy-16 match reads it as a match"
)
_AS_MATCH = 'Galaxy\'s "16 point match" of one game is read as a match, as --galaxy-16 asks'


def _title(terms: Terms) -> str:
    if not terms.length:
        return "Money game" + ", Jacoby rule" * terms.jacoby
    return (
        "{}-{} in a match to {}".format(*terms.score, terms.length) + ", Crawford" * terms.crawford
    )


class BackgammonReviewer:
    suffix = ".sgf"

    def __init__(self, game: GameType) -> None:
        self.game = game
        self._judge = BackgammonJudge(game)

    def recognises(self, text: str) -> Evidence:
        if sgf.recognises(text):
            return Evidence.CERTAIN
        return Evidence.DISTINCT if mat.recognises(text) else Evidence.NONE

    def count(self, text: str) -> int:
        return sgf.count(text) if sgf.recognises(text) else mat.count(text)

    def read(self, text: str, options: Mapping[str, object]) -> Iterator[GameRecord | Problem]:
        if sgf.recognises(text):
            return sgf.read(text)
        return mat.read(text, galaxy_money=self.game.option(options, "galaxy_16") == "money")

    def judge(
        self,
        record: GameRecord,
        limit: Limit,
        options: Mapping[str, object],
        progress: Progress | None = None,
    ) -> ReviewedBackgammonGame:
        review = GameReview(self._judge, Request(limit, options=options))
        moves: list[ReviewedDecision] = []
        for number, event in enumerate(record.events):
            moves += review.decisions(event, number)
            if progress:
                progress("Reviewing", number + 1, len(record.events))
        terms = record.start.terms
        reading = _AS_MATCH if terms.length else _AS_MONEY
        return ReviewedBackgammonGame(
            self.game.name,
            list(record.players),
            list(moves),
            [summary_of(name, at, moves, terms.length) for at, name in enumerate(record.players)],
            self.game.notation.format(record.position),
            _title(terms),
            length=terms.length,
            score_before=list(terms.score),
            winner=record.winner,
            points=record.points,
            date=record.date,
            reading=reading if record.nominal_length else None,
        )

    def totals(self, games: Sequence[ReviewedGame]) -> Json:
        """For the first game's players, whichever columns they have in later ones."""
        games = cast(Sequence[ReviewedBackgammonGame], games)
        players, score = games[0].players, list(games[0].score_before)
        summaries: tuple[list[Json], list[Json]] = ([], [])
        for game in games:
            sides = (1, 0) if game.players == players[::-1] != players else (0, 1)
            for column, side in enumerate(sides):
                summaries[side].append(game.summary[column])
                if game.length:
                    score[side] = game.score_before[column]
                score[side] += game.points if game.winner == column else 0
        lengths = [game.length for game in games]
        summary = [combined(name, summaries[side], lengths) for side, name in enumerate(players)]
        totals = {"players": players, "length": lengths[0], "score": score, "summary": summary}
        reading = next((game.reading for game in games if "reading" in game.extra), None)
        return totals | ({"reading": reading} if reading else {})

    def annotate(self, record: GameRecord, review: ReviewedGame) -> str:
        comments: dict[int, str] = {}
        for move in cast(list[ReviewedDecision], review.moves):
            if move.comment:
                told = f"{(move.verdict or 'note').capitalize()}: {move.comment} {move.xgid}"
                comments[move.event] = f"{comments.get(move.event, '')} {told}".strip()
        return sgf.game_text(record, comments)
