"""What the networks are told about a board besides where the checkers stand.

Each input is scaled to lie near the range from 0 to 1. Changing one calls for new weights.
"""

import math
from typing import NamedTuple

import numpy as np

from plywise import jit
from plywise.games.backgammon.evaluate.bearoff import Bearoff, row_of
from plywise.games.backgammon.rules.board import (
    ALL_POINTS,
    BAR,
    FAR_HOME,
    HOME,
    HOME_POINTS,
    ON_BAR,
    POINTS,
    Board,
    Side,
    mirrored,
)
from plywise.games.backgammon.rules.movegen import HIGH_DIE, LOW_DIE

_CONTACT_PER_SIDE = 19
_RACE_PER_SIDE = 8
CONTACT_INPUTS = 2 * _CONTACT_PER_SIDE + 1
RACE_INPUTS = 2 * _RACE_PER_SIDE + 2

_PIPS_A_ROLL = 49 / 6
_REACH = 12
_KEY_POINTS = 0b11111100
"""From the 3 point to the 8 point, where a new point is worth most."""
_CONTAINED_FROM = 16
_QUARTER = 6


def _escape_tables() -> tuple[jit.Array, jit.Array]:
    """For each pattern of blocks on the 12 points ahead of a checker (the nearest is the top bit):
    the rolls that it can play in full, and those that also take it past the blocks next to it."""
    blocked = np.arange(1 << _REACH)[:, None] >> (_REACH - np.arange(_REACH + 1)) & 1
    last_block = (blocked[:, :9] * np.arange(9)).max(axis=1, keepdims=True)
    total = HIGH_DIE + LOW_DIE
    playable = (1 - blocked[:, total]) * (1 - blocked[:, HIGH_DIE] * blocked[:, LOW_DIE])
    playable *= np.where(HIGH_DIE == LOW_DIE, 1, 2)
    clearing = playable * (total > last_block)
    return playable.sum(axis=1).astype(np.int8), clearing.sum(axis=1).astype(np.int8)


_PLAYABLE_ROLLS, _CLEARING_ROLLS = _escape_tables()


class Shots(NamedTuple):
    """Of the 36 rolls, how many do each thing."""

    hit: int
    hit_twice: int
    point_on_blot: int
    make_point: int
    pips_lost: int
    """By the opponent, summed over the rolls."""

    def plus(self, weight: int, hits: int, twice: bool, pointed: int, made: int) -> "Shots":
        return Shots(
            self.hit + weight * (hits != 0),
            self.hit_twice + weight * twice,
            self.point_on_blot + weight * (pointed != 0),
            self.make_point + weight * (made != 0),
            self.pips_lost + weight * jit.highest(hits << 1 | 1),
        )


def shots_of(side: Side, landings: int, blots: int) -> Shots:
    """What a side's next roll can do. `landings` and the opponent's `blots` are in its terms."""
    waiting = side.on(BAR)
    standing = side.occupied() & ALL_POINTS
    first = ON_BAR if waiting else standing
    second = ON_BAR if waiting > 1 else standing
    follow = 0 if waiting > 1 else ALL_POINTS
    builders = side.spares() & ALL_POINTS if waiting < 2 else 0
    slots = side.blots() & HOME | side.blots() & _KEY_POINTS
    gaps = landings & ~standing & (_KEY_POINTS | blots & HOME) if waiting == 0 else 0
    shots = Shots(0, 0, 0, 0, 0)
    for high in range(1, 7):
        by_high = first >> high & landings
        after_high = (second | by_high & follow) if by_high else 0
        for low in range(1, high):
            by_low = first >> low & landings
            after_low = (second | by_low & follow) if by_low else 0
            then_low, then_high = after_high >> low & blots, after_low >> high & blots
            twice = _two(by_high & blots, then_low) | _two(by_low & blots, then_high)
            built = builders >> high & builders >> low & gaps
            covered = (builders >> high | builders >> low) & slots
            hits = (by_high | by_low) & blots | then_low | then_high
            shots = shots.plus(2, hits, twice, built & blots, built | covered)
        reached = 0
        for step in range(4):
            if step < waiting:
                reached = by_high
            elif by_high:
                reached |= (standing | reached) >> high & landings
        hits = reached & blots
        built = side.made() >> high & gaps
        covered = builders >> high & slots
        shots = shots.plus(1, hits, hits & hits - 1 != 0, built & blots, built | covered)
    return shots


def _two(first: int, second: int) -> bool:
    """Whether two different points can be picked, one from each set."""
    either = first | second
    return (first != 0) & (second != 0) & (either & either - 1 != 0)


