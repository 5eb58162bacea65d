"""The search's tuned numbers. Margins are in centipawns and depths in plies."""

import numpy as np

ASPIRATION_DEPTH = 4
ASPIRATION_WINDOW = 12

# Whole nodes that are not searched, or only shallowly.
STATIC_CUT_DEPTH = 8
STATIC_CUT_MARGIN = 65
RAZOR_DEPTH = 3
RAZOR_MARGIN = 240
NULL_DEPTH = 3
NULL_REDUCTION = 4
NULL_DEPTH_DIVISOR = 3
NULL_LEAD_DIVISOR = 150
NULL_MOST_FOR_LEAD = 3
NULL_VERIFY_DEPTH = 12
PROBCUT_DEPTH = 5
PROBCUT_MARGIN = 170
PROBCUT_REDUCTION = 4
UNGUIDED_DEPTH = 4
"""From here, a node for which the table has no move is searched a ply less."""

# Moves that are not searched.
LATE_MOVES = 3
FUTILITY_DEPTH = 8
FUTILITY_BASE = 90
FUTILITY_MARGIN = 80
BAD_HISTORY_DEPTH = 4
BAD_HISTORY = -3000
QUIET_EXCHANGE_MARGIN = -22
NOISY_EXCHANGE_MARGIN = -90
QUIESCENCE_MARGIN = 130

# Moves that are searched deeper.
SINGULAR_DEPTH = 6
SINGULAR_TABLE_SLACK = 3
DOUBLE_EXTENSION_MARGIN = 16
MOST_DOUBLE_EXTENSIONS = 8
DEEPER_MARGIN = 45
SHALLOWER_MARGIN = 8

# Late moves are reduced, in 1024ths of a ply.
PLY = 1024
_LOGS = np.log(np.maximum(np.arange(64), 1))
REDUCTIONS = (PLY * (0.8 + np.outer(_LOGS, _LOGS) / 2.4)).astype(np.int32)
"""By depth and by moves tried."""
NOISY_RELIEF = 1100
PRINCIPAL_RELIEF = 1000
CHECK_RELIEF = 900
KILLER_RELIEF = 800
CUT_NODE_PENALTY = 1400
WORSENING_PENALTY = 600
NOISY_HINT_PENALTY = 700
EASY_REFUTATIONS = 3
EASY_REFUTATIONS_PENALTY = 700
HISTORY_DIVISOR = 9

# Move ordering.
HISTORY_LIMIT = 16384
BONUS_SLOPE, BONUS_BASE, BONUS_MOST = 260, -130, 2200
VICTIM_WEIGHT = 16
KILLER_BONUS = 20_000
CHECK_BONUS = 6000
PAWN_GUARDED_PENALTY = 12_000

# The evaluation's learned correction.
CORRECTION_LIMIT = 1024
CORRECTION_DIVISOR = 22
FIFTY_MOVE_FADE = 220
"""An estimate shrinks by one part in this many for each ply without a capture or a pawn move."""
