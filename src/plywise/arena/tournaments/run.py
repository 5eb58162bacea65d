"""Pairs the players of a tournament, and plays those of their games that no journal holds yet."""

from __future__ import annotations

import hashlib
import itertools
import os
import shutil
import time as timer
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path

from plywise import jobs
from plywise.arena import fixtures
from plywise.arena.fixtures import Batch, Batcher, Played
from plywise.arena.journal import Journal, saved_journal
from plywise.arena.plans import MAX_GAMES, Event, Terms, is_for_one
from plywise.arena.players import Contender
from plywise.arena.tournaments.entrants import read_entrants
from plywise.arena.tournaments.standings import Pairing, TournamentResult, tabulate
from plywise.errors import InputError, LimitError
from plywise.game import Progress

USUAL_GAMES = 10
BLOCK = fixtures.LEAST_SEATED // 2
"""Pairings are played a block of players against a block, so that workers can keep them seated."""


def tournament(
    game: object,
    *players: object,
    games: int = USUAL_GAMES,
    gauntlet: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
    output: str | Path | None = None,
    save: bool = False,
    fresh: bool = False,
    progress: Progress | None = None,
    say: Callable[[str], None] | None = None,
    **terms: object,
) -> TournamentResult:
    """A round robin of `games` games a pairing. In a `gauntlet` the first player meets each other.

    `players` are those of `match`, folders of agents, lists of them, or dicts from a name to a
    player. In a game for one, each plays the same `games` games alone.

    `terms` are the limits, openings and options that `match` takes: `seed`, `depth`, `time`,
    `nodes`, `clock`, `margin`, `openings`, `opening_plies`, `max_plies`, `adjudicate_win`,
    `adjudicate_draw` and the game's own. With `output` or `save`, a later call plays only the games
    that are missing: after Ctrl-C, or for a player that is new or has changed.
    """
    note = say or (lambda words: None)
    event = Event(game, Terms.of({"games": games, **terms}), note)
    schedule = _Schedule(event, read_entrants(event, players, note), gauntlet)
    with jobs.pool(
        event.workers(workers, schedule.entrants, schedule.total), scheduler, say=say
    ) as pool:
        if output or not save:
            journal = Journal(Path(output) if output else None, schedule.identity, fresh)
        else:
            journal = saved_journal("tournaments", event.suffix, schedule.identity, False, note)
        with closing(journal):
            schedule.resume(journal, fresh, note)
            if not scheduler:
                schedule.prepare()
                if pool.workers > 1:
                    jobs.release()
            return schedule.play(pool, journal, progress or (lambda what, done, total: None))


class _Schedule:
    def __init__(self, event: Event, entrants: Sequence[Contender], gauntlet: bool) -> None:
        if len(entrants) < 2:
            raise InputError("a tournament needs two players at least, or a folder of agents")
        self.entrants = entrants
        self._event = event
        self._solo = is_for_one(event.game)
        if gauntlet and self._solo:
            raise InputError(f"{event.game.name} is for one player, so it has no gauntlet")
        self._format = "solo" if self._solo else "gauntlet" if gauntlet else "round robin"
        fingerprints = [_fingerprint(entrant) for entrant in entrants]
        self._pairings = {
            " ".join(fingerprints[who] for who in pairing): pairing for pairing in self._pair()
        }
        """By the name under which a journal has their games, which depends on the players alone."""
        self._played: dict[str, dict[int, Played]] = {key: {} for key in self._pairings}
        self.total = len(self._pairings) * event.games
        if self.total > MAX_GAMES:
            raise LimitError(f"that is {self.total:,} games, over the limit of {MAX_GAMES:,}")
        self._shared = replace(event.plan(entrants[: 1 if self._solo else 2]), contenders=())
        self.identity = event.identity(f"tournament {self._shared.identity()} {event.limit}")
        self._resumed = 0

    def _pair(self) -> list[Pairing]:
        everyone = range(len(self.entrants))
        if self._solo:
            return [(who,) for who in everyone]
        pairs = [
            pair
            for pair in itertools.combinations(everyone, 2)
            if self._format == "round robin" or pair[0] == 0
        ]
        pairs.sort(key=lambda pair: (pair[0] // BLOCK, pair[1] // BLOCK))
        return [tuple(sorted(pair, key=lambda who: self.entrants[who].name)) for pair in pairs]

    def resume(self, journal: Journal, fresh: bool, say: Callable[[str], None]) -> None:
        for key in self._pairings:
            if fresh:
                journal.forget(key)
            self._resumed += self._note(key, journal.games(key, self._event.games))
        if self._resumed:
            say(f"Keeping {self._resumed:,} games of an earlier run; --fresh would replay them.")

    def _note(self, key: str, games: Iterable[Played]) -> int:
        new = {game.number: game._replace(record="") for game in games}
        self._played[key] |= new
        return len(new)

    def prepare(self) -> None:
        """As for a match, but an agent that cannot be loaded is left to forfeit its games."""
        unfinished = (key for key, held in self._played.items() if len(held) < self._event.games)
        for who in sorted({who for key in unfinished for who in self._pairings[key]}):
            entrant = self.entrants[who]
            if entrant.agent is None or entrant.agent.searches:
                fixtures.prepare(
                    replace(self._shared, contenders=(entrant,)), self._event.starts[0]
                )

    def _batches(self, batcher: Batcher) -> Iterator[Batch]:
        for key, pairing in self._pairings.items():
            plan = replace(self._shared, contenders=tuple(self.entrants[who] for who in pairing))
            yield from batcher.batches(plan, set(self._played[key]), key)

    def play(self, pool: jobs.Pool, journal: Journal, progress: Progress) -> TournamentResult:
        event, interrupted = self._event, False
        batcher = Batcher(event.starts, event.games, pool.workers)
        try:
            progress("Playing", self._resumed, self.total)
            for key, played in pool.stream(fixtures.play_batch, self._batches(batcher)):
                journal.add(key, played)
                batcher.played += self._note(key, played)
                progress("Playing", self._resumed + batcher.played, self.total)
        except KeyboardInterrupt:
            interrupted = True
        held = (journal.games(key, event.games) for key in self._pairings)
        journal.publish(itertools.chain.from_iterable(held), anew=True)
        games = {self._pairings[key]: sorted(one.values()) for key, one in self._played.items()}
        table, forfeits = tabulate([one.name for one in self.entrants], games, self._solo)
        return TournamentResult(
            game=event.game.name,
            format=self._format,
            table=table,
            forfeits=forfeits,
            games=sum(map(len, games.values())),
            games_a_pairing=event.games,
            counts_points=not self._solo and event.game.notation.counts_points(),
            seed=event.seed,
            seconds=timer.perf_counter() - batcher.started,
            resumed=self._resumed,
            output=str(journal.output) if journal.output and journal.output.exists() else None,
            interrupted=interrupted,
        )


def _fingerprint(entrant: Contender) -> str:
    """Changes when the player does: its settings, its code, its program or its weights."""
    files = [value for value in entrant.request.options.values() if isinstance(value, Path)]
    if entrant.program:
        files.append(Path(shutil.which(entrant.program) or entrant.program).expanduser())
    parts: list[object] = [entrant.identity()]
    for file in files:
        with suppress(OSError):
            status = os.stat(file)
            parts.append((status.st_size, status.st_mtime_ns))
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]
