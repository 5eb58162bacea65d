"""Reads Syzygy WDL files into arrays that compiled code can probe.

A file has a part for each side to move and, with pawns, for each file of the leading pawn. A part's
values are compressed by recursive pairing (Re-Pair), and its symbols have a canonical Huffman code.
"""

import math
import struct
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

import numpy as np

from plywise import jit, text
from plywise.errors import InputError
from plywise.games.chess.engine.syzygy.indexing import LEADING_PAWN_SIZE, MAX_MEN, leading_pieces
from plywise.games.chess.rules.pieces import BISHOP, KING, KNIGHT, PAWN, QUEEN, ROOK

MAX_CODE_BITS = 32
SYMBOLS = 4096
THEIRS = 8
"""Added to a piece's code for a man of the side that is not to move."""
PARTS_A_TABLE = 4
MATERIAL_SLOTS = 4096

PART = np.dtype(
    [
        ("material", "i8"),  # The `material_key`, as the side to move sees it.
        ("flip", "i8"),  # 56 if the side to move is the table's Black, whose board is upside down.
        ("pawns", "i8"),  # How many of the first groups are pawns.
        ("men", "i8", MAX_MEN),
        ("group_sizes", "i8", MAX_MEN + 1),  # Ends with 0.
        ("group_factors", "i8", MAX_MEN),
        ("constant", "i8"),  # The value of every position, or -1.
        ("block_bits", "i8"),
        ("span_bits", "i8"),
        ("block_count", "i8"),
        ("shortest_code", "i8"),
        ("first_codes", "i8", MAX_CODE_BITS + 1),  # By length over the shortest, left-aligned.
        ("first_symbols", "i8", MAX_CODE_BITS + 1),
        ("run_lengths", "u2", SYMBOLS),  # The values that each symbol stands for.
        ("pairs", "i8"),  # This and the rest are offsets into the data.
        ("sparse_index", "i8"),
        ("block_lengths", "i8"),
        ("blocks", "i8"),
    ]
)

_MAGIC = b"\x71\xe8\x23\x5d"
_PIECES = dict(enumerate((PAWN, KNIGHT, BISHOP, ROOK, QUEEN, KING), 1))
_SPLIT, _HAS_PAWNS, _CONSTANT = 1, 2, 128
_LEAF = SYMBOLS - 1


def material_key(men: Sequence[int]) -> int:
    """Four bits for the count of each kind of man."""
    return sum(1 << 4 * man for man in men)


def material_slot(key: int) -> int:
    return jit.mix(key) & MATERIAL_SLOTS - 1


class WdlTables(jit.Struct):
    """All the files' bytes, and their parts. Empty, it covers no position."""

    most_men: int
    data: jit.Array = jit.buffer(np.uint8)
    parts: jit.Array = jit.buffer(PART)
    kings_digit: jit.Array = jit.buffer(np.int16)
    three_men_digit: jit.Array = jit.buffer(np.int16)
    first_parts: jit.Array = jit.array(np.int32, MATERIAL_SLOTS)
    """A hash table with linear probing: one more than the index of a material's first part."""


def load(paths: Sequence[Path]) -> WdlTables:
    """Those of the files that are WDL tables of at most MAX_MEN."""
    usable = {p.stem: p for p in paths if p.suffix == ".rtbw" and len(p.stem) <= MAX_MEN + len("v")}
    data, parts = bytearray(), []
    for name, path in usable.items():
        start = len(data)
        data += text.read_bytes(path)
        try:
            parts += _File(data, start, name).parts()
        except (ValueError, LookupError, OverflowError, struct.error):
            raise InputError(f"{path} is damaged, or is no Syzygy table") from None
        data += bytes(-len(data) % 64)
    tables = WdlTables(
        most_men=max((len(name) - len("v") for name in usable), default=0),
        data=np.frombuffer(data, np.uint8),
        parts=np.array(parts, PART),
        kings_digit=leading_pieces(2),
        three_men_digit=leading_pieces(3),
    )
    for index in range(0, len(parts), PARTS_A_TABLE):
        slot = material_slot(int(parts[index]["material"]))
        while tables.first_parts[slot]:
            slot = (slot + 1) % MATERIAL_SLOTS
        tables.first_parts[slot] = index + 1
    return tables


