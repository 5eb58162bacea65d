"""Room for transposition tables."""

import numpy as np

from plywise import jit
from plywise.errors import LimitError

CACHE_LINE_BYTES = 64


def empty_entries(megabytes: int, entry: np.dtype[np.void]) -> jit.Array:
    """Zeros that start on a cache line. Memory is only touched as they are filled."""
    size = megabytes * 2**20
    try:
        memory = np.zeros(size + CACHE_LINE_BYTES, np.uint8)
    except MemoryError:
        raise LimitError(f"there is no memory for a hash of {megabytes:,} MB") from None
    start = -memory.ctypes.data % CACHE_LINE_BYTES
    return memory[start : start + size].view(entry)
