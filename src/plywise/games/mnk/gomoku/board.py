"""A board that knows, for every empty cell, what a stone of either side would threaten there."""

from functools import lru_cache

import numpy as np

from plywise import jit
from plywise.games.mnk import renju
from plywise.games.mnk.geometry import DIRECTIONS, MAX_CELLS, NO_CELL, RENJU, Geometry
from plywise.games.mnk.gomoku import patterns
from plywise.games.mnk.gomoku.patterns import (
    DOUBLE,
    FIVE,
    FOUR,
    INNER_SLOTS,
    NEAR,
    OFFSETS,
    SHAPE_BITS,
    SIDE_BITS,
    SLOTS,
    SUSPECT,
    THREATS,
    WALL,
)
from plywise.jit import Array

OFF_BOARD = MAX_CELLS
"""A cell that is never empty, and stands for all that are off the board."""
OPENING_STONES = 8
"""With fewer stones than this, a move far from them all may be best."""

_ROOM = 512
_ONE_SHAPE = (1 << SHAPE_BITS) - 1 | (1 << SHAPE_BITS) - 1 << SIDE_BITS
_ONE_SIDE = (1 << SIDE_BITS) - 1
_EVERY_LANE = 0x0001_0001_0001_0001
_WHITE_KEY = jit.mix(-1)


class Board(jit.Struct):
    """Side 0 is Black. A set of threats has Black's in its low byte and White's in the next."""

    geometry: Geometry
    empty: int
    stones_key: int
    stones: Array = jit.array(np.int16, _ROOM)
    """0, or one more than the side."""
    vacant: Array = jit.array(np.uint16, _ROOM)
    """All ones for an empty cell."""
    viewers: Array = jit.array(np.uint16, _ROOM, 4, SLOTS)
    """By cell, direction and slot: the cell whose code has this one in that slot."""
    codes: Array = jit.array(np.uint32, _ROOM, 4)
    shapes: Array = jit.array(np.uint32, _ROOM)
    shape_table: Array = jit.buffer(np.uint16)
    threats: Array = jit.buffer(np.uint16)
    threat_words: Array = jit.buffer(np.int64)
    """The same memory, four cells to a word, for quick scans."""

    def key(self, side: int) -> int:
        return self.stones_key ^ _WHITE_KEY * side

    def place(self, cell: int, side: int) -> None:
        self.stones[cell], self.vacant[cell], self.threats[cell] = 1 + side, 0, 0
        self.empty -= 1
        self._toggle(cell, side)

    def remove(self, cell: int, side: int) -> None:
        self.stones[cell], self.vacant[cell] = 0, 0xFFFF
        self.threats[cell] = _threats_of(int(self.shapes[cell]))
        self.empty += 1
        self._toggle(cell, side)

    def _toggle(self, cell: int, side: int) -> None:
        """Adds a stone to the codes of the cells that see it, or takes it out of them."""
        self.stones_key ^= int(self.geometry.stone_keys[side, cell, 0])
        table, threats = self.shape_table, self.threats
        slots = patterns.slots_under(self.geometry.rule)
        for direction in range(4):
            shift = SHAPE_BITS * direction
            for slot in range(slots):
                viewer = self.viewers[cell, direction, slot]
                self.codes[viewer, direction] ^= 1 + side << 2 * slot
                shape = int(table[self.codes[viewer, direction]])
                shapes = int(self.shapes[viewer]) & ~(_ONE_SHAPE << shift) | shape << shift
                self.shapes[viewer] = shapes
                threats[viewer] = _threats_of(shapes) & int(self.vacant[viewer])

    def all_threats(self) -> int:
        """The threats that can be made anywhere."""
        words, found = self.threat_words, 0
        for word in range(len(words)):
            found |= int(words[word])
        found |= found >> 32
        return (found | found >> 16) & 0xFFFF

    def list_cells(self, threats: int, out: Array) -> int:
        """Writes the cells that have any of these threats into `out`. Returns their number."""
        words, count = self.threat_words, 0
        for word in range(len(words)):
            lanes = int(words[word]) & threats * _EVERY_LANE
            while lanes:
                lane = jit.lowest(lanes) >> 4
                out[count] = 4 * word + lane
                count += 1
                lanes &= ~jit.shl(0xFFFF, 16 * lane)
        return count

    def makes(self, cell: int, side: int, threats: int) -> bool:
        return int(self.threats[cell]) & of_side(side, threats) != 0

    def forbids(self, cell: int, side: int, deep: bool = True) -> bool:
        """Whether renju's rules keep a side from an empty cell. See `renju.classify`."""
        if self.geometry.rule != RENJU or side != 0 or not self.makes(cell, 0, SUSPECT):
            return False
        return renju.classify(self.geometry, self.stones, 1, cell, deep) > renju.FIVE

    def find_double(self, side: int, to_move: bool) -> int:
        """A cell where a side has a double that is legal, and will be on its turn, or NO_CELL."""
        cells = jit.scratch(np.int64, MAX_CELLS)
        for index in range(self.list_cells(of_side(side, DOUBLE), cells)):
            if not self.forbids(int(cells[index]), side, to_move):
                return int(cells[index])
        return NO_CELL

    def is_threatened(self, side: int, threats: int) -> bool:
        """Whether the other side has a four, or is about to make a double."""
        if threats & of_side(1 - side, FIVE):
            return True
        if not threats & of_side(1 - side, DOUBLE):
            return False
        return self.geometry.rule != RENJU or self.find_double(1 - side, False) != NO_CELL

    def list_moves(self, side: int, threats: int, out: Array) -> int:
        """Lists the likely moves, given `all_threats`. It lists none only if none is legal.

        For a side that is threatened, no move that is left out is better than the listed ones.
        """
        if threats & of_side(side, FIVE):
            return self.list_cells(of_side(side, FIVE), out)
        if threats & of_side(1 - side, FIVE):
            count = min(1, self.list_cells(of_side(1 - side, FIVE), out))
        elif self.is_threatened(side, threats):
            count = self._list_defences(side, out)
        elif self.geometry.cells - self.empty >= OPENING_STONES:
            count = self.list_cells(of_side(0, NEAR) | of_side(1, NEAR), out)
        else:
            return self.list_others(side, out, 0)
        legal = self._keep_legal(side, out, count)
        return legal if legal else min(1, self.list_others(side, out, 0))

    def list_others(self, side: int, out: Array, count: int) -> int:
        """Appends the legal moves that are not among the first `count`. Returns the new count."""
        listed = jit.scratch(np.bool_, MAX_CELLS)
        for cell in range(self.geometry.cells):
            listed[cell] = False
        for index in range(count):
            listed[out[index]] = True
        for cell in range(self.geometry.cells):
            if self.vacant[cell] and not listed[cell] and not self.forbids(cell, side):
                out[count] = cell
                count += 1
        return count

    def _keep_legal(self, side: int, out: Array, count: int) -> int:
        if self.geometry.rule != RENJU:
            return count
        kept = 0
        for index in range(count):
            out[kept] = out[index]
            kept += int(not self.forbids(int(out[index]), side))
        return kept

    def _list_defences(self, side: int, out: Array) -> int:
        """The cells that stop all of the other side's doubles, and then a side's own fours."""
        doubles, fours = jit.scratch(np.int64, MAX_CELLS), jit.scratch(np.int64, MAX_CELLS)
        first, stops = self.find_double(1 - side, False), 1
        out[0] = first
        for direction in range(4):
            for slot in range(INNER_SLOTS):
                cell = int(self.viewers[first, direction, slot])
                if self.vacant[cell] and self._spoils(first, direction, slot, side):
                    out[stops] = cell
                    stops += 1
        others, count = self.list_cells(of_side(1 - side, DOUBLE), doubles), 0
        for index in range(stops):
            cell = int(out[index])
            useful = not self.makes(cell, side, FOUR)
            for other in range(others):
                useful = useful and self._stops(cell, side, int(doubles[other]))
            out[count] = cell
            count += int(useful)
        for index in range(self.list_cells(of_side(side, FOUR), fours)):
            out[count] = fours[index]
            count += 1
        return count

    def _stops(self, cell: int, side: int, double: int) -> bool:
        """Whether a stone on a cell leaves the other side without that double."""
        if cell == double or self.forbids(double, 1 - side, False):
            return True
        for direction in range(4):
            for slot in range(INNER_SLOTS):
                if self.viewers[double, direction, slot] == cell:
                    return self._spoils(double, direction, slot, side)
        return False

    def _spoils(self, double: int, direction: int, slot: int, side: int) -> bool:
        """`_stops`, for the cell that has the double in that slot, and so lies opposite."""
        code = int(self.codes[double, direction]) ^ 1 + side << 2 * (INNER_SLOTS - 1 - slot)
        shift = SHAPE_BITS * direction
        shapes = int(self.shapes[double]) & ~(_ONE_SHAPE << shift)
        shapes |= int(self.shape_table[code]) << shift
        return _threats_of(shapes) & of_side(1 - side, DOUBLE) == 0


