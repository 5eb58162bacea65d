"""Measures how often the engine wins."""

from collections.abc import Mapping

from plywise.base.game_type import GameType
from plywise.game import Json, Request
from plywise.games.minesweeper.advice import looks_ahead
from plywise.games.minesweeper.play.modes import Terms
from plywise.games.minesweeper.rules import Position
from plywise.games.minesweeper.solver import solver_for


class MinesweeperAutoplay:
    """A seed gives the board that a session with that seed deals for the same first click."""

    def __init__(self, game: GameType) -> None:
        self._game = game

    def _terms(self, options: Mapping[str, object]) -> Terms:
        terms = Terms.of(self._game, options)
        terms.check_room()
        return terms

    def setting(self, options: Mapping[str, object]) -> Json:
        terms = self._terms(options)
        return {"size": str(terms.size), "first_click": terms.first_click}

    def play(self, request: Request, seeds: range, options: Mapping[str, object]) -> list[bool]:
        self._game.analyst().check(request)
        terms = self._terms(options)
        solver, first = solver_for(Position.covered(terms.size)), terms.best_first_click()
        mines, thinks = terms.size.mines, looks_ahead(request)
        return [solver.wins(mines, first, terms.opening, seed, thinks) for seed in seeds]
