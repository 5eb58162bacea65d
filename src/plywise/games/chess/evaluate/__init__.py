"""The engine's judgement of a quiet position. The search knows only `Evaluator.evaluate`."""

import numpy as np

from plywise import jit
from plywise.games.chess.evaluate import endings, terms
from plywise.games.chess.evaluate.tapered import structures, tapered
from plywise.games.chess.rules import Position
from plywise.jit import mix, without_lowest

_REMEMBERED = 2**14


class Evaluator(jit.Struct):
    """Each thread has its own, since it remembers pawn structures."""

    weights: jit.Array = jit.array(np.int64, terms.SIZE)
    structures: jit.Array = jit.array([("key", "i8"), ("score", "i8")], _REMEMBERED)

    def adopt(self, weights: jit.Array) -> None:
        self.weights = terms.packed_table(weights)
        self.structures.fill(0)

    def evaluate(self, position: Position) -> int:
        """The mover's lead, in centipawns."""
        if not without_lowest(position.theirs):
            known = endings.against_lone_king(position, 0)
            if known != endings.UNKNOWN:
                return known
        elif not without_lowest(position.ours):
            known = endings.against_lone_king(position.passed(), 1)
            if known != endings.UNKNOWN:
                return -known
        return tapered(self, position, self.structure(position))

    def structure(self, position: Position) -> int:
        """Kept as White sees it, so that one entry serves whoever is to move."""
        white = position.passed() if position.player else position
        key = mix(white.pawns | white.kings) ^ mix(white.pawns & white.ours)
        key ^= white.king << 6 | white.their_king
        entry = self.structures[key & _REMEMBERED - 1]
        if entry.key != key:
            entry.key, entry.score = key, structures(self, white)
        return int(-entry.score if position.player else entry.score)

    def weigh(self, term: int, count: int) -> int:
        return int(self.weights[np.uint64(term)]) * count

    def turn_to(self, sign: int) -> None:
        """Play has no use for whose a term is."""
