"""Saved games: what one consists of, where it is kept, and how it is brought back to life."""

from plywise.study.library.database import Library, NotFoundError, StaleError
from plywise.study.library.saved import Action, SavedGame, Seat, Setup, TimeControl
from plywise.study.library.table import Table

__all__ = [
    "Action",
    "Library",
    "NotFoundError",
    "SavedGame",
    "Seat",
    "Setup",
    "StaleError",
    "Table",
    "TimeControl",
]
