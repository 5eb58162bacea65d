"""Operations on signed 64-bit integers that agree in both modes. Compiled, they cost no call.

These are the interpreter's versions; `backend.intrinsics` has the compiler's.
"""

_MASK = 2**64 - 1
_TOP = 2**63


def wrap(value: int) -> int:
    """The signed integer with the same low 64 bits. Use it for constants with the top bit set."""
    return ((int(value) + _TOP) & _MASK) - _TOP


def add(left: int, right: int) -> int:
    return wrap(int(left) + int(right))


def mul(left: int, right: int) -> int:
    return wrap(int(left) * int(right))


def shl(bits: int, places: int) -> int:
    """Shifts left by 0 to 63 places."""
    return wrap(int(bits) << int(places))


def shr(bits: int, places: int) -> int:
    """Shifts right by 0 to 63 places, bringing in zeros."""
    return wrap((int(bits) & _MASK) >> int(places))


def bit(index: int) -> int:
    return wrap(1 << int(index))


def popcount(bits: int) -> int:
    return (int(bits) & _MASK).bit_count()


def lowest(bits: int) -> int:
    """The index of the lowest set bit. `bits` must not be 0."""
    return (int(bits) & -int(bits)).bit_length() - 1


def highest(bits: int) -> int:
    """The index of the highest set bit. `bits` must not be 0."""
    return (int(bits) & _MASK).bit_length() - 1


def without_lowest(bits: int) -> int:
    return wrap(int(bits) & (int(bits) - 1))


def byteswap(bits: int) -> int:
    return int.from_bytes((int(bits) & _MASK).to_bytes(8, "little"), "big", signed=True)


GOLDEN = wrap(0x9E3779B97F4A7C15)
MIX_ROUNDS = ((30, wrap(0xBF58476D1CE4E5B9)), (27, wrap(0x94D049BB133111EB)))
MIX_LAST_SHIFT = 31


def mix(bits: int) -> int:
    """Scrambles 64 bits one to one (SplitMix64). `mix(counter)` is a stream of random numbers."""
    state = (int(bits) + GOLDEN) & _MASK
    for places, multiplier in MIX_ROUNDS:
        state = (state ^ state >> places) * multiplier & _MASK
    return wrap(state ^ state >> MIX_LAST_SHIFT)