def of_side(side: int, threats: int) -> int:
    return threats << 8 * side


def _threats_of(shapes: int) -> int:
    black, white = shapes & _ONE_SIDE, shapes >> SIDE_BITS & _ONE_SIDE
    return int(THREATS[black]) | int(THREATS[white]) << 8


@jit.kernel
def place(board: Board, cell: int, side: int) -> None:
    board.place(cell, side)


def new_board(geometry: Geometry) -> Board:
    threats = np.zeros(_ROOM, np.uint16)
    board = Board(
        geometry=geometry,
        empty=geometry.cells,
        shape_table=patterns.shape_table(geometry.rule),
        threats=threats,
        threat_words=threats.view(np.int64)[: -(-geometry.cells // 128) * 32],  # Whole vectors.
    )
    board.vacant[: geometry.cells] = 0xFFFF
    board.viewers[: geometry.cells], board.codes[: geometry.cells] = _lines_of(geometry)
    return board


@lru_cache(maxsize=16)
def _lines_of(geometry: Geometry) -> tuple[Array, Array]:
    """The `viewers` and `codes` of an empty board."""
    rows, columns = geometry.rows, geometry.columns
    row, column = np.divmod(np.arange(geometry.cells)[:, None, None], columns)
    down, right = np.multiply.outer(np.transpose(DIRECTIONS), OFFSETS)

    def cells_at(row: Array, column: Array) -> Array:
        inside = (row >= 0) & (row < rows) & (column >= 0) & (column < columns)
        return np.where(inside, row * columns + column, OFF_BOARD)

    slots = patterns.slots_under(geometry.rule)
    walls = cells_at(row + down, column + right)[..., :slots] == OFF_BOARD
    return cells_at(row - down, column - right), walls @ (WALL * 4 ** np.arange(slots))
