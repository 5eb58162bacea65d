"""A count changes only when a search or its weights do, so a refactoring leaves them all alone."""

import json
from pathlib import Path

import pytest

from plywise import games

COUNTS = Path(__file__).with_name("counts")
MEASURED = [entry.name for entry in games.entries() if "benchmark" in entry.abilities]
TOLERANCE = {"backgammon": 1e-4}
"""Its sums of floats round by the width of the processor's vectors, which reorders a few plays."""


@pytest.mark.parametrize("game", MEASURED)
def test_the_bench_does_the_pinned_work(game):
    pinned = json.loads((COUNTS / f"{game}.json").read_text(encoding="utf-8"))
    counted = {one.name: one.work for one in games.built_in(game).benchmark().measure()}
    assert counted == pytest.approx(pinned, rel=TOLERANCE.get(game, 0), abs=0)
