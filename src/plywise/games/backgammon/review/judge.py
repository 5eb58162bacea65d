"""Judges a play or a cube action by the equity that it loses."""

from dataclasses import replace

from plywise.base.judge import Judge, Judgement
from plywise.errors import IllegalMoveError
from plywise.game import Candidate, Limit, Request
from plywise.games.backgammon.analyst import BackgammonAnalyst
from plywise.games.backgammon.engine.ranking import Ranking, cube_ranking
from plywise.games.backgammon.position import (
    CUBE_ACTIONS,
    DOUBLE,
    NO_DOUBLE,
    NOT_ROLLED,
    RACCOON,
    Position,
)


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

    def rank(self, position: Position, move: int | None, request: Request) -> Ranking:
        """All the choices, with `move` searched as deeply as the best."""
        # Searching as if the double were on offer also weighs one that can gain nothing.
        searched = position.play(DOUBLE) if move == DOUBLE else position
        request = replace(self.limited(request), top=None)
        ranking = self.analyst.engine(request.options).rank(searched, request, move)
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
        return f"{name} is worth {value:+.3f}, {judgement.loss:.3f} more."
