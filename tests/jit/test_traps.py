"""The ways in which Numba, used plainly, gives a wrong answer, a crash or a slow start."""

import os
import threading
from typing import NamedTuple
from unittest import mock

import numpy as np
import pytest
from helpers import run_python
from hypothesis import given
from hypothesis import strategies as st

from plywise import jit
from plywise.jit.backend import linker

REPORT = """
compiles = []
with jit.on_compile(lambda name, begins: compiles.append(name)):
    print(entry(10), bool(compiles))
"""


def run_script(folder, source, **environment):
    script = folder / "script.py"
    script.write_text(f"from plywise import jit\n{source}\n{REPORT}")
    ran = run_python("-B", script, **{"PLYWISE_HOME": folder / "home", **environment})
    assert ran.status == 0, ran.err
    return ran.out.split()


def test_an_edit_in_another_file_or_to_a_constant_takes_effect(tmp_path):
    source = "import rules\n@jit.kernel\ndef entry(n):\n    return rules.score(n)"
    rules = tmp_path / "rules.py"
    rules.write_text("BONUS = 1\ndef score(n):\n    return n + BONUS\n")
    assert run_script(tmp_path, source) == ["11", "True"]
    assert run_script(tmp_path, source) == ["11", "False"]
    rules.write_text("BONUS = 2\ndef score(n):\n    return n + BONUS\n")
    assert run_script(tmp_path, source) == ["12", "True"]
    rules.write_text("BONUS = 2\ndef score(n):\n    return n * BONUS\n")
    assert run_script(tmp_path, source) == ["20", "True"]


RECURSIVE = """
def fibonacci(n, first):
    if n < 2:
        return first
    return fibonacci(n - 1, 1) + fibonacci(n - 2, first)
@jit.kernel
def entry(n):
    return fibonacci(10, 1) + fibonacci(n, 1)
"""


