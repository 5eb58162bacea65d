"""Plays matches and tournaments, and runs training, as jobs."""

from plywise.arena.matches import match
from plywise.arena.players import player
from plywise.arena.results import MatchResult, SoloResult
from plywise.arena.tournaments.run import tournament
from plywise.arena.tournaments.standings import TournamentResult
from plywise.arena.training import train

__all__ = [
    "MatchResult",
    "SoloResult",
    "TournamentResult",
    "match",
    "player",
    "tournament",
    "train",
]
