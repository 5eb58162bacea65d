"""Judges a game that was played here. One with no reviewer is judged through its analyst."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import closing
from typing import Any

from plywise.base.analyst import Analyst
from plywise.base.game_type import GameType
from plywise.base.review import ReviewedGame, ReviewedMove
from plywise.base.session import RESIGN, Session
from plywise.base.verdicts import tally, verdict_of
from plywise.game import CHANCE, Analysis, Limit, Progress, Request
from plywise.study.review.files import ReviewRun, Upload

USUAL_LIMIT = Limit(time=0.2)


def review_session(
    game: GameType,
    session: Session,
    players: Sequence[str],
    limit: Limit,
    progress: Progress | None = None,
) -> list[ReviewedGame]:
    """Judges a game that was played here, or each game of a match."""
    if not game.can("reviewer"):
        return [judge_session(game, session, players, limit, progress)]
    record = Upload("the game", session.record(players).encode())
    return [judged.game for judged in ReviewRun(record, limit, {}, progress).games(workers=1)]


def judge_session(
    game: GameType,
    session: Session,
    players: Sequence[str],
    limit: Limit,
    progress: Progress | None = None,
) -> ReviewedGame:
    """Judges each move. Its `loss` is in points of winning chances, from 0 to 100."""
    limit = USUAL_LIMIT if limit.unset else limit
    steps = [step for step in session.steps if not step.action.startswith(RESIGN)]
    replay = session.replayed(0)
    moves: list[ReviewedMove] = []
    with closing(game.analyst()) as analyst:
        for step in steps:
            moves.append(judge_action(analyst, replay, step.action, limit))
            replay.apply(step.action)
            if progress:
                progress("Reviewing", len(moves), len(steps))
    summary = [
        {"player": name} | tally([move for move in moves if move.player == side])
        for side, name in enumerate(players)
    ]
    final = session.notation.format(replay.position)
    return ReviewedGame(game.name, list(players), moves, summary, final)


def judge_action(analyst: Analyst, session: Session, action: str, limit: Limit) -> ReviewedMove:
    """Judges an action that is about to be taken in a game in progress."""
    notation, position, side = session.notation, session.position, session.turn
    move = notation.parse_move(position, action)
    after = position.play(move)
    # The value of a move that leads to dice is found from this side of them, free of luck.
    top = len(notation.legal(position)) if after.player == CHANCE else None
    analysis = _analyse(analyst, position, Request(limit, top=top, history=session.history))
    best = analysis.moves[0]
    value = next((option.value for option in analysis.moves if option.code == move), None)
    if value is None:
        history = [*session.history, position]
        reply = _analyse(analyst, after, Request(limit, history=history)).value
        value = reply if after.player == side else -reply
    loss = max(0.0, 50 * (analyst.advantage(best.value) - analyst.advantage(value)))
    return ReviewedMove(
        move=notation.name(position, move),
        best=best.move,
        loss=round(loss, 2),
        verdict=verdict_of(round(loss, 2)),
        player=side,
        label=f"{len(session.steps) + 1}. {notation.label(position, move)}",
        position=notation.format(position),
        advantage=analyst.advantage(value) * (1 - 2 * side) + 0.0,
        best_label=notation.label(position, best.code),
    )


def _analyse(analyst: Analyst, position: Any, request: Request) -> Analysis:
    analysis = analyst.analyse(position, request)
    if analysis.interrupted:
        raise KeyboardInterrupt
    assert isinstance(analysis, Analysis)
    return analysis
