"""m,n,k on plain strings, written apart from the product, and random positions to compare on."""

import random
from functools import cache

from games.mnk.literal_rules import Board

from plywise import games
from plywise.games.mnk import line_counts
from plywise.games.mnk.notation import marks_of


def notation_of(size):
    return games.find("mnk:{},{},{}".format(*size)).notation


@cache
def lines_of(size):
    rows, columns, k = size
    runs = (
        [(row + step * down, column + step * right) for step in range(k)]
        for row in range(rows)
        for column in range(columns)
        for down, right in ((0, 1), (1, 0), (1, 1), (-1, 1))
    )
    inside = (run for run in runs if all(0 <= r < rows and c < columns for r, c in run))
    return list({tuple(r * columns + c for r, c in run) for run in inside})


@cache
def lines_through(size, cell):
    return [line for line in lines_of(size) if cell in line]


def put(marks, cell, mark):
    return marks[:cell] + mark + marks[cell + 1 :]


def open_lines(size, marks, mark):
    """The empty cells of each line that `mark` can still fill."""
    free = (line for line in lines_of(size) if all(marks[cell] in (mark, ".") for cell in line))
    return [[cell for cell in line if marks[cell] == "."] for line in free]


def winning_cells(size, marks, mark):
    return {gaps[0] for gaps in open_lines(size, marks, mark) if len(gaps) == 1}


@cache
def wins_by_fours(size, marks, mark, other):
    """Whether `mark`, to move, wins by nothing but fours. It tries every order."""
    if winning_cells(size, marks, mark):
        return True
    musts = winning_cells(size, marks, other)
    for cell in {cell for gaps in open_lines(size, marks, mark) if len(gaps) == 2 for cell in gaps}:
        if musts <= {cell}:
            after = put(marks, cell, mark)
            gap, *more = winning_cells(size, after, mark)
            if more or wins_by_fours(size, put(after, gap, other), mark, other):
                return True
    return False


@cache
def score(size, marks, mark, other):
    """For `mark`, to move: 1000 less the moves in a win, the opposite for a loss, 0 for a draw."""
    best = None
    for cell in (cell for cell, held in enumerate(marks) if held == "."):
        after = put(marks, cell, mark)
        if any(all(after[c] == mark for c in line) for line in lines_through(size, cell)):
            return 999
        reply = -score(size, after, other, mark)
        reply -= (reply > 0) - (reply < 0)
        best = reply if best is None else max(best, reply)
    return best or 0


def sides_of(position):
    """The marks, the mover's letter and the opponent's."""
    return marks_of(position), "XO"[position.player], "OX"[position.player]


def random_position(size, stones, seed, spread=22):
    """An unfinished game of random moves within `spread` of the centre, seldom with a four."""
    dice, (rows, columns, _) = random.Random(seed), size
    cells = [
        row * columns + column
        for row in range(rows)
        for column in range(columns)
        if max(abs(row - rows // 2), abs(column - columns // 2)) <= spread
    ]
    position = notation_of(size).start()
    for cell in dice.sample(cells, len(cells)):
        after = position.play(cell)
        if rows * columns - position.empty == stones:
            break
        quiet = line_counts.lacking(after.their_lines, 1) == 0
        if after.outcome() is None and (quiet or dice.random() < 0.1):
            position = after
    return position


def literal(game, position):
    return Board(game.notation.diagram(position), game.notation.view(position)["rule"])


def crowded(game, stones, seed, fours=False):
    """An unfinished game in which each side keeps to a cluster, so that threats abound."""
    rng, position = random.Random(seed), game.notation.start()
    side = position.geometry.columns
    homes = [(rng.uniform(1, side - 2), rng.uniform(1, side - 2)) for _ in "XO"]
    for _ in range(stones):
        row, column = homes[position.player]
        marks = "".join(game.notation.diagram(position))
        cells = [cell for cell, mark in enumerate(marks) if mark == "."]
        cells.sort(
            key=lambda cell: abs(cell // side - row) + abs(cell % side - column) + rng.gauss(0, 2.5)
        )
        for cell in cells:
            after = position.play(cell)
            quiet = fours or not line_counts.lacking(after.their_lines, 1)
            if quiet and not position.foul(cell) and after.outcome() is None:
                position = after
                break
    return position
