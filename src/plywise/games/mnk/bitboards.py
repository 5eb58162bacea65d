"""A set of cells on a board of up to 22×22, as a tuple of 64-bit words."""

from plywise import jit

Bitboard = tuple[int, ...]

WORDS = 8
FEW_WORDS = 4
"""Enough for 16×16."""
NO_STONES: Bitboard = (0,) * WORDS


def holds(stones: Bitboard, cell: int) -> bool:
    return stones[cell >> 6] >> (cell & 63) & 1 != 0


def added(stones: Bitboard, cell: int) -> Bitboard:
    return jit.replaced(stones, cell >> 6, stones[cell >> 6] | jit.bit(cell & 63))


def united(first: Bitboard, second: Bitboard) -> Bitboard:
    for word in range(WORDS):
        first = jit.replaced(first, word, first[word] | second[word])
    return first


def size(stones: Bitboard) -> int:
    count = 0
    for word in range(WORDS):
        count += jit.popcount(stones[word])
    return count


@jit.inline
def overlap(stones: Bitboard, mask: jit.Array, words: int = WORDS) -> int:
    """How many of the stones lie in a set that is kept as an array of words."""
    count = 0
    for word in range(words):
        count += jit.popcount(stones[word] & int(mask[word]))
    return count


def list_cells(stones: Bitboard, out: jit.Array) -> int:
    """Writes the cells into `out` in rising order, and returns their number."""
    count = 0
    for word in range(WORDS):
        bits = stones[word]
        while bits:
            out[count] = 64 * word + jit.lowest(bits)
            count += 1
            bits = jit.without_lowest(bits)
    return count
