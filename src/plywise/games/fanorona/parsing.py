"""Names points and turns, and reads a typed turn, saying which rule an illegal one breaks."""

import re

from plywise import text as texts
from plywise.errors import AmbiguousMoveError, IllegalMoveError, MalformedMoveError
from plywise.games.fanorona.board.bitboards import neighbours
from plywise.games.fanorona.board.board import Board
from plywise.games.fanorona.board.chain import (
    APPROACH,
    PAIKA,
    WITHDRAWAL,
    Chain,
    Path,
    end_of,
    kind_of,
    start_of,
)
from plywise.games.fanorona.rules import Position

FILES = "abcdefghi"
LETTERS = {PAIKA: "", APPROACH: "A", WITHDRAWAL: "W"}
_WAYS = {"A": "approach", "W": "withdrawal"}
_JOIN = "[-–—x, ]*"
_STEP = re.compile(rf"{_JOIN}([a-w][0-9])(?: ?([aw])(?![0-9]))?")
_TURN = re.compile(rf"([a-w][0-9])((?:{_STEP.pattern})+)")


def point_name(board: Board, point: int) -> str:
    row, column = board.place(point)
    return f"{FILES[column]}{row + 1}"


def path_name(board: Board, path: Path) -> str:
    steps = (point_name(board, end_of(step)) + LETTERS[kind_of(step)] for step in path)
    return "-".join([point_name(board, start_of(path[0])), *steps])


def read_turn(position: Position, text: str) -> Path:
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
    path: Path = ()
    for name, letter in _STEP.findall(match[2]):
        end = _point(board, name)
        fitting = [
            step
            for step in chain.steps()
            if (start_of(step), end_of(step)) == (start, end)
            and letter.upper() in ("", LETTERS[kind_of(step)])
        ]
        if not fitting:
            reason = _broken_rule(board, chain, start, end, letter.upper())
            raise IllegalMoveError(f"{texts.quoted(text.strip())} is illegal: {reason}")
        if len(fitting) > 1:
            choices = " or ".join(path_name(board, (*path, step)) for step in fitting)
            raise AmbiguousMoveError(f"the step to {name} can capture both ways: write {choices}")
        chain, start, path = chain.step(fitting[0]), end, (*path, fitting[0])
    return path


def _point(board: Board, name: str) -> int:
    row, column = int(name[1]) - 1, ord(name[0]) - ord("a")
    if not (0 <= row < board.rows and column < board.columns):
        corner = f"{FILES[board.columns - 1]}{board.rows}"
        raise IllegalMoveError(f"{name} is off the board, which runs from a1 to {corner}")
    return board.point(row, column)


def _broken_rule(board: Board, chain: Chain, start: int, end: int, letter: str) -> str:
    here, there = point_name(board, start), point_name(board, end)
    if not chain.own >> start & 1:
        return f"you have no stone on {here}"
    if chain.origin and not chain.taken:
        return "a step that captures nothing ends the turn"
    if not neighbours(start) >> end & 1:
        return f"no line joins {here} to {there} in one step"
    if (chain.own | chain.other) >> end & 1:
        return f"{there} is occupied"
    if not chain.free >> end & 1:
        return f"a chain may not return to {there}"
    if chain.origin and end - start == start - start_of(chain.last):
        return "a chain may not take two steps running in the same direction"
    if letter:
        return f"{here}-{there} captures nothing by {_WAYS[letter]}"
    if chain.origin:
        return f"{here}-{there} captures nothing, and every step of a chain must"
    return f"capturing is compulsory, and {path_name(board, (next(chain.steps()),))} captures"
