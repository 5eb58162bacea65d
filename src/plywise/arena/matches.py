"""Plans a match, hands its games to workers and adds up what comes back."""

from __future__ import annotations

import itertools
import math
import time as timer
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from plywise import jobs
from plywise.arena import fixtures
from plywise.arena.fixtures import Batcher, Played
from plywise.arena.journal import Journal, saved_journal
from plywise.arena.plans import Event, Plan, Terms, is_for_one
from plywise.arena.players import read_player
from plywise.arena.results import Hypotheses, MatchResult, SoloResult, Tally
from plywise.arena.statistics import Interval
from plywise.base.entry import OPPONENT
from plywise.base.game_type import GameType
from plywise.errors import InputError

MAX_ELO = 1000

Standing = MatchResult | SoloResult


def match(
    game: object,
    a: object,
    b: object = None,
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
    max_plies: int | None = None,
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

    A player is a name such as "mcts:nodes=1000" or "FILE.py:NAME", a function, or what `player`
    returns.

    `game` is a name, or a position to start from. The limits hold for a player that has none of its
    own. `sprt` is two Elo differences: the match stops once it has told them apart. In a game for
    points it tests points a game, and `sprt_points` names the two leads in points instead. Games go
    to `output`, or with `save` to the data folder, and the same call then resumes a stopped match.
    Ctrl-C returns the result so far, marked `interrupted`.
    """
    note = say or (lambda words: None)
    terms = Terms(
        games=games,
        seed=seed,
        depth=depth,
        time=time,
        nodes=nodes,
        clock=clock,
        margin=margin,
        openings=openings,
        opening_plies=opening_plies,
        max_plies=max_plies,
        adjudicate_win=adjudicate_win,
        adjudicate_draw=adjudicate_draw,
        options=options,
    )
    event = Event(game, terms, note)
    found, players = event.game, _players(event.game, a, b, note)
    hypotheses = _hypotheses(sprt, sprt_points)
    if b is None and (hypotheses or (output and found.can("autoplay"))):
        raise InputError(
            f"{found.name} is for one player: it has no {'SPRT' if hypotheses else 'file of games'}"
        )
    plan = event.plan([read_player(found, who, event.limit, event.options) for who in players])
    identity = event.identity(plan.identity())

    with jobs.pool(event.workers(workers, plan.contenders, games), scheduler, say=say) as pool:
        if not scheduler:
            fixtures.prepare(plan, event.starts[0])
            if pool.workers > 1:
                jobs.release()
        if output or not save:
            journal = Journal(Path(output) if output else None, identity, fresh)
        else:
            journal = saved_journal("matches", event.suffix, identity, fresh, note)
        finished = False
        try:
            result = _Run(event, plan, Tally(plan, hypotheses), journal, pool).play(progress, note)
            finished = not result.interrupted
        finally:
            # A match that the user gave no file is played anew when it is asked for again.
            journal.close(discard=finished and not output)
    return result


class _Run:
    def __init__(
        self, event: Event, plan: Plan, tally: Tally, journal: Journal, pool: jobs.Pool
    ) -> None:
        self._plan = plan
        self._games = event.games
        self._tally = tally
        self._journal = journal
        self._pool = pool
        self._batcher = Batcher(event.starts, event.games, pool.workers)
        self._resumed = 0

    def play(
        self, progress: Callable[[Standing], None] | None, say: Callable[[str], None]
    ) -> Standing:
        self._journal.publish(self._count(), anew=True)
        self._resumed = self._tally.count
        if self._resumed:
            say(f"Resuming after {self._resumed:,} games; --fresh would start again.")
        batches = itertools.takewhile(
            lambda batch: not self._tally.decided,
            self._batcher.batches(self._plan, self._journal.numbers()),
        )
        try:
            if progress:
                progress(self._standing())
            for pairing, played in self._pool.stream(fixtures.play_batch, batches):
                self._journal.add(pairing, played)
                self._batcher.played += len(played)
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

    def _standing(self) -> Standing:
        output = self._journal.output
        return replace(
            self._tally.result(),
            seconds=timer.perf_counter() - self._batcher.started,
            resumed=self._resumed,
            output=str(output) if output and output.exists() else None,
        )


def _players(game: GameType, a: object, b: object, say: Callable[[str], None]) -> list[object]:
    alone = is_for_one(game)
    if b is None and not alone:
        raise InputError(f"a match of {game.name} needs two players, such as engine random")
    if b is not None and alone:
        advice = "name only one, such as engine, or compare several in a tournament"
        if not game.can(OPPONENT):
            raise InputError(f"{game.name} is for one player; {advice}")
        say(f"The second player never seems to move in this game. If it is for one, {advice}.")
    return [a] if b is None else [a, b]


def _hypotheses(elo: Interval | None, points: Interval | None) -> Hypotheses | None:
    if elo and points:
        raise InputError("give the leads to test either in Elo or in points, not both")
    if elo and not -MAX_ELO <= elo[0] < elo[1] <= MAX_ELO:
        raise InputError(f"elo0 must be below elo1, and both within ±{MAX_ELO}, not {elo}")
    if points and not -math.inf < points[0] < points[1] < math.inf:
        raise InputError(f"points0 must be below points1, not {points}")
    return Hypotheses(*elo, "elo") if elo else Hypotheses(*points, "points") if points else None
