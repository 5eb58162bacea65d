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


class ContactInputs(NamedTuple):
    """One side's inputs while there is contact, in the network's order."""

    pips: float
    hitting_rolls: float
    double_hitting_rolls: float
    pointing_rolls: float
    """Those that make a point on a blot."""
    point_making_rolls: float
    pips_lost_to_hits: float
    """By the opponent."""
    rear_blocked: float
    """The share of rolls that the rearmost checker cannot play in full."""
    rear_trapped: float
    """The share that does not take it past the blocks."""
    containment: float
    """The same as `rear_blocked`, at the worst place that a hit checker must pass."""
    containment_squared: float
    prime_ahead: float
    entry_failure: float
    """The chance that a checker on the bar stays there."""
    bar_delay: float
    rear_point: float
    forward_anchor: float
    pips_to_break_contact: float
    timing: float
    """The pips that can be played without moving a back checker or one that is home."""
    exposed_blots: float
    points_to_clear: float


class RaceInputs(NamedTuple):
    """One side's inputs in a race, in the network's order."""

    rolls_to_finish: float
    rolls_to_save_gammon: float
    pips_to_get_home: float
    crossovers: float
    odd_crossovers: float
    odd_checkers_off: float
    pips_to_save_backgammon: float
    gammon_lead: float


_CONTACT_PER_SIDE, _RACE_PER_SIDE = len(ContactInputs._fields), len(RaceInputs._fields)
CONTACT_INPUTS = 2 * _CONTACT_PER_SIDE + 1
"""Both sides' inputs, then the lead in the race."""
RACE_INPUTS = 2 * _RACE_PER_SIDE + 2
"""Both sides' inputs, then the lead, against the race's length and in plain rolls."""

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


@jit.inline
def _store(inputs: tuple[float, ...], count: int, out: jit.Array) -> None:
    for number in range(count):
        out[number] = inputs[number]


@jit.inline
def _contact_inputs_of(side: Side, opponent: Side, pips: int) -> ContactInputs:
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
    anchors = side.made() & -1 << POINTS - 8
    advance = POINTS - jit.lowest(anchors) if anchors else 0
    return ContactInputs(
        pips=pips / 100,
        hitting_rolls=shots.hit / 18,
        double_hitting_rolls=shots.hit_twice / 9,
        pointing_rolls=shots.point_on_blot / 9,
        point_making_rolls=shots.make_point / 18,
        pips_lost_to_hits=shots.pips_lost / 216,
        rear_blocked=1.0 - _PLAYABLE_ROLLS[_blocks_ahead(blocks, rear)] / 36,
        rear_trapped=1.0 - _CLEARING_ROLLS[_blocks_ahead(blocks, rear)] / 36,
        containment=contained,
        containment_squared=contained * contained,
        prime_ahead=_longest_run(blocks & (1 << rear) - 1) / 4,
        entry_failure=stays_out,
        bar_delay=stays_out * min(side.on(BAR), 3),
        rear_point=rear / BAR,
        forward_anchor=advance / 6,
        pips_to_break_contact=side.pips_beyond(max(past_contact - 1, 0)) / 100,
        timing=side.only(~FAR_HOME).pips_beyond(HOME_POINTS) / 40,
        exposed_blots=jit.popcount(side.blots() & -1 << past_contact) / 3,
        points_to_clear=jit.popcount(side.made() & ~HOME & -1 << past_contact) / 3,
    )


def _squashed(value: float) -> float:
    return value / math.sqrt(1.0 + value * value)


def contact_inputs(board: Board, out: jit.Array) -> None:
    lead, total = 4, 0
    for turn in range(2):
        side, opponent = board.swapped() if turn else board
        pips = side.pips()
        inputs = _contact_inputs_of(side, opponent, pips)
        _store(inputs, _CONTACT_PER_SIDE, out[turn * _CONTACT_PER_SIDE :])
        lead += pips if turn else -pips
        total += pips
    out[2 * _CONTACT_PER_SIDE] = 2.0 * _squashed(lead / (2.0 * math.sqrt(total)))


class _RaceLength(NamedTuple):
    """How far one side has to go."""

    pips_to_get_home: int
    crossovers: int
    rolls_to_finish: float
    rolls_to_save_gammon: float


def _race_length(table: Bearoff, side: Side) -> _RaceLength:
    pips, crossovers = side.pips_beyond(HOME_POINTS), 0
    for quarter in range(1, 4):
        crossovers += side.within(-1 << _QUARTER * quarter)
    to_finish = table.mean_rolls[row_of(side)] + pips / _PIPS_A_ROLL
    to_save = 0.0 if side.off() else 0.5 + 0.09 * pips + 0.17 * crossovers
    return _RaceLength(pips, crossovers, to_finish, to_save)


def _race_inputs_of(side: Side, length: _RaceLength, gammon_lead: float) -> RaceInputs:
    return RaceInputs(
        rolls_to_finish=length.rolls_to_finish / 8,
        rolls_to_save_gammon=length.rolls_to_save_gammon / 4,
        pips_to_get_home=length.pips_to_get_home / 30,
        crossovers=length.crossovers / 6,
        odd_crossovers=float(length.crossovers & 1),
        odd_checkers_off=float(side.off() & 1),
        pips_to_save_backgammon=side.pips_beyond(POINTS - HOME_POINTS) / 8,
        gammon_lead=gammon_lead,
    )


def _lead(mine: float, theirs: float) -> float:
    """A lead in rolls, against the spread of a race of that length."""
    return 2.0 * _squashed((theirs - mine) / (0.7 * math.sqrt(mine + theirs)))


def race_inputs(table: Bearoff, board: Board, out: jit.Array) -> None:
    """Being on roll is worth half a roll."""
    mover, other = _race_length(table, board.mover), _race_length(table, board.other)
    mover_lead = _lead(mover.rolls_to_finish - 0.5, other.rolls_to_save_gammon)
    other_lead = _lead(other.rolls_to_finish + 0.5, mover.rolls_to_save_gammon)
    _store(_race_inputs_of(board.mover, mover, mover_lead), _RACE_PER_SIDE, out)
    _store(_race_inputs_of(board.other, other, other_lead), _RACE_PER_SIDE, out[_RACE_PER_SIDE:])
    lead = _lead(mover.rolls_to_finish - 0.5, other.rolls_to_finish)
    rolls_ahead = (other.rolls_to_finish - mover.rolls_to_finish) / 3
    _store((lead, rolls_ahead), 2, out[2 * _RACE_PER_SIDE :])
