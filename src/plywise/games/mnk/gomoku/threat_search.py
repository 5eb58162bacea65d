"""Victory by continuous fours (VCF), or by continuous threats (VCT), which may be open threes too.

The attacker tries only some threats, and the defender every answer, so a win that is found is
certain. Both functions return its length in plies, or 0, and leave its line in the worker.
"""

from plywise import jit
from plywise.games.mnk.geometry import NO_CELL
from plywise.games.mnk.gomoku.board import Board, of_side
from plywise.games.mnk.gomoku.patterns import DOUBLE, FIVE, FOUR, FOUR_AND_MORE, THREE
from plywise.games.mnk.gomoku.worker import FAILURE_SLOTS, GomokuWorker
from plywise.search.engine.worker import MAX_PLY


def attack(worker: GomokuWorker, side: int, ply: int, threes: int, last: int, before: int) -> int:
    """The attacker moves, and may play so many more threes.

    A threat must be in line with its `last` one, if any, or with the one `before`.
    """
    board = worker.board
    threats, moves = board.all_threats(), worker.room(ply)
    worker.pv_lengths[ply] = 0
    if threats & of_side(side, FIVE):
        return 1
    if ply >= MAX_PLY - 2:
        return 0
    if threats & of_side(1 - side, FIVE):
        blocks = board.list_cells(of_side(1 - side, FIVE), moves)
        if blocks > 1 or not (threes or threats & of_side(side, FOUR)):
            return 0
        return _try(worker, side, ply, int(moves[0]), threes, last, before)
    double = board.find_double(side, True) if threats & of_side(side, DOUBLE) else NO_CELL
    if double != NO_CELL:
        worker.end_pv(ply, double)
        return 3

    # A three is too slow for a side that faces one.
    use_threes = threes > 0 and not threats & of_side(1 - side, DOUBLE)
    wanted = of_side(side, FOUR_AND_MORE | THREE * use_threes)
    key = board.key(side) ^ jit.mix(threes)
    if not threats & wanted or worker.failures[key & FAILURE_SLOTS - 1] == key:
        return 0
    for index in range(board.list_cells(wanted, moves)):
        cell = int(moves[index])
        if last == NO_CELL or _in_line(board, cell, last) or _in_line(board, cell, before):
            left = threes - int(not board.makes(cell, side, FOUR))
            plies = _try(worker, side, ply, cell, left, cell, last if threes else NO_CELL)
            if plies:
                return plies
    if worker.threats_left > 0:
        worker.failures[key & FAILURE_SLOTS - 1] = key
    return 0


def _try(
    worker: GomokuWorker, side: int, ply: int, cell: int, threes: int, last: int, before: int
) -> int:
    board = worker.board
    if worker.threats_left <= 0 or worker.must_stop() or board.forbids(cell, side):
        return 0
    worker.threats_left -= 1
    worker.nodes += 1
    board.place(cell, side)
    plies = _defend(worker, 1 - side, ply + 1, threes, last, before)
    board.remove(cell, side)
    if not plies:
        return 0
    worker.update_pv(ply, cell)
    return plies + 1


def _defend(worker: GomokuWorker, side: int, ply: int, threes: int, last: int, before: int) -> int:
    board = worker.board
    threats, moves, longest = board.all_threats(), worker.room(ply), 0
    if threats & of_side(side, FIVE) or not board.is_threatened(side, threats):
        return 0
    for index in range(board.list_moves(side, threats, moves)):
        cell = int(moves[index])
        worker.nodes += 1
        board.place(cell, side)
        plies = attack(worker, 1 - side, ply + 1, threes, last, before)
        board.remove(cell, side)
        if not plies:
            return 0
        if plies >= longest:
            longest = plies + 1
            worker.update_pv(ply, cell)
    return longest


def _in_line(board: Board, cell: int, other: int) -> bool:
    """Whether one five could hold both."""
    columns = board.geometry.columns
    down, right = abs(cell // columns - other // columns), abs(cell % columns - other % columns)
    return other != NO_CELL and max(down, right) <= 4 and (down == right or down * right == 0)
