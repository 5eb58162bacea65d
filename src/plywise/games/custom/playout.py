"""Follows one line of play in both modes, to see whether compiled and interpreted rules agree."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from plywise import jit
from plywise.game import Game
from plywise.jit.errors import Trap
from plywise.search import hooks

ANSWERS = ("play()", "outcome()", "evaluate()", "key()", "moves() or chances()", "a move hook")
"""What each column of a transcript reflects."""
_TOLERANCE = 1e-5


@jit.kernel
def transcribe(
    start: Game, line: jit.Array, room: jit.Array, whole: jit.Array, real: jit.Array
) -> None:
    """Writes what the rules say of each position on the line: exact numbers, and real ones."""
    position = start
    for ply in range(len(line) + 1):
        whole[ply, 0] = jit.hash_of(position)
        whole[ply, 3] = jit.wrap(hooks.key(position) ^ jit.mix(hooks.symmetric_key(position)))
        outcome = position.outcome()
        real[ply, 1] = math.inf if outcome is None else outcome + 0.0
        if outcome is None:
            real[ply, 2] = hooks.evaluate(position)
            _transcribe_moves(position, room, whole[ply], real[ply])
        if ply < len(line):
            position = position.play(int(line[ply]))


def _transcribe_moves(position: Game, room: jit.Array, whole: jit.Array, real: jit.Array) -> None:
    if hooks.at_chance(position):
        for event, probability in hooks.chances(position):
            whole[4] = jit.mix(int(whole[4]) ^ event)
            real[4] = real[4] / 2 + probability
    else:
        for move in hooks.each_move(position, room):
            whole[4] = jit.mix(int(whole[4]) ^ move)
            real[5] += hooks.gain(position, move) + hooks.priority(position, move)


def first_difference(start: Any, line: Sequence[int]) -> tuple[int, str] | None:
    """After how many moves, and in what, the two modes first disagree. May raise CompileError."""
    moves = np.array(line, np.int64)
    room = np.empty(hooks.max_moves(start), np.int64)
    shape = (len(line) + 1, len(ANSWERS))
    whole, real = np.zeros((2, *shape), np.int64), np.zeros((2, *shape))
    compiled = transcribe.prepare(start, moves, room, whole[0], real[0])
    transcribe.plain(start, moves, room, whole[1], real[1])
    try:
        compiled(start, moves, room, whole[0], real[0])
    except (Trap, ArithmeticError, LookupError):
        whole[0, -1, 0] = ~whole[1, -1, 0]  # Whatever went wrong, the transcripts differ.
    alike = (whole[0] == whole[1]) & np.isclose(real[0], real[1], _TOLERANCE, _TOLERANCE, True)
    if alike.all():
        return None
    ply, column = np.argwhere(~alike)[0]
    return int(ply), ANSWERS[column]
