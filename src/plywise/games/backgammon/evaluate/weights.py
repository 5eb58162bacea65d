"""Files of weights: NumPy archives of plain arrays, with a version."""

import io
import zipfile
import zlib
from collections.abc import Mapping
from functools import cache
from importlib import resources
from itertools import pairwise
from pathlib import Path

import numpy as np

from plywise import paths, text
from plywise.errors import InputError
from plywise.games.backgammon.evaluate.evaluator import Evaluator, evaluator_of
from plywise.games.backgammon.evaluate.network import LAYER_SIZES, Weights
from plywise.jit import Array

FORMAT = 1
_LARGEST_WEIGHT = 1e4


def write_arrays(path: Path, arrays: Mapping[str, Array]) -> None:
    with paths.atomic_file(path) as file:
        np.savez(file, allow_pickle=False, format=np.array(FORMAT), **arrays)


def read_arrays(content: bytes, name: str) -> dict[str, Array]:
    try:
        with np.lib.npyio.NpzFile(io.BytesIO(content)) as file:
            arrays = {key: file[key] for key in file}
        version = int(arrays.pop("format"))
    except (
        *(OSError, ValueError, TypeError, KeyError, EOFError, RuntimeError, MemoryError),
        *(zipfile.BadZipFile, zlib.error),
    ) as error:
        raise InputError(f"{name} is damaged, or is not from `plywise train backgammon`") from error
    if version > FORMAT:
        raise InputError(f"{name} is in format {version}, which needs a newer Plywise")
    return arrays


def save(path: Path, weights: Weights) -> None:
    write_arrays(
        path,
        {
            f"{network}.{depth}": matrix
            for network, matrices in weights.items()
            for depth, matrix in enumerate(matrices)
        },
    )


def load(path: Path | None = None) -> Weights:
    """The weights in a file, or the shipped ones."""
    if path is None:
        content = resources.files(__package__).joinpath("weights.npz").read_bytes()
    else:
        content = text.read_bytes(path)
    name = str(path or "the shipped network")
    arrays = read_arrays(content, name)
    weights: dict[str, list[Array]] = {network: [] for network in LAYER_SIZES}
    for network, sizes in LAYER_SIZES.items():
        for depth, (inputs, outputs) in enumerate(pairwise(sizes)):
            matrix = np.asarray(arrays.get(f"{network}.{depth}"))
            fits = matrix.shape == (inputs + 1, outputs) and matrix.dtype == np.float32
            if not (fits and (np.abs(matrix) < _LARGEST_WEIGHT).all()):
                raise InputError(
                    f"{name} has no usable {network} network; "
                    "give the weights.npz that `plywise train backgammon` writes"
                )
            weights[network].append(matrix)
    return weights


@cache
def shipped() -> Evaluator:
    return evaluator_of(load())
