"""Which cell to open next, and why."""

from dataclasses import dataclass, field

import numpy as np

from plywise.game import Request
from plywise.games.minesweeper.engine import guess
from plywise.games.minesweeper.play.minefield import nearby
from plywise.games.minesweeper.play.modes import Terms
from plywise.games.minesweeper.rules import FLAG, Cell, Position
from plywise.games.minesweeper.solver import Odds, Outcome, cells_where, solver_for
from plywise.search.control import supervise

USUAL_STEPS = 30_000_000
"""For a search of the whole tree when no limit is given: a few tenths of a second at most."""
UNLIMITED = 2**62

FIRST_CLICK = "it is a first click that wins often"
_REASONS = {
    guess.SAFEST: "it is the safest cell",
    guess.FIFTY_FIFTY: "it is in a 50/50 that nothing can resolve, so it is best taken at once",
    guess.ENCLOSED: "it is the best guess in an area on which nothing else can shed light",
    guess.ENDGAME: "it wins most often, by a search of every way the game can go",
    guess.LOOKAHEAD: "it has the best chance of surviving this guess and the next, with progress",
}


@dataclass(frozen=True)
class Advice:
    cell: Cell
    reason: str
    wins: dict[Cell, float] = field(default_factory=dict)
    """The exact chance of winning after opening each cell for which that is known."""
    interrupted: bool = False


def looks_ahead(request: Request) -> bool:
    return request.limit.depth != 1 and request.level != 1


def steps_allowed(request: Request) -> int:
    limit = request.limit
    return limit.nodes or (UNLIMITED if limit.time or limit.infinite else USUAL_STEPS)


def advise(position: Position, odds: Odds, terms: Terms, request: Request) -> Advice:
    """For a game that is not over."""
    if safe := cells_where(odds.risk == 0.0):
        unflagged = (cell for cell in safe if position[cell] != FLAG)
        return Advice(next(unflagged, safe[0]), "it is certainly safe")
    solver, deep = solver_for(position), looks_ahead(request)
    first = None
    if position.untouched:
        first = Advice(terms.best_first_click(), FIRST_CLICK)
    if not deep:
        return first or Advice(_safest(odds), _REASONS[guess.SAFEST])

    def think() -> tuple[tuple[Cell, int], Outcome | None]:
        return solver.guess(position, True), solver.search(position, steps_allowed(request), True)

    solver.prepare_search()
    seconds = None if request.limit.unset else request.limit.seconds()
    run = supervise(think, solver.halt, seconds, request.stop)
    (cell, reason), outcome = run.value
    if outcome is None:
        return first or Advice(cell, _REASONS[reason], interrupted=run.interrupted)
    if outcome.wins.get(cell) != outcome.wins[outcome.best] or reason != guess.FIFTY_FIFTY:
        cell, reason = outcome.best, guess.ENDGAME
    return Advice(cell, _REASONS[reason], outcome.wins, run.interrupted)


def _safest(odds: Odds) -> Cell:
    """Of equally safe cells, the one with the fewest hidden neighbours, as the engine has it."""
    crowding = nearby(odds.risk < 1.0)
    tied = cells_where(odds.risk <= np.nanmin(odds.risk) + guess.SAME_RISK)
    return min(tied, key=crowding.__getitem__)
