"""The kind of game that a board shows, in players' words."""

from plywise.games.backgammon.evaluate.evaluator import plays_back_game, was_hit_bearing_off
from plywise.games.backgammon.rules.board import HOME, Board, Side

OPENING, MIDDLE_GAME, HOLDING_GAME = "opening", "middle game", "holding game"
BACK_GAME, CONTAINMENT, RACE, BEAR_OFF = "back game", "containment", "race", "bear-off"
PHASES = (OPENING, MIDDLE_GAME, HOLDING_GAME, BACK_GAME, CONTAINMENT, RACE, BEAR_OFF)

_OPENING_PIPS = 140
"""Both sides have at least this many of their 167 left."""
_BACK_GAME_DEFICIT = 50
_PAST_MIDPOINT = -1 << 13
_ANCHORS = -1 << 17
"""From the opponent's bar point back."""


def _holds(side: Side, opponent: Side) -> bool:
    """Whether it waits on an anchor for a shot at an opponent whose back checkers have escaped."""
    return bool(side.made() & _ANCHORS) and not opponent.occupied() & _PAST_MIDPOINT


def phase_of(board: Board) -> str:
    """It is the same for both players, but that one may bear off while the other still races."""
    pairs = (board, board.swapped())
    if board.is_race():
        return BEAR_OFF if board.mover.occupied() <= HOME else RACE
    if any(map(was_hit_bearing_off, board)):
        return CONTAINMENT
    for side, opponent in pairs:
        if plays_back_game(side) and side.pips() - opponent.pips() >= _BACK_GAME_DEFICIT:
            return BACK_GAME
    if any(_holds(*pair) for pair in pairs):
        return HOLDING_GAME
    return OPENING if min(side.pips() for side in board) >= _OPENING_PIPS else MIDDLE_GAME