def test_recursion_with_literal_arguments_survives_the_cache_and_its_damage(tmp_path):
    assert run_script(tmp_path, RECURSIVE) == ["178", "True"]
    assert run_script(tmp_path, RECURSIVE) == ["178", "False"]
    (file,) = (tmp_path / "home").rglob("*.bin")
    data = bytearray(file.read_bytes())
    data[len(data) // 2] ^= 1
    file.write_bytes(data)
    assert run_script(tmp_path, RECURSIVE) == ["178", "True"]


def test_a_cache_that_cannot_be_written_costs_only_a_compile(tmp_path):
    (tmp_path / "home").write_text("a file where the folder should be")
    assert run_script(tmp_path, RECURSIVE) == ["178", "True"]


def test_two_processes_may_compile_at_once(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(f"from plywise import jit\n{RECURSIVE}\n{REPORT}")
    runs = []

    def race():
        runs.append(run_python(script, PLYWISE_HOME=tmp_path / "home"))

    racers = [threading.Thread(target=race) for _ in range(2)]
    for racer in racers:
        racer.start()
    for racer in racers:
        racer.join()
    assert [run.out.split()[0] for run in runs] == ["178", "178"]
    assert [file.suffix for file in (tmp_path / "home").rglob("*.*")] == [".bin"]


def test_a_large_table_is_cached_in_a_struct_and_never_as_a_global(tmp_path):
    table = "import numpy as np\nTABLE = np.arange(1 << 18)\n"
    frozen = table + "@jit.kernel\ndef entry(n):\n    return TABLE[n]"
    assert run_script(tmp_path, frozen) == run_script(tmp_path, frozen) == ["10", "True"]
    passed = table + (
        "class Context(jit.Struct):\n    table: jit.Array = jit.buffer(np.int64)\n"
        "look = jit.kernel(lambda context, n: context.table[n])\n"
        "entry = lambda n: look(Context(table=TABLE), n)"
    )
    assert run_script(tmp_path, passed) == ["10", "True"]
    assert run_script(tmp_path, passed) == ["10", "False"]


@jit.kernel
def spin(started, stop):
    started.set()
    while not stop.is_set():
        pass


def test_a_compiled_loop_frees_the_interpreter_and_sees_the_stop_flag():
    started, stop = jit.Flag(), jit.Flag()
    thread = threading.Thread(target=spin.prepare(started, stop), args=(started, stop), daemon=True)
    thread.start()
    while not started.is_set():
        thread.join(0.01)
    stop.set()
    thread.join(60)
    assert not thread.is_alive()


@jit.kernel
def bit_tricks(bits, other, places):
    chosen = jit.shl(bits, places) if other & 1 else jit.shr(bits, places)
    ends = (jit.lowest(bits), jit.highest(bits)) if bits else (0, 0)
    sums = jit.add(bits, other), jit.mul(bits, other), jit.mix(bits), jit.hash_of((bits, 0.5))
    return chosen, jit.bit(places), jit.popcount(bits), jit.without_lowest(bits), ends, sums


WORDS = st.integers(-(2**63), 2**63 - 1)


@pytest.mark.portable
@given(WORDS, WORDS, st.integers(0, 63))
def test_bitboards_stay_integers_and_agree_in_both_modes(bits, other, places):
    compiled = bit_tricks(bits, other, places)
    assert compiled == bit_tricks.plain(bits, other, places)
    assert type(compiled[0]) is int


@jit.kernel
def dot(left, right):
    total = np.int32(0)
    for index in range(len(left)):
        total = np.int32(total + np.int32(left[index]) * np.int32(right[index]))
    return total


def optimised(kernel, *arguments):
    """The LLVM code that is turned into machine code."""
    seen, link = [], linker._link
    with mock.patch.object(linker, "_link", lambda *given: seen.append(link(*given)) or seen[0]):
        linker.build(kernel.plain, arguments, "inspected", kernel.allocates)
    return str(seen[0][0])


@pytest.mark.portable
def test_a_plain_loop_becomes_vector_code_with_the_same_result():
    left, right = np.random.default_rng(0).integers(-99, 99, (2, 515)).astype(np.int16)
    assert dot(left, right) == left.astype(int) @ right
    if not os.environ.get("NUMBA_BOUNDSCHECK"):
        assert " x i16>" in optimised(dot, left, right)


def descend(values, depth):
    if depth == 0:
        return values[0]
    return descend(values[1:], depth - 1)


def test_reference_counting_is_off_unless_a_kernel_allocates():
    def growing(values, depth):
        return descend(values.copy(), depth)

    values = np.arange(9)
    assert "NRT_" not in optimised(jit.kernel(descend), values, 3)
    assert "atomicrmw" in optimised(jit.kernel(allocates=True)(growing), values, 3)
    assert jit.kernel(allocates=True)(growing)(values, 3) == 3
    with pytest.raises(jit.CompileError):
        jit.kernel(growing)(values, 3)


class Board(NamedTuple):
    cells: tuple = (1, 1, 1, 2, 2, 0, 0, 0, 0)
    bits: int = 0b101100

    size = 3

    @property
    def filled(self):
        return 9 - self.cells.count(0)

    def places(self):
        bits = self.bits
        while bits:
            yield (bits & -bits).bit_length()
            bits &= bits - 1

    def maybe(self) -> float | None:
        return None if self.bits else 1.0


def is_even(number):
    if number == 0:
        return True
    return is_odd(number - 1)


def is_odd(number: int) -> bool:
    return False if number == 0 else is_even(number - 1)


def ordinary_python(board):
    places = 0
    for place in board.places():
        places = 10 * places + place
    return (
        (board.filled, board.size, places, board.maybe() is None, is_even(board.filled)),
        board._replace(bits=0).maybe(),
        any(all(board.cells[3 * r + c] == 1 for c in range(3)) for r in range(3)),
        sum(index * cell for index, cell in enumerate(board.cells)),
        sum(left == right for left, right in zip(board.cells, board.cells[1:])),  # noqa: B905
        (max(cell * 2 for cell in board.cells), min(cell for cell in board.cells if cell)),
        jit.replaced(board.cells, board.filled, 7),
    )


def test_ordinary_python_compiles_to_what_it_means():
    assert jit.kernel(ordinary_python)(Board()) == ordinary_python(Board())


def test_help_and_the_package_do_not_import_numba():
    script = (
        "import sys, plywise.cli.app\n"
        "try: plywise.cli.app.run(['--help'])\n"
        "except SystemExit: print('numba' in sys.modules, 'fastapi' in sys.modules)"
    )
    assert run_python("-c", script).out.split()[-2:] == ["False", "False"]
