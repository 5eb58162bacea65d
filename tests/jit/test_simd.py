import numpy as np
import pytest

from plywise import jit
from plywise.jit import simd

LOW, HIGH = -(2**15), 2**15 - 1


@jit.kernel
def operations(first, second, number, out):
    left, right = simd.load(first), simd.load(second)
    simd.store(out[0], simd.add(left, right))
    simd.store(out[1], simd.subtract(left, right))
    simd.store(out[2], simd.multiply(left, right))
    simd.store(out[3], simd.multiply_high(left, right))
    simd.store(out[4], simd.add_saturating(left, right))
    simd.store(out[5], simd.subtract_saturating(left, right))
    simd.store(out[6], simd.minimum(left, right))
    simd.store(out[7], simd.maximum(left, right))
    simd.store(out[8], simd.broadcast(number))
    return simd.dot(left, right)


def wrapped(number, bits):
    return (number + 2 ** (bits - 1)) % 2**bits - 2 ** (bits - 1)


def expected(left, right, number):
    lane = [left + right, left - right, left * right, left * right // 2**16]
    lane += [max(LOW, min(one, HIGH)) for one in lane[:2]]
    return [wrapped(one, 16) for one in (*lane, min(left, right), max(left, right), number)]


@pytest.mark.portable
@pytest.mark.parametrize("run", [operations, operations.plain], ids=["compiled", "plain"])
def test_vectors_agree_with_whole_numbers_up_to_the_extremes(run):
    random, out = np.random.default_rng(0), np.empty((9, simd.LANES), np.int16)
    for number in (0, -7, 70_000, -(2**40) + 3):
        pool = [LOW, HIGH, -1, 0] * 5 + random.integers(LOW, HIGH, 20).tolist()
        rows = random.choice(pool, (2, simd.LANES)).astype(np.int16)
        dot, pairs = run(*rows, number, out), rows.T.tolist()
        assert out.T.tolist() == [expected(*pair, number) for pair in pairs]
        assert dot == wrapped(sum(left * right for left, right in pairs), 32)


def test_a_row_that_is_not_contiguous_int16_is_refused():
    out = np.empty((9, simd.LANES), np.int16)
    with pytest.raises(jit.CompileError):
        operations(out[0].astype(np.int32), out[1], 0, out)
