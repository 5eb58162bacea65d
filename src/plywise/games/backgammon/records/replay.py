"""Replays what a file says against the rules, to build a record."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from plywise.base.review import Problem
from plywise.errors import IllegalMoveError, InputError, LimitError, MoveError
from plywise.games.backgammon.notation import ids
from plywise.games.backgammon.notation.plays import (
    Hop,
    hops_between,
    legal_play,
    moved,
    read_hops,
    written,
)
from plywise.games.backgammon.position import (
    BEAVER,
    CUBE_ACTIONS,
    DOUBLE,
    NOT_ROLLED,
    PASS,
    RACCOON,
    TAKE,
)
from plywise.games.backgammon.records.record import Event, GameRecord, on_roll
from plywise.games.backgammon.rules.board import Board
from plywise.games.backgammon.rules.movegen import NO_PLAY
from plywise.games.backgammon.rules.stakes import OFFERED, REFUSED

MAX_GAME_ENTRIES = 20_000


class Entry(NamedTuple):
    """What a file says that a player did."""

    line: int
    player: int | None
    """None if the file's layout does not tell."""
    action: int | None = None
    """With the cube. Otherwise this is a roll."""
    dice: tuple[int, int] = (0, 0)
    play: str | None = ""
    """None if the file hides it."""
    cube: int | None = None
    """The value that a double is said to reach."""
    stood: Board | None = None
    """After a play that the file calls illegal. Either player may be its mover."""


class StatedResult(NamedTuple):
    """What a file says of a game's end."""

    line: int
    winner: int | None = None
    points: int = 0
    ends_match: bool = False


def _distance(one: Board, other: Board) -> int:
    """The number of points on which two boards differ."""
    return sum(side.changes(later).bit_count() for side, later in zip(one, other, strict=True))


