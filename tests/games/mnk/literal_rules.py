"""Gomoku's three rules, read word for word on a dict of stones, with no thought for speed.

The definitions are those of the Renju International Federation's rules, sections 3 and 9.
"""

from functools import cache

DIRECTIONS = ((0, 1), (1, 0), (1, 1), (1, -1))


class Board:
    def __init__(self, rows, rule):
        self.rule = rule
        self.marks = {(r, c): mark for r, row in enumerate(rows) for c, mark in enumerate(row)}

    def after(self, point, mark):
        board = Board([], self.rule)
        board.marks = self.marks | {point: mark}
        return board

    def empty(self):
        return [point for point, mark in self.marks.items() if mark == "."]

    def along(self, point, direction):
        """The empty points that could share a three or a four with this one."""
        near = [(point[0] + n * direction[0], point[1] + n * direction[1]) for n in range(-4, 5)]
        if sum(self.marks.get(other) == "X" for other in near) < 3:
            return []
        return [other for other in near if self.marks.get(other) == "."]

    def unbroken_row(self, point, direction):
        row = {point}
        for sign in (1, -1):
            other = point
            while True:
                other = (other[0] + sign * direction[0], other[1] + sign * direction[1])
                if self.marks.get(other) != self.marks[point]:
                    break
                row.add(other)
        return frozenset(row)

    def lengths(self, point):
        return [len(self.unbroken_row(point, direction)) for direction in DIRECTIONS]

    def fours(self, point, direction):
        """Each set of four stones, with this one, to which one more can be added to make five."""
        fives = (
            (self.after(gap, "X").unbroken_row(point, direction), gap)
            for gap in self.along(point, direction)
        )
        return [row - {gap} for row, gap in fives if len(row) == 5 and gap in row]

    def is_straight_four(self, point, direction):
        """An unbroken row of four that can be made five in two ways."""
        row = self.unbroken_row(point, direction)
        return len(row) == 4 and self.fours(point, direction).count(row) == 2

    def threes(self, point, direction):
        """Each set of three that an allowed move, which is no five, makes a straight four."""
        found = set()
        for gap in self.along(point, direction):
            after = self.after(gap, "X")
            row = after.unbroken_row(point, direction)
            if gap in row and after.is_straight_four(point, direction):
                if 5 not in after.lengths(gap) and not self.foul(gap):
                    found.add(row - {gap})
        return found

    def foul(self, point):
        after = self.after(point, "X")
        if self.rule != "renju" or 5 in after.lengths(point):
            return None
        if max(after.lengths(point)) > 5:
            return "an overline"
        if sum(len(set(after.fours(point, direction))) for direction in DIRECTIONS) > 1:
            return "two fours"
        if sum(len(after.threes(point, direction)) for direction in DIRECTIONS) > 1:
            return "two open threes"
        return None

    def wins(self, point, mark):
        lengths = self.after(point, mark).lengths(point)
        overline_wins = self.rule == "freestyle" or (self.rule == "renju" and mark == "O")
        return 5 in lengths or (overline_wins and max(lengths) > 5)

    def moves(self, mark):
        return [point for point in self.empty() if mark == "O" or not self.foul(point)]

    def score(self, mark):
        """For `mark`, to move: 1000 less the moves in a win, the opposite for a loss, or 0."""

        @cache
        def search(stones, mark):
            board = Board([], self.rule)
            board.marks = self.marks | dict(stones)
            other, moves = "XO"[mark == "X"], board.moves(mark)
            if not moves:
                return -1000 * any(board.wins(point, other) for point in board.empty())
            if any(board.wins(point, mark) for point in moves):
                return 999
            best = max(-search(stones | {(point, mark)}, other) for point in moves)
            return best - (best > 0) + (best < 0)

        return search(frozenset(), mark)
