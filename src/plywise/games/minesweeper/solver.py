"""The way in to the compiled code: positions go in, and odds, guesses and layouts come out."""

import math
import threading
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from plywise import jit
from plywise.games.minesweeper.engine import dealing, guess
from plywise.games.minesweeper.engine.autoplay import play_out
from plywise.games.minesweeper.engine.endgame import MOST_LAYOUTS
from plywise.games.minesweeper.engine.fifty_fifty import NO_CELL
from plywise.games.minesweeper.odds import board as boards
from plywise.games.minesweeper.odds.sampling import draw_layout
from plywise.games.minesweeper.odds.survey import examine
from plywise.games.minesweeper.odds.trellis import COUNTED, IMPOSSIBLE, NEARLY_ONE
from plywise.games.minesweeper.rules import DIGITS, HIDDEN_SYMBOLS, Cell, Position
from plywise.jit import Array
from plywise.jit.luck import Luck

SIZES_KEPT = 3
QUICK_LAYOUTS = 1000
QUICK_STEPS = 2_000_000
"""What the engine spends on an endgame in the course of a game."""

_NO_TOTAL = -1
_STATES = bytes.maketrans(
    (DIGITS + HIDDEN_SYMBOLS).encode(),
    bytes([*range(len(DIGITS)), *[boards.HIDDEN] * len(HIDDEN_SYMBOLS)]),
)


@dataclass(frozen=True)
class Odds:
    risk: Array
    """The chance of a mine in each cell, NaN where it is open. It is 0 or 1 only with proof."""
    exact: bool
    """False past the work limit: the risks are estimates, and some certain cells may be missed."""

    @property
    def safe(self) -> list[Cell]:
        return cells_where(self.risk == 0.0)

    @property
    def mines(self) -> list[Cell]:
        return cells_where(self.risk == 1.0)

    def safety(self, cell: Cell) -> float:
        """Like the risk, it is 0 or 1 only with proof."""
        risk = float(self.risk[cell])
        return min(1.0 - risk, NEARLY_ONE) if risk else 1.0


@dataclass(frozen=True)
class Outcome:
    """What a search of the whole tree found."""

    best: Cell
    wins: dict[Cell, float]
    """The chance of winning after opening a cell, for each one that the budget reached."""
    steps: int


def cells_where(chosen: Array) -> list[Cell]:
    rows, columns = chosen.nonzero()
    return list(zip(rows.tolist(), columns.tolist(), strict=True))


