"""Turns what goes wrong in a user's rules into one message, with their file and line."""

import sys
import traceback
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from plywise import text
from plywise.errors import PlywiseError, RulesError

SHOWN_MOVES = 40
_NOT_THEIRS = (str(Path(text.__file__).parent), sys.prefix, sys.base_prefix, "<frozen", "<string")


class RulesFault(RulesError):
    """A fault in one position. `kind` is its short, stable name, such as "no-move"."""

    def __init__(self, kind: str, fault: str, moves: Sequence[object] = ()) -> None:
        shown = ", ".join(map(str, moves[-SHOWN_MOVES:]))
        which = f"last {SHOWN_MOVES} of {len(moves):,} moves" if moves[SHOWN_MOVES:] else "moves"
        super().__init__(f"{fault} (after the {which}: {shown})" if moves else fault)
        self.kind, self.fault, self.moves = kind, fault, list(moves)

    def __reduce__(self) -> tuple[object, ...]:
        return RulesFault, (self.kind, self.fault, self.moves)


class EndlessLoop(BaseException):
    """Thrown into rules that do not return. It is no Exception, so that they do not catch it."""


def _their_frames(error: BaseException) -> list[traceback.FrameSummary]:
    frames = traceback.extract_tb(error.__traceback__)
    ours = [frame.filename.startswith(_NOT_THEIRS) for frame in frames]
    inside = ours.index(True) if any(ours) else 0
    return [frame for frame, own in zip(frames[inside:], ours[inside:], strict=True) if not own]


def where(error: BaseException) -> str | None:
    """The last line of a user's own code that an error passed through."""
    frames = _their_frames(error)
    return f"{frames[-1].filename}, line {frames[-1].lineno}" if frames else None


def told(error: BaseException) -> str:
    return text.one_line(f"{type(error).__name__}: {error}".removesuffix(": "))


def endless_loop(file: str, line: int | None, function: str) -> str:
    return f"{file}, line {line}: {function}() does not return; look for an endless loop"


def never_ends(plies: int) -> str:
    return (
        f"the game never ends: it was still going after {plies:,} moves (if positions may recur, "
        "set `repetitions = 3` in the class)"
    )


def described(error: BaseException) -> str:
    """What went wrong, and where if that is known."""
    frames = _their_frames(error)
    if frames and isinstance(error, RecursionError):
        calls = Counter((frame.filename, frame.lineno, frame.name) for frame in frames)
        (file, line, name), _ = calls.most_common(1)[0]
        return f"{file}, line {line}: RecursionError: {name}() calls itself without end"
    if frames and isinstance(error, EndlessLoop):
        return endless_loop(frames[-1].filename, frames[-1].lineno, frames[-1].name)
    return f"{where(error)}: {told(error)}" if frames else told(error)


@contextmanager
def blaming_rules() -> Iterator[None]:
    """Turns an exception in a user's rules into a RulesError that names the line."""
    try:
        yield
    except PlywiseError:
        raise
    except (Exception, EndlessLoop) as error:
        if where(error):
            raise RulesError(described(error)) from error
        raise
