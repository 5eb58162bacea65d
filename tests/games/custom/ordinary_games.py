"""Games as programmers write them, with no thought for a compiler."""

import copy
import itertools
from collections import Counter, deque
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from fractions import Fraction

import plywise

SIZE = 3
CELLS = frozenset(itertools.product(range(SIZE), repeat=2))


class Stone(Enum):
    RED = auto()
    BLUE = auto()


def neighbours(q, r):
    for dq, dr in [(1, 0), (-1, 0), (0, 1), (0, -1), (1, -1), (-1, 1)]:
        if (q + dq, r + dr) in CELLS:
            yield q + dq, r + dr


@dataclass(frozen=True)
class Hex:
    """With the swap rule, whose move is None."""

    red: frozenset = frozenset()
    blue: frozenset = frozenset()
    turn: Stone = Stone.RED

    @property
    def player(self):
        return 0 if self.turn is Stone.RED else 1

    def moves(self):
        may_swap = len(self.red) == 1 and not self.blue
        return sorted(CELLS - self.red - self.blue) + [None] * may_swap

    def play(self, move):
        match move, self.turn:
            case None, _:
                return Hex(blue=frozenset((r, q) for q, r in self.red))
            case cell, Stone.RED:
                return replace(self, red=self.red | {cell}, turn=Stone.BLUE)
        return replace(self, blue=self.blue | {move}, turn=Stone.RED)

    def outcome(self):
        for stones, axis, score in (self.red, 0, 1), (self.blue, 1, -1):
            waiting = deque(stone for stone in stones if stone[axis] == 0)
            seen = set(waiting)
            while waiting:
                cell = waiting.popleft()
                if cell[axis] == SIZE - 1:
                    return score
                new = set(neighbours(*cell)) & stones - seen
                seen |= new
                waiting.extend(new)
        return None


SCORERS = {"sum": sum, "pair": lambda dice: 8 * (max(Counter(dice).values()) > 1)}


@dataclass
class Yacht:
    """For one player, with two three-sided dice."""

    dice: tuple = ()
    may_roll: bool = True
    card: dict = field(default_factory=lambda: dict.fromkeys(SCORERS))
    max_score = 14

    @property
    def player(self):
        return plywise.CHANCE if len(self.dice) < 2 else 0

    def chances(self):
        return [(face, Fraction(1, 3)) for face in (1, 2, 3)]

    def moves(self):
        yield from (f"score {box}" for box, points in self.card.items() if points is None)
        if self.may_roll:
            yield from {("keep", die) for die in self.dice}

    def play(self, move):
        if self.player == plywise.CHANCE:
            return replace(self, dice=tuple(sorted((*self.dice, move))))
        if isinstance(move, tuple):
            return Yacht(move[1:], False, self.card)
        box = move.split()[1]
        return Yacht(card={**self.card, box: SCORERS[box](self.dice)})

    def outcome(self):
        return None if None in self.card.values() else sum(self.card.values())


class Isolation:
    """On a bitboard of 100 bits. It caches its moves, and tries them on its own position."""

    STEPS = (-11, -10, -9, -1, 1, 9, 10, 11)

    def __init__(self):
        self.pawns, self.player, self._moves = [77, 99], 0, None
        self.free = sum(1 << 10 * row + column for row in (7, 8, 9) for column in (7, 8, 9))
        self.free ^= 1 << 77 | 1 << 99

    def reach(self):
        squares = (self.pawns[self.player] + step for step in self.STEPS)
        return [square for square in squares if self.free >> square & 1]

    def moves(self):
        if self._moves is None:
            self._moves = self.reach()
        return self._moves

    def priority(self, move):
        before, self.pawns[self.player] = self.pawns[self.player], move
        try:
            return len(self.reach())
        finally:
            self.pawns[self.player] = before

    def play(self, move):
        new = copy.deepcopy(self)
        new.pawns[self.player], new.player, new._moves = move, 1 - self.player, None
        new.free &= ~(1 << move)
        return new

    def outcome(self):
        return None if self.moves() else 2 * self.player - 1


def dig(depth):
    return dig(depth + 1) + 1


@dataclass
class Minefield:
    """It lasts 7 moves. The last goes wrong if all the others were 0, as random games' are not."""

    fault: str = ""
    path: list = field(default_factory=list)
    player: int = 0

    def moves(self):
        return range(4 if len(self.path) < 6 else 1)

    def play(self, move):
        if self.path == [0] * 6:
            self.go_wrong()
        return Minefield(self.fault, [*self.path, move], 1 - self.player)

    def go_wrong(self):
        match self.fault:
            case "index":
                return self.path[6]
            case "mutation":
                self.path.append(0)
            case "recursion":
                dig(0)
            case "loop":
                while self.path:
                    pass
            case "huge":
                return 3 ** (50 * len(self.path))

    def outcome(self):
        return None if len(self.path) < 7 else sum(self.path) % 3 - 1
