"""Turns each event of a recorded game into reviewed decisions."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from plywise.game import Limit, Request
from plywise.games.backgammon.analyst import cube_decision
from plywise.games.backgammon.engine.ranking import Choice, Ranking
from plywise.games.backgammon.notation import ids
from plywise.games.backgammon.position import (
    BEAVER,
    CUBE_ACTIONS,
    NO_DOUBLE,
    NOT_ROLLED,
    PASS,
    TAKE,
    Position,
)
from plywise.games.backgammon.records.record import Event, on_roll
from plywise.games.backgammon.results import (
    ListedMove,
    ReviewedDecision,
)
from plywise.games.backgammon.review.judge import BackgammonJudge
from plywise.games.backgammon.review.phases import phase_of
from plywise.games.backgammon.review.summary import (
    is_cube_decision,
    is_play_decision,
)
from plywise.games.backgammon.rules.board import START
from plywise.games.backgammon.rules.movegen import HIGH_DIE, LOW_DIE, ROLL_CHANCE

LISTED = 5
_NOT_JUDGED = "An illegal play, which stood and is not judged."


def _cube_error(played: int, best: int) -> str:
    if played == NO_DOUBLE or (played, best) == (TAKE, BEAVER):
        return f"missed {CUBE_ACTIONS[best]}"
    return f"wrong {CUBE_ACTIONS[TAKE if best == PASS else played]}"


class GameReview:
    """Takes one game's events in order."""

    def __init__(self, judge: BackgammonJudge, request: Request) -> None:
        self._judge, self._request = judge, request
        self._analyst, self._notation = judge.analyst, judge.analyst.notation
        self._engine = judge.analyst.engine(request.options)
        self._plays = 0

    def decisions(self, event: Event, number: int) -> Iterator[ReviewedDecision]:
        """A play is preceded by the decision not to double, if that was an error."""
        position, cube = event.position, None
        if position.roll == NOT_ROLLED:
            yield self._reviewed(event, number)
            return
        before = position._replace(roll=NOT_ROLLED)
        if before.may_double() and number > 0:
            waited = self._reviewed(Event(before, NO_DOUBLE), number)
            if waited.verdict:
                yield waited
            elif cube := waited.cube:
                cube["loss"], cube["counted"] = waited.loss, waited.counted
        luck = self._luck(before, position.roll, number == 0 and position.board == START)
        yield replace(self._reviewed(event, number), luck=luck, cube=cube)
        self._plays += 1

    def _reviewed(self, event: Event, number: int) -> ReviewedDecision:
        position, move, dice = event.position, event.move, event.position.dice()
        ranking = self._judge.rank(position, move, self._request)
        # An illegal play is not judged, so it is weighed as if it were the best.
        chosen = ranking.choices[0] if move is None else ranking.choice(move)
        best, played = (self._analyst.valued(position, one) for one in (ranking.choices[0], chosen))
        judgement, equity = self._judge.weigh(position, best, played), chosen.equity
        if event.stood:
            equity = -self._judge.rank(event.stood, None, self._request).choices[0].equity
        pips, xgid = [side.pips() for side in position.sides()], ids.xgid(position)
        listed = [one for at, one in enumerate(ranking.choices) if at < LISTED or one is chosen]
        rolled = "{}{}: ".format(*dice) if dice else ""
        return ReviewedDecision(
            move=event.name,
            best=best.move,
            loss=judgement.loss,
            verdict=judgement.verdict,
            player=position.actor(),
            label=f"{self._plays + 1}. {rolled}{event.name}",
            position=self._notation.format(position),
            advantage=self._analyst.advantage(equity) * self._notation.sign(position) + 0.0,
            best_label=judgement.best_label,
            comment=_NOT_JUDGED if event.stood else judgement.comment,
            kind="play" if dice else "cube",
            event=number,
            counted=self._counts(event, ranking),
            judge=chosen.judge,
            phase=phase_of(position.board),
            error=_cube_error(chosen.move, best.code) if judgement.verdict and not dice else None,
            illegal=True if event.stood else None,
            dice=list(dice) if dice else None,
            cube=cube_decision(position, ranking),
            xgid=xgid,
            pips=pips,
            position_label=f"pips {pips[0]}-{pips[1]}  {xgid}",
            evaluation=f"{equity:+.3f}",
            value=round(equity, 4) + 0.0,
            rank=None if event.stood else ranking.choices.index(chosen) + 1,
            candidates=[self._listed(position, choice) for choice in listed],
        )

    def _counts(self, event: Event, ranking: Ranking) -> bool:
        if event.position.roll == NOT_ROLLED:
            return event.move != NO_DOUBLE or is_cube_decision(ranking)
        # The filters may have left only the best play at the full depth.
        unsearched = self._engine.rank(event.position, Request(Limit(depth=1)))
        return not event.stood and (is_play_decision(ranking) or is_play_decision(unsearched))

    def _listed(self, position: Position, choice: Choice) -> ListedMove:
        return {
            "move": self._notation.name(position, choice.move),
            "value": round(choice.equity, 4) + 0.0,
            "depth": choice.depth,
            "judge": choice.judge,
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
