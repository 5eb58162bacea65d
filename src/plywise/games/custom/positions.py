"""A user's position as the rest of Plywise sees it: with integer moves, and faults explained."""

from __future__ import annotations

import inspect
import pickle
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import wraps
from itertools import islice
from numbers import Integral, Real
from typing import Any, ClassVar, Concatenate, ParamSpec, Self, TypeVar

import numpy as np

from plywise import jit
from plywise.errors import PlywiseError
from plywise.game import CHANCE, MoveName, move_name
from plywise.games.custom import blame, protocol
from plywise.games.custom.blame import EndlessLoop, RulesFault
from plywise.jit.frontend import canonical

P = ParamSpec("P")
R = TypeVar("R")
W = TypeVar("W", bound="Position")

Own = Any
"""An object of the user's class."""
Trail = tuple[Own] | tuple["Trail", Hashable]
"""The position that play began from, or an earlier trail and the move that followed it."""

MAX_MOVES = 1_000_000
TWO_PLAYERS = "Plywise plays games of one or two players"


def _calls_rules(method: Callable[Concatenate[W, P], R]) -> Callable[Concatenate[W, P], R]:
    """Reports an exception in the rules with the user's line and the moves that lead there."""

    @wraps(method)
    def call(self: W, /, *arguments: P.args, **keywords: P.kwargs) -> R:
        try:
            return method(self, *arguments, **keywords)
        except PlywiseError:
            raise
        except (Exception, EndlessLoop) as error:
            fault, name = blame.described(error), method.__name__
            if blame.where(error):
                raise self.fault("exception", fault) from error
            raise self.fault("exception", f"in what {name}() gave, {fault}", name) from error

    return call


class Position(jit.Proxy):
    """Wraps an object of the user's class. A subclass for each class adds the hooks that it has."""

    evaluation: ClassVar[Callable[[Own], float] | None] = None
    """Stands for the class's `evaluate`."""
    numbered_fields: ClassVar[bool] = False
    """Whether the places of its fields count from 0, as those of a NamedTuple of numbers do."""
    hook_names: ClassVar[tuple[str, ...]] = ()
    """The optional methods that the user's class has."""
    has_private_fields: ClassVar[bool] = False
    packed: tuple[object, jit.Array] | None = None
    """A lowered program, and this position as that program takes it."""

    def __init__(self, own: Own, trail: Trail | None = None) -> None:
        self.own = own
        self._trail = trail or (own,)
        self._moves: dict[int, Hashable] = {}
        self._empty_caches = _empty_private_fields(own) if self.has_private_fields else []
        self.player = self._player()

    def content(self) -> Own:
        """The user's position, without what has since been cached in its private fields."""
        if all(getattr(self.own, name) is None for name in self._empty_caches):
            return self.own
        content = object.__new__(type(self.own))
        for name, value in canonical.attributes(self.own).items():
            object.__setattr__(content, name, None if name in self._empty_caches else value)
        return content

    @_calls_rules
    def _player(self) -> int:
        player = self.own.player
        if type(player) is int and 0 <= player <= 1:
            return player
        if not isinstance(player, Integral | np.bool_) or player not in (0, 1, CHANCE):
            fault = f"player is {player!r}, not 0, 1 or plywise.CHANCE: {TWO_PLAYERS}"
            raise self.fault("player", fault)
        if player == CHANCE and not jit.has(self, "chances") and self.own.outcome() is None:
            fault = "player is -1, which means chance, but the class has no chances() method"
            raise self.fault("player", f"{fault}; the players are 0 and 1")
        return int(player)

    @_calls_rules
    def moves(self) -> list[int]:
        return self._coded(self.own.moves(), "moves")

    @_calls_rules
    def play(self, move: int) -> Self:
        own, chosen = self.own, self.own_move(move)
        before = _snapshot(own)
        try:
            after = own.play(chosen)
        except PlywiseError:
            raise
        except (Exception, EndlessLoop) as error:
            raise self.fault("exception", blame.described(error), "", move) from error
        if before is not None and _has_changed(own, before):
            fault = "play() changed the position; it must return a new one"
            raise self.fault("mutation", fault, "play", move)
        if not isinstance(after, type(own)) and not hasattr(after, "outcome"):
            fault = f"play() returned {after!r}, not a {type(own).__name__}"
            raise self.fault("play", fault, "play", move)
        return type(self)(after, (self._trail, chosen))

    @_calls_rules
    def outcome(self) -> float | None:
        outcome = self.own.outcome()
        if outcome is None:
            return None
        if not isinstance(outcome, int | float | Real | np.bool_):
            fault = f"outcome() gave {outcome!r}, not None or one number, as player 0 sees the game"
            several = f": {TWO_PLAYERS}" if isinstance(outcome, tuple | list | dict) else ""
            raise self.fault("outcome-range", fault + several, "outcome")
        return float(outcome)

    def list_fields(self, out: jit.Array) -> int:
        rows = list(islice(canonical.fields(self.content()), len(out)))
        if rows:
            out[: len(rows)] = rows
        if self.numbered_fields:
            out[: len(rows), 0] = range(len(rows))
        return len(rows)

    def own_move(self, code: int) -> Hashable:
        """The move or chance event that a code stands for here."""
        if canonical.is_own_code(code):
            return int(code)
        if code not in self._moves:
            listed: Any = self
            if self.player == CHANCE:
                listed.chances()
            elif jit.has(self, "list_moves"):
                listed.list_moves(np.empty(getattr(self, "max_moves", 1024), np.int64))
            else:
                self.moves()
        return self._moves[code]

    def _coded(self, moves: Iterable[Hashable], source: str) -> list[int]:
        codes = []
        for move in moves:
            try:
                hash(move)
            except TypeError:
                fault = f"{source}() gave {move!r}, but a move must be hashable, as a tuple is"
                raise self.fault("move-type", fault, source) from None
            codes.append(canonical.move_code(move))
            self._moves[codes[-1]] = move
            if len(codes) > MAX_MOVES:
                raise self.fault("max-moves", f"{source}() gives moves without end", source)
        return codes

    def code_of(self, method: str) -> tuple[str, int]:
        """The file and line at which a method of the user's class is written."""
        function = method == "evaluate" and type(self).evaluation
        function = function or getattr(type(self.own), method, None) or self.own.play
        code = getattr(inspect.unwrap(function), "__code__", None)
        return (code.co_filename, code.co_firstlineno) if code else (type(self).__name__, 1)

    def fault(self, kind: str, fault: str, method: str = "", *last: int) -> RulesFault:
        place = "{}, line {}: ".format(*self.code_of(method)) if method else ""
        return RulesFault(kind, place + fault, self.moves_so_far(*last))

    def moves_so_far(self, *last: int) -> list[MoveName]:
        """The names of the moves that led here, and of one more."""
        trail, moves = self._trail, [self.own_move(code) for code in last]
        while len(trail) == 2:
            trail, move = trail
            moves.append(move)
        moves.reverse()
        names, reached = [move_name(move) for move in moves], trail[0]
        if protocol.has_method(reached, "name", 1):
            with suppress(Exception):  # The fault that is being reported.
                for index, move in enumerate(moves):
                    reached = reached.play(moves[index - 1]) if index else reached
                    names[index] = str(reached.name(move))
        return names

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Position) and hash(self) == hash(other)

    def __hash__(self) -> int:
        return canonical.fingerprint(self.content())

    def __repr__(self) -> str:
        return repr(self.own)

    def __str__(self) -> str:
        return str(self.own)


