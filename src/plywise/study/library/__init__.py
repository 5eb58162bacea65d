"""Saved games: what one consists of, where it is kept, and how it is brought back to life."""

from plywise.study.library.database import Library, NotFoundError, StaleError
from plywise.study.library.live_game import LiveGame
from plywise.study.library.saved import Action, SavedGame, Seat, Setup, TimeControl

__all__ = [
    "Action",
    "Library",
    "LiveGame",
    "NotFoundError",
    "SavedGame",
    "Seat",
    "Setup",
    "StaleError",
    "TimeControl",
]
