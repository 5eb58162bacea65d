"""Analyses chess positions."""

from plywise.games.analyst import Analyst


class ChessAnalyst(Analyst):
    """Searches with the generic engine."""
