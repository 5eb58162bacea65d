"""Minimax: MAX takes its highest child and MIN its lowest."""

import math

from plywise import jit
from plywise.game import Game, Request
from plywise.search.expectiminimax import Expectiminimax
from plywise.search.findings import Findings
from plywise.search.textbook import Textbook
from plywise.search.walk import Place, Walk, better, worst_for


def minimax(walk: Walk, position: Game, at: Place) -> float:
    at = walk.enter(position, at, -math.inf, math.inf)
    leaf = walk.leaf_value(position, at)
    if leaf is not None:
        return leaf
    best = worst_for(position.player)
    for move in walk.moves(position, at):
        value = minimax(walk, position.play(move), at.after(move))
        if better(position.player, value, best):
            best = value
            walk.prefer(at, move)
    return walk.back_up(at, best)


class Minimax(Textbook):
    """In a game with chance, this is expectiminimax."""

    kernel = jit.kernel(minimax)

    def search(self, position: Game, request: Request) -> Findings:
        self.kernel = (Expectiminimax if hasattr(position, "chances") else Minimax).kernel
        return super().search(position, request)