class Replay:
    """Builds a record from a file's entries, and keeps what came before any that makes no sense."""

    def __init__(self, record: GameRecord, game: int) -> None:
        self.record = record
        self.problems: list[Problem] = []
        self.broken = False
        self._game = game
        self._entries = 0

    def report(self, message: str, line: int) -> None:
        self.problems.append(Problem(message, self._game, line))

    def abandon(self, reason: str, line: int) -> None:
        if not self.broken:
            self.report(f"{reason}; the rest of this game is left out", line)
        self.broken = True

    def take(self, entry: Entry, last: bool) -> None:
        """A roll that is the game's `last` entry may have been left unplayed."""
        self._entries += 1
        if self._entries > MAX_GAME_ENTRIES:
            raise LimitError(f"a game may have at most {MAX_GAME_ENTRIES:,} plays")
        if self.broken:
            return
        try:
            self._take(entry, last)
        except InputError as error:
            self.abandon(str(error), entry.line)

    def _take(self, entry: Entry, last: bool) -> None:
        record = self.record
        if record.position.outcome() is not None:
            raise IllegalMoveError("the game goes on after its end")
        latest = record.events[-1].move if record.events else None
        if latest in (BEAVER, RACCOON) and entry.action is not None:
            self._answer_redouble(latest, entry.action)
            return
        if entry.player not in (None, record.position.actor()):
            if record.events or record.position.cube.offer == OFFERED:
                raise IllegalMoveError(f"it is {record.players[record.position.actor()]}'s turn")
            record.position = on_roll(record.position, 1 - record.position.turn)
        if entry.action is not None:
            self._turn_cube(entry, entry.action)
        elif record.position.cube.offer == OFFERED:
            raise IllegalMoveError("the dice are rolled with a double unanswered")
        else:
            record.position = record.position._replace(roll=ids.roll_of(*entry.dice))
            self._play(entry, last)

    def _answer_redouble(self, redouble: int, action: int) -> None:
        """A beaver or a raccoon counts as taken, whether or not the file says so."""
        if action == PASS:
            raise IllegalMoveError(f"a passed {CUBE_ACTIONS[redouble]} is not reviewed")
        if action != TAKE:
            if redouble == RACCOON:
                raise IllegalMoveError("a redouble after a raccoon is not reviewed")
            ids.checked(self.record.position.play(RACCOON))
            self.record.add(RACCOON)

    def _turn_cube(self, entry: Entry, action: int) -> None:
        position = self.record.position._replace(roll=NOT_ROLLED)
        if position.cube.offer == OFFERED and action in (DOUBLE, BEAVER):
            if position.terms.length:
                raise IllegalMoveError("there are no beavers in a match")
            position, action = (
                position._replace(terms=position.terms._replace(beavers=True)),
                BEAVER,
            )
        elif action == DOUBLE:
            ids.checked(position.play(DOUBLE))
            if entry.cube not in (None, 2 * position.cube.value):
                reached = 2 * position.cube.value
                self.report(f"a double to {entry.cube} is counted as one to {reached}", entry.line)
        elif action == RACCOON:
            raise IllegalMoveError("there is no beaver to raccoon")
        elif position.cube.offer != OFFERED:
            raise IllegalMoveError(f"there is no double to {CUBE_ACTIONS[action]}")
        self.record.position = position
        self.record.add(action)

    def _play(self, entry: Entry, last: bool) -> None:
        record, position = self.record, self.record.position
        if entry.stood:
            board = min(entry.stood, entry.stood.swapped(), key=partial(_distance, position.board))
            told = "{}'s play of {}{}".format(record.players[position.turn], *entry.dice)
            self.report(f"{told} is marked as an illegal play; it stood and is kept", entry.line)
            self._let_stand(board, hops_between(position.board, board))
            return
        hops = read_hops(entry.play or "")
        if last and not hops and position.moves() != [NO_PLAY]:
            return
        if entry.play is None:
            if len(plays := position.moves()) > 1:
                raise MoveError("the file hides the play of {}{}".format(*entry.dice))
            record.add(plays[0])
            return
        try:
            record.add(legal_play(position.board, position.roll, hops))
        except IllegalMoveError as why:
            told = "{}'s {}{}: {}".format(record.players[position.turn], *entry.dice, written(hops))
            try:
                self._let_stand(moved(position.board, hops), hops)
            except MoveError as error:
                raise MoveError(f"{told} is impossible: {error}") from None
            self.report(f"{told} is an illegal play ({why}); it stood and is kept", entry.line)

    def _let_stand(self, board: Board, hops: list[Hop]) -> None:
        record, position = self.record, self.record.position
        record.position = on_roll(
            position._replace(board=board, roll=NOT_ROLLED), 1 - position.turn
        )
        record.events.append(Event(position, None, hops, record.position))

    def settle(self, stated: StatedResult) -> None:
        """Sets the result from the one that the file states, if any, and checks it."""
        record, (_, _, _, cube, terms, _) = self.record, self.record.position
        line, winner, points, ends_match = stated
        natural = record.natural_result()
        if winner is None:
            record.winner, record.points = natural or (None, 0)
            if not natural and not self.broken:
                self.report("the game is unfinished", line)
            return
        record.winner, record.points = winner, points
        name = record.players[winner]
        if natural and natural[0] != winner:
            record.winner, record.points = natural
            self.report(f"{name} is said to win, but lost on the board; the board counts", line)
            return
        kinds = [int(abs(record.position.outcome() or 0))] if natural else [1, 2, 3]
        fair = {cube.value * kind for kind in kinds} | {terms.points(cube, kind) for kind in kinds}
        if terms.length:
            fair |= {min(worth, terms.needs(winner)) for worth in fair}
        if points in fair or (self.broken and 0 < points <= (terms.length or points)):
            return
        if ends_match and terms.length and points in (terms.length, terms.needs(winner)):
            # The figure is the match's, not the game's. If the game fell short, it was forfeited.
            record.points = max(natural[1] if natural else 0, terms.needs(winner))
            return
        if ends_match and not terms.length and points == record.nominal_length:
            record.points = natural[1] if natural else cube.value
            if natural:
                return
        elif points > (terms.length or points):
            record.points = natural[1] if natural else terms.needs(winner)
        held = "the cube unturned" if cube.value == 1 else f"the cube at {cube.value}"
        held = f"a passed double and {held}" if cube.offer == REFUSED else held
        counted = "as written" if record.points == points else f"as {record.points}"
        self.report(f"a win of {points} for {name} does not fit {held}; counted {counted}", line)

    def findings(self) -> Iterator[GameRecord | Problem]:
        yield from self.problems
        if self.record.events or self.record.winner is not None:
            yield self.record
