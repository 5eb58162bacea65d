"""One call of `solve`: its clock, its node count and its memory, across all the methods tried."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import ParamSpec, TypeVar

from plywise import jit
from plywise.game import Game, Request
from plywise.search.control import supervise
from plywise.search.solve.effort import NO_LIMIT, new_effort

P = ParamSpec("P")
T = TypeVar("T")


class Unproved(Exception):
    """Ends an attempt. The message is the reason."""


@dataclass(frozen=True)
class Proof:
    value: float
    """For the side to move."""
    plies: int | None
    best: int | None
    error: float | None = None
    win_probability: float | None = None


class Attempt:
    def __init__(self, root: Game, request: Request, memory_mb: int) -> None:
        self.root = root
        self.request = request
        self.memory_mb = memory_mb
        self.effort = new_effort(root, request.history)
        self.seconds = 0.0
        self.interrupted = False
        self._allowed = None if request.limit.unset else request.limit.seconds()
        self._most_nodes = request.limit.nodes or NO_LIMIT
        self._halted = False

    def ready(
        self, kernel: jit.Kernel[P, T], *arguments: P.args, **keywords: P.kwargs
    ) -> Callable[P, T]:
        """A kernel in the mode that was asked for. Call this outside `run`, off the clock."""
        return kernel.prepare(*arguments, **keywords) if self.request.compiled else kernel.plain

    def grant(self, nodes: int) -> None:
        """Lets the next search visit so many more nodes, if the request's limit leaves them."""
        self.effort.node_limit = min(self.effort.nodes + nodes, self._most_nodes)

    def run(self, work: Callable[[], T]) -> T:
        """Does some work, which must return soon after the effort is spent."""
        self.check()
        halt = self.effort.halt
        left = None if self._allowed is None else self._allowed - self.seconds
        run = supervise(lambda: (work(), halt.is_set()), halt, left, self.request.stop)
        self.seconds += run.seconds
        self.interrupted |= run.interrupted
        value, self._halted = run.value
        return value

    def check(self) -> None:
        """Raises Unproved if no more work may be done."""
        stop = self.request.stop
        if self.interrupted or (stop is not None and stop.is_set()):
            raise Unproved("it was stopped")
        if self._halted or (self._allowed is not None and self.seconds >= self._allowed):
            raise Unproved("it ran out of time")
        if self.effort.nodes >= self._most_nodes:
            raise Unproved("it ran out of nodes")
