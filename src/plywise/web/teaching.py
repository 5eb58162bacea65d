"""Trains the engine for one game at a time, in the background, for "Teach the engine"."""

import threading

from plywise import jobs
from plywise.base.game_type import GameType
from plywise.errors import InputError, PlywiseError
from plywise.games.custom.training import RulesTrainer


class _StoppedError(Exception):
    pass


class Lesson:
    """One sitting of a game's usual run, the one that `plywise train` also continues."""

    def __init__(self, game: GameType, minutes: float) -> None:
        self.game = game
        self.doing, self.done = "Compiling, and playing random games", 0.0
        self.error: str | None = None
        self.stopping = False
        self._thread = threading.Thread(target=self._train, args=(minutes,), daemon=True)
        self._thread.start()

    @property
    def running(self) -> bool:
        return self._thread.is_alive()

    def _train(self, more_minutes: float) -> None:
        try:
            trainer = RulesTrainer(self.game)
            spent = trainer.minutes_spent()
            minutes = round(spent + more_minutes, 3)

            def progress(doing: str, done: float, total: float) -> None:
                if self.stopping or not threading.main_thread().is_alive():
                    raise _StoppedError
                self.doing, self.done = doing, max(0.0, done * minutes - spent) / more_minutes

            # A core is left for the page's own games.
            with jobs.pool(max(1, jobs.cores() - 1), background=True) as pool:
                trainer.train({"minutes": minutes}, 0, pool.executor, pool.workers, progress)
        except _StoppedError:
            pass
        except PlywiseError as error:
            self.error = str(error)
        except Exception:
            self.error = "training failed; the terminal where Plywise runs shows why"
            raise


class Teacher:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._lesson: Lesson | None = None

    def lesson(self, game: GameType) -> Lesson | None:
        """The latest, if it is of this game."""
        lesson = self._lesson
        return lesson if lesson and lesson.game.name == game.name else None

    def begin(self, game: GameType, minutes: float) -> None:
        with self._lock:
            if self._lesson and self._lesson.running:
                title = self._lesson.game.entry.title
                raise InputError(f"the engine is learning {title}; stop that or let it finish")
            self._lesson = Lesson(game, minutes)