def _blocks_ahead(blocks: int, index: int) -> int:
    return blocks << _REACH >> index & (1 << _REACH) - 1


def _longest_run(points: int) -> int:
    length = 0
    for _ in range(HOME_POINTS):
        length += points != 0
        points &= points >> 1
    return length


def _describe_contact(side: Side, opponent: Side, out: jit.Array) -> int:
    """Fills in one side's inputs, and returns its pip count."""
    blocks = mirrored(opponent.made())
    shots = shots_of(side, ALL_POINTS & ~blocks, mirrored(opponent.blots()))
    rear = jit.highest(side.occupied())
    past_contact = BAR - jit.highest(opponent.occupied())
    fewest_escapes = 36
    for index in range(_CONTAINED_FROM, BAR + 1):
        fewest_escapes = min(fewest_escapes, int(_PLAYABLE_ROLLS[_blocks_ahead(blocks, index)]))
    contained = 1.0 - fewest_escapes / 36
    closed = jit.popcount(blocks & FAR_HOME)
    stays_out = closed * closed / 36
    waiting = side.on(BAR)
    anchors = side.made() & -1 << POINTS - 8
    pips = side.pips()

    out[0] = pips / 100
    out[1] = shots.hit / 18
    out[2] = shots.hit_twice / 9
    out[3] = shots.point_on_blot / 9
    out[4] = shots.make_point / 18
    out[5] = shots.pips_lost / 216
    out[6] = 1.0 - _PLAYABLE_ROLLS[_blocks_ahead(blocks, rear)] / 36
    out[7] = 1.0 - _CLEARING_ROLLS[_blocks_ahead(blocks, rear)] / 36
    out[8] = contained
    out[9] = contained * contained
    out[10] = _longest_run(blocks & (1 << rear) - 1) / 4
    out[11] = stays_out
    out[12] = stays_out * min(waiting, 3)
    out[13] = rear / BAR
    out[14] = (POINTS - jit.lowest(anchors)) / 6 if anchors else 0.0
    out[15] = side.pips_beyond(max(past_contact - 1, 0)) / 100
    out[16] = side.only(~FAR_HOME).pips_beyond(HOME_POINTS) / 40
    out[17] = jit.popcount(side.blots() & -1 << past_contact) / 3
    out[18] = jit.popcount(side.made() & ~HOME & -1 << past_contact) / 3
    return pips


def _squashed(value: float) -> float:
    return value / math.sqrt(1.0 + value * value)


def contact_inputs(board: Board, out: jit.Array) -> None:
    lead, total = 4, 0
    for turn in range(2):
        side, opponent = board.swapped() if turn else board
        pips = _describe_contact(side, opponent, out[turn * _CONTACT_PER_SIDE :])
        lead += pips if turn else -pips
        total += pips
    out[2 * _CONTACT_PER_SIDE] = 2.0 * _squashed(lead / (2.0 * math.sqrt(total)))


def _describe_race(table: Bearoff, side: Side, out: jit.Array) -> tuple[float, float]:
    """Fills in one side's inputs, and returns its rolls to finish and to save the gammon."""
    outside = side.pips_beyond(HOME_POINTS)
    crossovers = 0
    for quarter in range(1, 4):
        crossovers += side.within(-1 << _QUARTER * quarter)
    to_finish = table.mean_rolls[row_of(side)] + outside / _PIPS_A_ROLL
    to_save = 0.0 if side.off() else 0.5 + 0.09 * outside + 0.17 * crossovers
    out[0] = to_finish / 8
    out[1] = to_save / 4
    out[2] = outside / 30
    out[3] = crossovers / 6
    out[4] = crossovers & 1
    out[5] = side.off() & 1
    out[6] = side.pips_beyond(POINTS - HOME_POINTS) / 8
    return to_finish, to_save


def _lead(mine: float, theirs: float) -> float:
    """A lead in rolls, against the spread of a race of that length."""
    return 2.0 * _squashed((theirs - mine) / (0.7 * math.sqrt(mine + theirs)))


def race_inputs(table: Bearoff, board: Board, out: jit.Array) -> None:
    mover_finish, mover_save = _describe_race(table, board.mover, out)
    other_finish, other_save = _describe_race(table, board.other, out[_RACE_PER_SIDE:])
    out[_RACE_PER_SIDE - 1] = _lead(mover_finish - 0.5, other_save)
    out[2 * _RACE_PER_SIDE - 1] = _lead(other_finish + 0.5, mover_save)
    out[2 * _RACE_PER_SIDE] = _lead(mover_finish - 0.5, other_finish)
    out[2 * _RACE_PER_SIDE + 1] = (other_finish - mover_finish) / 3
