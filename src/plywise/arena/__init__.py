"""Plays matches and runs training, as jobs."""

from plywise.arena.matches import match
from plywise.arena.results import MatchResult, SoloResult
from plywise.arena.training import train

__all__ = ["MatchResult", "SoloResult", "match", "train"]
