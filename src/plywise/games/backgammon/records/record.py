"""One recorded game, whichever file or session it comes from."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from plywise.games.backgammon.notation.plays import (
    Hop,
    hops_of,
    written,
)
from plywise.games.backgammon.position import (
    CUBE_ACTIONS,
    Position,
)
from plywise.games.backgammon.rules.board import START
from plywise.games.backgammon.rules.movegen import NO_PLAY
from plywise.games.backgammon.rules.stakes import Cube


class Event(NamedTuple):
    position: Position
    """Before it."""
    move: int | None
    """A play or a cube action; None for an illegal play that stood."""
    hops: Sequence[Hop] = ()
    stood: Position | None = None
    """After an illegal play, which hops may not be able to describe."""

    @property
    def name(self) -> str:
        if self.stood and not self.hops and self.stood.board != self.position.board.swapped():
            return "illegal play"
        return CUBE_ACTIONS.get(self.move or NO_PLAY) or written(list(self.hops))


@dataclass
class GameRecord:
    players: tuple[str, str]
    number: int
    """Within its match or session, from 1."""
    position: Position
    """Where the game stands."""
    events: list[Event] = field(default_factory=list)
    winner: int | None = None
    points: int = 0
    date: str | None = None
    """In ISO form, perhaps with the time."""
    event: str = ""
    nominal_length: int = 0
    """The length that the file gives, where its "match" may really be a money game."""

    @property
    def start(self) -> Position:
        return self.events[0].position if self.events else self.position

    @property
    def set_up(self) -> bool:
        """Whether it began from some other position than the usual one."""
        start = self.start
        unusual_dice = len(set(start.dice() or ())) == 1 or (self.events and not start.dice())
        return bool(start.board != START or start.cube != Cube() or unusual_dice)

    def add(self, move: int) -> None:
        """Makes a legal play or cube action."""
        position = self.position
        hops = () if move in CUBE_ACTIONS else hops_of(position.board, move)
        self.events.append(Event(position, move, hops))
        self.position = position.play(move)

    def natural_result(self) -> tuple[int, int] | None:
        """The winner and the points, if the board or a pass has ended the game."""
        outcome = self.position.outcome()
        if outcome is None:
            return None
        return int(outcome < 0), self.position.terms.points(self.position.cube, int(abs(outcome)))


def on_roll(position: Position, player: int) -> Position:
    """The same checkers with this player on roll."""
    board = position.board if player == position.turn else position.board.swapped()
    return position._replace(board=board, turn=player)
