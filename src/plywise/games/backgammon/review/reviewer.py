"""Judges every play and cube decision of recorded games."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from plywise.base.game_type import GameType
from plywise.base.review import Problem, ReviewedGame, ReviewedMove, Verdict
from plywise.game import Json, Limit, Progress, Request
from plywise.games.backgammon.analyst import BackgammonAnalyst, cube_json
from plywise.games.backgammon.engine.ranking import Choice, Ranking, cube_ranking
from plywise.games.backgammon.engine.root import Engine
from plywise.games.backgammon.notation import ids
from plywise.games.backgammon.position import DOUBLE, NO_DOUBLE, NOT_ROLLED, Position
from plywise.games.backgammon.records import mat, sgf
from plywise.games.backgammon.records.replay import Event, GameRecord, on_roll
from plywise.games.backgammon.review.summary import (
    combined,
    is_cube_decision,
    is_play_decision,
    summary_of,
)
from plywise.games.backgammon.rules.board import START
from plywise.games.backgammon.rules.movegen import HIGH_DIE, LOW_DIE, ROLL_CHANCE
from plywise.games.backgammon.rules.stakes import Terms

USUAL_LIMIT = Limit(depth=3)
THRESHOLDS: dict[Verdict, float] = {"blunder": 0.12, "mistake": 0.06, "inaccuracy": 0.03}
LISTED = 5
_READINGS = {
    "money": 'Galaxy\'s "16 point match" of one game is read as a money game with the Jacoby rule; '
    "--galaxy-16 match reads it as a match",
    "match": 'Galaxy\'s "16 point match" of one game is read as a match; '
    "--galaxy-16 money reads it as a money game with the Jacoby rule",
}


class BackgammonReviewer:
    suffix = ".sgf"

    def __init__(self, game: GameType) -> None:
        self.game = game
        self._analyst = BackgammonAnalyst(game)

    def recognises(self, text: str) -> bool:
        return sgf.recognises(text) or mat.recognises(text)

    def count(self, text: str) -> int:
        return sgf.count(text) if sgf.recognises(text) else mat.count(text)

    def read(self, text: str) -> Iterator[GameRecord | Problem]:
        return sgf.read(text) if sgf.recognises(text) else mat.read(text)

    def judge(
        self,
        record: GameRecord,
        limit: Limit,
        options: Mapping[str, Any],
        progress: Progress | None = None,
    ) -> ReviewedGame:
        reading = _READINGS[self.game.option(options, "galaxy_16")] if record.nominal_length else ""
        if reading == _READINGS["match"]:
            record = record.under(Terms(record.nominal_length))
        judge = _Judge(self._analyst, self._analyst.engine(options), limit)
        moves: list[ReviewedMove] = []
        for number, event in enumerate(record.events):
            moves += judge.event(event, number)
            if progress:
                progress("Reviewing", number + 1, len(record.events))
        terms = record.start.terms
        at = "{}-{}".format(*terms.score) + (
            f" to {terms.length}" if terms.length else " for money"
        )
        title = at + ", Crawford" * terms.crawford
        if record.winner is not None:
            title += f": {record.players[record.winner]} wins {record.points}"
        return ReviewedGame(
            self.game.name,
            list(record.players),
            moves,
            [
                summary_of(name, side, moves, terms.length)
                for side, name in enumerate(record.players)
            ],
            self.game.notation.format(record.position),
            title,
            extra={
                "length": terms.length,
                "score_before": list(terms.score),
                "winner": record.winner,
                "points": record.points,
            }
            | ({"reading": reading} if reading else {}),
        )

    def totals(self, games: Sequence[ReviewedGame]) -> Json:
        """For the first game's players, whichever columns they have in later ones."""
        players, score = games[0].players, list(games[0].score_before)
        summaries: tuple[list[Json], list[Json]] = ([], [])
        lengths = [game.length for game in games]
        for game in games:
            sides = (1, 0) if game.players == players[::-1] != players else (0, 1)
            for column, side in enumerate(sides):
                summaries[side].append(game.summary[column])
                if game.length:
                    score[side] = game.score_before[column]
                score[side] += game.points if game.winner == column else 0
        summary = [
            combined(name, parts, lengths) for name, parts in zip(players, summaries, strict=True)
        ]
        totals = {"players": players, "length": lengths[0], "score": score, "summary": summary}
        reading = next((game.reading for game in games if "reading" in game.extra), None)
        return totals | ({"reading": reading} if reading else {})

    def annotate(self, record: GameRecord, review: ReviewedGame) -> str:
        if review.length != record.start.terms.length:
            record = record.under(Terms(review.length))
        comments: dict[int, str] = {}
        for move in review.moves:
            if move.comment:
                told = f"{(move.verdict or 'note').capitalize()}: {move.comment} {move.xgid}"
                comments[move.event] = f"{comments.get(move.event, '')} {told}".strip()
        return sgf.game_text(record, comments)


