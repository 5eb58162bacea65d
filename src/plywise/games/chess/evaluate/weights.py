"""Reads and writes the evaluation's weights: a table of (middlegame, ending) rows."""

import json
from functools import cache
from pathlib import Path

import numpy as np

from plywise import jit, paths, text
from plywise.errors import InputError
from plywise.games.chess.evaluate.terms import LAYOUT, WEIGHT_SCALE

FORMAT = "plywise-chess-weights-1"
MAX_WEIGHT = 3000 * WEIGHT_SCALE
_MAX_BYTES = 2**20


@cache
def built_in() -> jit.Array:
    return read(Path(__file__).with_name("weights.json"))


def read(path: Path) -> jit.Array:
    content = text.read_text(path, _MAX_BYTES)
    try:
        stored = json.loads(content)
        runs = [np.array(stored[name], np.int64) for name in LAYOUT]
        sound = stored["format"] == FORMAT and all(
            run.shape == (span.stop - span.start, 2) and (abs(run * 1.0) <= MAX_WEIGHT).all()
            for run, span in zip(runs, LAYOUT.values(), strict=True)
        )
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError):
        sound = False
    if not sound:
        raise InputError(
            f"{path} holds no chess weights in the format {FORMAT}; run `plywise train chess`"
        )
    return np.concatenate(runs)


def write(path: Path, weights: jit.Array) -> None:
    """One term a line, so that a change shows where it is."""
    whole = np.rint(weights).astype(int)
    entries = {"format": FORMAT} | {name: whole[span].tolist() for name, span in LAYOUT.items()}
    lines = [
        f"{json.dumps(name)}: {json.dumps(value, separators=(',', ':'))}"
        for name, value in entries.items()
    ]
    paths.write_atomically(path, "{\n" + ",\n".join(lines) + "\n}\n")
