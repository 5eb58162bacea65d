"""The log that a search keeps, when asked, of what it did. `search.tree` draws trees from it."""

import numpy as np

from plywise import jit
from plywise.errors import LimitError

MAX_EVENTS = 4_000_000
_TOO_LARGE = (
    "the search is too large to record (over 2,000,000 nodes); lower the depth or the nodes"
)

EVENT = np.dtype(
    [
        ("what", np.int8),
        ("player", np.int8),
        ("node", np.int32),
        ("move", np.int64),
        ("first", np.float64),
        ("second", np.float64),
    ],
    align=True,
)
NO_PARENT = -1

VISIT = 0
"""The event holds the parent and the window. Its index names the new node."""

# Ways for a node to get a value. The event holds the node, the value and a second number.
PROBED = 1
"""A bound, from its first move alone."""
OUTCOME = 2
ESTIMATE = 3
BACKED_UP = 4
CUT_OFF = 5
"""Its other moves were not searched."""
RECALLED = 6
"""From a table."""
SAMPLED = 7
"""The mean of simulations; the second number is how many."""
GAINED = 8
"""What the steps of a turn have taken so far; the second number is the most that they could."""
DROPPED = 9
"""As GAINED, for a chain of steps that is not followed further."""
RESUMED = 10
"""Not a value: a probed node is searched on, and the two numbers are its new window."""


class Trace(jit.Struct):
    """Records nothing until `record` is called. Values are as player 0 sees them; gains are not."""

    recording: bool
    count: int
    events: jit.Array = jit.buffer(EVENT)

    def record(self) -> None:
        self.events = np.empty(MAX_EVENTS, EVENT)
        self.recording, self.count = True, 0

    def visit(self, parent: int, move: int, player: int, low: float, high: float) -> int:
        """Notes a new node and returns its name. The root's parent is NO_PARENT."""
        return self.log(VISIT, player, parent, move, low, high) if self.recording else 0

    def settle(self, node: int, how: int, value: float, second: float = 0.0) -> None:
        if self.recording:
            self.log(how, 0, node, 0, value, second)

    def log(self, what: int, player: int, node: int, move: int, first: float, second: float) -> int:
        index = self.count
        if index == len(self.events):
            raise LimitError(_TOO_LARGE)
        event = self.events[index]
        event.what, event.player, event.node = what, player, node
        event.move, event.first, event.second = move, first, second
        self.count = index + 1
        return index
