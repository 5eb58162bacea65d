"""Lays the mines of a new game from a seed: at random, or so that no guess is needed."""

from plywise import jit
from plywise.games.minesweeper.engine.referee import advance, begin
from plywise.games.minesweeper.odds.board import HIDDEN, Board, index_of
from plywise.games.minesweeper.odds.luck import Luck
from plywise.games.minesweeper.odds.survey import Survey
from plywise.jit import Array

FRESH_WORK = 400_000
"""Until this much work is done, a board that needs a guess is thrown away; then it is mended."""
MOST_WORK = 150_000_000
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
    counter.work = 0
    deal(board, luck, mined, mines, first, True)
    while counter.work < MOST_WORK:
        begin(board, mines, first)
        advance(survey, mined)
        if board.undecided == 0:
            return True
        counter.work += len(mined) + 50
        if counter.work < FRESH_WORK:
            deal(board, luck, mined, mines, first, True)
        else:
            _mend(survey, luck, mined, first)
    return False


def _mend(survey: Survey, luck: Luck, mined: Array, first: int) -> None:
    """Moves some undecided mines from the frontier, or any at all if mines wall the rest off."""
    board, frontier = survey.board, survey.counter.frontier
    for index in range(frontier.cell_count):
        cell = frontier.cells[index]
        if mined[cell] and board.shown[cell] == HIDDEN and luck.below(MOVED_SHARE) == 0:
            _move(board, luck, mined, cell, first)
    if frontier.cell_count == 0:
        for cell in range(len(mined)):
            walls_off = mined[cell] and board.around[cell] != 0
            if walls_off and luck.below(MOVED_SHARE) == 0:
                _move(board, luck, mined, cell, first)


def _move(board: Board, luck: Luck, mined: Array, cell: int, first: int) -> None:
    """Prefers a place that is still HIDDEN, where the mine spoils nothing already solved."""
    mined[cell] = 0
    target = cell
    for _ in range(PLACES_TRIED):
        target = _vacancy(board, luck, mined, first, True)
        if board.shown[target] == HIDDEN and target != cell:
            break
    mined[target] = 1
