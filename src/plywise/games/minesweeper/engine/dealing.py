"""Lays the mines of a new game from a seed: at random, or so that no guess is needed."""

from plywise import jit
from plywise.games.minesweeper.engine.referee import advance, begin
from plywise.games.minesweeper.odds.board import DIRECTIONS, HIDDEN, Board, index_of
from plywise.games.minesweeper.odds.survey import Survey
from plywise.jit import Array
from plywise.jit.luck import Luck

FRESH_CELLS = 100_000
"""Until this many cells have been dealt, a board that needs a guess is replaced; then mended."""
MOST_WORK = 100_000_000
PLACES_TRIED = 8
MOVED_SHARE = 12
"""Mending moves about one in this many of the mines at which the solver got stuck."""


@jit.kernel
def deal(board: Board, luck: Luck, mined: Array, mines: int, first: int, opening: bool) -> None:
    """Spares the cell `first`, and for an opening its neighbours. There must be room."""
    for cell in range(len(mined)):
        mined[cell] = 0
    for _ in range(mines):
        mined[_vacancy(board, luck, mined, first, opening)] = 1


def _vacancy(board: Board, luck: Luck, mined: Array, first: int, opening: bool) -> int:
    while True:
        row, column = divmod(luck.below(board.rows * board.columns), board.columns)
        cell = index_of(board, row, column)
        apart = abs(cell - first)
        beside = apart == 1 or abs(apart - board.stride) <= 1
        if not mined[cell] and cell != first and not (opening and beside):
            return cell


@jit.kernel
def deal_solvable(survey: Survey, luck: Luck, mined: Array, mines: int, first: int) -> bool:
    """True only once the layout as it stands has been cleared from `first` by proof alone."""
    board, counter = survey.board, survey.counter
    counter.work = dealt = 0
    while counter.work < MOST_WORK:
        if dealt < FRESH_CELLS:
            deal(board, luck, mined, mines, first, True)
            dealt += board.rows * board.columns
        else:
            _mend(board, luck, mined, first)
        begin(board, mines, first)
        advance(survey, mined)
        if board.undecided == 0:
            return True
        counter.work += len(mined) + 50
    return False


def _mend(board: Board, luck: Luck, mined: Array, first: int) -> None:
    """Moves some of the mines at the edge of what was cleared, if anything beside them is not."""
    for cell in range(len(mined)):
        if mined[cell] and _is_in_the_way(board, cell) and luck.below(MOVED_SHARE) == 0:
            _move(board, luck, mined, cell, first)


def _is_in_the_way(board: Board, cell: int) -> bool:
    beside_number = False
    for direction in range(DIRECTIONS):
        beside_number |= board.shown[cell + board.offsets[direction]] < HIDDEN
    return beside_number and (board.shown[cell] == HIDDEN or board.around[cell] != 0)


def _move(board: Board, luck: Luck, mined: Array, cell: int, first: int) -> None:
    """Prefers a place that is still HIDDEN, where the mine spoils nothing already solved."""
    mined[cell] = 0
    target = cell
    for _ in range(PLACES_TRIED):
        target = _vacancy(board, luck, mined, first, True)
        if board.shown[target] == HIDDEN and target != cell:
            break
    mined[target] = 1
