"""A saved game brought back to life: its session, and the clocks that no rules know of."""

from collections.abc import Sequence

from plywise.base.game_type import GameType
from plywise.base.session import RESIGN
from plywise.errors import IllegalMoveError, LimitError
from plywise.study.library.saved import Action, Setup

MAX_ACTIONS = 20_000
TIMEOUT = "timeout"
"""The action of a player whose clock has run out."""


class LiveGame:
    def __init__(self, game: GameType, setup: Setup, actions: Sequence[Action] = ()) -> None:
        self.game = game
        self.setup = setup
        self.session = game.session(setup.start, setup.seed, setup.options)
        self.actions: list[Action] = []
        self.clocks = [setup.clock.initial] * len(setup.seats) if setup.clock else None
        """Seconds left to each player when the present turn began."""
        for action in actions:
            self.act(action.text, action.seconds)

    def act(self, text: str, seconds: float) -> Action:
        """Takes an action, or raises an InputError and changes nothing.

        One that comes too late for the mover's clock loses the game instead.
        """
        if self.session.result():
            raise IllegalMoveError("the game is over")
        if len(self.actions) >= MAX_ACTIONS and not text.startswith(RESIGN):
            raise LimitError(f"a saved game may have at most {MAX_ACTIONS:,} moves")
        mover = self.session.turn
        if self.clocks and (text == TIMEOUT or seconds >= self.clocks[mover]):
            self.session.concede(mover, "time")
            action = Action(mover, TIMEOUT, "out of time", self.clocks[mover])
            self.clocks[mover] = 0.0
        else:
            self.session.apply(text)
            step = self.session.steps[-1]
            action = Action(step.player, step.action, step.label, seconds)
            if self.clocks and self.setup.clock:
                self.clocks[mover] += self.setup.clock.increment - seconds
        self.actions.append(action)
        return action
