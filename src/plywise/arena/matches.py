"""Plans a match, hands its games to workers and adds up what comes back."""

from __future__ import annotations

import hashlib
import itertools
import math
import time as timer
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from plywise import games as registry
from plywise import jobs, paths
from plywise.arena import fixtures
from plywise.arena.fixtures import Batch, Plan, Played
from plywise.arena.journal import Journal, JournalBusyError
from plywise.arena.openings import USUAL_PLIES, read_openings
from plywise.arena.players import read_clock, read_player
from plywise.arena.referee import Conditions
from plywise.arena.results import Hypotheses, MatchResult, SoloResult, Tally
from plywise.arena.statistics import Interval
from plywise.base.game_type import GameType
from plywise.errors import InputError, StorageError
from plywise.game import Limit, whole_number
from plywise.games.custom.portable import PortableGame
from plywise.text import read_text

MAX_GAMES = 10_000_000
USUAL_MAX_PLIES = 1000
MAX_PLIES = 100_000
MAX_OPENING_PLIES = 200
MAX_ELO = 1000
BATCH_SECONDS = 0.1
"""Quick games are sent out in batches of about this length, to spread the cost of a job."""
MAX_BATCH = 1000

Standing = MatchResult | SoloResult


def match(
    game: object,
    a: str,
    b: str | None = None,
    *,
    games: int = 100,
    seed: int = 0,
    depth: int | None = None,
    time: float | None = None,
    nodes: int | None = None,
    clock: str | None = None,
    margin: float = 0.0,
    openings: str | Path | None = None,
    opening_plies: int | None = None,
    max_plies: int = USUAL_MAX_PLIES,
    adjudicate_win: float | None = None,
    adjudicate_draw: float | None = None,
    sprt: tuple[float, float] | None = None,
    sprt_points: tuple[float, float] | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    output: str | Path | None = None,
    save: bool = False,
    fresh: bool = False,
    progress: Callable[[Standing], None] | None = None,
    say: Callable[[str], None] | None = None,
    **options: object,
) -> Standing:
    """Plays A against B in pairs of games with sides swapped, or A alone in a game for one.

    `game` is a name, or a position to start from. The limits hold for a player that has none of its
    own. `sprt` is two Elo differences: the match stops once it has told them apart. In a game for
    points it tests points a game, and `sprt_points` names the two leads in points instead. Games go
    to `output`, or with `save` to the data folder, and the same call then resumes a stopped match.
    Ctrl-C returns the result so far, marked `interrupted`.
    """
    warn, say = say, say or (lambda note: None)
    found, position = registry.resolve(game)
    whole_number("games", games, 1, MAX_GAMES)
    whole_number("seed", seed, 0, 2**63 - 1)
    names = _names(found, a, b)
    hypotheses = _hypotheses(sprt, sprt_points)
    if found.can("autoplay") and (openings or opening_plies or hypotheses or output or clock):
        raise InputError(f"{found.name} is for one player: it has no openings, clock, SPRT or file")
    checked = found.options("match", options)
    usual = Limit(depth, time, nodes, None if clock is None else read_clock(clock))
    conditions = Conditions(
        whole_number("max-plies", max_plies, 1, MAX_PLIES),
        _amount("margin", margin) or 0.0,
        _amount("adjudicate-win", adjudicate_win),
        _amount("adjudicate-draw", adjudicate_draw),
    )
    if opening_plies is None:
        opening_plies = 0 if openings or _has_chance(found) else USUAL_PLIES
    plan = Plan(
        PortableGame(found),
        tuple(read_player(found, name, usual, checked) for name in names),
        checked,
        seed,
        whole_number("opening-plies", opening_plies, 0, MAX_OPENING_PLIES),
        conditions,
    )
    starts: Sequence[str | None] = [None]
    origin = ""
    if openings:
        starts = read_openings(found, Path(openings), (games + 1) // 2, seed, say)
        origin = read_text(Path(openings))
    elif position is game:
        origin = found.notation.format(game)
        starts = [origin]
    identity = hashlib.sha256(f"{plan.identity()} {origin}".encode(errors="replace")).hexdigest()

    with jobs.pool(_workers(plan, games, workers), scheduler, say=warn) as pool:
        if not scheduler:
            fixtures.prepare(plan, starts[0])
            if pool.workers > 1:
                jobs.release()
        if output or not save:
            journal = Journal(Path(output) if output else None, identity, fresh)
        else:
            journal = _saved_journal(plan, identity, fresh, say)
        finished = False
        try:
            result = _Run(plan, starts, games, Tally(plan, hypotheses), journal).play(
                pool, progress, say
            )
            finished = not result.interrupted
        finally:
            # A match that the user gave no file is played anew when it is asked for again.
            journal.close(discard=finished and not output)
    return result


class _Run:
    def __init__(
        self, plan: Plan, starts: Sequence[str | None], games: int, tally: Tally, journal: Journal
    ) -> None:
        self._plan = plan
        self._starts = starts
        self._games = games
        self._tally = tally
        self._journal = journal
        self._started = timer.perf_counter()
        self._played = 0
        self._resumed = 0

    def play(
        self,
        pool: jobs.Pool,
        progress: Callable[[Standing], None] | None,
        say: Callable[[str], None],
    ) -> Standing:
        job = fixtures.play_alone if self._plan.game.can("autoplay") else fixtures.play_games
        self._journal.publish(self._count(), anew=True)
        self._resumed = self._tally.count
        if self._resumed:
            say(f"Resuming after {self._resumed:,} games; --fresh would start again.")
        try:
            if progress:
                progress(self._standing())
            for played in pool.stream(job, self._batches(pool.workers)):
                self._journal.add(played)
                self._played += len(played)
                self._journal.publish(self._count())
                if progress:
                    progress(self._standing())
                if self._tally.decided:
                    break
        except KeyboardInterrupt:
            return replace(self._standing(), interrupted=True)
        return self._standing()

    def _count(self) -> Iterator[Played]:
        """Counts, and yields, the finished games that come next in order."""
        for played in self._journal.run_from(self._tally.count, self._games):
            if self._tally.decided:
                return
            self._tally.add(played)
            yield played

    def _batches(self, workers: int) -> Iterator[Batch]:
        known = self._journal.numbers()
        first = 0
        while first < self._games and not self._tally.decided:
            if first in known:
                first += 1
                continue
            pace = self._played / workers / (timer.perf_counter() - self._started)
            left = self._games - first
            size = max(1, min(int(pace * BATCH_SECONDS), MAX_BATCH, left // workers))
            end = next((n for n in range(first, first + size) if n in known), first + size)
            starts = tuple(self._starts[n // 2 % len(self._starts)] for n in range(first, end))
            yield Batch(self._plan, range(first, end), starts)
            first = end

    def _standing(self) -> Standing:
        seconds = timer.perf_counter() - self._started
        result = replace(self._tally.result(), seconds=seconds, resumed=self._resumed)
        if isinstance(result, MatchResult) and self._journal.output:
            return replace(result, output=str(self._journal.output))
        return result


def _names(game: GameType, a: str, b: str | None) -> list[str]:
    if game.can("autoplay"):
        if b is not None:
            raise InputError(f"{game.name} is for one player; name only one, such as engine")
        return [a]
    if b is None:
        raise InputError(f"a match of {game.name} needs two players, such as engine random")
    return [a, b]


def _hypotheses(elo: Interval | None, points: Interval | None) -> Hypotheses | None:
    if elo and points:
        raise InputError("give the leads to test either in Elo or in points, not both")
    if elo and not -MAX_ELO <= elo[0] < elo[1] <= MAX_ELO:
        raise InputError(f"elo0 must be below elo1, and both within ±{MAX_ELO}, not {elo}")
    if points and not -math.inf < points[0] < points[1] < math.inf:
        raise InputError(f"points0 must be below points1, not {points}")
    return Hypotheses(*elo, "elo") if elo else Hypotheses(*points, "points") if points else None


def _amount(name: str, value: float | None) -> float | None:
    if value is not None and not (math.isfinite(value) and value >= 0):
        raise InputError(f"{name} must be a number from 0 up, not {value}")
    return value


def _has_chance(game: GameType) -> bool:
    """Whether dice or a hidden layout make games differ without any random opening."""
    return game.can("autoplay") or hasattr(game.notation.start(), "chances")


def _workers(plan: Plan, games: int, asked: int | None) -> int:
    if asked is not None:
        return asked
    if plan.game.position_class and plan.portable.source is None:
        return 1  # A class from a notebook may lean on more of the notebook than pickles.
    threads = max(contender.request.threads for contender in plan.contenders)
    return max(1, min(games, jobs.cores() // threads))


def _saved_journal(plan: Plan, identity: str, fresh: bool, say: Callable[[str], None]) -> Journal:
    """A journal in the data folder, named for the match so that the same command finds it."""
    game = plan.game
    suffix = "" if game.can("autoplay") else game.session(None, 0, plan.options).suffix
    copies = itertools.count()
    while True:
        output = paths.data_folder() / "matches" / f"{identity[:12]}-{next(copies)}{suffix}"
        try:
            return Journal(output, identity, fresh or not Journal.exists(output))
        except JournalBusyError:
            continue
        except StorageError as error:
            say(f"The games are not being saved: {error}")
            return Journal(None, identity, fresh)
