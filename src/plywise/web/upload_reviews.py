"""Reviews uploaded files in the background, so that a review outlives the page that began it."""

from contextlib import suppress
from dataclasses import dataclass
from threading import Lock

from plywise.base.game_type import GameType
from plywise.base.review import Problem
from plywise.errors import InputError, PlywiseError
from plywise.game import Json, Limit, Progress
from plywise.study import review
from plywise.study.library.uploads import Uploads
from plywise.study.review.files import describe
from plywise.study.review.sources import parts_of
from plywise.web.events import Events
from plywise.web.searches import Job, Searches, StoppedError

DEADLINE_SECONDS = 86_400.0
MAX_PROBLEMS = 200
FAILED = "the review failed; the terminal where Plywise runs shows why"


@dataclass
class _Running:
    job: Job | None = None
    fraction: float = 0.0


class UploadReviews:
    def __init__(
        self, uploads: Uploads, searches: Searches, events: Events, featured: GameType | None
    ) -> None:
        self._uploads = uploads
        self._searches = searches
        self._events = events
        self._own_game = featured if featured and featured.position_class else None
        self._lock = Lock()
        self._running: dict[str, _Running] = {}

    def add(self, upload: review.Upload) -> str:
        """Stores a file and returns its id. Raises InputError at once if it holds no game."""
        run = self.run_of(upload, Limit(), None)
        if not run.expected:
            list(run.games(workers=1))
        suffix = next(iter(run.kinds), ".txt")
        upload_id = self._uploads.add(upload.name, upload.data, run.expected, suffix)
        conclusion = self._uploads.load(upload_id).conclusion
        if conclusion and conclusion["error"]:
            self._uploads.conclude(upload_id, None)
        return upload_id

    def run_of(
        self, upload: review.Upload, limit: Limit, progress: Progress | None
    ) -> review.ReviewRun:
        return review.ReviewRun(upload, limit, {}, progress, self._game_for(upload))

    def _game_for(self, upload: review.Upload) -> GameType | None:
        """The user's own game, if one is served and no built-in game knows the file."""
        if self._own_game:
            with suppress(InputError):
                parts_of(upload, {}, None)
                return None
        return self._own_game

    def flaw_in(self, upload: review.Upload) -> str | None:
        """The first problem in a file of which something can be read. Raises if nothing can."""
        parts = parts_of(upload, {}, self._game_for(upload))
        found = [each for part in parts for each in part.records()]
        problems = [each.message for each in found if isinstance(each, Problem)]
        if problems and len(problems) == len(found):
            raise InputError(problems[0])
        return problems[0] if problems else None

    def fraction(self, upload_id: str) -> float | None:
        """How far a review has come, or None if it is not running."""
        running = self._running.get(upload_id)
        return running.fraction if running else None

    def start(self, upload_id: str) -> None:
        """Does nothing if the review is running or has ended."""
        with self._lock:
            if upload_id in self._running or self._uploads.load(upload_id).conclusion:
                return
            running = _Running()
            running.job = self._searches.background(
                lambda job: self._review(upload_id, running, job), DEADLINE_SECONDS
            )
            self._running[upload_id] = running

    def stop(self, upload_id: str) -> None:
        with self._lock:
            running = self._running.pop(upload_id, None)
        if running and running.job:
            running.job.stop.set()
        self._events.publish({"review": upload_id})

    def _review(self, upload_id: str, running: _Running, job: Job) -> None:
        def progress(_: str, done: float, total: float) -> None:
            job.check()
            percent = int(100 * running.fraction)
            running.fraction = done / (total or 1)
            if int(100 * running.fraction) != percent:
                self._events.publish({"review": upload_id})

        conclusion: Json | None = {"problems": [], "totals": {}, "error": FAILED}
        try:
            upload = review.Upload(
                self._uploads.load(upload_id).name, self._uploads.data(upload_id)
            )
            run = self.run_of(upload, Limit(), progress)
            for number, (game, annotated) in enumerate(run.games(workers=1, annotate=True)):
                self._uploads.add_game(upload_id, number, game.to_json(), annotated)
                self._events.publish({"review": upload_id})
            conclusion = None if run.interrupted else conclusion_of(run) | {"error": None}
        except StoppedError:
            conclusion = None
        except PlywiseError as error:
            conclusion = {"problems": [], "totals": {}, "error": str(error)}
        finally:
            with self._lock:
                if conclusion:
                    self._uploads.conclude(upload_id, conclusion)
                if self._running.get(upload_id) is running:
                    del self._running[upload_id]
            self._events.publish({"review": upload_id})


def conclusion_of(run: review.ReviewRun) -> Json:
    """The problems and the totals of a review whose games have all been drawn."""
    problems = [describe(problem) for problem in run.problems[:MAX_PROBLEMS]]
    if unlisted := len(run.problems) - len(problems):
        problems.append(f"and {unlisted:,} more")
    files = run.summary().files
    totals = files[0] if len(files) == 1 else {}
    return {
        "problems": problems,
        "totals": {key: value for key, value in totals.items() if key not in ("file", "games")},
    }
