"""What the evaluation counts. Each term is a run of weights in one table, named by its start.

A weight is a pair, for the middlegame and for the ending, packed into one integer so that one
addition serves both. Each term is written for "us"; the opponent's are those of the mirrored board.
"""

import math
from typing import Protocol

import numpy as np

from plywise.jit import Array, shl

WEIGHT_SCALE = 16
"""Weights are in sixteenths of a centipawn."""

LAYOUT: dict[str, slice] = {}


def _term(name: str, *shape: int) -> int:
    start = max((span.stop for span in LAYOUT.values()), default=0)
    LAYOUT[name] = slice(start, start + math.prod(shape))
    return start


PIECES, SQUARES, RANKS, WINGS, DISTANCES = 7, 64, 8, 4, 8
OFFSETS = 15 * 8
"""A square as seen from a king: ranks ahead or behind, and files aside."""
MAX_MOBILITY = 28
ENDINGS, PAWN_COUNTS = 11, 5

TEMPO = _term("tempo")
MATERIAL = _term("material", PIECES)
WITH_PAWNS = _term("piece by own pawns", PIECES)
PLACE = _term("square, the king being on the right", PIECES, SQUARES)
BY_OUR_KING = _term("offset from our king", PIECES, OFFSETS)
BY_THEIR_KING = _term("offset from their king", PIECES, OFFSETS)
MOBILITY = _term("mobility", PIECES, MAX_MOBILITY)
FORWARD_MOBILITY = _term("moves into their half", PIECES)

ISOLATED = _term("isolated pawn, by open file and wing", 2, WINGS)
BACKWARD = _term("backward pawn, by open file and rank", 2, RANKS)
DOUBLED = _term("doubled pawn", WINGS)
PHALANX = _term("pawn abreast, by open file and rank", 2, RANKS)
SUPPORTED = _term("supported pawn, by open file and rank", 2, RANKS)
RAMMED = _term("rammed pawn", RANKS)
SHELTER = _term("shelter, by king's file, wing and rank", 2, WINGS, RANKS)
STORM = _term("storm, by block, wing and rank", 2, WINGS, RANKS)

PASSED = _term("passed pawn", RANKS)
PASSED_WING = _term("passed pawn's wing", WINGS)
PASSED_ESCORT = _term("passed pawn and our king's distance", RANKS, DISTANCES)
PASSED_GUARD = _term("passed pawn and their king's distance", RANKS, DISTANCES)
PASSED_BLOCKED = _term("passed pawn blocked", RANKS)
PASSED_SAFE_STEP = _term("passed pawn with a safe step", RANKS)
PASSED_BACKED_STEP = _term("passed pawn with a guarded step", RANKS)
PASSED_FREE_PATH = _term("passed pawn with a free path", RANKS)
PASSED_ROOK = _term("rook behind a passed pawn, ours or theirs", 2)
UNSTOPPABLE = _term("pawn that outruns the king")

BISHOP_PAIR = _term("bishop pair")
BISHOP_PAWNS = _term("pawns on a bishop's colour: ours, ours blocked, theirs", 3)
LONG_DIAGONAL = _term("bishop that sees the centre")
OUTPOST = _term("outpost: knight, bishop, knight's next move", 3)
BEHIND_PAWN = _term("minor piece behind a pawn")
KNIGHT_RAMS = _term("knight by rammed pawns")
ROOK_FILE = _term("rook's file: open, half open, rammed", 3)
ROOK_PAIR = _term("rook that sees a rook or queen")
SPACE = _term("space by pieces")

PAWN_THREAT = _term("attacked by a pawn, by turn", 2, PIECES)
MINOR_THREAT = _term("attacked by a minor piece, by turn and defence", 2, 2, PIECES)
ROOK_THREAT = _term("attacked by a rook, by turn and defence", 2, 2, PIECES)
KING_THREAT = _term("attacked by the king, by turn", 2)
HANGING = _term("hanging, by turn: pawn, piece", 2, 2)
PUSH_THREAT = _term("attacked after a pawn's step, by turn", 2)
QUEEN_HUNT = _term("safe moves that attack the queen: knight, slider", 2)
RESTRICTED = _term("squares denied")
PINNED = _term("pinned to the king: pawn, piece", 2)

DANGER = _term("danger to their king")
"""From here to SCALE the middlegame weights are summed and then squared, since attacks compound."""
ZONE_ATTACKERS = _term("danger: pieces that attack the king's zone", PIECES)
ZONE_ATTACKS = _term("danger: attacks on the king's zone", PIECES)
WEAK_ZONE = _term("danger: weak squares")
SAFE_CHECKS = _term("danger: safe checks", PIECES)
UNSAFE_CHECKS = _term("danger: unsafe checks")
NO_QUEEN = _term("danger: no queen")
FLANK = _term("danger: the king's flank attacked, twice attacked, defended", 3)
COVER = _term("danger: pawns and minor pieces by the king", 2)
FLIGHTS = _term("danger: flight squares", 4)

SCALE = _term("percent of the ending's score, by ending and pawns", ENDINGS, PAWN_COUNTS)
"""From here on only the middlegame half of a weight is used."""
ONE_FLANK = _term("percent for pawns on one flank")
SCALE_PASSERS = _term("percent for each passed pawn")

SIZE = max(span.stop for span in LAYOUT.values())


GROUPS = 6
MOBILITY_GROUP, THREAT_GROUP, DANGER_GROUP, PASSER_GROUP, PAWN_GROUP, LEAD_GROUP = range(GROUPS)
"""Each side's sum of these groups of terms is an input of the network."""


class Weigher(Protocol):
    """Gives each term its weight. The search only sums them; Texel tuning also traces them."""

    def weigh(self, term: int, count: int) -> int:
        """The packed weight of a term, `count` times."""

    def set_side(self, sign: int) -> None:
        """Says whose terms follow: 1 for the mover's, -1 for the opponent's."""

    def note(self, side: int, group: int, score: int) -> None:
        """Takes a group's packed sum. `side` is 0 for the mover."""


def packed(middlegame: int, ending: int) -> int:
    return middlegame + shl(ending, 32)


def packed_table(weights: Array) -> Array:
    """From rows of (middlegame, ending)."""
    whole = np.rint(weights).astype(np.int64)
    return np.asarray(whole[:, 0] + (whole[:, 1] << 32))


def endgame_of(score: int) -> int:
    return (score + (1 << 31)) >> 32


def middlegame_of(score: int) -> int:
    return score - shl(endgame_of(score), 32)
