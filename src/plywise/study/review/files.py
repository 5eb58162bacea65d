"""Streams the games of files through their reviewers."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from plywise import jobs
from plywise.base.game_type import GameType
from plywise.base.review import Problem, ReviewedGame
from plywise.base.reviewer import reviewer_of
from plywise.errors import InputError, LimitError
from plywise.game import Extensible, Json, Limit, Progress
from plywise.games.custom.portable import PortableGame
from plywise.study.review.archives import unpacked
from plywise.study.review.sources import (
    Part,
    Source,
    borrowed_reviewer,
    check_options,
    listed,
    name_of,
    named_game,
    parts_of,
)


@dataclass(frozen=True)
class Review(Extensible):
    """With one file, its totals, such as the `score` of a match, are attributes too."""

    games: list[ReviewedGame]
    problems: list[Json]
    """Each with `message`, `file`, and `game` and `line` where they are known."""
    files: list[Json]
    """Each with `file`, the number of its `games`, and its totals."""
    annotated: str = ""
    """The records with the judgements written in, if that was asked for."""
    interrupted: bool = False

    def to_json(self) -> Json:
        games = [game.to_json() for game in self.games]
        keys = ("problems", "files", "interrupted")
        return {"games": games} | {key: getattr(self, key) for key in keys} | self.extra


class Judged(NamedTuple):
    game: ReviewedGame
    annotated: str


@dataclass
class _File:
    part: Part
    expected: int
    judged: list[ReviewedGame] = field(default_factory=list)
    """Without their moves, which are not kept."""


@dataclass(frozen=True)
class _Job:
    file: int
    game: PortableGame
    record: object
    limit: Limit
    options: Mapping[str, object]
    annotate: bool
    progress: Progress | None


def _judge(job: _Job) -> tuple[int, Judged | Problem]:
    with borrowed_reviewer(job.game) as reviewer:
        try:
            game = reviewer.judge(job.record, job.limit, job.options, job.progress)
        except LimitError:
            raise
        except InputError as error:
            return job.file, Problem(str(error))
        annotated = reviewer.annotate(job.record, game) if job.annotate else ""
    return job.file, Judged(game, annotated)


class ReviewRun:
    """A review that yields each game as it is judged, in order, and keeps none of their moves."""

    def __init__(
        self,
        sources: Source | Iterable[Source],
        limit: Limit,
        options: Mapping[str, object],
        progress: Progress | None = None,
        game: GameType | None = None,
    ) -> None:
        """`game` is a user's own game, or the game of moves that come with no header."""
        self.problems: list[Json] = []
        self.interrupted = False
        self._limit = limit
        self._progress = progress or (lambda what, done, total: None)
        self._done = 0
        self._files: list[_File] = []
        for source in listed(sources):
            with self._noting_faults(name_of(source)):
                for file in unpacked(source):
                    with self._noting_faults(name_of(file)):
                        parts = parts_of(file, options, game)
                        self._files += [_File(part, part.count()) for part in parts]
        self.expected = sum(file.expected for file in self._files)
        """About how many games there are."""
        check_options([file.part for file in self._files], options)

    @property
    def kinds(self) -> set[str]:
        """The suffixes of the annotated records."""
        return {reviewer_of(file.part.game).suffix for file in self._files}

    def games(
        self, workers: int | None = None, scheduler: str | None = None, annotate: bool = False
    ) -> Iterator[Judged]:
        """Raises InputError if there is no game at all. Ctrl-C ends it and sets `interrupted`."""
        workers = max(1, min(self.expected, jobs.cores())) if workers is None else workers
        try:
            with jobs.pool(workers, scheduler) as pool:
                here = workers == 1 and not scheduler
                if not here and not scheduler:
                    for game in {file.part.game for file in self._files}:
                        game.analyst().warm()
                self._progress("Reviewing", 0, self.expected)
                for index, outcome in pool.stream(_judge, self._jobs(annotate, here), ordered=True):
                    file = self._files[index]
                    self._done += 1
                    if isinstance(outcome, Problem):
                        self._note(file.part.name, outcome)
                    else:
                        file.judged.append(replace(outcome.game, moves=[]))
                        yield outcome
                    self._progress("Reviewing", self._done, max(self._done, self.expected))
        except KeyboardInterrupt:
            self.interrupted = True
            return
        if not any(file.judged for file in self._files):
            raise InputError(why_no_game(self.problems))

    def _jobs(self, annotate: bool, here: bool) -> Iterator[_Job]:
        progress = self._within_game if here else None
        for index, file in enumerate(self._files):
            game, options = PortableGame(file.part.game), file.part.options
            with self._noting_faults(file.part.name):
                for record in file.part.records():
                    if isinstance(record, Problem):
                        self._note(file.part.name, record)
                    else:
                        yield _Job(index, game, record, self._limit, options, annotate, progress)

    @contextmanager
    def _noting_faults(self, file: str) -> Iterator[None]:
        """A file that cannot be read is a problem. One that is past a limit ends the review."""
        try:
            yield
        except LimitError as error:
            raise LimitError(_naming(file, error)) from None
        except (InputError, OSError) as error:
            self._note(file, Problem(str(error)))

    def _within_game(self, what: str, done: float, total: float) -> None:
        reached = self._done + done / max(total, 1)
        self._progress("Reviewing", reached, max(reached, self.expected))

    def _note(self, file: str, problem: Problem) -> None:
        self.problems.append({"file": file, **vars(problem)})

    def summary(self) -> Review:
        """All but the games, once they have been drawn."""
        totals = [
            reviewer_of(file.part.game).totals(file.judged) if file.judged else {}
            for file in self._files
        ]
        files = [
            {"file": file.part.name, "games": len(file.judged)} | total
            for file, total in zip(self._files, totals, strict=True)
        ]
        extra = totals[0] if len(totals) == 1 else {}
        return Review([], self.problems, files, interrupted=self.interrupted, extra=extra)


def describe(problem: Json) -> str:
    """A problem as one line that starts with its place."""
    message: str = problem["message"]
    places = [] if problem["file"] in message else [problem["file"]]
    for key in ("game", "line"):
        if problem[key] is not None and f"{key} {problem[key]}" not in message.lower():
            places.append(f"{key} {problem[key]}")
    return f"{', '.join(places)}: {message}" if places else message


def why_no_game(problems: list[Json]) -> str:
    reasons = [describe(problem) for problem in problems[:3]] or ["no game was found"]
    more = len(problems) - len(reasons)
    return "; ".join(reasons) + (f"; and {more:,} more problems" if more > 0 else "")


def _naming(name: str, error: Exception) -> str:
    return str(error) if name in str(error) else f"{name}: {error}"


def review_games(
    files: Source | Iterable[Source],
    *,
    game: object = None,
    depth: int | None = None,
    time: float | None = None,
    nodes: int | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    annotate: bool = False,
    progress: Progress | None = None,
    **options: object,
) -> Review:
    """Judges every move of every game in the files. The limits are for each position.

    `progress` is called after each game, and with one worker after each move; an exception that it
    raises stops the review. Raises InputError if no game at all can be reviewed.

    A record never causes code to be loaded, so a user's own `game` must be given, as to `analyse`.
    """
    run = ReviewRun(files, Limit(depth, time, nodes), options, progress, named_game(game))
    judged = list(run.games(workers, scheduler, annotate))
    annotated = "".join(f"{one.annotated.rstrip()}\n\n" for one in judged) if annotate else ""
    return replace(run.summary(), games=[one.game for one in judged], annotated=annotated)
