"""Small games, written as a user would write them."""

from typing import NamedTuple

import plywise


class Nim(NamedTuple):
    stones: int = 21
    player: int = 0

    def moves(self):
        for take in range(1, min(3, self.stones) + 1):  # noqa: UP028
            yield take

    def play(self, move):
        return Nim(self.stones - move, 1 - self.player)

    def outcome(self):
        if self.stones > 0:
            return None
        return 1.0 if self.player == 1 else -1.0


LINES = ((0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6))


def owns_a_line(cells, mark):
    return any(all(cells[index] == mark for index in line) for line in LINES)


class Noughts(NamedTuple):
    cells: tuple = (0,) * 9
    player: int = 0

    def moves(self):
        return (index for index, cell in enumerate(self.cells) if cell == 0)

    def play(self, move):
        cells = plywise.replaced(self.cells, move, self.player + 1)
        return self._replace(cells=cells, player=1 - self.player)

    def outcome(self):
        if owns_a_line(self.cells, 2 - self.player):
            return 1 if self.player == 1 else -1
        return None if 0 in self.cells else 0


def scrambled(number):
    return (number * 48271 + 12345) % 2147483647 * 16807 % 2147483647


class Thicket(NamedTuple):
    """A random tree that grows from its seed: any player or chance may move at any node."""

    seed: int = 1
    player: int = 0
    left: int = 6
    kinds: int = 3  # 2 leaves chance out

    def moves(self):
        return range(1 + self.seed // 7 % 4)

    def chances(self):
        count = 1 + self.seed // 7 % 4
        for event in range(count):
            yield event, 2 * (event + 1) / (count * (count + 1))

    def play(self, move):
        seed = scrambled(self.seed + move)
        player = (0, 1, plywise.CHANCE)[seed // 31 % self.kinds]
        return Thicket(seed, player, self.left - 1, self.kinds)

    def outcome(self):
        if self.left > 0 and (self.left > 4 or self.seed % 11):
            return None
        return self.seed // 13 % 9 / 4 - 1

    def evaluate(self):
        return self.seed // 17 % 19 / 10 - 0.9


def true_value(position, depth):
    """Expectiminimax, written apart from the product's."""
    if position.outcome() is not None:
        return position.outcome()
    if depth == 0:
        return position.evaluate()
    if position.player == plywise.CHANCE:
        return sum(p * true_value(position.play(event), depth) for event, p in position.chances())
    values = [true_value(position.play(move), depth - 1) for move in position.moves()]
    return min(values) if position.player else max(values)
