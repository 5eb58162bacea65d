"""What a player can know about a board, in the form that compiled code works on.

Cells are indexes into a grid with a wall all round it, so that each has eight neighbours.
"""

import numpy as np

from plywise import jit
from plywise.jit import Array

# An open cell holds its number, from 0 to 8. The other states follow.
HIDDEN = 9
SAFE = 10
"""Known to hold no mine, but showing no number."""
MINE = 11
WALL = 12

DIRECTIONS = 8
"""Numbered in reading order, so that the opposite of `d` is `7 - d`."""


class Board(jit.Struct):
    rows: int
    columns: int
    stride: int
    undecided: int
    """How many cells are HIDDEN."""
    left: int
    """How many mines are among them."""
    has_total: bool
    """False to reason from the numbers alone, without `left`."""
    offsets: Array = jit.array(np.int64, DIRECTIONS)
    shown: Array = jit.buffer(np.int8)
    around: Array = jit.buffer(np.uint8)
    """For each cell, a bit for each direction in which its neighbour is HIDDEN."""
    marked: Array = jit.buffer(np.int8)
    """For each cell, how many of its neighbours are MINE."""
    numbers: Array = jit.buffer(np.int32)
    """Open cells, among them all that have a HIDDEN neighbour."""
    number_count: int
    pending: Array = jit.buffer(np.int32)
    """Numbers whose surroundings have changed since `propagate` looked at them."""
    pending_count: int
    unopened: Array = jit.buffer(np.int32)
    """Cells that have been proved SAFE."""
    unopened_count: int


def new_board(rows: int, columns: int) -> Board:
    stride = columns + 2
    size = (rows + 2) * stride
    return Board(
        rows=rows,
        columns=columns,
        stride=stride,
        offsets=[-stride - 1, -stride, -stride + 1, -1, 1, stride - 1, stride, stride + 1],
        shown=np.full(size, WALL, np.int8),
        around=np.zeros(size, np.uint8),
        marked=np.zeros(size, np.int8),
        numbers=np.zeros(size, np.int32),
        pending=np.zeros(size * (DIRECTIONS + 1), np.int32),
        unopened=np.zeros(size, np.int32),
    )


def inside(board: Board, values: Array) -> Array:
    """One value for each cell as rows and columns, without the wall. It shares their memory."""
    return values.reshape(-1, board.stride)[1:-1, 1:-1]


def index_of(board: Board, row: int, column: int) -> int:
    return (row + 1) * board.stride + column + 1


def place_of(board: Board, cell: int) -> tuple[int, int]:
    return cell // board.stride - 1, cell % board.stride - 1


def take_stock(board: Board) -> None:
    """Derives everything else from `shown`, with `left` set to the board's total of mines."""
    shown, stride = board.shown, board.stride
    board.undecided = board.number_count = board.pending_count = board.unopened_count = 0
    for cell in range(stride + 1, len(shown) - stride - 1):
        around = marked = 0
        for direction in range(DIRECTIONS):
            state = shown[cell + board.offsets[direction]]
            around |= int(state == HIDDEN) << direction
            marked += int(state == MINE)
        board.around[cell] = around
        board.marked[cell] = marked
        if shown[cell] == HIDDEN:
            board.undecided += 1
        elif shown[cell] == MINE:
            board.left -= 1
        elif shown[cell] < HIDDEN and (around != 0 or marked != shown[cell]):
            show(board, cell, shown[cell])


def need(board: Board, number: int) -> int:
    """How many mines a number has among its HIDDEN neighbours."""
    return int(board.shown[number] - board.marked[number])


def assume(board: Board, cell: int, mine: bool) -> None:
    """Decides a HIDDEN cell, in a way that `retract` undoes."""
    board.shown[cell] = MINE if mine else SAFE
    board.undecided -= 1
    board.left -= int(mine)
    for direction in range(DIRECTIONS):
        neighbour = cell - board.offsets[direction]
        board.around[neighbour] ^= 1 << direction
        board.marked[neighbour] += int(mine)


def retract(board: Board, cell: int) -> None:
    mine = int(board.shown[cell] == MINE)
    board.shown[cell] = HIDDEN
    board.undecided += 1
    board.left += mine
    for direction in range(DIRECTIONS):
        neighbour = cell - board.offsets[direction]
        board.around[neighbour] ^= 1 << direction
        board.marked[neighbour] -= mine


def settle(board: Board, cell: int, mine: bool) -> None:
    """Decides a HIDDEN cell for good."""
    assume(board, cell, mine)
    if not mine:
        board.unopened[board.unopened_count] = cell
        board.unopened_count += 1
    for direction in range(DIRECTIONS):
        neighbour = cell + board.offsets[direction]
        if board.shown[neighbour] < HIDDEN:
            _queue(board, neighbour)


def show(board: Board, cell: int, number: int) -> None:
    """Puts its number on a cell that is known to be safe."""
    board.shown[cell] = number
    board.numbers[board.number_count] = cell
    board.number_count += 1
    _queue(board, cell)


def _queue(board: Board, number: int) -> None:
    board.pending[board.pending_count] = number
    board.pending_count += 1


def propagate(board: Board) -> bool:
    """Settles every cell that one number decides, and so on. False if a number cannot be met."""
    while board.pending_count > 0:
        board.pending_count -= 1
        number = board.pending[board.pending_count]
        around = int(board.around[number])
        mines, room = need(board, number), jit.popcount(around)
        if mines < 0 or mines > room:
            return False
        if mines == 0 or mines == room:
            while around != 0:
                settle(board, number + board.offsets[jit.lowest(around)], mines > 0)
                around = jit.without_lowest(around)
    kept = 0
    for index in range(board.number_count):
        board.numbers[kept] = board.numbers[index]
        kept += int(board.around[board.numbers[index]] != 0)
    board.number_count = kept
    return True