class _File:
    """Walks through one file's header. Its sections each list the parts in the same order."""

    def __init__(self, data: bytearray, start: int, name: str) -> None:
        self._data, self._at, self._men = data, start, len(name) - len("v")
        self._both_have_pawns = all("P" in side for side in name.split("v"))

    def _take(self, layout: str) -> tuple[int, ...]:
        values = struct.unpack_from(f"<{layout}", self._data, self._at)
        self._at += struct.calcsize(f"<{layout}")
        return values

    def _skip(self, size: int, alignment: int = 1) -> int:
        start = self._at + -self._at % alignment
        self._at = start + size
        if size and self._at > len(self._data):
            raise ValueError("the file is cut short")
        return start

    def parts(self) -> list[np.void]:
        """PARTS_A_TABLE for each side to move. Without pawns, they are one part repeated."""
        *magic, flags = self._take("5B")
        if bytes(magic) != _MAGIC:
            raise ValueError("not a WDL table")
        sides, files = 2 if flags & _SPLIT else 1, 4 if flags & _HAS_PAWNS else 1
        parts = np.zeros(files * sides, PART)
        sizes = [size for file in range(files) for size in self._groups(parts, file, sides)]
        self._skip(0, 2)
        lengths = [self._code(part, size) for part, size in zip(parts, sizes, strict=True)]
        for section, name in enumerate(("sparse_index", "block_lengths", "blocks")):
            for part, length in zip(parts, lengths, strict=True):
                part[name] = self._skip(length[section], 64 if name == "blocks" else 1)
        return [
            parts[file % files * sides + side]
            for side in range(sides)
            for file in range(PARTS_A_TABLE)
        ]

    def _groups(self, parts: jit.Array, file: int, sides: int) -> list[int]:
        """Reads the order of the men and of their groups. Gives each side's number of positions."""
        orders = self._take(f"{1 + self._both_have_pawns}B")
        codes, sizes = self._take(f"{self._men}B"), []
        for side in range(sides):
            part = parts[file * sides + side]
            nibbles = [code >> 4 * side & 15 for code in codes]
            men = [_PIECES[one & 7] | (one & THEIRS) ^ THEIRS * side for one in nibbles]
            part["men"][: len(men)], part["material"] = men, material_key(men)
            part["flip"] = 56 * side
            sizes.append(_number_groups(part, men, [one >> 4 * side & 15 for one in orders], file))
        return sizes

    def _code(self, part: np.void, positions: int) -> tuple[int, int, int]:
        """Reads a part's compression. Gives the bytes of its index, block lengths and blocks."""
        if self._take("B")[0] & _CONSTANT:
            (part["constant"],) = self._take("B")
            return 0, 0, 0
        block_bits, span_bits, spare, blocks, longest, shortest = self._take("BBBIBB")
        if not (1 <= shortest <= longest <= MAX_CODE_BITS and block_bits < 20 and span_bits < 40):
            raise ValueError("no such compression")
        part["constant"], part["block_bits"], part["span_bits"] = -1, block_bits, span_bits
        part["block_count"], part["shortest_code"] = blocks + spare, shortest
        firsts, code = self._take(f"{longest - shortest + 1}H"), 0
        part["first_symbols"][: len(firsts)] = firsts
        for extra in reversed(range(len(firsts) - 1)):  # Longer codes are the lower numbers.
            code = (code + firsts[extra] - firsts[extra + 1]) // 2
            part["first_codes"][extra] = code << MAX_CODE_BITS - shortest - extra
        (symbols,) = self._take("H")
        part["pairs"] = start = self._skip(3 * symbols + symbols % 2)
        part["run_lengths"][:] = 1
        part["run_lengths"][:symbols] = _run_lengths(bytes(self._data[start : start + 3 * symbols]))
        return 6 * -(-positions >> span_bits), 2 * (blocks + spare), blocks << block_bits


def _number_groups(part: np.void, men: list[int], orders: list[int], file: int) -> int:
    """Sets the groups' sizes and factors. `orders` says which digits the pawns' or leaders' are."""
    runs = [len(list(run)) for _, run in groupby(men)]
    if men[0] & 7 == PAWN:
        part["pawns"] = len(orders)
        sizes, bases = runs, [LEADING_PAWN_SIZE[runs[0] - 1, file]]
    else:
        leaders = 3 if sum(men.count(man) == 1 for man in men) > 2 else 2
        sizes = [leaders, *(len(list(run)) for _, run in groupby(men[leaders:]))]
        bases = [int(leading_pieces(leaders).max()) + 1]
    for group in range(1, len(sizes)):
        room = 48 if group < part["pawns"] else 64
        bases.append(math.comb(room - sum(sizes[:group]), sizes[group]))
    others, factor = iter(range(len(orders), len(sizes))), 1
    for digit in range(len(sizes)):
        group = orders.index(digit) if digit in orders else next(others, len(sizes))
        part["group_factors"][group] = factor
        factor *= int(bases[group])
    part["group_sizes"][: len(sizes)] = sizes
    return factor


def _run_lengths(pairs: bytes) -> jit.Array:
    """A symbol is one value, or a pair of symbols, in two fields of 12 bits."""
    low, middle, high = np.frombuffer(pairs, np.uint8).reshape(-1, 3).T.astype(np.int64)
    left, right = low | (middle & 15) << 8, middle >> 4 | high << 4
    paired, lengths = np.flatnonzero(right != _LEAF), np.ones(len(right), np.int64)
    while not np.array_equal(
        longer := lengths[left[paired]] + lengths[right[paired]], lengths[paired]
    ):
        if longer.max() > 256:
            raise ValueError("a symbol contains itself")
        lengths[paired] = longer
    return lengths
