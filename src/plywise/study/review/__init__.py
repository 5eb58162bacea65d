"""Judges recorded games."""

from plywise.study.review.files import Review, ReviewRun, Upload, review_games, reviewer_for
from plywise.study.review.sessions import judge_action, judge_session, review_session

__all__ = [
    "Review",
    "ReviewRun",
    "Upload",
    "judge_action",
    "judge_session",
    "review_games",
    "review_session",
    "reviewer_for",
]
