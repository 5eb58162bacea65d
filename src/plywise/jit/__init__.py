"""Compiles plain Python with Numba. Nothing else imports Numba, and this does so only when needed.

Mark the function that Python calls with `@kernel`. Every plain function that it reaches is compiled
with it, as are the methods, properties and class constants of the `NamedTuple`s and `Struct`s that
it meets. None needs a decorator, and each still runs in the interpreter when called from Python.
Recursion is fine, mutual too, in a function annotated to return `int`, `float`, `bool` or `None`,
or in which a `return` with no recursive call comes first.

A kernel runs without the GIL, and is cached on disk under a digest of all the code and constants
that it can reach. It is compiled once for each set of argument types.

- Reference counting is off, so compiled code cannot allocate unless its kernel says
  `allocates=True`. Take memory from a `Struct` or from `scratch`.
- Integers are signed 64-bit, bitboards too. Where bit 63 or overflow can matter use `shl`, `shr`,
  `mul`, `bit` and `without_lowest`, which give the same results in both modes.
- Module-level arrays are frozen into the code and must be under 1 MB. Larger or changing ones go in
  a `Struct`.
- Functions from outside this package are checked: for indexes, division by zero, overflow, runaway
  recursion and endless loops. Ours are not, but NUMBA_BOUNDSCHECK=1 checks their indexes.
"""

from plywise.jit.bits import (
    add,
    bit,
    byteswap,
    highest,
    lowest,
    mix,
    mul,
    popcount,
    shl,
    shr,
    without_lowest,
    wrap,
)
from plywise.jit.errors import CompileError
from plywise.jit.kernels import Kernel, Proxy, fastmath, inline, kernel, on_compile
from plywise.jit.primitives import (
    call_address,
    flatten,
    has,
    hash_of,
    hook,
    numbers,
    prefetch,
    replaced,
    scratch,
)
from plywise.jit.structs import Array, Flag, Struct, array, buffer

__all__ = [
    "Array",
    "CompileError",
    "Flag",
    "Kernel",
    "Proxy",
    "Struct",
    "add",
    "array",
    "bit",
    "buffer",
    "byteswap",
    "call_address",
    "fastmath",
    "flatten",
    "has",
    "hash_of",
    "highest",
    "hook",
    "inline",
    "kernel",
    "lowest",
    "mix",
    "mul",
    "numbers",
    "on_compile",
    "popcount",
    "prefetch",
    "replaced",
    "scratch",
    "shl",
    "shr",
    "without_lowest",
    "wrap",
]
