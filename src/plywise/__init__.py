"""Plywise plays, solves and explains games by searching their trees."""

from plywise.game import CHANCE
from plywise.jit import replaced

__all__ = ["CHANCE", "replaced"]
