"""Judges a game that was played here."""

from collections.abc import Sequence

from plywise.base.game_type import GameType
from plywise.base.review import ReviewedGame
from plywise.base.session import Session
from plywise.game import Limit, Progress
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
