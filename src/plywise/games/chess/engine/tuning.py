"""The search's tuned numbers. Margins are in centipawns and depths in plies."""

from typing import NamedTuple

import numpy as np


class Margins(NamedTuple):
    """The numbers that a thread reads as it searches, so that SPSA can vary them."""

    aspiration_window: int = 17

    # Pruning of whole nodes.
    reverse_futility: int = 63
    reverse_futility_correction: int = 11
    """In sixteenths, for each centipawn by which correction history distrusts the eval."""
    razoring: int = 270
    null_move_base: int = 4640
    """Its reduction, in 1024ths of a ply."""
    null_move_depth: int = 544
    """The same for each ply of depth."""
    null_move_lead: int = 145
    """For each ply more of reduction."""
    probcut: int = 174
    tt_probcut: int = 492
    hindsight: int = 65
    """A reduced move that changed the eval by this much for the worse loses another ply."""

    # Pruning of moves.
    late_moves_base: int = 62
    """How many moves are tried before the quiet ones are skipped, in sixteenths."""
    late_moves: int = 23
    """The same for each unit of the depth squared."""
    futility_base: int = 86
    futility: int = 62
    noisy_futility: int = 109
    history_pruning: int = 2857
    quiet_see: int = 27
    noisy_see: int = 101
    noisy_see_history: int = 10
    """What a capture may lose, and still count as good, for 1024 of its history."""
    delta: int = 381

    # Extensions.
    singular: int = 18
    """In sixteenths, for each ply of depth."""
    double_extension: int = 18
    triple_extension: int = 72
    shallow_singular: int = 28
    """How far below alpha the eval must be, for an extension with no singular search."""
    deeper_research: int = 50

    # Late move reductions, in 1024ths of a ply.
    lmr_base: int = 1567
    lmr_scale: int = 315
    """Times the logarithms of the depth and of the moves tried."""
    lmr_history: int = 116
    """For 1024 of history."""
    lmr_correction: int = 6
    """For each centipawn by which correction history distrusts the eval."""
    lmr_noisy: int = 853
    lmr_tt_pv: int = 974
    lmr_tt_fail_low: int = 1136
    lmr_gives_check: int = 981
    lmr_cut_node: int = 1839
    lmr_not_improving: int = 693
    lmr_killer: int = 937
    lmr_noisy_tt_move: int = 548
    lmr_many_cutoffs: int = 485

    # Move ordering and history.
    killer_bonus: int = 18_426
    check_bonus: int = 7172
    pawn_threat_penalty: int = 10_058
    history_bonus: int = 275
    """For each ply of depth, as is the malus."""
    history_malus: int = 741
    eval_history: int = 6
    """For each centipawn that a quiet move adds to the static eval."""
    correction: int = 48
    """The share of correction history that is applied, in 1024ths."""


MARGINS = np.dtype([(name, "i8") for name in Margins._fields])

ASPIRATION_DEPTH = 4

# Pruning of whole nodes.
REVERSE_FUTILITY_DEPTH = 8
RAZOR_DEPTH = 3
NULL_MOVE_DEPTH = 3
NULL_MOVE_MAX_EVAL_REDUCTION = 3
NULL_MOVE_VERIFICATION_DEPTH = 12
PROBCUT_DEPTH = 5
PROBCUT_REDUCTION = 4
INTERNAL_ITERATIVE_REDUCTION_DEPTH = 4
HINDSIGHT_REDUCTION = 3
"""A move that was reduced by so many plies gets one back, if it raised the eval."""

# Pruning of moves.
FUTILITY_DEPTH = 8
NOISY_FUTILITY_DEPTH = 5
HISTORY_PRUNING_DEPTH = 4
QUIESCENCE_MOVES = 2
"""After so many, the quiescence search tries only recaptures and checks."""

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
ALPHA_REDUCTION_DEPTHS = 3, 12
"""Between these, the moves after one that has raised alpha lose a ply."""
LMR_CUTOFF_COUNT = 3

# Move ordering.
HISTORY_LIMIT = 16384
MAX_HISTORY_BONUS = 2200
MAX_EVAL_HISTORY_BONUS = 1200
TWO_TEMPI = 30
"""What the static evals before and after a useless move add up to."""
MVV_WEIGHT = 16

# Correction history.
CORRECTION_LIMIT = 1024
FIFTY_MOVE_SCALE = 220
"""The static eval shrinks by one part in this many for each ply of the fifty-move count."""
