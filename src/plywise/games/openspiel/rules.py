"""An OpenSpiel state as a position of the Game protocol."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache, cached_property
from typing import ClassVar, Self

import pyspiel

from plywise import jit, text
from plywise.errors import InputError

MOST_MOVES = 16_384
"""In one position. Searches set aside this much room a ply, so it is kept within bounds."""
_BADLY_COPIED = ("morpion_solitaire",)
"""OpenSpiel 2.0 fails when it copies a state of these, so each is played again from the start."""


def known_names() -> list[str]:
    return list(pyspiel.registered_names())


@cache
def load(name: str) -> pyspiel.Game:
    """Raises InputError, with the reason, for a game that has no tree of turns in plain view."""
    try:
        with _quiet():
            game = pyspiel.load_game(name)
            game.new_initial_state()
    except (pyspiel.SpielError, LookupError, ValueError, RuntimeError) as error:
        told = text.printable(text.one_line(str(error)))[:300]
        raise InputError(f"OpenSpiel cannot load {text.quoted(name)}: {told}") from None
    kind, kinds = game.get_type(), pyspiel.GameType
    obstacles = {
        f"it has {game.num_players()} players": game.num_players() > 2,
        "its players do not take turns": kind.dynamics != kinds.Dynamics.SEQUENTIAL,
        "it hides information": kind.information == kinds.Information.IMPERFECT_INFORMATION,
        "it keeps its chances to itself": kind.chance_mode == kinds.ChanceMode.SAMPLED_STOCHASTIC,
    }
    if reasons := [reason for reason, holds in obstacles.items() if holds]:
        raise InputError(
            f"openspiel:{name} cannot be played: {', and '.join(reasons)}. Plywise takes games of "
            "one or two players, with turns and nothing hidden"
        )
    return game


@contextmanager
def _quiet() -> Iterator[None]:
    """OpenSpiel's C++ writes each error to standard error as well as raising it."""
    usual, nowhere = os.dup(2), os.open(os.devnull, os.O_WRONLY)
    try:
        os.dup2(nowhere, 2)
        yield
    finally:
        os.dup2(usual, 2)
        os.close(usual)
        os.close(nowhere)


class Position:
    """A move is an OpenSpiel action. `state` is never changed.

    Two positions are the same only if their histories are, since OpenSpiel promises nothing else
    that tells states apart: its text of a state may leave out a ko or a count of repetitions.
    """

    interpreted = True
    name: ClassVar[str]
    max_score: ClassVar[float]

    def __init__(self, state: pyspiel.State) -> None:
        self.state = state
        # OpenSpiel's chance player is -1 too. A finished game has no player there.
        self.player: int = 0 if state.is_terminal() else int(state.current_player())

    def moves(self) -> list[int]:
        return list(self.state.legal_actions())

    def play(self, move: int) -> Self:
        return type(self)(self.state.child(move))

    def outcome(self) -> float | None:
        """With two players, half the first one's lead: in a zero-sum game, simply its return."""
        if not self.state.is_terminal():
            return None
        first, *second = self.state.returns()
        return float((first - second[0]) / 2 if second else first)

    def key(self) -> int:
        return jit.wrap(hash(self))

    def game_name(self) -> str:
        return f"openspiel:{self.name}"

    @cached_property
    def move_names(self) -> dict[int, str]:
        """OpenSpiel's, unless two are alike. Then the moves go by their numbers."""
        moves = self.moves()
        names = [text.one_line(self.state.action_to_string(move)) for move in moves]
        usable = len(set(names)) == len(names) and all(names)
        return dict(zip(moves, names if usable else map(str, moves), strict=True))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and self.state.history() == other.state.history()

    def __hash__(self) -> int:
        return hash(tuple(self.state.history()))

    def __str__(self) -> str:
        return str(self.state)

    def __reduce__(self) -> tuple[object, ...]:
        return position_of, (self.name, self.state.history())


def _chances(position: Position) -> list[tuple[int, float]]:
    return list(position.state.chance_outcomes())


@cache
def _class_of(name: str) -> type[Position]:
    """Searches read a game's constants, and whether it has chance, from its class."""
    game = load(name)
    members: dict[str, object] = {
        "name": name,
        "max_score": float(max(abs(game.min_utility()), abs(game.max_utility()))) or 1.0,
        "max_moves": min(game.num_distinct_actions(), MOST_MOVES),
    }
    if game.get_type().chance_mode != pyspiel.GameType.ChanceMode.DETERMINISTIC:
        members["chances"] = _chances
    if game.get_type().short_name in _BADLY_COPIED:
        members["play"] = lambda self, move: position_of(name, [*self.state.history(), move])
    return type("Position", (Position,), members)


def position_of(name: str, history: Iterable[int] = ()) -> Position:
    """The position after actions that are known to be legal."""
    state = load(name).new_initial_state()
    for action in history:
        state.apply_action(action)
    return _class_of(name)(state)
