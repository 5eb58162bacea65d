"""Names points and turns, and reads a typed turn, saying which rule an illegal one breaks."""

import re

from plywise import text as texts
from plywise.errors import AmbiguousMoveError, IllegalMoveError, MalformedMoveError
from plywise.games.fanorona.bitboards import neighbours
from plywise.games.fanorona.board import Board
from plywise.games.fanorona.chain import APPROACH, PAIKA, WITHDRAWAL, Chain
from plywise.games.fanorona.rules import Position

FILES = "abcdefghi"
_WAYS = {APPROACH: "approach", WITHDRAWAL: "withdrawal"}
_JOIN = "[-–—x, ]*"
_STEP = re.compile(rf"{_JOIN}([a-w][0-9])(?: ?([aw])(?![0-9]))?")
_TURN = re.compile(rf"([a-w][0-9])((?:{_STEP.pattern})+)")


def point_name(board: Board, point: int) -> str:
    row, column = board.place(point)
    return f"{FILES[column]}{row + 1}"


def chain_name(board: Board, chain: Chain) -> str:
    steps = (point_name(board, step.end) + step.kind for step in chain.path)
    return "-".join([point_name(board, chain.path[0].start), *steps])


def read_turn(position: Position, text: str) -> Chain:
    """Case and dashes are free, and A or W may be left out where only one is possible."""
    match = _TURN.fullmatch(texts.one_line(text).lower())
    if not match:
        raise MalformedMoveError(
            f"{texts.quoted(text)} is no Fanorona turn: write the points that the stone visits, "
            "with A for approach or W for withdrawal, as in e2-e3A, e4-e5W-f5A or a1-a2"
        )
    if position.outcome() is not None:
        raise IllegalMoveError("the game is over")
    board, chain = position.board, position.begin_turn()
    start = _point(board, match[1])
    for name, kind in _STEP.findall(match[2]):
        end = _point(board, name)
        fitting = [
            longer
            for longer in chain.extensions()
            if longer.path[-1][:2] == (start, end) and kind.upper() in ("", longer.path[-1].kind)
        ]
        if not fitting:
            reason = _broken_rule(board, chain, start, end, kind.upper())
            raise IllegalMoveError(f"{texts.quoted(text.strip())} is illegal: {reason}")
        if len(fitting) > 1:
            choices = " or ".join(chain_name(board, longer) for longer in fitting)
            raise AmbiguousMoveError(f"the step to {name} can capture both ways: write {choices}")
        chain, start = fitting[0], end
    return chain


def _point(board: Board, name: str) -> int:
    row, column = int(name[1]) - 1, ord(name[0]) - ord("a")
    if not (0 <= row < board.rows and column < board.columns):
        corner = f"{FILES[board.columns - 1]}{board.rows}"
        raise IllegalMoveError(f"{name} is off the board, which runs from a1 to {corner}")
    return board.point(row, column)


def _broken_rule(board: Board, chain: Chain, start: int, end: int, kind: str) -> str:
    here, there = point_name(board, start), point_name(board, end)
    if not chain.own >> start & 1:
        return f"you have no stone on {here}"
    if chain.path and chain.path[-1].kind == PAIKA:
        return "a step that captures nothing ends the turn"
    if not neighbours(start) >> end & 1:
        return f"no line joins {here} to {there} in one step"
    if not chain.empty >> end & 1:
        return f"{there} is occupied"
    if not chain.free >> end & 1:
        return f"a chain may not return to {there}"
    if chain.path and end - start == start - chain.path[-1].start:
        return "a chain may not take two steps running in the same direction"
    if kind:
        return f"{here}-{there} captures nothing by {_WAYS[kind]}"
    if chain.path:
        return f"{here}-{there} captures nothing, and every step of a chain must"
    return f"capturing is compulsory, and {chain_name(board, chain.extensions()[0])} captures"
