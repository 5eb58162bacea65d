"""The legal plays of a roll.

A play is an integer with one byte for each step, the first step lowest: the index that a checker
leaves, times 8, plus the die. `NO_PLAY` is the play of a side that cannot move.
"""

import numpy as np

from plywise import jit
from plywise.games.backgammon.rules.board import (
    ALL_POINTS,
    EVERYWHERE,
    HOME,
    ON_BAR,
    Board,
    Side,
    mirrored,
)

NO_PLAY = 0
MAX_PLAYS = 3060
"""Four moves shared among 15 checkers that stand apart."""
_MAX_MIXED_PLAYS = 512

STEP_BITS = 8
DIE_BITS = 3
STEP_MASK = (1 << STEP_BITS) - 1
DIE_MASK = (1 << DIE_BITS) - 1

ROLLS = 21
HIGH_DIE = np.array([high for high in range(1, 7) for _ in range(high)])
LOW_DIE = np.array([low for high in range(1, 7) for low in range(1, high + 1)])
ROLL_CHANCE = np.where(HIGH_DIE == LOW_DIE, 1, 2) / 36


def roll_number(high: int, low: int) -> int:
    """A roll's place in `HIGH_DIE`, `LOW_DIE` and `ROLL_CHANCE`."""
    return high * (high - 1) // 2 + low - 1


def random_roll(bits: int) -> int:
    """The number of the roll that 64 random bits give."""
    throw = jit.shr(bits, 1) % 36
    first, second = throw // 6 + 1, throw % 6 + 1
    return roll_number(max(first, second), min(first, second))


def open_points(board: Board) -> int:
    """Where the mover may land. Hitting a blot does not change it."""
    return ALL_POINTS & ~mirrored(board.other.made())


def sources(side: Side, landings: int, die: int) -> int:
    """The points, or the bar, from which a checker can play one die."""
    occupied = side.occupied()
    if occupied & ON_BAR:
        return ON_BAR & landings << die
    movable = occupied & landings << die
    if 0 < occupied <= HOME:
        movable |= occupied & 1 << min(die - 1, jit.highest(occupied))
    return movable


def stepped(side: Side, source: int, die: int) -> Side:
    return side.minus(1 << source).plus(1 << source >> die)


def played(board: Board, play: int) -> Board:
    """The board after a play, with the opponent as its mover."""
    mover, other = board
    while play:
        source, die = (play & STEP_MASK) >> DIE_BITS, play & DIE_MASK
        mover = stepped(mover, source, die)
        # For a checker borne off this bit is past the points, where there is no blot.
        hit = other.blots() & ON_BAR << die >> source + 1
        if hit:
            other = other.minus(hit).plus(ON_BAR)
        play >>= STEP_BITS
    return Board(other, mover)


def list_plays(board: Board, high: int, low: int, out: jit.Array) -> int:
    """Writes one play for each board that the roll can lead to, and returns their number."""
    landings = open_points(board)
    if high == low:
        steps = _playable_steps(board.mover, landings, high)
        return _list_doubles(board.mover, landings, high, EVERYWHERE, NO_PLAY, 0, steps, out, 0)
    count = _list_both_dice(board, landings, high, low, out)
    if count:
        return count
    die = high if sources(board.mover, landings, high) else low
    steps = min(1, _playable_steps(board.mover, landings, die))
    return _list_doubles(board.mover, landings, die, EVERYWHERE, NO_PLAY, 0, steps, out, 0)


def _playable_steps(side: Side, landings: int, die: int) -> int:
    """How many of a double's four steps can be played. No choice of steps changes the number."""
    for steps in range(4):
        movable = sources(side, landings, die)
        if not movable:
            return steps
        side = stepped(side, jit.highest(movable), die)
    return 4


def _list_doubles(
    side: Side,
    landings: int,
    die: int,
    allowed: int,
    play: int,
    made: int,
    steps: int,
    out: jit.Array,
    count: int,
) -> int:
    """Extends a play to `steps` steps of one die. Going from the rear leaves no duplicates."""
    if made == steps:
        out[count] = play
        return count + 1
    movable = sources(side, landings, die) & allowed
    while movable:
        source = jit.highest(movable)
        movable ^= 1 << source
        longer = play | (source << DIE_BITS | die) << STEP_BITS * made
        after, nearer = stepped(side, source, die), (2 << source) - 1
        count = _list_doubles(after, landings, die, nearer, longer, made + 1, steps, out, count)
    return count


def _list_both_dice(board: Board, landings: int, high: int, low: int, out: jit.Array) -> int:
    seen = jit.scratch(np.int64, _MAX_MIXED_PLAYS)
    blots = mirrored(board.other.blots())
    count = 0
    for order in range(2):
        die, next_die = (low, high) if order else (high, low)
        # A high step that could have come first has been listed that way round.
        listed = sources(board.mover, landings, high) if order else 0
        firsts = sources(board.mover, landings, die)
        while firsts:
            first = jit.highest(firsts)
            firsts ^= 1 << first
            halfway = stepped(board.mover, first, die)
            seconds = sources(halfway, landings, next_die) & ~listed
            while seconds:
                second = jit.highest(seconds)
                seconds ^= 1 << second
                hits = blots & (1 << first >> die | 1 << second >> next_die)
                key = stepped(halfway, second, next_die).digest(jit.mix(hits))
                repeats = 0
                for earlier in range(count):
                    repeats += seen[earlier] == key
                seen[count] = key
                first_step, second_step = first << DIE_BITS | die, second << DIE_BITS | next_die
                out[count] = first_step | second_step << STEP_BITS
                count += int(repeats == 0)
    return count