class _Judge:
    def __init__(self, analyst: BackgammonAnalyst, engine: Engine, limit: Limit) -> None:
        self._analyst = analyst
        self._notation = analyst.notation
        self._engine = engine
        self._request = Request(USUAL_LIMIT if limit.unset else limit)
        self._plays = 0

    def _rank(self, position: Position, include: int | None = None) -> Ranking:
        ranking = self._engine.rank(position, self._request, include)
        if ranking.interrupted:
            raise KeyboardInterrupt
        return ranking

    def event(self, event: Event, number: int) -> Iterator[ReviewedMove]:
        """A play is preceded by the decision not to double, if that was an error."""
        position = event.position
        if position.roll == NOT_ROLLED:
            assert event.move is not None
            yield self._cube_action(position, event.move, number)
            return
        before = position._replace(roll=NOT_ROLLED)
        opening = number == 0 and position.board == START
        extra: Json = {"luck": self._luck(before, position.roll, opening)}
        if before.may_double() and number > 0:
            waited = self._cube_action(before, NO_DOUBLE, number)
            if waited.verdict:
                yield waited
            else:
                extra["cube"] = waited.cube | {"loss": waited.loss, "counted": waited.counted}
        play = self._play(event, number)
        self._plays += 1
        yield replace(play, extra=play.extra | extra)

    def _cube_action(self, position: Position, action: int, number: int) -> ReviewedMove:
        # Searching as if the double were on offer also weighs one that can gain nothing.
        offered = position.play(DOUBLE) if action == DOUBLE else position
        ranking = self._rank(offered)
        assert ranking.cube
        if action == DOUBLE:
            ranking = cube_ranking(position, ranking.cube, ranking.depth, forced=True)
        chosen = next(choice for choice in ranking.choices if choice.move == action)
        counted = action != NO_DOUBLE or is_cube_decision(ranking)
        extra = {"kind": "cube", "counted": counted, "cube": cube_json(position, ranking)}
        name = self._notation.name(position, action)
        return self._reviewed(position, name, ranking, chosen, extra | {"event": number})

    def _play(self, event: Event, number: int) -> ReviewedMove:
        position = event.position
        ranking = self._rank(position, event.move)
        extra = {"kind": "play", "dice": list(position.dice() or ()), "event": number}
        if event.move is None:
            chosen = self._illegal(event, ranking)
            extra |= {"counted": False, "illegal": True}
        else:
            chosen = next(choice for choice in ranking.choices if choice.move == event.move)
            unsearched = self._engine.rank(position, Request(Limit(depth=1)))
            extra["counted"] = is_play_decision(ranking) or is_play_decision(unsearched)
        return self._reviewed(position, event.name, ranking, chosen, extra)

    def _illegal(self, event: Event, ranking: Ranking) -> Choice:
        """What the board that stood is worth."""
        assert event.stood
        best = self._rank(event.stood).choices[0]
        return Choice(best.move, -best.equity, best.chances.flipped(), ranking.depth)

    def _reviewed(
        self, position: Position, name: str, ranking: Ranking, chosen: Choice, extra: Json
    ) -> ReviewedMove:
        player, best, illegal = position.actor(), ranking.choices[0], "illegal" in extra
        best_name, xgid = self._notation.name(position, best.move), ids.xgid(position)
        loss = 0.0 if illegal else round(max(0.0, best.equity - chosen.equity), 4)
        verdict = next((verdict for verdict, least in THRESHOLDS.items() if loss >= least), None)
        comment = "An illegal play, which stood and is not judged." if illegal else ""
        if verdict:
            comment = f"{best_name.capitalize()} is worth {best.equity:+.3f}, {loss:.3f} more."
        pips = [side.pips() for side in position.sides()]
        rolled = "{}{}: ".format(*position.dice()) if position.dice() else ""  # type: ignore[misc]
        listed = [
            one for place, one in enumerate(ranking.choices) if place < LISTED or one is chosen
        ]
        return ReviewedMove(
            move=name,
            best=best_name,
            loss=loss,
            verdict=verdict,
            player=player,
            label=f"{self._plays + 1}. {rolled}{name}",
            position=self._notation.format(position),
            advantage=self._analyst.advantage(chosen.equity) * (1 - 2 * player) + 0.0,
            best_label=best_name,
            comment=comment,
            extra=extra
            | {
                "xgid": xgid,
                "pips": pips,
                "position_label": f"pips {pips[0]}-{pips[1]}  {xgid}",
                "evaluation": f"{chosen.equity:+.3f}",
                "value": round(chosen.equity, 4) + 0.0,
                "rank": None if illegal else ranking.choices.index(chosen) + 1,
                "candidates": [self._candidate(position, choice) for choice in listed],
            },
        )

    def _candidate(self, position: Position, choice: Choice) -> Json:
        return {
            "move": self._notation.name(position, choice.move),
            "value": round(choice.equity, 4) + 0.0,
            "depth": choice.depth,
            "chances": choice.chances.to_json(),
        }

    def _luck(self, before: Position, roll: int, opening: bool) -> float:
        """A roll's equity less the mean. An opening roll is no double, and either side's."""
        values = self._engine.roll_values(before)
        mean = ROLL_CHANCE @ values
        if opening:
            theirs = self._engine.roll_values(on_roll(before, 1 - before.turn))
            mean = np.mean((values - theirs)[HIGH_DIE != LOW_DIE]) / 2
        return round(float(values[roll] - mean), 4) + 0.0
