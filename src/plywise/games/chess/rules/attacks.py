"""Board geometry on bitboards: bit 0 is a1 and bit 63 is h8.

Sliders use kindergarten bitboards: one multiplication gathers a line's six inner squares into an
index. The tables take 8 KB, so they are built in an instant and stay in the first-level cache.
"""

from collections.abc import Iterable, Iterator

import numpy as np

from plywise import jit
from plywise.jit import bit, mul, shl, shr

EVERYWHERE = -1
FILE_A = 0x0101010101010101
FILE_B = FILE_A << 1
FILE_H = jit.wrap(FILE_A << 7)
RANK_1, RANK_2, RANK_3, RANK_4, RANK_5, RANK_6, RANK_7, RANK_8 = (
    jit.wrap(0xFF << 8 * rank) for rank in range(8)
)
LIGHT_SQUARES = 0x55AA55AA55AA55AA
_C2_TO_H7 = 0x0080402010080400

_Step = tuple[int, int]
_STRAIGHT = ((1, 0), (-1, 0), (0, 1), (0, -1))
_DIAGONAL = ((1, 1), (-1, -1), (1, -1), (-1, 1))
_JUMPS = ((1, 2), (2, 1), (-1, 2), (-2, 1), (1, -2), (2, -1), (-1, -2), (-2, -1))


def _ray(square: int, step: _Step, blockers: int = 0) -> Iterator[int]:
    file, rank = square % 8 + step[0], square // 8 + step[1]
    while 0 <= file < 8 and 0 <= rank < 8:
        yield 8 * rank + file
        if blockers >> (8 * rank + file) & 1:
            return
        file, rank = file + step[0], rank + step[1]


def _reach(square: int, steps: Iterable[_Step], blockers: int = 0) -> int:
    return jit.wrap(sum(1 << reached for step in steps for reached in _ray(square, step, blockers)))


def _by_square(steps: tuple[_Step, ...], blockers: int = 0) -> jit.Array:
    return np.array([_reach(square, steps, blockers) for square in range(64)], np.int64)


def _file_index(occupied: int, file: int) -> int:
    return shr(mul(shr(occupied, file) & FILE_A, _C2_TO_H7), 58)


def _slider_tables() -> tuple[jit.Array, jit.Array]:
    across, along = np.zeros((2, 8 * 64), np.int64)
    for inner in range(64):
        on_file = sum(1 << 8 * (place + 1) for place in range(6) if inner >> place & 1)
        for place in range(8):
            across[64 * place + inner] = mul(_reach(place, _STRAIGHT[:2], inner << 1), FILE_A)
            along[64 * place + _file_index(on_file, 0)] = _reach(8 * place, _STRAIGHT[2:], on_file)
    return across, along


def _between_table() -> jit.Array:
    table = np.zeros(64 * 64, np.int64)
    for square in range(64):
        for step in _STRAIGHT + _DIAGONAL:
            passed = 0
            for reached in _ray(square, step):
                table[64 * square + reached] = passed
                passed |= bit(reached)
    return table


_KNIGHT = _by_square(_JUMPS, EVERYWHERE)
_KING = _by_square(_STRAIGHT + _DIAGONAL, EVERYWHERE)
_RISING = _by_square(_DIAGONAL[:2])
_FALLING = _by_square(_DIAGONAL[2:])
_ACROSS, _ALONG = _slider_tables()
_BETWEEN = _between_table()


def knight_attacks(square: int) -> int:
    return int(_KNIGHT[square & 63])


def king_attacks(square: int) -> int:
    return int(_KING[square & 63])


def _slide(square: int, occupied: int, line: int) -> int:
    """Attacks along a line that has one square on each file that it crosses."""
    return int(_ACROSS[(square & 7) << 6 | shr(mul(occupied & line, FILE_B), 58)] & line)


def bishop_attacks(square: int, occupied: int) -> int:
    rising, falling = _RISING[square & 63], _FALLING[square & 63]
    return _slide(square, occupied, rising) | _slide(square, occupied, falling)


def rook_attacks(square: int, occupied: int) -> int:
    file, rank_start = square & 7, square & 56
    across = _ACROSS[file << 6 | shr(occupied, rank_start + 1) & 63] & shl(RANK_1, rank_start)
    return int(across) | shl(_ALONG[rank_start << 3 | _file_index(occupied, file)], file)


def diagonals(square: int) -> int:
    """What a bishop attacks on an empty board."""
    return int(_RISING[square & 63] | _FALLING[square & 63])


def file_of(square: int) -> int:
    return shl(FILE_A, square & 7)


def straights(square: int) -> int:
    """What a rook attacks on an empty board."""
    return file_of(square) ^ shl(RANK_1, square & 56)


def between(first: int, second: int) -> int:
    """The squares strictly between two on one line; none if they share no line."""
    return int(_BETWEEN[(first & 63) << 6 | second & 63])


def sideways(squares: int) -> int:
    return shr(squares & ~FILE_A, 1) | shl(squares & ~FILE_H, 1)


def our_pawn_attacks(pawns: int) -> int:
    return shl(sideways(pawns), 8)


def their_pawn_attacks(pawns: int) -> int:
    return shr(sideways(pawns), 8)


def below(squares: int) -> int:
    """Every square further down the same file than one of these."""
    squares = shr(squares, 8)
    squares |= shr(squares, 8)
    squares |= shr(squares, 16)
    return squares | shr(squares, 32)


def above(squares: int) -> int:
    squares = shl(squares, 8)
    squares |= shl(squares, 8)
    squares |= shl(squares, 16)
    return squares | shl(squares, 32)


def distance(first: int, second: int) -> int:
    """In king moves."""
    return max(abs((first & 7) - (second & 7)), abs((first >> 3) - (second >> 3)))
