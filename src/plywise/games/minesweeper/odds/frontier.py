"""Turns a board into equations, and chooses the order in which to count their solutions.

A clue is a number with hidden neighbours. A group is the hidden cells that touch the same clues,
and the interior is those that touch none. Groups that clues link together form a component.
Counting sweeps through a component group by group, and its cost grows with how many clues are open
(begun but not finished) at once, so the order matters more than anything else.
"""

import numpy as np

from plywise import jit
from plywise.games.minesweeper.odds.board import DIRECTIONS, Board, need
from plywise.jit import Array

INTERIOR = -1

CHEAP_STATES_A_GROUP = 40.0
"""Another order is tried only while the best one costs more than this for each one tried."""
MOST_TRIED_GROUPS = 150_000
"""Bounds the search for an order, over a whole board."""

_CLUE = np.dtype(
    [(name, np.int32) for name in ("cell", "need", "size", "rest", "shift", "group_count")]
)
_GROUP = np.dtype(
    [
        ("risk", np.float64),
        *((name, np.int32) for name in ("size", "clue_count", "placed", "drawn")),
    ]
)


class Frontier(jit.Struct):
    clues: Array = jit.buffer(_CLUE)
    """`rest` is how many of a clue's `size` cells a sweep has yet to reach."""
    clue_count: int
    groups: Array = jit.buffer(_GROUP)
    group_count: int
    clue_groups: Array = jit.buffer(np.int32, 2)
    group_clues: Array = jit.buffer(np.int32, 2)
    cells: Array = jit.buffer(np.int32)
    """The cells that are in a group."""
    cell_count: int
    group_of: Array = jit.buffer(np.int32)
    heirs: Array = jit.buffer(np.int32)
    """While groups are being split: at `group + 1`, the latest group that split off it."""
    order: Array = jit.buffer(np.int32)
    """The groups, component by component, in the order of the sweep."""
    open_clues: Array = jit.buffer(np.int32)
    tried_groups: int


def new_frontier(size: int) -> Frontier:
    return Frontier(
        clues=np.zeros(size, _CLUE),
        groups=np.zeros(size, _GROUP),
        clue_groups=np.zeros((size, DIRECTIONS), np.int32),
        group_clues=np.zeros((size, DIRECTIONS), np.int32),
        cells=np.zeros(size, np.int32),
        group_of=np.full(size, INTERIOR, np.int32),
        heirs=np.zeros(size * DIRECTIONS + 1, np.int32),
        order=np.zeros(size, np.int32),
        open_clues=np.zeros(size, np.int32),
    )


def gather(frontier: Frontier, board: Board) -> bool:
    """Finds the clues and groups. False if a number cannot be met."""
    for index in range(frontier.cell_count):
        frontier.group_of[frontier.cells[index]] = INTERIOR
    frontier.cell_count = frontier.clue_count = frontier.group_count = frontier.tried_groups = 0
    for index in range(board.number_count):
        cell = board.numbers[index]
        mines, size = need(board, cell), jit.popcount(int(board.around[cell]))
        if mines < 0 or mines > size:
            return False
        if size > 0:
            clue = frontier.clues[frontier.clue_count]
            clue.cell, clue.need, clue.size, clue.rest, clue.group_count = (
                cell,
                mines,
                size,
                size,
                0,
            )
            frontier.clue_count += 1
    _form_groups(frontier, board)
    _link(frontier, board)
    return True


def _form_groups(frontier: Frontier, board: Board) -> None:
    """Each clue splits its own cells off every group that it meets."""
    group_of, heirs, cells = frontier.group_of, frontier.heirs, frontier.cells
    heirs[0] = INTERIOR
    made = 0
    for index in range(frontier.clue_count):
        number, first = frontier.clues[index].cell, made
        around = int(board.around[number])
        while around != 0:
            cell = number + board.offsets[jit.lowest(around)]
            around = jit.without_lowest(around)
            old = group_of[cell]
            if old == INTERIOR:
                cells[frontier.cell_count] = cell
                frontier.cell_count += 1
            if heirs[old + 1] < first:
                heirs[old + 1] = made
                heirs[made + 1] = INTERIOR
                made += 1
            group_of[cell] = heirs[old + 1]
    # Some groups were left empty, so the others are numbered afresh.
    for old in range(made):
        heirs[old] = INTERIOR
    for index in range(frontier.cell_count):
        old = group_of[cells[index]]
        if heirs[old] == INTERIOR:
            heirs[old] = frontier.group_count
            group = frontier.groups[frontier.group_count]
            group.size = group.clue_count = group.placed = 0
            frontier.group_count += 1
        group_of[cells[index]] = heirs[old]
        frontier.groups[heirs[old]].size += 1


