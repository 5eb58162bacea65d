"""Searches the whole tree of a position that has few layouts left, for the most that can be won.

The cells in play are spots, and a layout is a mask of the spots that hold mines. A node is the list
of layouts that fit what has been opened, and its value is how many of them the best play wins.
"""

import numpy as np

from plywise import jit
from plywise.games.minesweeper.odds.board import DIRECTIONS, HIDDEN, Board, need
from plywise.jit import Array

MOST_SPOTS = 64
MOST_LAYOUTS = 100_000

_TABLE_SIZE = 1 << 18
_VALUES = DIRECTIONS + 1
_ENTRY = np.dtype([("key", np.int64), ("wins", np.int32), ("exact", np.int32)])


class Endgame(jit.Struct):
    halt: jit.Flag
    spot_count: int
    cells: Array = jit.array(np.int64, MOST_SPOTS)
    sight: Array = jit.array(np.int64, MOST_SPOTS)
    """For each spot, the spots beside it."""
    clue_spots: Array = jit.array(np.int64, MOST_SPOTS, DIRECTIONS)
    clue_needs: Array = jit.array(np.int64, MOST_SPOTS, DIRECTIONS)
    """With `clue_spots`, the numbers beside each spot. Unused directions need 0 of no spots."""
    undecided: int
    """The spots that may hold a mine. The others are known to be safe, but not yet open."""
    layouts: Array = jit.buffer(np.int64)
    """A stack of nodes, the root first."""
    layout_count: int
    top: int
    table: Array = jit.buffer(_ENTRY)
    salt: int
    """Changes with each search, which makes the table's old entries unreachable."""
    work: int
    """How many layouts have been looked at. The search fails once this passes `budget`."""
    budget: int
    wins: Array = jit.array(np.int64, MOST_SPOTS)
    """For each spot, the layouts won by opening it next, or -1 where that was not worked out."""


def new_endgame() -> Endgame:
    return Endgame(
        halt=jit.Flag(),
        layouts=np.empty(MOST_LAYOUTS * (MOST_SPOTS + 2), np.int64),
        table=np.zeros(_TABLE_SIZE, _ENTRY),
    )


def add_spot(endgame: Endgame, cell: int) -> bool:
    """False if there is no room. Neighbours should follow each other, for a quick listing."""
    if endgame.spot_count == MOST_SPOTS:
        return False
    endgame.cells[endgame.spot_count] = cell
    endgame.spot_count += 1
    return True


def list_layouts(endgame: Endgame, board: Board, mines: int, budget: int) -> bool:
    """Starts a search of the spots, which hold `mines`. False if it is too large."""
    endgame.work, endgame.budget = 0, budget
    endgame.salt = jit.mix(endgame.salt)
    endgame.undecided = endgame.layout_count = 0
    for spot in range(endgame.spot_count):
        if board.shown[endgame.cells[spot]] == HIDDEN:
            endgame.undecided |= jit.bit(spot)
    for spot in range(endgame.spot_count):
        cell = endgame.cells[spot]
        endgame.sight[spot] = _spots_beside(endgame, board, cell)
        endgame.wins[spot] = -1
        for direction in range(DIRECTIONS):
            number = cell + board.offsets[direction]
            is_number = board.shown[number] < HIDDEN
            spots = _spots_beside(endgame, board, number) if is_number else 0
            endgame.clue_spots[spot, direction] = spots
            endgame.clue_needs[spot, direction] = need(board, number) if is_number else 0
    _extend(endgame, 0, endgame.undecided, mines)
    endgame.top = endgame.layout_count
    return not failed(endgame)


def is_enclosed(endgame: Endgame, board: Board) -> bool:
    """Whether every HIDDEN neighbour of a spot is a spot too."""
    endgame.undecided = -1
    for spot in range(endgame.spot_count):
        cell = endgame.cells[spot]
        inside = jit.popcount(_spots_beside(endgame, board, cell))
        if inside != jit.popcount(int(board.around[cell])):
            return False
    return True


def failed(endgame: Endgame) -> bool:
    return endgame.work > endgame.budget


def _spots_beside(endgame: Endgame, board: Board, cell: int) -> int:
    spots = 0
    for spot in range(endgame.spot_count):
        apart = abs(endgame.cells[spot] - cell)
        if apart == 1 or abs(apart - board.stride) <= 1:
            spots |= jit.bit(spot)
    return spots & endgame.undecided


def _extend(endgame: Endgame, layout: int, rest: int, mines: int) -> None:
    """Lists every way to add `mines` to a layout among the spots in `rest`."""
    if mines < 0 or mines > jit.popcount(rest) or failed(endgame):
        return
    endgame.work += 1
    if endgame.halt.is_set() or endgame.layout_count == MOST_LAYOUTS:
        endgame.budget = 0
    elif rest == 0:
        endgame.layouts[endgame.layout_count] = layout
        endgame.layout_count += 1
    else:
        spot, rest = jit.lowest(rest), jit.without_lowest(rest)
        for mine in range(2):
            longer, fits = layout | jit.shl(mine, spot), True
            for direction in range(DIRECTIONS):
                spots = endgame.clue_spots[spot, direction]
                short = endgame.clue_needs[spot, direction] - jit.popcount(longer & spots)
                fits &= 0 <= short <= jit.popcount(rest & spots)
            if fits:
                _extend(endgame, longer, rest, mines - mine)


