"""Judges recorded games."""

from plywise.study.review.files import Review, ReviewRun, review_games
from plywise.study.review.sessions import judge_action, judge_session, review_session
from plywise.study.review.sources import Upload

__all__ = [
    "Review",
    "ReviewRun",
    "Upload",
    "judge_action",
    "judge_session",
    "review_games",
    "review_session",
]
