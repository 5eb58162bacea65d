"""The static evaluation. The search knows only `Evaluator.evaluate`."""

import numpy as np

from plywise import jit
from plywise.games.chess.evaluate import endings, terms
from plywise.games.chess.evaluate.tapered import structures, tapered
from plywise.games.chess.rules import Position
from plywise.jit import mix, without_lowest

_PAWN_HASH_SIZE = 2**14


class Evaluator(jit.Struct):
    """Each thread has its own, since it holds the pawn hash table."""

    weights: jit.Array = jit.array(np.int64, terms.SIZE)
    pawn_hash: jit.Array = jit.array([("key", "i8"), ("score", "i8")], _PAWN_HASH_SIZE)

    def set_weights(self, weights: jit.Array) -> None:
        self.weights = terms.packed_table(weights)
        self.pawn_hash.fill(0)

    def evaluate(self, position: Position) -> int:
        """The mover's lead, in centipawns."""
        if not without_lowest(position.theirs):
            known = endings.against_lone_king(position, 0)
            if known != endings.UNKNOWN:
                return known
        elif not without_lowest(position.ours):
            known = endings.against_lone_king(position.null_move(), 1)
            if known != endings.UNKNOWN:
                return -known
        return tapered(self, position, self.structure(position))

    def structure(self, position: Position) -> int:
        """Kept as White sees it, so that one entry serves whoever is to move."""
        white = position.null_move() if position.player else position
        key = mix(white.pawns | white.kings) ^ mix(white.pawns & white.ours)
        key ^= white.king << 6 | white.their_king
        entry = self.pawn_hash[key & _PAWN_HASH_SIZE - 1]
        if entry.key != key:
            entry.key, entry.score = key, structures(self, white)
        return int(-entry.score if position.player else entry.score)

    def weigh(self, term: int, count: int) -> int:
        return int(self.weights[np.uint64(term)]) * count

    def set_side(self, sign: int) -> None:
        """Only a trace needs to know whose a term is."""
