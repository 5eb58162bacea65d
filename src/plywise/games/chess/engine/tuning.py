"""The search's tuned numbers. Margins are in centipawns and depths in plies."""

from typing import NamedTuple

import numpy as np


class Margins(NamedTuple):
    """The numbers that a thread reads as it searches, so that SPSA can vary them."""

    aspiration_window: int = 12

    # Pruning of whole nodes.
    reverse_futility: int = 65
    razoring: int = 240
    null_move_lead: int = 150
    """For each ply more of reduction."""
    probcut: int = 170
    hindsight: int = 70
    """A reduced move that changed the eval by this much for the worse loses another ply."""

    # Pruning of moves.
    futility_base: int = 90
    futility: int = 80
    noisy_futility: int = 130
    history_pruning: int = 3000
    quiet_see: int = 22
    noisy_see: int = 90
    delta: int = 130

    # Extensions.
    singular: int = 16
    """In sixteenths, for each ply of depth."""
    double_extension: int = 16
    deeper_research: int = 45

    # Late move reductions, in 1024ths of a ply.
    lmr_base: int = 820
    lmr_scale: int = 427
    """Times the logarithms of the depth and of the moves tried."""
    lmr_history: int = 114
    """For 1024 of history."""
    lmr_correction: int = 8
    """For each centipawn by which correction history distrusts the eval."""
    lmr_noisy: int = 1100
    lmr_tt_pv: int = 1000
    lmr_gives_check: int = 900
    lmr_cut_node: int = 1400
    lmr_not_improving: int = 600

    # History.
    history_bonus: int = 260
    """For each ply of depth, as is the malus."""
    history_malus: int = 260
    eval_history: int = 8
    """For each centipawn that a quiet move adds to the static eval."""
    correction: int = 47
    """The share of correction history that is applied, in 1024ths."""


MARGINS = np.dtype([(name, "i8") for name in Margins._fields])

ASPIRATION_DEPTH = 4

# Pruning of whole nodes.
REVERSE_FUTILITY_DEPTH = 8
RAZOR_DEPTH = 3
NULL_MOVE_DEPTH = 3
NULL_MOVE_REDUCTION = 4
NULL_MOVE_DEPTH_DIVISOR = 3
NULL_MOVE_MAX_EVAL_REDUCTION = 3
NULL_MOVE_VERIFICATION_DEPTH = 12
PROBCUT_DEPTH = 5
PROBCUT_REDUCTION = 4
INTERNAL_ITERATIVE_REDUCTION_DEPTH = 4
HINDSIGHT_REDUCTION = 3
"""A move that was reduced by so many plies gets one back, if it raised the eval."""

# Pruning of moves.
LATE_MOVE_PRUNING_BASE = 3
FUTILITY_DEPTH = 8
NOISY_FUTILITY_DEPTH = 5
HISTORY_PRUNING_DEPTH = 4

# What tactical mode still prunes.
TACTICAL_FUTILITY_DEPTH = 2
TACTICAL_FUTILITY_BASE, TACTICAL_FUTILITY_MARGIN = 90, 200
TACTICAL_NULL_MOVE_REDUCTION = 4
TACTICAL_LMR_DIVISOR = 2

# Extensions.
SINGULAR_DEPTH = 6
SINGULAR_TT_DEPTH_MARGIN = 3
MAX_DOUBLE_EXTENSIONS = 8
LMR_SHALLOWER_MARGIN = 8

TABLEBASE_DEPTH_BONUS = 6
"""A probe's result goes into the TT as if searched so much deeper, to spare probing again."""

# Late move reductions, in 1024ths of a ply.
PLY = 1024
_LOGS = np.log(np.maximum(np.arange(64), 1))
LMR_TABLE = (PLY * np.outer(_LOGS, _LOGS)).astype(np.int32)
"""By depth and by moves tried."""
LMR_KILLER = 800
LMR_NOISY_TT_MOVE = 700
LMR_CUTOFF_COUNT = 3
LMR_MANY_CUTOFFS = 700

# Move ordering.
HISTORY_LIMIT = 16384
MAX_HISTORY_BONUS = 2200
MAX_EVAL_HISTORY_BONUS = 1200
TWO_TEMPI = 30
"""What the static evals before and after a useless move add up to."""
MVV_WEIGHT = 16
KILLER_BONUS = 20_000
CHECK_BONUS = 6000
PAWN_THREAT_PENALTY = 12_000

# Correction history.
CORRECTION_LIMIT = 1024
FIFTY_MOVE_SCALE = 220
"""The static eval shrinks by one part in this many for each ply of the fifty-move count."""
