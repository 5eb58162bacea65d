"""Finds out which game a file holds, and streams its games through that game's reviewer."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from plywise import games as registry
from plywise import jobs
from plywise import text as texts
from plywise.base.game_type import GameType
from plywise.base.review import Problem, ReviewedGame
from plywise.errors import InputError, LimitError
from plywise.game import Extensible, Json, Limit, Progress


class Upload(NamedTuple):
    """A file's content in place of its path."""

    name: str
    data: bytes


Source = str | os.PathLike[str] | Upload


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


def reviewer_for(text: str) -> GameType:
    """The game in one of whose formats the text is written."""
    able = [entry for entry in registry.entries() if "reviewer" in entry.abilities]
    for entry in able:
        game = registry.built_in(entry.name)
        if game.reviewer().recognises(text):
            return game
    if not text.strip():
        raise InputError("it is empty")
    formats = {entry.abilities["reviewer"]: entry.name for entry in reversed(able)}
    known = ", ".join(sorted(formats.values()))
    raise InputError(f"it holds no recorded game; review reads the records of {known}")


@dataclass
class _File:
    name: str
    source: Path | Upload
    game: GameType
    options: Mapping[str, Any]
    expected: int
    judged: list[ReviewedGame] = field(default_factory=list)
    """Without their moves, which are not kept."""


@dataclass(frozen=True)
class _Job:
    file: int
    game: str
    record: Any
    limit: Limit
    options: Mapping[str, Any]
    annotate: bool
    progress: Progress | None


class _Judge:
    def __init__(self, game: str) -> None:
        self.reviewer = registry.built_in(game).reviewer()

    def close(self) -> None:
        """A reviewer holds only memory."""


def _judge(job: _Job) -> tuple[int, Judged | Problem]:
    with jobs.borrowed(("review", job.game), lambda: _Judge(job.game)) as judge:
        try:
            game = judge.reviewer.judge(job.record, job.limit, job.options, job.progress)
        except LimitError:
            raise
        except InputError as error:
            return job.file, Problem(str(error))
        annotated = judge.reviewer.annotate(job.record, game) if job.annotate else ""
    return job.file, Judged(game, annotated)