def search(endgame: Endgame, every_spot: bool) -> int:
    """The best spot to open, or -1 if the search failed.

    With `every_spot` it goes on to fill in all of `wins`, for as long as the budget lasts.
    """
    size, spots = endgame.layout_count, endgame.spot_count
    everything = jit.shr(-1, MOST_SPOTS - spots)
    safe = jit.scratch(np.int64, MOST_SPOTS)
    _count_safe(endgame, 0, size, everything, safe)
    best, most, untried = -1, 0, everything
    while untried != 0:
        spot = _safest(untried, safe)
        untried ^= jit.bit(spot)
        if safe[spot] <= most:
            break
        wins = _open(endgame, 0, size, spot, everything ^ jit.bit(spot), most)
        if failed(endgame):
            return -1
        if wins > most:
            best, most, endgame.wins[spot] = spot, wins, wins
        if safe[spot] == size:
            break
    untried = everything if every_spot else 0
    while untried != 0 and not failed(endgame):
        spot = _safest(untried, safe)
        untried ^= jit.bit(spot)
        wins = _open(endgame, 0, size, spot, everything ^ jit.bit(spot), 0)
        if not failed(endgame):
            endgame.wins[spot] = wins
    return best


def _winnable(endgame: Endgame, start: int, size: int, live: int, floor: int) -> int:
    """A node's value if that is above `floor`, and otherwise something that is not.

    `live` has the spots whose numbers may still differ between layouts. Opening any other tells
    nothing, and is never better than putting it off.
    """
    if size <= max(floor, 1) or failed(endgame):
        return size
    endgame.work += size
    if endgame.halt.is_set():
        endgame.budget = 0
    key, some, every = endgame.salt, 0, -1
    for layout in endgame.layouts[start : start + size]:
        key = jit.add(key, jit.mix(layout ^ endgame.salt))
        some |= layout
        every &= layout
    entry = endgame.table[key & (_TABLE_SIZE - 1)]
    if entry.key == key and (entry.exact or entry.wins <= floor):
        return int(entry.wins)
    live &= ~every
    free, wins = live & ~some, -1
    while free != 0 and wins < 0:
        spot, free = jit.lowest(free), jit.without_lowest(free)
        live ^= jit.bit(spot)
        if endgame.sight[spot] & some & ~every != 0 and _tells(endgame, start, size, spot):
            wins = _open(endgame, start, size, spot, live, floor)
    if wins < 0:
        wins = _best_guess(endgame, start, size, live, floor)
    if not failed(endgame):
        entry.key, entry.wins, entry.exact = key, wins, wins > floor
    return wins


def _best_guess(endgame: Endgame, start: int, size: int, live: int, floor: int) -> int:
    safe = jit.scratch(np.int64, MOST_SPOTS)
    _count_safe(endgame, start, size, live, safe)
    most, untried = max(floor, 1), live
    while untried != 0:
        spot = _safest(untried, safe)
        untried ^= jit.bit(spot)
        if safe[spot] <= most:
            break
        if _tells(endgame, start, size, spot):
            most = max(most, _open(endgame, start, size, spot, live ^ jit.bit(spot), most))
        else:
            live ^= jit.bit(spot)
    return most


def _open(endgame: Endgame, start: int, size: int, spot: int, live: int, floor: int) -> int:
    """The layouts won by opening a spot, if that is above `floor`, and otherwise `floor`."""
    layouts, sight, mine = endgame.layouts, endgame.sight[spot], jit.bit(spot)
    sizes, ends = jit.scratch(np.int64, _VALUES), jit.scratch(np.int64, _VALUES)
    endgame.work += size
    for value in range(_VALUES):
        sizes[value] = 0
    for layout in layouts[start : start + size]:
        sizes[jit.popcount(layout & sight)] += int(layout & mine == 0)
    base = endgame.top
    for value in range(_VALUES):
        ends[value] = endgame.top
        endgame.top += sizes[value]
    for layout in layouts[start : start + size]:
        if layout & mine == 0:
            value = jit.popcount(layout & sight)
            layouts[ends[value]] = layout
            ends[value] += 1
    hope = endgame.top - base
    while hope > floor:
        largest = 0
        for value in range(_VALUES):
            if sizes[value] > sizes[largest]:
                largest = value
        part, sizes[largest] = sizes[largest], 0
        if part <= 1:
            break
        hope -= part
        hope += _winnable(endgame, ends[largest] - part, part, live, floor - hope)
    endgame.top = base
    return max(hope, floor)


def _tells(endgame: Endgame, start: int, size: int, spot: int) -> bool:
    """Whether a spot can show more than one number."""
    sight, mine, seen = endgame.sight[spot], jit.bit(spot), 0
    for layout in endgame.layouts[start : start + size]:
        seen |= int(layout & mine == 0) << jit.popcount(layout & sight)
        if jit.without_lowest(seen) != 0:
            return True
    return False


def _count_safe(endgame: Endgame, start: int, size: int, spots: int, safe: Array) -> None:
    for spot in range(MOST_SPOTS):
        safe[spot] = size
    for layout in endgame.layouts[start : start + size]:
        mines = layout & spots
        while mines != 0:
            safe[jit.lowest(mines)] -= 1
            mines = jit.without_lowest(mines)


def _safest(spots: int, safe: Array) -> int:
    best = jit.lowest(spots)
    while spots != 0:
        if safe[jit.lowest(spots)] > safe[best]:
            best = jit.lowest(spots)
        spots = jit.without_lowest(spots)
    return best
