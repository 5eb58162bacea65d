"""A yes-or-no question: can one player, the attacker, force an outcome above a threshold?

The threshold is never below 0, so a draw and play without end both mean no.
"""

from plywise import jit
from plywise.game import Game
from plywise.search.engine import hooks as selective
from plywise.search.solve import hooks
from plywise.search.solve.effort import Effort, ending, identity
from plywise.search.solve.table import FOREVER, Record, Table, no_win_within, won_in

LONGEST_LINE = 600
"""Keeps the interpreter's recursion within its limit."""
_STACK_BYTES = 64 * 2**20
_STACK_BYTES_A_MOVE = 48


class Goal(jit.Struct):
    """Outcomes here are as the attacker sees them."""

    effort: Effort
    table: Table
    attacker: int
    threshold: float
    salt: int
    """Keeps this goal's records apart from those of others in the table."""
    horizon: int
    """The longest line that a search may follow."""

    least_won: float
    """The least outcome met above the threshold. A yes shows that the value is at least this."""
    most_denied: float
    """The greatest of the others. A no shows that the value is at most this."""
    too_deep: bool
    """Whether a search with no depth limit has met the horizon."""
    best: int
    """If the answer suits the player to move at the root, the move that brings it about."""

    def judge(self, outcome: float, plies: int) -> Record:
        """The record of a position that ends so in `plies` moves. `outcome` is player 0's."""
        gained = -outcome if self.attacker == 1 else outcome
        if gained > self.threshold:
            self.least_won = min(self.least_won, gained)
            return won_in(plies)
        self.most_denied = max(self.most_denied, gained)
        return no_win_within(FOREVER)


def new_goal(effort: Effort, table: Table, attacker: int, threshold: float) -> Goal:
    return Goal(
        effort=effort,
        table=table,
        attacker=attacker,
        threshold=threshold,
        salt=jit.hash_of((attacker, threshold)),
        horizon=min(LONGEST_LINE, _STACK_BYTES // (_STACK_BYTES_A_MOVE * effort.max_moves)),
        least_won=effort.scale,
    )


def key_of(goal: Goal, position: Game) -> int:
    return identity(goal.effort, position) ^ goal.salt


def at_sight(goal: Goal, position: Game) -> Record:
    """Counts a node, and judges it if its game is over."""
    goal.effort.nodes += 1
    outcome = ending(goal.effort, position)
    return no_win_within(0) if outcome is None else goal.judge(1.0 * outcome, 0)


def ended(record: Record) -> bool:
    """Whether a record from `at_sight` is that of a finished game."""
    return record.proof == 0 or record.disproof == 0


def from_hooks(goal: Goal, position: Game) -> Record:
    """What the game itself can tell of an unfinished position."""
    if hooks.hopeless(position, goal.attacker):
        return no_win_within(FOREVER)
    if len(goal.effort.past) == 0:  # A probe knows nothing of the game's past.
        outcome, plies = selective.probe(position)
        if plies >= 0:
            return goal.judge(1.0 * outcome, plies)
    return no_win_within(0)
