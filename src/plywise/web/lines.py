"""Puts an analyst's answers in the terms that a page shows: labelled lines and verdicts."""

from collections.abc import Sequence
from dataclasses import replace

from plywise.base.analyst import Analyst, EngineAnalysis, SampledCandidate
from plywise.base.judge import judge_of
from plywise.base.notation import Notation
from plywise.game import Analysis, Game, MoveName, Report, Request
from plywise.web import schemas

MAX_LINE_STEPS = 16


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
            first_value=analyst.value_label(replace(candidate, value=sign * candidate.value + 0.0)),
            note=candidate.evidence if isinstance(candidate, SampledCandidate) else "",
            advantage=sign * analyst.advantage(candidate.value),
        )
        for candidate in report.moves
    ]
    explained = analyst.game.can("trained_engine")
    note = report.explanation if explained and isinstance(report, EngineAnalysis) else ""
    advantage = sign * analyst.advantage(report.value)
    return schemas.AnalysisUpdate(
        done=done,
        report=report.to_json(),
        lines=lines,
        advantage=advantage,
        side=int(sign < 0),
        note=note,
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


def judge(
    analyst: Analyst, position: Game, history: Sequence[Game], action: str
) -> schemas.Judgement:
    """Judges a move that is about to be played, just as a review would."""
    judged = judge_of(analyst.game, analyst).assess(position, action, Request(history=history))
    return schemas.Judgement(
        label=judged.label,
        best=str(judged.best.move),
        best_label=judged.best_label,
        loss=judged.loss,
        verdict=judged.verdict,
        comment=judged.comment,
    )
