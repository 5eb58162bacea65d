"""A saved game replayed: its session, and the clocks and seats that no rules know of."""

import time
from collections.abc import Sequence
from typing import Protocol, runtime_checkable

from plywise.base.entry import GAME_TREE
from plywise.base.game_type import GameType
from plywise.base.session import RESIGN
from plywise.errors import IllegalMoveError, InputError, LimitError
from plywise.game import Json
from plywise.study.library.saved import Action, SavedGame, Setup

MAX_ACTIONS = 20_000
TIMEOUT = "timeout"
"""The action of a player whose clock has run out."""
FORFEIT = "forfeit "
"""Starts the action of a program that failed. Its reason follows, then any traceback."""
DATE_FORMAT = "%Y.%m.%d"


@runtime_checkable
class TimeTrial(Protocol):
    """A session that is played against a timer, on a board that can be tried again."""

    @property
    def timer(self) -> float | None:
        """The time of the last action, or None until the timer starts."""

    def stamped(self, action: str, seconds: float) -> str:
        """The action, taken at that time on the timer."""

    def same_board(self) -> tuple[str, Json] | None:
        """The start and options that give a finished game's board again."""


class LiveGame:
    def __init__(self, game: GameType, setup: Setup, actions: Sequence[Action] = ()) -> None:
        self.game = game
        self.setup = setup
        start, options = setup.same_board or (setup.start, setup.options)
        self.session = game.session(start, setup.seed, options)
        self.actions: list[Action] = []
        self.clocks = [setup.clock.initial] * len(setup.seats) if setup.clock else None
        """Seconds left to each player when the present turn began."""
        self.last: Json | None = None
        """The last move, as the view before it listed it."""
        self.remark = ""
        """What an engine said of its last search. It is not stored."""
        for action in actions[:-1]:
            self._apply(action.text, action.seconds)
        for action in actions[-1:]:
            self.act(action.text, action.seconds)

    @property
    def person_to_move(self) -> bool:
        return not self.session.result() and self.setup.seats[self.session.turn].kind == "human"

    @property
    def timer(self) -> float | None:
        return self.session.timer if isinstance(self.session, TimeTrial) else None

    def from_person(self, text: str, seconds: float) -> str:
        """What a person sent, as `act` takes it. Nobody may move or resign for another seat."""
        if self.session.result():
            raise IllegalMoveError("the game is over")
        people = [side for side, seat in enumerate(self.setup.seats) if seat.kind == "human"]
        if not people:
            raise IllegalMoveError("only engines play in this game")
        own = people[0] if len(people) == 1 else self.session.turn
        words = text.lower().split()
        if words in ([RESIGN], [RESIGN, str(own)]):
            return f"{RESIGN} {own}"
        if words[:1] == [RESIGN] and words[1].isdecimal():
            raise IllegalMoveError("you can resign only for yourself")
        if not self.person_to_move:
            raise IllegalMoveError("it is the engine's turn")
        if text.startswith(FORFEIT):
            raise IllegalMoveError("to give up the game, resign")
        if isinstance(self.session, TimeTrial) and self.timer is not None:
            return self.session.stamped(text, self.timer + seconds)
        return text

    def act(self, text: str, seconds: float) -> Action:
        """Takes an action, or raises an InputError and changes nothing.

        One that comes too late for the mover's clock loses the game instead.
        """
        before = self.session.view()
        action = self._apply(text, seconds)
        self.last = move_in(before, action.text, action.player)
        return action

    def _apply(self, text: str, seconds: float) -> Action:
        if self.session.result():
            raise IllegalMoveError("the game is over")
        if len(self.actions) >= MAX_ACTIONS and not text.startswith(RESIGN):
            raise LimitError(f"a saved game may have at most {MAX_ACTIONS:,} moves")
        mover = self.session.turn
        if self.clocks and (text == TIMEOUT or seconds >= self.clocks[mover]):
            self.session.concede(mover, "time")
            action = Action(mover, TIMEOUT, "out of time", self.clocks[mover])
            self.clocks[mover] = 0.0
        elif text.startswith(FORFEIT):
            self.session.concede(mover, text.removeprefix(FORFEIT).partition("\n")[0])
            action = Action(mover, text, "forfeits", seconds)
        else:
            self.session.apply(text)
            step = self.session.steps[-1]
            action = Action(step.player, step.action, step.label, seconds)
            if self.clocks and self.setup.clock:
                increment = 0.0 if step.action.startswith(RESIGN) else self.setup.clock.increment
                self.clocks[mover] += increment - seconds
        self.actions.append(action)
        return action

    def record(self, saved: SavedGame) -> str:
        """The game in its own file format."""
        if not self.game.can(GAME_TREE) and not saved.result:
            raise InputError("the record would show what is still hidden; finish the game first")
        tags = {"Date": time.strftime(DATE_FORMAT, time.localtime(saved.created))}
        if clock := self.setup.clock:
            tags["TimeControl"] = f"{clock.initial:g}+{clock.increment:g}"
        if saved.helped:
            tags["Helped"] = ", ".join(saved.helped)
        return self.session.record(saved.players, tags)


def move_in(view: Json, name: str, player: int) -> Json | None:
    """What a view says of one of its moves, from which a board marks it as the last."""
    listed = (move for move in view.get("moves", ()) if move["move"] == name)
    return next((move | {"player": player} for move in listed), None)
