"""Judges a play or a cube action by the equity that it loses."""

from dataclasses import replace

from plywise.base.judge import Judge, Judgement
from plywise.errors import IllegalMoveError
from plywise.game import Candidate, Limit, Request
from plywise.games.backgammon import TRUNCATED_ROLLOUT
from plywise.games.backgammon.analyst import BackgammonAnalyst
from plywise.games.backgammon.engine.levels import ANALYSIS_LEVELS
from plywise.games.backgammon.engine.ranking import Ranking, cube_ranking
from plywise.games.backgammon.engine.rollout import RolloutPlan
from plywise.games.backgammon.position import (
    CUBE_ACTIONS,
    DOUBLE,
    NO_DOUBLE,
    NOT_ROLLED,
    RACCOON,
    Position,
)

SEEMING_ERROR = 0.004
"""A smaller loss is within the second look's own noise."""
MOST_RIVALS, RIVAL_MARGIN = 3, 0.02
"""The plays that are rolled out beside the one made: at most so many, this close to the best."""
CLEAR_LOSSES = (0.03, 0.08)
"""For each of these that a loss exceeds, half as many games settle it."""


class BackgammonJudge(Judge[Position]):
    analyst: BackgammonAnalyst
    thresholds = {"blunder": 0.12, "mistake": 0.06, "inaccuracy": 0.03}  # noqa: RUF012
    decimals = 4
    usual_limit = Limit(depth=3)
    usual_depth, depth_step = 3, 1

    def compare(
        self, position: Position, action: str, request: Request
    ) -> tuple[Candidate, Candidate]:
        move = self.notation.parse_move(position, action)
        if position.roll == NOT_ROLLED and move not in CUBE_ACTIONS:
            raise IllegalMoveError("a roll is nobody's choice: answer double or no double")
        ranking = self.rank(position, move, request)
        best, played = ranking.choices[0], ranking.choice(move)
        return self.analyst.valued(position, best), self.analyst.valued(position, played)

    def limited(self, request: Request | None) -> Request:
        """With no limit there is a second look. A limit that is given is all that is searched."""
        request = request or Request()
        if request.limit.unset:
            request = replace(
                request, options={"second_look": TRUNCATED_ROLLOUT, **request.options}
            )
        return super().limited(request)

    def rank(self, position: Position, move: int | None, request: Request) -> Ranking:
        """All the choices, with `move` looked at as closely as the best.

        As in XG, a move that seems to be an error gets a second look before it is called one.
        """
        request = replace(self.limited(request), top=None, seed=None)
        first = self._searched(position, move, request)
        level = ANALYSIS_LEVELS.get(request.options.get("second_look"))
        if move is None or level is None:
            return first
        loss = first.choices[0].equity - first.choice(move).equity
        if loss < SEEMING_ERROR:
            return first
        if not (plan := level.rollout):
            deeper = Limit(max(level.depth, first.depth))
            return self._searched(position, move, replace(request, limit=deeper))
        least = first.choices[0].equity - min(loss, RIVAL_MARGIN)
        rivals = [one.move for one in first.choices[:MOST_RIVALS] if one.equity >= least]
        games = plan.games // 2 ** sum(loss > clear for clear in CLEAR_LOSSES)
        plan = plan._replace(games=games, plays=list(dict.fromkeys([*rivals, move])))
        second = self._searched(position, move, replace(request, limit=Limit(first.depth)), plan)
        looked_at = {choice.move for choice in second.choices}
        others = [choice for choice in first.choices if choice.move not in looked_at]
        return replace(second, choices=second.choices + others)

    def _searched(
        self,
        position: Position,
        move: int | None,
        request: Request,
        plan: RolloutPlan | None = None,
    ) -> Ranking:
        # Searching as if the double were on offer also weighs one that can gain nothing.
        searched = position.play(DOUBLE) if move == DOUBLE else position
        ranking = self.analyst.engine(request.options).rank(searched, request, move, plan)
        if ranking.interrupted:
            raise KeyboardInterrupt
        if move == DOUBLE and ranking.cube:
            return cube_ranking(position, ranking.cube, ranking.depth, forced=True)
        if move == RACCOON:  # It doubles the stakes and changes nothing else.
            taken = ranking.choice(NO_DOUBLE)
            choices = [taken, taken._replace(move=RACCOON, equity=2 * taken.equity)]
            return Ranking(sorted(choices, key=lambda choice: -choice.equity), ranking.depth)
        return ranking

    def loss(self, best: Candidate, played: Candidate) -> float:
        return best.value - played.value

    def comment(self, position: Position, judgement: Judgement) -> str:
        if not judgement.verdict:
            return ""
        name, value = judgement.best_label.capitalize(), judgement.best.value
        name = "Taking the beaver" if judgement.played.code == RACCOON else name
        judge = judgement.played.extra["judge"]
        return f"{name} is worth {value:+.3f}, {judgement.loss:.3f} more ({judge})."
