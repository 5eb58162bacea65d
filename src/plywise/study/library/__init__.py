"""What a person has played and analysed, where it is stored, and how a game is replayed."""

from plywise.study.library.database import Database, NotFoundError, StaleError
from plywise.study.library.live_game import LiveGame
from plywise.study.library.saved import Action, Hold, SavedGame, Seat, Setup, TimeControl
from plywise.study.library.saved_games import Library

__all__ = [
    "Action",
    "Database",
    "Hold",
    "Library",
    "LiveGame",
    "NotFoundError",
    "SavedGame",
    "Seat",
    "Setup",
    "StaleError",
    "TimeControl",
]
