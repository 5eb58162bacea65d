"""Judges a game that was played here."""

from collections.abc import Sequence

from plywise.base.analyst import Analyst
from plywise.base.game_type import GameType
from plywise.base.judge import Judge
from plywise.base.review import ReviewedGame, ReviewedMove
from plywise.base.session import Session
from plywise.game import Limit, Progress, Request
from plywise.study.review.files import ReviewRun
from plywise.study.review.sources import Upload


def review_session(
    game: GameType,
    session: Session,
    players: Sequence[str],
    limit: Limit,
    progress: Progress | None = None,
) -> list[ReviewedGame]:
    """Judges a game that was played here, or each game of a match."""
    record = Upload("the game", session.record(players).encode())
    return [judged.game for judged in ReviewRun(record, limit, {}, progress, game).games(workers=1)]


def judge_session(
    game: GameType,
    session: Session,
    players: Sequence[str],
    limit: Limit,
    progress: Progress | None = None,
) -> ReviewedGame:
    return review_session(game, session, players, limit, progress)[0]


def judge_action(analyst: Analyst, session: Session, action: str, limit: Limit) -> ReviewedMove:
    request = Request(limit, history=session.history)
    one = Judge[object](session.game, analyst).assess(session.position, action, request)
    return ReviewedMove(
        one.played.move, one.best.move, one.loss, one.verdict, 0, one.label, "", 0, one.best_label
    )
