"""What every method of proof works under: its limits, and the ways in which the game can end."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from plywise import jit
from plywise.errors import RulesError
from plywise.game import Game
from plywise.search import hooks

NO_LIMIT = 2**62


class Effort(jit.Struct):
    halt: jit.Flag
    nodes: int
    node_limit: int
    scale: float
    max_moves: int
    past: jit.Array = jit.buffer(np.int64)
    """Keys of the game's earlier positions that would draw by coming once more."""

    def spent(self) -> bool:
        return self.nodes >= self.node_limit or self.halt.is_set()


def new_effort(position: Game, history: Sequence[Game] = ()) -> Effort:
    times = hooks.repetitions(position)
    stood = Counter(jit.hash_of(hooks.key(earlier)) for earlier in (history if times else ()))
    return Effort(
        halt=jit.Flag(),
        node_limit=NO_LIMIT,
        scale=hooks.max_score(position),
        max_moves=hooks.max_moves(position),
        past=np.array([key for key, count in stood.items() if count >= times - 1], np.int64),
    )


def ending(effort: Effort, position: Game) -> float | None:
    """The outcome, or 0 where the position draws by repeating the game's past.

    Repetition within the search needs no such care. A forced win never has to visit a position
    twice, and play without end is a draw as well.
    """
    outcome = position.outcome()
    if outcome is not None:
        if not abs(1.0 * outcome) <= effort.scale:
            raise RulesError("an outcome() is out of range: keep it from -1 to 1, or set max_score")
        return 1.0 * outcome
    if len(effort.past):
        key = jit.hash_of(hooks.key(position))
        for index in range(len(effort.past)):
            if effort.past[index] == key:
                return 0.0
    return None


def identity(effort: Effort, position: Game) -> int:
    """One key for positions that have one value. The game's past breaks its symmetries."""
    seed = jit.mix(position.player)
    if len(effort.past):
        return jit.hash_of(hooks.key(position), seed)
    return jit.hash_of(hooks.symmetric_key(position), seed)
