"""Probes Syzygy WDL tables from compiled code.

Every read is kept inside the data and every loop is bounded, so that a damaged table can give a
wrong value but cannot crash the search.
"""

import numpy as np

from plywise import jit
from plywise.games.chess.engine.syzygy.files import (
    MATERIAL_SLOTS,
    MAX_CODE_BITS,
    SYMBOLS,
    THEIRS,
    WdlTables,
    material_slot,
)
from plywise.games.chess.engine.syzygy.indexing import (
    BINOMIAL,
    LEADING_PAWN_START,
    MAX_MEN,
    PAWN_ORDER,
    above_diagonal,
)
from plywise.games.chess.rules import Position
from plywise.games.chess.rules.pieces import MAX_MOVES
from plywise.jit import bit, lowest, popcount, without_lowest

LOSS, DRAW, WIN = -2, 0, 2
"""For the mover. 1 and -1 are a win and a loss that the fifty-move rule turns into draws."""
MISSING = 3


def covers(tables: WdlTables, position: Position) -> bool:
    return popcount(position.occupied) <= tables.most_men and not position.castling


@jit.kernel
def probe_wdl(tables: WdlTables, position: Position) -> int:
    """The result with a fifty-move count of 0, or MISSING.

    A table may hold any lower value where a capture is best, since that compresses better, and it
    knows nothing of en passant. So the captures are searched.
    """
    if popcount(position.occupied) == 2:
        return DRAW
    moves = jit.scratch(np.int64, MAX_MOVES)
    count, captures, best = position.list_moves(moves), 0, LOSS
    for move in jit.numbers(moves[:count]):
        if position.victim(move):
            reply = probe_wdl(tables, position.play(move))
            if reply == MISSING:
                return MISSING
            captures, best = captures + 1, max(best, -reply)
            if best == WIN:
                return WIN
    if 0 < captures == count:
        return best
    return max(best, _stored_value(tables, position))


def _man_on(position: Position, square: int) -> int:
    return position.piece_on(square) | THEIRS * (~position.ours >> square & 1)


def _stored_value(tables: WdlTables, position: Position) -> int:
    key, men = 0, position.occupied
    while men:
        key += 1 << 4 * _man_on(position, lowest(men))
        men = without_lowest(men)
    slot = material_slot(key)
    while tables.first_parts[slot] and tables.parts[tables.first_parts[slot] - 1].material != key:
        slot = (slot + 1) % MATERIAL_SLOTS
    first = int(tables.first_parts[slot]) - 1
    if first < 0:
        return MISSING
    part, squares = tables.parts[first], jit.scratch(np.int64, MAX_MEN)
    _list_squares(part, position, squares)
    if part.pawns:
        file = int(squares[0]) & 7
        part = tables.parts[first + min(file, 7 - file)]
        _list_squares(part, position, squares)
    if part.constant >= 0:
        return min(int(part.constant) + LOSS, WIN)
    index = _index(tables, part, squares[: popcount(position.occupied)])
    return min(_decompressed(tables.data, part, index) + LOSS, WIN)


def _list_squares(part: np.record, position: Position, squares: jit.Array) -> None:
    """In the part's order of men. With pawns, the first is the one that leads."""
    unlisted = position.occupied
    for at in range(popcount(unlisted)):
        men = unlisted
        while without_lowest(men) and _man_on(position, lowest(men)) != part.men[at]:
            men = without_lowest(men)
        unlisted ^= bit(lowest(men))
        squares[at] = lowest(men) ^ part.flip
    for at in range(1, part.group_sizes[0] if part.pawns else 0):
        if PAWN_ORDER[squares[at]] > PAWN_ORDER[squares[0]]:
            squares[0], squares[at] = squares[at], squares[0]


