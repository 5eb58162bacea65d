"""What a weights file holds for chess: the classical terms, a network, and the WDL model."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from plywise import jit
from plywise.errors import InputError
from plywise.games.chess.evaluate import nnue, wdl
from plywise.games.chess.evaluate.nnue import NetworkWeights
from plywise.games.chess.evaluate.terms import LAYOUT, WEIGHT_SCALE
from plywise.learning import weights as files

MAX_WEIGHT = 3000 * WEIGHT_SCALE
_HIDDEN, _OUTPUT, _WDL = "network's hidden layer", "network's output", "win-draw-loss model"
_GAMES = "games learned from"
_USUAL_GAMES = 10_000
"""Of a run with the default options, for the older files that do not give theirs."""


class ChessWeights(NamedTuple):
    classical: jit.Array
    """A (middlegame, endgame) row for each term."""
    network: NetworkWeights | None = None
    wdl: jit.Array | None = None
    games: int = 0
    """Of self-play, in all the runs that led to these weights."""

    def to_arrays(self) -> files.Arrays:
        whole = np.rint(self.classical.clip(-MAX_WEIGHT, MAX_WEIGHT)).astype(np.int32)
        arrays = {name: whole[span] for name, span in LAYOUT.items()}
        arrays[_GAMES] = np.array([self.games])
        if self.network:
            arrays[_HIDDEN], arrays[_OUTPUT] = self.network
        return arrays if self.wdl is None else arrays | {_WDL: self.wdl}


@cache
def classical() -> ChessWeights:
    return read(Path(__file__).with_name("weights.json"))


@cache
def built_in() -> ChessWeights:
    """The network, with the classical terms that were fitted beside it."""
    return read(Path(__file__).with_name("network.json"))


def chosen(path: Path | None, with_network: bool) -> ChessWeights:
    """Those of a file, or else the built-in ones."""
    if path is None:
        return built_in() if with_network else classical()
    return read(path) if with_network else read(path)._replace(network=None)


def read(path: Path) -> ChessWeights:
    return from_file(files.read(path, "chess"))


def from_file(file: files.Weights) -> ChessWeights:
    shapes = {name: (span.stop - span.start, 2) for name, span in LAYOUT.items()}
    terms = np.concatenate([file.array(*one, np.int64, MAX_WEIGHT) for one in shapes.items()])
    model = file.array(_WDL, wdl.SHAPE, np.float64).clip(1) if _WDL in file.arrays else None
    games = file.array(_GAMES, (1,), np.int64, 1e12)[0] if _GAMES in file.arrays else _USUAL_GAMES
    network = _network(file) if _HIDDEN in file.arrays else None
    return ChessWeights(terms, network, model, max(0, int(games)))


def _network(file: files.Weights) -> NetworkWeights:
    units = file.arrays[_HIDDEN].size // (nnue.FEATURES + 1)
    if not 1 <= units <= nnue.MAX_HIDDEN:
        raise InputError(f"{file.source} must have a network of 1 to {nnue.MAX_HIDDEN} units")
    columns = 1 if np.shape(file.arrays.get(_OUTPUT, ()))[1:] == (1,) else 2
    return NetworkWeights(
        file.array(_HIDDEN, (nnue.FEATURES + 1, units), np.int16, nnue.MAX_HIDDEN_WEIGHT),
        file.array(_OUTPUT, (2 * units + 1, columns), np.int16, nnue.MAX_OUTPUT_WEIGHT),
    )
