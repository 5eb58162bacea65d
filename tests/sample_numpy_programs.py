"""As `sample_programs`, for the parts of NumPy that the front end compiles."""

import functools
import math

import numpy as np
import sample_programs
from hypothesis import strategies as st
from sample_programs import bounds, small

NUMPY_PROGRAMS = {}
on = functools.partial(sample_programs.on, into=NUMPY_PROGRAMS)


def arrays(*shape, dtypes=("int64", "int8")):
    cells = st.lists(st.integers(-3, 3), min_size=math.prod(shape), max_size=math.prod(shape))
    return st.builds(
        lambda one, dtype: np.array(one, dtype).reshape(shape), cells, st.sampled_from(dtypes)
    )


grids = arrays(3, 4)


@on(grids, small, bounds, bounds)
def array_indexing(grid, at, start, stop):
    parts = (
        grid[start:stop, ::-1],
        grid[:, 1],
        grid[grid > 0],
        grid[[0, 2], [1, 3]],
        grid[1][2],
        grid.T[1:],
    )
    rows = (
        [list(row) for row in grid],
        grid.tolist(),
        grid.shape,
        len(grid),
        3 in grid,
        grid.dtype == np.int8,
    )
    return parts, rows, grid[at, -1]


@on(grids, arrays(4))
def array_writing(grid, row):
    copied = grid.copy()
    copied[0] = row
    copied[:, 1] += 1
    copied[copied < 0] = 0
    copied.T[2, 1] = 9
    copied.reshape(-1)[5] -= 2
    copied.flat[11] = 7
    return grid, copied


@on(grids, arrays(4), small)
def array_arithmetic(grid, row, number):
    masks = (grid == number) & (grid >= row), ~(grid != 0), grid.astype(bool) | (row < 1)
    return (
        grid + row,
        number - grid,
        -grid * 2,
        grid // 2,
        grid / 4,
        abs(grid),
        masks,
        grid @ row,
        grid[0, 0] * 3,
    )


@on(grids, st.sampled_from([None, 0, 1, -1]))
def array_reductions(grid, axis):
    found = (
        grid.sum(axis),
        grid.max(axis),
        np.min(grid, axis=axis),
        grid.any(axis),
        np.all(grid > -3, axis),
    )
    return (
        found,
        grid.argmax(axis),
        np.count_nonzero(grid, axis),
        (grid == 1).sum(),
        grid.mean(),
        np.trace(grid),
    )


@on(grids, small)
def array_helpers(grid, k):
    turned = (
        np.rot90(grid, k),
        np.fliplr(grid).diagonal(k),
        np.flip(grid),
        np.roll(grid, k, 1),
        np.pad(grid, 1),
    )
    found = (
        np.argwhere(grid == 1),
        np.where(grid > 1),
        np.where(grid > 0, grid, k),
        np.flatnonzero(grid),
    )
    made = (
        np.zeros((2, 2), dtype=np.int8),
        np.full(3, "."),
        np.array([list(grid[0]), [1, 2, 3, k]]),
        np.arange(3),
    )
    joined = (
        np.vstack([grid, grid[0]]),
        np.concatenate([grid, grid], axis=1),
        np.unique(grid),
        np.sign(grid),
    )
    return (
        turned,
        found,
        made,
        joined,
        np.array_equal(grid, grid.T),
        list(np.ndindex(2, 2)),
        np.clip(grid, 0, 2),
    )


@on(grids, arrays(2))
def array_windows(grid, pair):
    windows = np.lib.stride_tricks.sliding_window_view(grid, 3, axis=1), np.convolve(grid[0], pair)
    others = (
        np.tile(pair, (2, 2)),
        np.delete(grid, 1, 1),
        np.column_stack([pair, pair]),
        np.diff(grid),
    )
    return windows, others, grid[..., 1], np.argsort(grid[1], kind="stable"), np.isin(grid, pair)


@on(
    arrays(4, dtypes=("int8", "int16", "int64")),
    st.integers(0, 70) | st.integers(-200, 200),
    may_give_up=True,
)
def narrow_integers_never_wrap_unnoticed(row, factor):
    return (
        row[0] * factor * 2,
        row * factor,
        row[1] + factor - row[2],
        sum(row) * factor,
        row[3] * 2 ** abs(factor),
    )
