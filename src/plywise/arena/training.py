"""Runs a game's trainer on a pool of workers."""

from typing import Any

from plywise import games, jobs
from plywise.errors import InputError
from plywise.game import Json, Progress, whole_number


def train(
    game: str,
    *,
    seed: int = 0,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> Json:
    """Rebuilds a game's weights or tables, resuming a stopped run, and returns a summary."""
    found = games.find(game)
    if not found.can("trainer"):
        able = ", ".join(entry.name for entry in games.entries() if "trainer" in entry.abilities)
        raise InputError(f"{found.name} has nothing to train; choose {able}")
    checked = found.options("train", options)
    whole_number("seed", seed, 0, 2**63 - 1)
    report = progress or (lambda what, done, total: None)
    with jobs.pool(workers, scheduler) as pool:
        return found.trainer().train(checked, seed, pool.executor, pool.workers, report)
