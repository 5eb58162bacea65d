"""Starting boards for self-play, with structures that games from the usual start seldom reach.

Each is only a rough sketch of its kind: a few turns of play make it look like a real game.
Points are numbered as their own side sees them, and 25 is the bar.
"""

from collections.abc import Iterable, Sequence
from random import Random

from plywise.games.backgammon.rules.board import BAR, CHECKERS, HOME, POINTS, START, Board, side_of

RARE_SHARE = 0.6
"""Of the games. The others begin as usual."""

_BAR_POINT = BAR + 1
_ANCHORS = {24: 9, 23: 10, 22: 10, 21: 7, 20: 6, 18: 1}
"""How often a back game holds each of the opponent's points, relative to the others."""


class _Side:
    """One side's checkers while they are being set out."""

    def __init__(self, random: Random) -> None:
        self.random = random
        self.counts = [0] * _BAR_POINT
        self.left = CHECKERS
        self.opponent = self

    def is_open(self, point: int) -> bool:
        return point == _BAR_POINT or not self.opponent.counts[POINTS - point]

    def put(self, point: int, checkers: int = 1) -> None:
        checkers = min(checkers, self.left) if self.is_open(point) else 0
        self.counts[point - 1] += checkers
        self.left -= checkers

    def make(self, points: Iterable[int], chance: float = 1.0) -> None:
        for point in points:
            if self.random.random() < chance:
                self.put(point, 2)

    def scatter(self, points: Sequence[int], checkers: int = CHECKERS) -> None:
        """Puts so many checkers, or all that are left, on any of these points that are open."""
        open_points = [point for point in points if self.is_open(point)] or [_BAR_POINT]
        for point in self.random.choices(open_points, k=min(checkers, self.left)):
            self.put(point)

    def bear_off(self, checkers: int) -> None:
        self.left -= checkers

    def some(self, *weights: int) -> int:
        """A number from 0 up, each as likely as its weight."""
        return self.random.choices(range(len(weights)), weights)[0]


def _back_game(defender: _Side, attacker: _Side, random: Random) -> None:
    """The defender holds two or three anchors, with any timing, at any stage of the game."""
    anchors: set[int] = set()
    wanted = defender.some(0, 1, 10, 2)
    while len(anchors) < wanted:
        anchors.update(random.choices(list(_ANCHORS), list(_ANCHORS.values())))
    defender.make(sorted(anchors))
    stage = defender.some(4, 4, 2)
    if stage == 0:  # The attacker still has checkers to bring round.
        attacker.make([6, 8, 13])
        attacker.scatter([24, 24, 23, 22, 21, 20, 18, 16], attacker.some(2, 3, 3, 1))
        attacker.make([5, 4, 7, 9], 0.5)
        attacker.scatter([6, 6, 8, 8, 9, 10, 11, 13, 13, 13])
    elif stage == 1:  # The attacker has a prime, and must clear it from the rear.
        attacker.make([6, 5, 7, 8, 4], 0.9)
        attacker.scatter([24, 22, 20, 17, 15], attacker.some(5, 1))
        attacker.make([9, 13, 3], 0.4)
        attacker.scatter([4, 5, 6, 6, 7, 8, 8, 9, 10, 11, 13])
    else:  # The attacker is bearing in.
        attacker.make([6, 5, 4, 7, 3], 0.9)
        attacker.scatter([2, 3, 4, 4, 5, 5, 6, 6, 6, 7, 8])
    defender.scatter([*anchors, *anchors, *range(20, 26), 25], defender.some(6, 6, 4, 2, 1, 1))
    defender.make([6])
    defender.make([5, 4, 8, 7, 13] if stage < 2 else [5, 4, 3, 7], 0.45 + 0.15 * stage)
    timing = defender.some(1 + stage, 4, 6 - 2 * stage)
    defender.scatter((range(1, 7), range(3, 12), (5, 6, 7, 8, 8, 9, 10, 13, 13, 13, 16))[timing])


def _containment(container: _Side, leader: _Side, random: Random) -> None:
    """The leader has been hit late, perhaps with checkers off, and must get round again."""
    leader.bear_off(max(0, random.randint(-3, 12)))
    leader.scatter([25, 25, 25, 24, 23, 22], leader.some(0, 7, 3, 1))
    container.scatter([24, 24, 23, 22], container.some(4, 3, 3, 1))
    leader.scatter(range(1, random.randint(3, 6) + 1))
    front = random.randint(2, 6)
    container.make(range(front, front + random.randint(2, 6)), 0.9)
    container.scatter(range(random.randint(1, 6), random.randint(9, 22)))


def _prime_against_prime(first: _Side, second: _Side, random: Random) -> None:
    for side in (first, second):
        front = random.randint(3, 5)
        side.opponent.scatter([25, *range(26 - front, 25)] * 2, side.some(0, 3, 6, 2))
        side.make(range(front, front + random.randint(4, 6)), 0.95)
    for side in (first, second):
        side.scatter([3, 4, 5, 6, 6, 7, 8, 8, 9, 10, 11, 13, 13])


def _outside_prime(container: _Side, leader: _Side, random: Random) -> None:
    """A prime far from home, to be rolled round the board, against a crashed board."""
    leader.bear_off(leader.some(8, 1, 1, 1, 1, 1))
    leader.scatter([25, 24, 23], leader.some(0, 5, 3, 1))
    leader.scatter(range(1, random.randint(2, 5) + 1))
    front = random.randint(6, 16)
    container.make(range(front, front + random.randint(3, 6)), 0.9)
    container.scatter(range(front - 2, 25))


def _scramble(first: _Side, second: _Side, random: Random) -> None:
    """Stacks and blots anywhere, as after an exchange of many hits or a beginner's play."""
    for side in (first, second):
        side.make(random.sample(range(1, 25), 2) + random.sample(range(1, 9), 2))
    for side in (first, second):
        held = [index + 1 for index, count in enumerate(side.counts) if count]
        side.scatter([*held, *random.sample(range(1, 26), 5)])


STRUCTURES = {
    _back_game: 66,
    _containment: 16,
    _prime_against_prime: 9,
    _outside_prime: 4,
    _scramble: 5,
}
"""Each kind's percentage of the rare starts."""


def rare_start(random: Random) -> Board:
    """A board with contact, on which somebody can move."""
    first, second = _Side(random), _Side(random)
    first.opponent, second.opponent = second, first
    random.choices(list(STRUCTURES), list(STRUCTURES.values()))[0](first, second, random)
    board = Board(side_of(first.counts), side_of(second.counts))
    if board.is_over() or board.is_race() or board.mover.made() & board.other.made() & HOME == HOME:
        return rare_start(random)
    return board.swapped() if random.getrandbits(1) else board


def start_of(seed: int, game: int) -> Board:
    """Where a game of self-play begins. It depends only on the seed and the game's number."""
    random = Random(f"{seed} {game}")
    return rare_start(random) if random.random() < RARE_SHARE else START
