"""Follows lines of play in both modes, to see whether compiled and interpreted rules agree."""

import math
import random
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from plywise import jit
from plywise.game import Game
from plywise.search import hooks

ANSWERS = (
    "play()",
    "outcome()",
    "evaluate()",
    "key()",
    "moves() or chances()",
    "a move hook",
    "features()",
)
"""What each column of a transcript reflects."""
MAX_FIELDS = 4096
_TOLERANCE = 1e-5


class Transcript(jit.Struct):
    """What the rules say of each position on a line: a row of exact numbers, and of real ones."""

    line: jit.Array = jit.buffer(np.int64)
    whole: jit.Array = jit.buffer(np.int64, 2)
    real: jit.Array = jit.buffer(np.float64, 2)
    moves: jit.Array = jit.buffer(np.int64)
    fields: jit.Array = jit.array(np.int64, MAX_FIELDS, 2)

    def add(self, ply: int, column: int, number: int) -> None:
        """By a sum, since the members of a set come in another order when compiled."""
        self.whole[ply, column] = jit.add(self.whole[ply, column], jit.mix(number))


def new_transcript(start: Game, line: Sequence[int]) -> Transcript:
    shape = (len(line) + 1, len(ANSWERS))
    return Transcript(
        line=np.array(line, np.int64),
        whole=np.zeros(shape, np.int64),
        real=np.zeros(shape),
        moves=np.empty(hooks.max_moves(start), np.int64),
    )


@jit.kernel
def transcribe(transcript: Transcript, start: Game) -> None:
    position = start
    for ply in range(len(transcript.line) + 1):
        count = hooks.list_fields(position, transcript.fields)
        for row in range(count if count < MAX_FIELDS else 0):
            place, value = transcript.fields[row, 0], transcript.fields[row, 1]
            transcript.add(ply, 0, jit.mix(place) ^ int(value))
        transcript.add(ply, 0, position.player)
        transcript.add(ply, 3, hooks.key(position) ^ jit.mix(hooks.symmetric_key(position)))
        outcome = position.outcome()
        transcript.real[ply, 1] = math.inf if outcome is None else outcome + 0.0
        if outcome is None:
            transcript.real[ply, 2] = hooks.evaluate(position)
            _transcribe_moves(transcript, position, ply)
        if ply < len(transcript.line):
            position = position.play(int(transcript.line[ply]))


def _transcribe_moves(transcript: Transcript, position: Any, ply: int) -> None:
    if jit.has(position, "features"):
        for feature in position.features():
            transcript.add(ply, 6, feature)
    if hooks.at_chance(position):
        for event, probability in hooks.chances(position):
            transcript.add(ply, 4, event)
            transcript.real[ply, 4] += probability * (jit.mix(event) & 0xFF)
    else:
        for move in hooks.each_move(position, transcript.moves):
            transcript.add(ply, 4, move)
            transcript.real[ply, 5] += hooks.gain(position, move) + hooks.priority(position, move)


def first_difference(
    start: Game, line: Sequence[int], compiled: Callable[[Transcript, Game], None] = transcribe
) -> tuple[int, str] | None:
    """After how many moves, and in what, the two modes first disagree."""
    ours, pythons = new_transcript(start, line), new_transcript(start, line)
    transcribe.plain(pythons, start)
    compiled(ours, start)
    alike = np.isclose(ours.real, pythons.real, _TOLERANCE, _TOLERANCE, True)
    differences = np.argwhere(~alike | (ours.whole != pythons.whole))
    return (int(differences[0, 0]), ANSWERS[differences[0, 1]]) if len(differences) else None


def random_line(start: Game, dice: random.Random, plies: int) -> tuple[list[int], list[Game]]:
    """The moves of a random game, as far as `plies`, and its positions."""
    line: list[int] = []
    positions = [start]
    while len(line) < plies and positions[-1].outcome() is None:
        line.append(dice.choice(sorted(hooks.choices(positions[-1]))))
        positions.append(positions[-1].play(line[-1]))
    return line, positions
