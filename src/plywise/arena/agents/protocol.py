"""What the referee's process and an agent's say to each other.

The referee sends pickles. The agent's process answers each with a line of JSON, so that nothing of
its making is ever unpickled.
"""

from __future__ import annotations

import io
import pickle
import sys
from dataclasses import dataclass
from typing import TypedDict

from plywise.games.custom.functions import UserCode
from plywise.jobs import pickling


@dataclass(frozen=True)
class Agent:
    """A user's code, and the terms on which it plays."""

    code: UserCode
    searches: bool = False
    """Whether the code is an evaluation for one of our searches, and not a whole player."""
    timeout: float | None = None
    """Seconds to wait for an answer, beyond the time allowed for it."""
    memory: int | None = None
    """In MB."""
    may_print: bool = False

    def identity(self) -> str:
        return repr(
            (self.code.fingerprint, self.searches, self.timeout, self.memory, self.may_print)
        )


class Reply(TypedDict, total=False):
    pid: int
    action: str
    value: float
    warnings: list[str]
    forfeit: tuple[str, str, str]
    """The arguments of a ForfeitError."""
    refusal: str
    """Why the search cannot play this game at all."""
    printed_at: str
    """The traceback of the first `print` since the last reply."""


class PositionPickler(pickling.Pickler):
    """Only names the user's class, which the agent's process has already."""

    def __init__(self, position_class: type | None) -> None:
        self._file = io.BytesIO()
        super().__init__(self._file)
        self._class = position_class

    def persistent_id(self, value: object) -> str | None:
        return "class" if value is not None and value is self._class else None

    def pickled(self, value: object) -> bytes:
        self.dump(value)
        return self._file.getvalue()


class PositionUnpickler(pickle.Unpickler):
    def __init__(self, data: bytes, position_class: type | None) -> None:
        super().__init__(io.BytesIO(data))
        self._class = position_class

    def persistent_load(self, name: object) -> object:
        return self._class

    def find_class(self, module: str, name: str) -> object:
        """The game's module has the referee's name for it here too, but cannot be imported."""
        return getattr(sys.modules.get(module), name, None) or super().find_class(module, name)
