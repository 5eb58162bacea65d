"""Runs a game's trainer on a pool of workers."""

from pathlib import Path

from plywise import games, jobs
from plywise.base.entry import Option, checked_options
from plywise.errors import InputError
from plywise.game import Json, Progress, whole_number

RUN_OPTIONS = (
    Option("minutes", float, None, "", ("train",), bounds=(0.001, 10**7)),
    Option("folder", Path, None, "", ("train",)),
    Option("output", Path, None, "", ("train",)),
)
"""Those that every game's training takes."""


def train(
    game: object,
    *,
    seed: int = 0,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
    **options: object,
) -> Json:
    """Rebuilds a game's weights or tables, resuming a stopped run, and returns a summary.

    Beside the game's own options it takes `minutes` (of CPU time, over all workers and sittings),
    `folder` (for the run) and `output` (for the weights).
    """
    found = games.resolve(game)[0]
    if not found.can("trainer"):
        able = ", ".join(entry.name for entry in games.entries() if "trainer" in entry.abilities)
        raise InputError(f"{found.name} has nothing to train; choose {able} or FILE.py:CLASS")
    common = {option.name: options.pop(option.name, None) for option in RUN_OPTIONS}
    checked = found.options("train", options) | checked_options("train", RUN_OPTIONS, common)
    whole_number("seed", seed, 0, 2**63 - 1)
    report = progress or (lambda what, done, total: None)
    with jobs.pool(workers, scheduler) as pool:
        return found.trainer().train(checked, seed, pool.executor, pool.workers, report)
