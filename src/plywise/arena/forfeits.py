"""The ways in which a player loses a game without being beaten."""

import itertools
import traceback
from collections.abc import Iterable

from plywise import text
from plywise.errors import MoveError, PlywiseError
from plywise.games.custom.functions import is_installed

TIME_FORFEIT = "time forfeit"
ILLEGAL_MOVE = "illegal move"
CRASH = "crash"
HANG = "hang"
EXIT = "exit"
PRINTING = "printing"
OUT_OF_MEMORY = "out of memory"

MAX_DETAIL = 300
MAX_TRACEBACK = 4000


class ForfeitError(PlywiseError):
    """A player has failed. Its text is one line: the kind of failure, then any detail."""

    def __init__(self, kind: str, detail: str = "", traceback: str = "") -> None:
        super().__init__(kind, detail, traceback)
        detail = text.printable(text.one_line(detail[: 4 * MAX_DETAIL]))
        self.kind = kind
        self.detail = detail if len(detail) <= MAX_DETAIL else f"{detail[: MAX_DETAIL - 1]}…"
        self.traceback = text.printable(traceback[-MAX_TRACEBACK:]).strip("\n")
        """Through the user's own code, if the player is an agent."""

    def __str__(self) -> str:
        return f"{self.kind}: {self.detail}" if self.detail else self.kind


def users_traceback(frames: Iterable[traceback.FrameSummary]) -> str:
    """A traceback from the first frame of the user's own code, or nothing if there is none."""
    theirs = list(itertools.dropwhile(lambda frame: is_installed(frame.filename), frames))
    lines = traceback.StackSummary.from_list(theirs).format()
    return "".join(["Traceback (most recent call last):\n", *lines]) if lines else ""


def forfeit_for(error: Exception) -> ForfeitError:
    """The forfeit that a player's exception amounts to."""
    if isinstance(error, ForfeitError):
        return error
    kind = CRASH
    if isinstance(error, MoveError):
        kind = ILLEGAL_MOVE
    elif isinstance(error, TimeoutError):
        kind = HANG
    return ForfeitError(kind, str(error).strip() or type(error).__name__)