class ReviewRun:
    """A review that yields each game as it is judged, in order, and keeps none of their moves."""

    def __init__(
        self,
        sources: Source | Iterable[Source],
        limit: Limit,
        options: Mapping[str, Any],
        progress: Progress | None = None,
    ) -> None:
        self.problems: list[Json] = []
        self.interrupted = False
        self._limit = limit
        self._progress = progress or (lambda what, done, total: None)
        self._done = 0
        self._files: list[_File] = []
        for source in [sources] if isinstance(sources, str | os.PathLike | Upload) else sources:
            self._admit(source if isinstance(source, Upload) else Path(source), options)
        self.expected = sum(file.expected for file in self._files)
        """About how many games there are."""
        taken = {name for file in self._files for name in file.options}
        if self._files:
            # An option that no file's game takes is refused in the first one's words.
            self._files[0].game.options("review", {k: options[k] for k in options.keys() - taken})

    def _admit(self, source: Path | Upload, options: Mapping[str, Any]) -> None:
        name = source.name if isinstance(source, Upload) else str(source)
        try:
            if isinstance(source, Path) and not source.is_file():
                source = Upload(name, texts.read_bytes(source))  # A pipe can be read only once.
            text = _text(source)
            game = reviewer_for(text)
            expected = _count(game, text)
        except LimitError as error:
            raise LimitError(str(error) if name in str(error) else f"{name}: {error}") from None
        except (InputError, OSError) as error:
            self._note(name, Problem(str(error)))
            return
        own = {option.name for option in game.entry.options if "review" in option.commands}
        checked = game.options("review", {key: options[key] for key in options.keys() & own})
        self._files.append(_File(name, source, game, checked, expected))

    @property
    def kinds(self) -> set[str]:
        """The suffixes of the annotated records."""
        return {file.game.reviewer().suffix for file in self._files}

    def games(
        self, workers: int | None = None, scheduler: str | None = None, annotate: bool = False
    ) -> Iterator[Judged]:
        """Raises InputError if there is no game at all. Ctrl-C ends it and sets `interrupted`."""
        workers = max(1, min(self.expected, jobs.cores())) if workers is None else workers
        try:
            with jobs.pool(workers, scheduler) as pool:
                here = workers == 1 and not scheduler
                if not here and not scheduler:
                    for game in {file.game for file in self._files}:
                        game.analyst().warm()
                self._progress("Reviewing", 0, self.expected)
                for index, outcome in pool.stream(_judge, self._jobs(annotate, here), ordered=True):
                    file = self._files[index]
                    self._done += 1
                    if isinstance(outcome, Problem):
                        self._note(file.name, outcome)
                    else:
                        file.judged.append(replace(outcome.game, moves=[]))
                        yield outcome
                    self._progress("Reviewing", self._done, max(self._done, self.expected))
        except KeyboardInterrupt:
            self.interrupted = True
            return
        if not any(file.judged for file in self._files):
            raise InputError(self._why_none())

    def _jobs(self, annotate: bool, here: bool) -> Iterator[_Job]:
        progress = self._within_game if here else None
        for index, file in enumerate(self._files):
            try:
                for record in file.game.reviewer().read(_text(file.source)):
                    if isinstance(record, Problem):
                        self._note(file.name, record)
                    else:
                        name = file.game.name
                        yield _Job(
                            index, name, record, self._limit, file.options, annotate, progress
                        )
            except LimitError as error:
                raise LimitError(f"{file.name}: {error}") from None
            except InputError as error:
                self._note(file.name, Problem(str(error)))

    def _within_game(self, what: str, done: float, total: float) -> None:
        reached = self._done + done / max(total, 1)
        self._progress("Reviewing", reached, max(reached, self.expected))

    def _note(self, file: str, problem: Problem) -> None:
        self.problems.append({"file": file, **vars(problem)})

    def _why_none(self) -> str:
        reasons = [describe(problem) for problem in self.problems[:3]] or ["no game was found"]
        more = len(self.problems) - len(reasons)
        return "; ".join(reasons) + (f"; and {more:,} more problems" if more > 0 else "")

    def summary(self) -> Review:
        """All but the games, once they have been drawn."""
        totals = [
            file.game.reviewer().totals(file.judged) if file.judged else {} for file in self._files
        ]
        files = [
            {"file": file.name, "games": len(file.judged)} | total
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


def _text(source: Path | Upload) -> str:
    if isinstance(source, Path):
        return texts.read_text(source)
    if len(source.data) > texts.MAX_FILE_BYTES:
        raise LimitError(f"it is over the limit of {texts.MAX_FILE_BYTES // 2**20} MB")
    return texts.decode(source.data)


def _count(game: GameType, text: str) -> int:
    """A reviewer of a format that comes in large files offers `count`, quicker than reading."""
    reviewer = game.reviewer()
    if hasattr(reviewer, "count"):
        return int(reviewer.count(text))
    return sum(not isinstance(record, Problem) for record in reviewer.read(text))


def review_games(
    files: Source | Iterable[Source],
    *,
    depth: int | None = None,
    time: float | None = None,
    nodes: int | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    annotate: bool = False,
    progress: Progress | None = None,
    **options: Any,
) -> Review:
    """Judges every move of every game in the files. The limits are for each position.

    `progress` is called after each game, and with one worker after each move; an exception that it
    raises stops the review. Raises InputError if no game at all can be reviewed.
    """
    run = ReviewRun(files, Limit(depth, time, nodes), options, progress)
    judged = list(run.games(workers, scheduler, annotate))
    annotated = "".join(f"{one.annotated.rstrip()}\n\n" for one in judged) if annotate else ""
    return replace(run.summary(), games=[one.game for one in judged], annotated=annotated)