def _link(frontier: Frontier, board: Board) -> None:
    group_clues = frontier.group_clues
    for index in range(frontier.clue_count):
        clue = frontier.clues[index]
        around = int(board.around[clue.cell])
        while around != 0:
            member = frontier.group_of[clue.cell + board.offsets[jit.lowest(around)]]
            around = jit.without_lowest(around)
            group = frontier.groups[member]
            if group.clue_count == 0 or group_clues[member, group.clue_count - 1] != index:
                group_clues[member, group.clue_count] = index
                group.clue_count += 1
                frontier.clue_groups[index, clue.group_count] = member
                clue.group_count += 1


def arrange(frontier: Frontier, stride: int, start: int, begin: int) -> int:
    """Writes the component of the clue `start` into `order` from `begin`, and returns its end.

    Every clue's `rest` is left full, ready for the sweep.
    """
    trial = best_trial = 0
    end, least = _try_order(frontier, stride, start, begin, trial)
    while (
        least > CHEAP_STATES_A_GROUP * (end - begin) * (trial + 1)
        and frontier.tried_groups < MOST_TRIED_GROUPS
    ):
        trial += 1
        frontier.tried_groups += end - begin
        first = _restart(frontier, stride, begin, end, trial)
        cost = _try_order(frontier, stride, first, begin, trial)[1]
        if cost < least:
            least, best_trial = cost, trial
    if trial != best_trial:
        first = _restart(frontier, stride, begin, end, best_trial)
        _try_order(frontier, stride, first if best_trial > 0 else start, begin, best_trial)
    return end


def _try_order(
    frontier: Frontier, stride: int, start: int, begin: int, trial: int
) -> tuple[int, float]:
    """Finishes the most promising open clue, again and again. Returns the end and the cost."""
    clues, open_clues = frontier.clues, frontier.open_clues
    end, cost, open_count, chosen = begin, 0.0, 0, start
    while chosen >= 0:
        for link in range(clues[chosen].group_count):
            member = frontier.clue_groups[chosen, link]
            group = frontier.groups[member]
            if group.placed:
                continue
            group.placed = 1
            frontier.order[end] = member
            end += 1
            for side in range(group.clue_count):
                index = frontier.group_clues[member, side]
                if clues[index].rest == clues[index].size:
                    open_clues[open_count] = index
                    open_count += 1
                clues[index].rest -= group.size
        kept, states, chosen, lowest = 0, 1.0, -1, np.inf
        for slot in range(open_count):
            index = open_clues[slot]
            clue = clues[index]
            if clue.rest > 0:
                open_clues[kept] = index
                kept += 1
                states *= min(clue.need, clue.size - clue.rest) - max(0, clue.need - clue.rest) + 1
                rank = float(clue.rest) if trial == 0 else _rank(frontier, stride, index, trial)
                if rank < lowest:
                    chosen, lowest = index, rank
        open_count = kept
        cost += states
    for step in range(begin, end):
        member = frontier.order[step]
        for side in range(frontier.groups[member].clue_count):
            clue = clues[frontier.group_clues[member, side]]
            clue.rest = clue.size
    return end, cost


def _rank(frontier: Frontier, stride: int, index: int, trial: int) -> float:
    """Low for a clue that opens few others and lies early in this trial's direction."""
    opened = 0.0
    for link in range(frontier.clues[index].group_count):
        member = frontier.clue_groups[index, link]
        if not frontier.groups[member].placed:
            for side in range(frontier.groups[member].clue_count):
                other = frontier.clues[frontier.group_clues[member, side]]
                opened += int(other.rest == other.size) / other.group_count
                opened -= 0.5 * int(other.rest == frontier.groups[member].size)
    pull = 0.3 * _noise(trial, -3) ** 2
    along = _along(frontier.clues[index].cell, stride, trial)
    return opened + pull * along + 0.3 * _noise(trial, index)


def _restart(frontier: Frontier, stride: int, begin: int, end: int, trial: int) -> int:
    """Takes a component's order back, and returns its first clue in this trial's direction."""
    first, lowest = 0, np.inf
    for step in range(begin, end):
        member = frontier.order[step]
        frontier.groups[member].placed = 0
        index = frontier.group_clues[member, 0]
        along = _along(frontier.clues[index].cell, stride, trial) + _noise(trial, index)
        if along < lowest:
            first, lowest = index, along
    return first


def _along(cell: int, stride: int, trial: int) -> float:
    return _noise(trial, -1) * (cell // stride) + _noise(trial, -2) * (cell % stride)


def _noise(trial: int, index: int) -> float:
    """From -1 to 1, and always the same for the same arguments."""
    return jit.mix((trial << 32) + index) / 2.0**63
