"""A game in progress, as the terminal, the web app and matches all play it."""

from __future__ import annotations

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

from plywise.base import record
from plywise.base.entry import GAME_TREE
from plywise.base.notation import NotatedGame
from plywise.errors import IllegalMoveError
from plywise.game import CHANCE, Game, Json, Result
from plywise.search import hooks

RESIGN = "resign"


def roll(position: Game, dice: random.Random) -> int:
    """Draws a chance event. Saved games replay from their seed, so this is part of their format."""
    moves, weights = zip(*hooks.chances(position), strict=True)
    move: int = dice.choices(moves, weights)[0]
    return move


@dataclass(frozen=True)
class Step:
    """One action that a player took."""

    player: int
    action: str
    """In the form that `apply` takes. Saved games store it, so it stays readable for good."""
    label: str
    """For a move list."""


class Session:
    """Rolls its own dice, so that it always waits for a player or is over.

    The game, start, seed, options and actions decide everything else. That is all that a saved game
    holds, and undoing is replaying fewer actions. A game with a cube, a match or hidden state
    subclasses this.
    """

    suffix = ".txt"
    """Of the files that `record` writes."""
    help = ""
    """What can be typed besides a move, for the terminal."""

    def __init__(
        self, game: NotatedGame, start: str | None, seed: int, options: Mapping[str, Any]
    ) -> None:
        self.game = game
        self.notation = game.notation
        self.start = start
        self.seed = seed
        self.options = dict(options)
        self.steps: list[Step] = []
        self.history: list[Any] = []
        """The positions before the present one."""
        self._codes: list[int] = []
        """The move or chance event that followed each of them."""
        self.events: list[str] = []
        """What has happened since the last action began that nobody chose: dice, a forced pass."""
        self.position: Any = None
        """What the player to move may know. Hidden state is never in it."""
        self._conceded: Result | None = None
        self._dice = random.Random(seed)
        self._begin()

    def _begin(self) -> None:
        self.position = self.notation.read(self.start)
        self._roll()

    def _advance(self, move: int) -> None:
        self.history.append(self.position)
        self._codes.append(move)
        self.position = self.position.play(move)

    def _roll(self) -> None:
        while self.position.player == CHANCE and self.position.outcome() is None:
            move = roll(self.position, self._dice)
            self.events.append(f"Chance: {self.notation.label(self.position, move)}")
            self._advance(move)

    @property
    def turn(self) -> int:
        """Who acts next, while the game is on."""
        return int(self.position.player)

    def result(self) -> Result | None:
        return self._conceded or self.notation.result(self.position, self.history)

    def legal(self) -> list[str]:
        """The actions that `apply` takes now, resigning apart."""
        if self.result():
            return []
        moves = self.notation.legal(self.position)
        return [str(self.notation.name(self.position, move)) for move in moves]

    def opening_actions(self) -> list[str]:
        """Those from which a random opening may draw."""
        return self.legal()

    def apply(self, action: str) -> None:
        """Takes an action for the player whose turn it is, or raises MoveError and changes nothing.

        "resign" gives up for that player, and "resign 0" or "resign 1" for the one named.
        """
        if self.result():
            raise IllegalMoveError("the game is over")
        words = action.lower().split()
        if words in ([RESIGN], [RESIGN, "0"], [RESIGN, "1"]):
            loser = int(words[1]) if words[1:] else self.turn
            self.concede(loser, "resignation")
            self.steps.append(Step(loser, f"{RESIGN} {loser}", "resigns"))
        else:
            self._act(action)

    def _act(self, action: str) -> None:
        move = self.notation.parse_move(self.position, action)
        name = str(self.notation.name(self.position, move))
        self.steps.append(Step(self.turn, name, self.notation.label(self.position, move)))
        self.events = []
        self._advance(move)
        self._roll()

    def concede(self, loser: int | None, reason: str) -> None:
        """Ends the game from outside its rules: a forfeit, a flag, or (with None) a draw.

        The loser pays the most that the game can cost, so that giving up never saves points.
        """
        in_points = self.game.can(GAME_TREE) and self.notation.counts_points()
        stake = hooks.max_score(self.position) if in_points else 1
        self._conceded = Result(0.0 if loser is None else (2.0 * loser - 1.0) * stake, reason)

    def replayed(self, count: int) -> Self:
        """This game as it stood after its first `count` actions."""
        session = type(self)(self.game, self.start, self.seed, self.options)
        for step in self.steps[:count]:
            session.apply(step.action)
        return session

    def render(self, side: int = 0) -> str:
        """The board for a terminal, as Rich markup."""
        return self.notation.render(self.position, side)

    def view(self) -> Json:
        """The board for the web app. It never holds hidden mines or future dice."""
        return self.notation.view(self.position)

    def record(self, players: Sequence[str], tags: Mapping[str, str] | None = None) -> str:
        """The game so far in the game's own file format."""
        header = record.player_tags(players) | dict(tags or {})
        start = self.history[0] if self.history else self.position
        header["Start"] = self.notation.format(start) if self.start else record.USUAL_START
        if result := self.result():
            header["Seed"] = str(self.seed)  # Any sooner, it would give away the dice to come.
            header["Result"] = f"{result.score:g} ({result.reason})"
        lines = [
            record.action_line(str(self.notation.name(position, move)), position.player)
            for position, move in zip(self.history, self._codes, strict=True)
        ]
        lines += [step.action for step in self.steps[-1:] if step.label == "resigns"]
        return record.write(record.game_tag(self.game), header, lines)
