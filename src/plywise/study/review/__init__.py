"""Judges recorded games."""

from plywise.study.review.files import Review, ReviewRun, review_games
from plywise.study.review.sessions import review_session
from plywise.study.review.sources import Upload

__all__ = ["Review", "ReviewRun", "Upload", "review_games", "review_session"]
