"""Gives a program the moves and positions of its own class, where Plywise has names and codes."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, cast

from plywise.base.game_type import GameType
from plywise.base.notation import Notation
from plywise.base.session import Session
from plywise.game import Analysis, Game, Json, MoveName, Solution, move_name


def _line(notation: Notation[Game], position: Game, names: Sequence[MoveName]) -> list[Any]:
    moves = []
    for name in names:
        code = name if type(name) is int else notation.parse_move(position, str(name))
        moves.append(notation.published(position, code))
        if len(moves) < len(names):
            position = position.play(code)
    return moves


def analysis(notation: Notation[Game], position: Game, found: Analysis) -> Analysis:
    lines = [(one, _line(notation, position, one.line)) for one in found.moves]
    moves = [replace(one, move=line[0], line=line) for one, line in lines]
    return replace(found, best=moves[0].move, moves=moves) if moves else found


def solution(notation: Notation[Game], position: Game, found: Solution) -> Solution:
    if found.best is None:
        return found
    (best,) = _line(notation, position, [found.best])
    return replace(found, best=best, none_is_a_move=best is None)


def successors(game: GameType, position: Game, found: list[Json]) -> list[Json]:
    if game.position_class is None:
        return found
    moves = [game.notation.published(position, code) for code in game.notation.legal(position)]
    return [one | {"move": move} for one, move in zip(found, moves, strict=True)]


def session(inner: Session) -> Session:
    return cast(Session, _OwnSession(inner)) if inner.game.position_class else inner


class _OwnSession:
    """A session whose positions are the user's objects, and which also takes their moves."""

    def __init__(self, inner: Session) -> None:
        self._inner = inner

    @property
    def position(self) -> object:
        return self._inner.notation.own_position(self._inner.position)

    @property
    def history(self) -> list[object]:
        return list(map(self._inner.notation.own_position, self._inner.history))

    def apply(self, action: object) -> None:
        inner = self._inner
        for code in inner.notation.legal(inner.position) if not isinstance(action, str) else ():
            if inner.notation.own_move(inner.position, code) == action:
                return inner.apply(str(inner.notation.name(inner.position, code)))
        inner.apply(str(move_name(action)))

    def replayed(self, count: int) -> Session:
        return session(self._inner.replayed(count))

    def __getattr__(self, name: str) -> object:
        return getattr(self.__dict__.get("_inner"), name)