def _empty_private_fields(own: Own) -> list[str]:
    fields = canonical.attributes(own)
    return [name for name, value in fields.items() if value is None and name.startswith("_")]


def _snapshot(own: Own) -> bytes | dict[str, int] | None:
    """What shows later whether a position has changed. None if it cannot."""
    if isinstance(own, tuple):
        with suppress(TypeError):
            hash(own)
            return None
    fields = canonical.attributes(own)
    try:
        return pickle.dumps(fields)
    except (pickle.PicklingError, TypeError, AttributeError):
        return _fingerprints(fields)


def _fingerprints(fields: dict[str, object]) -> dict[str, int]:
    return {name: canonical.fingerprint(value) for name, value in fields.items()}


def _has_changed(own: Own, before: bytes | dict[str, int]) -> bool:
    """Filling a private field that was None is no change: that is how results are cached."""
    if _snapshot(own) == before:
        return False
    old = _fingerprints(pickle.loads(before)) if isinstance(before, bytes) else before
    return any(
        old.get(name) != now
        for name, now in _fingerprints(canonical.attributes(own)).items()
        if not (name[0] == "_" and old.get(name, canonical.NONE_HASH) == canonical.NONE_HASH)
    )


def _converted(name: str, convert: Callable[[Any], object]) -> Callable[..., object]:
    def hook(self: Position, *arguments: int) -> object:
        return convert(getattr(self.own, name)(*arguments))

    hook.__name__ = name
    return _calls_rules(hook)


def _about_move(name: str) -> Callable[[Position, int], float]:
    def hook(self: Position, move: int) -> float:
        return float(getattr(self.own, name)(self.own_move(move)))

    hook.__name__ = name
    return _calls_rules(hook)


def _listing(name: str) -> Callable[[Position, jit.Array], int]:
    def hook(self: Position, out: jit.Array) -> int:
        room = np.zeros(len(out), object)
        codes = self._coded(room[: getattr(self.own, name)(room)], name)
        out[: len(codes)] = codes
        return len(codes)

    hook.__name__ = name
    return _calls_rules(hook)


@_calls_rules
def chances(self: Position) -> list[tuple[int, float]]:
    pairs = list(islice(self.own.chances(), MAX_MOVES + 1))
    codes = self._coded([event for event, _ in pairs], "chances")
    return [(code, float(pair[1])) for code, pair in zip(codes, pairs, strict=True)]


@_calls_rules
def evaluate(self: Position) -> float:
    evaluation = type(self).evaluation
    return float(evaluation(self.own) if evaluation else self.own.evaluate())


@_calls_rules
def symmetries(self: Position) -> Sequence[Position]:
    return [type(self)(image) for image in self.own.symmetries()]


def _key(value: object) -> int:
    return jit.wrap(int(value)) if isinstance(value, Integral) else canonical.fingerprint(value)


def _features(values: Iterable[object]) -> Iterator[int]:
    return iter([canonical.fingerprint(value) for value in values])


def _probe(known: tuple[float, int]) -> tuple[float, int]:
    return float(known[0]), int(known[1])


HOOK_METHODS: dict[str, Callable[..., object]] = {
    "chances": chances,
    "evaluate": evaluate,
    "symmetries": symmetries,
    "engine_evaluate": _converted("engine_evaluate", float),
    "count_moves": _converted("count_moves", int),
    "features": _converted("features", _features),
    "begin_turn": _converted("begin_turn", lambda turn: turn),
    **{name: _converted(name, bool) for name in ("forced", "noisy", "hopeless")},
    **{name: _converted(name, _key) for name in ("key", "symmetric_key")},
    **{name: _converted(name, _probe) for name in ("probe", "probe_leaf")},
    **{name: _about_move(name) for name in ("priority", "gain")},
    **{
        name: _listing(name)
        for name in ("list_moves", "search_moves", "spare_moves", "proof_moves")
    },
}
"""What a subclass of Position gets for each hook that the user's class has."""