class Solver:
    """The working memory for boards of one shape. It carries nothing from one call to the next."""

    def __init__(self, rows: int, columns: int) -> None:
        self.engine = guess.new_guesser(rows, columns)
        self.halt: jit.Flag = self.engine.endgame.halt
        self._survey = self.engine.survey
        self._board = self._survey.board
        self._shown = boards.inside(self._board, self._board.shown)
        self._risk = boards.inside(self._board, self._survey.risk)
        self._mined = np.zeros(len(self._board.shown), np.int8)
        self._luck = Luck()

    def _states(self, position: Position) -> Array:
        states = "".join(position.grid).encode().translate(_STATES)
        return np.frombuffer(states, np.int8).reshape(self._shown.shape)

    def _examine(self, position: Position) -> int:
        self._shown[:] = self._states(position)
        return examine(self._survey, position.mines)

    def _cell(self, index: int) -> Cell:
        return boards.place_of(self._board, int(index))

    def _layout(self) -> Array:
        return boards.inside(self._board, self._mined).astype(bool)

    def odds(self, position: Position) -> Odds | None:
        """None if no layout fits."""
        status = self._examine(position)
        if status == IMPOSSIBLE:
            return None
        return Odds(np.where(self._shown < boards.HIDDEN, np.nan, self._risk), status == COUNTED)

    def _load_part(
        self, position: Position, numbers: Iterable[Cell] | None, known: Mapping[Cell, bool]
    ) -> None:
        states = self._states(position)
        if numbers is None:
            self._shown[:] = states
        else:
            self._shown[:] = np.where(states == boards.HIDDEN, boards.HIDDEN, boards.SAFE)
            for number in numbers:
                self._shown[number] = states[number]
        for cell, mine in known.items():
            self._shown[cell] = boards.MINE if mine else boards.SAFE

    def refutes(
        self, position: Position, numbers: Iterable[Cell], known: Mapping[Cell, bool], total: bool
    ) -> bool:
        """Whether these numbers, with or without the total, provably rule out `known`."""
        self._load_part(position, numbers, known)
        return examine(self._survey, position.mines if total else _NO_TOTAL) == IMPOSSIBLE

    def chance(self, position: Position, facts: Mapping[Cell, bool]) -> float:
        """How likely the facts are all to hold, in a position that can be counted exactly."""
        self._examine(position)
        everything = self._survey.counter.log_layouts
        self._load_part(position, None, facts)
        if examine(self._survey, position.mines) != COUNTED:
            return 0.0
        return min(math.exp(self._survey.counter.log_layouts - everything), NEARLY_ONE)

    def decided_by_numbers(self, position: Position, known: Mapping[Cell, bool]) -> list[Cell]:
        """The further cells that follow from what is known, without the total."""
        self._load_part(position, None, known)
        undecided = self._shown == boards.HIDDEN
        examine(self._survey, _NO_TOTAL)
        return cells_where(undecided & (self._shown != boards.HIDDEN))

    def _set_effort(self, layouts: int, steps: int, looks_ahead: bool = True) -> None:
        self.engine.most_layouts, self.engine.budget = layouts, steps
        self.engine.looks_ahead = looks_ahead

    def guess(self, position: Position, looks_ahead: bool) -> tuple[Cell, int]:
        """The cell that the engine opens, and why, in an unfinished game with no safe cell."""
        self._set_effort(QUICK_LAYOUTS, QUICK_STEPS, looks_ahead)
        cell = guess.guess(self.engine, self._examine(position))
        return self._cell(cell), self.engine.reason

    def search(self, position: Position, steps: int, every_cell: bool) -> Outcome | None:
        """Searches the whole tree of a position with an uncertain cell, if it is small enough."""
        self._set_effort(MOST_LAYOUTS, steps)
        if self._examine(position) != COUNTED:
            return None
        best, endgame = guess.search_whole(self.engine, every_cell), self.engine.endgame
        if best == NO_CELL:
            return None
        spots = zip(endgame.cells[: endgame.spot_count], endgame.wins.tolist(), strict=False)
        wins = {self._cell(cell): won / endgame.layout_count for cell, won in spots if won >= 0}
        return Outcome(self._cell(best), wins, endgame.work)

    def prepare_search(self) -> None:
        """Compiles `guess` and `search`, so that a clock or a halt need not wait for it."""
        guess.guess.prepare(self.engine, COUNTED)
        guess.search_whole.prepare(self.engine, True)

    def prepare_odds(self) -> None:
        examine.prepare(self._survey, 0)

    def _deal(self, mines: int, first: Cell, opening: bool, seed: int) -> int:
        start = boards.index_of(self._board, *first)
        self._luck.seed(jit.wrap(seed))
        dealing.deal(self._board, self._luck, self._mined, mines, start, opening)
        return start

    def deal(self, mines: int, first: Cell, opening: bool, seed: int) -> Array:
        """A random layout. The caller has checked that the mines leave room for the first click."""
        self._deal(mines, first, opening, seed)
        return self._layout()

    def deal_solvable(self, mines: int, first: Cell, seed: int) -> Array | None:
        """A layout that opens at `first` and has been cleared without a guess, if one is found."""
        start = boards.index_of(self._board, *first)
        self._luck.seed(jit.wrap(seed))
        found = dealing.deal_solvable(self._survey, self._luck, self._mined, mines, start)
        return self._layout() if found else None

    def draw(self, position: Position, known: Mapping[Cell, bool], seed: int) -> Array | None:
        """Any layout that fits, each equally likely. None if there is none, or past the limit."""
        self._load_part(position, None, known)
        self._luck.seed(jit.wrap(seed))
        status = draw_layout(self._survey, position.mines, self._luck, self._mined)
        return self._layout() if status == COUNTED else None

    def wins(self, mines: int, first: Cell, opening: bool, seed: int, looks_ahead: bool) -> bool:
        """Whether the engine wins the game that `deal` gives."""
        self._set_effort(QUICK_LAYOUTS, QUICK_STEPS, looks_ahead)
        start = self._deal(mines, first, opening, seed)
        return play_out(self.engine, self._mined, mines, start)


class _Kept(threading.local):
    def __init__(self) -> None:
        self.solver = lru_cache(SIZES_KEPT)(Solver)


_kept = _Kept()


def solver_for(position: Position) -> Solver:
    """This thread's own solver for boards of the position's shape."""
    solver = _kept.solver(len(position.grid), len(position.grid[0]))
    solver.halt.clear()
    return solver
