"""The static evaluation. The search knows only `Evaluator.evaluate`."""

from typing import Self

import numpy as np

from plywise import jit
from plywise.games.chess.evaluate import endings, terms
from plywise.games.chess.evaluate.nnue import Nnue
from plywise.games.chess.evaluate.tapered import FULL_PHASE, our_structure, phase_of, tapered
from plywise.games.chess.evaluate.terms import WEIGHT_SCALE, endgame_of, middlegame_of
from plywise.games.chess.evaluate.weights import ChessWeights
from plywise.games.chess.rules import Position
from plywise.games.chess.rules.pieces import PAWN
from plywise.jit import mix, popcount, without_lowest

_PAWN_HASH_SIZE = 2**14


class Evaluator(jit.Struct):
    """Each thread has its own, since it holds the pawn hash table and the accumulators."""

    network: Nnue
    weights: jit.Array = jit.array(np.int64, terms.SIZE)
    pawn_hash: jit.Array = jit.array(
        [("key", "i8"), ("white", "i8"), ("black", "i8")], _PAWN_HASH_SIZE
    )
    group_sums: jit.Array = jit.array(np.int64, 2, terms.GROUPS)

    @classmethod
    def of(cls, weights: ChessWeights) -> Self:
        evaluator = cls(weights=terms.packed_table(weights.classical), network=Nnue())
        evaluator.network.set_weights(weights.network)
        return evaluator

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
        lead = self.classical(position)
        if not self.network.blocks:
            return lead
        self.summarise(position, lead)
        return lead + self.network.correction(position)

    def classical(self, position: Position) -> int:
        """Also notes the groups' sums. One entry of the pawn hash serves whoever is to move."""
        white = position.null_move() if position.player else position
        key = mix(white.pawns | white.kings) ^ mix(white.pawns & white.ours)
        key ^= white.king << 6 | white.their_king
        entry = self.pawn_hash[key & _PAWN_HASH_SIZE - 1]
        if entry.key != key:
            entry.key, entry.white = key, our_structure(self, white, 1)
            entry.black = our_structure(self, white.null_move(), -1)
        ours = int(entry.black if position.player else entry.white)
        theirs = int(entry.white if position.player else entry.black)
        self.note(0, terms.PAWN_GROUP, ours - self.pawn_material(position.pawns & position.ours))
        self.note(
            1, terms.PAWN_GROUP, theirs - self.pawn_material(position.pawns & position.theirs)
        )
        return tapered(self, position, ours - theirs)

    def pawn_material(self, pawns: int) -> int:
        return self.weigh(terms.MATERIAL + PAWN, popcount(pawns))

    def summarise(self, position: Position, lead: int) -> None:
        """Gives the network the groups' sums, tapered, in centipawns."""
        phase = phase_of(position)
        for side in range(2):
            for group in range(terms.LEAD_GROUP):
                score = int(self.group_sums[side, group])
                blend = middlegame_of(score) * phase + endgame_of(score) * (FULL_PHASE - phase)
                self.network.set_summary(side, group, blend // (FULL_PHASE * WEIGHT_SCALE))
            self.network.set_summary(side, terms.LEAD_GROUP, max(0, -lead if side else lead))

    def note(self, side: int, group: int, score: int) -> None:
        self.group_sums[side, group] = score

    def weigh(self, term: int, count: int) -> int:
        return int(self.weights[np.uint64(term)]) * count

    def set_side(self, sign: int) -> None:
        """Only a trace needs to know whose a term is."""