def _index(tables: WdlTables, part: np.record, squares: jit.Array) -> int:
    leaders = int(part.group_sizes[0])
    _make_canonical(squares, leaders, part.pawns != 0)
    first = int(squares[0])
    if part.pawns:
        others = 0
        for square in jit.numbers(squares[1:leaders]):
            others |= bit(PAWN_ORDER[square])
        digit = int(LEADING_PAWN_START[leaders - 1, max(0, min((first >> 3) - 1, 5)), first & 3])
        digit += _combination(others, 0)
    elif leaders == 2:
        digit = int(tables.kings_digit[first << 6 | squares[1]])
    else:
        digit = int(tables.three_men_digit[first << 12 | squares[1] << 6 | squares[2]])
    index, placed, at = digit * int(part.group_factors[0]), 0, 0
    for group in range(MAX_MEN):
        members = 0
        for square in jit.numbers(squares[at : at + part.group_sizes[group]]):
            members |= bit(square)
        if group > 0:
            barred = placed | (0xFF if group < part.pawns else 0)
            index += _combination(members, barred) * int(part.group_factors[group])
        placed, at = placed | members, at + int(part.group_sizes[group])
    return index


def _make_canonical(squares: jit.Array, leaders: int, has_pawns: bool) -> None:
    """Reflects the board to put the first man on the left or, without pawns, in a1-d1-d4."""
    flip = (7 if squares[0] & 4 else 0) | (56 if squares[0] & 32 and not has_pawns else 0)
    height = 0
    for at in range(0 if has_pawns else leaders):
        height = height if height else above_diagonal(int(squares[at]) ^ flip)
    for at in range(len(squares)):
        square = int(squares[at]) ^ flip
        squares[at] = square >> 3 | (square & 7) << 3 if height > 0 else square


def _combination(members: int, barred: int) -> int:
    """The rank of a set of squares among all sets of its size that avoid the barred ones."""
    rank = size = 0
    while members:
        square, size = lowest(members), size + 1
        rank += int(BINOMIAL[size, square - popcount(barred & ~jit.shl(-1, square))])
        members = without_lowest(members)
    return rank


def _little_endian(data: jit.Array, at: int, size: int) -> int:
    value = 0
    for byte in range(size):
        value |= int(data[max(0, min(at + byte, len(data) - 1))]) << 8 * byte
    return value


def _decompressed(data: jit.Array, part: np.record, index: int) -> int:
    # The sparse index gives the block and the offset of the value in the middle of each span.
    span = 1 << int(part.span_bits)
    entry = _little_endian(data, int(part.sparse_index) + 6 * (index // span), 6)
    block, offset = entry & 0xFFFFFFFF, (entry >> 32) + index % span - span // 2
    while offset < 0 < block <= part.block_count:
        block -= 1
        offset += _block_length(data, part, block)
    while block < part.block_count and offset >= _block_length(data, part, block):
        offset -= _block_length(data, part, block)
        block += 1
    offset &= 0xFFFF

    at = 8 * (int(part.blocks) + (block << int(part.block_bits)))
    while True:
        window = jit.byteswap(_little_endian(data, at >> 3, 5))
        code, extra = jit.shr(jit.shl(window, at & 7), 64 - MAX_CODE_BITS), 0
        while code < part.first_codes[extra]:
            extra += 1
        length = int(part.shortest_code) + extra
        symbol = code - int(part.first_codes[extra]) >> MAX_CODE_BITS - length
        symbol = symbol + int(part.first_symbols[extra]) & SYMBOLS - 1
        if offset < part.run_lengths[symbol]:
            break
        offset, at = offset - int(part.run_lengths[symbol]), at + length

    while True:
        pair = _little_endian(data, int(part.pairs) + 3 * symbol, 3)
        left = pair & SYMBOLS - 1
        if part.run_lengths[symbol] == 1:
            return left
        if offset < part.run_lengths[left]:
            symbol = left
        else:
            symbol, offset = pair >> 12, offset - int(part.run_lengths[left])


def _block_length(data: jit.Array, part: np.record, block: int) -> int:
    return _little_endian(data, int(part.block_lengths) + 2 * block, 2) + 1
