"""Puts an analyst's answers in the terms that a page shows: labelled lines and verdicts."""

from collections.abc import Sequence

from plywise.base import verdicts
from plywise.base.analyst import Analyst
from plywise.base.notation import Notation
from plywise.base.session import Session
from plywise.game import Analysis, Game, Limit, MoveName, Report
from plywise.study import review
from plywise.web import schemas

MAX_LINE_STEPS = 16
JUDGING_LIMIT = Limit(time=0.4)
POINTS_PER_ADVANTAGE = 50
"""Advantage runs from -1 to 1 where winning chances run from 0 to 100."""


def step(notation: Notation[Game], position: Game, move: int) -> schemas.Step:
    name, label = notation.name(position, move), notation.label(position, move)
    return schemas.Step(player=position.player, move=str(name), label=label)


def update(analyst: Analyst, position: Game, report: Report, done: bool) -> schemas.AnalysisUpdate:
    if not isinstance(report, Analysis):
        return schemas.AnalysisUpdate(done=done, report=report.to_json(), lines=[], advantage=None)
    sign = analyst.notation.sign(position)
    lines = [
        schemas.Line(
            steps=_steps(analyst.notation, position, candidate.line[:MAX_LINE_STEPS]),
            value=analyst.value_label(candidate),
            advantage=sign * analyst.advantage(candidate.value),
        )
        for candidate in report.moves
    ]
    advantage = sign * analyst.advantage(report.value)
    return schemas.AnalysisUpdate(
        done=done, report=report.to_json(), lines=lines, advantage=advantage
    )


def _steps(
    notation: Notation[Game], position: Game, names: Sequence[MoveName]
) -> list[schemas.Step]:
    steps = []
    for name in names:
        if position.outcome() is not None:
            break
        move = notation.parse_move(position, str(name))
        steps.append(step(notation, position, move))
        position = position.play(move)
    return steps


def judge(analyst: Analyst, session: Session, action: str) -> schemas.Judgement:
    """Judges a move that is about to be played, on a scale on which the game's blunder is one."""
    move = session.notation.parse_move(session.position, action)
    judged = review.judge_action(analyst, session, action, JUDGING_LIMIT)
    blunders = judged.loss / (POINTS_PER_ADVANTAGE * analyst.blunder)
    return schemas.Judgement(
        label=session.notation.label(session.position, move),
        best=str(judged.best),
        best_label=judged.best_label,
        loss=judged.loss,
        verdict=verdicts.verdict_of(blunders * verdicts.THRESHOLDS["blunder"]),
    )
