"""The generic algorithms by name. Each is imported, and compiled, when it is first asked for."""

import pkgutil
from typing import Protocol

from plywise.game import Game, Request
from plywise.search.findings import Findings

ALGORITHMS = {
    "engine": "plywise.search.engine:Engine",
    "minimax": "plywise.search.minimax:Minimax",
    "alphabeta": "plywise.search.alphabeta:AlphaBeta",
    "expectiminimax": "plywise.search.expectiminimax:Expectiminimax",
    "star1": "plywise.search.star:Star1",
    "star2": "plywise.search.star:Star2",
    "mtdf": "plywise.search.mtdf:Mtdf",
    "bestfirst": "plywise.search.bestfirst:BestFirst",
    "branch-and-bound": "plywise.search.branch_and_bound:BranchAndBound",
    "mcts": "plywise.search.mcts:MonteCarlo",
    "expectimax": "plywise.search.expectimax:Expectimax",
    "greedy": "plywise.search.greedy:Greedy",
    "random": "plywise.search.greedy:Random",
}


class Algorithm(Protocol):
    def search(self, position: Game, request: Request) -> Findings:
        """Searches an unfinished game. `request.on_update` is called with Findings."""


class Searcher:
    """Keeps each algorithm that it has used, and so that algorithm's tables."""

    def __init__(self) -> None:
        self._used: dict[str, Algorithm] = {}

    def search(self, position: Game, request: Request) -> Findings:
        name = request.algorithm
        if name not in self._used:
            self._used[name] = pkgutil.resolve_name(ALGORITHMS[name])()
        return self._used[name].search(position, request)

    def replace(self, name: str, algorithm: Algorithm) -> None:
        """Has `algorithm` answer to that name, until the next reset."""
        self._used[name] = algorithm

    def reset(self) -> None:
        self._used.clear()
