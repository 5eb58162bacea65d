"""Minesweeper by brute force, sharing no code with the product, and seeded positions to try."""

import random
from fractions import Fraction
from functools import cache
from itertools import combinations, product

from plywise import games
from plywise.game import Limit, Request
from plywise.games.minesweeper.rules import Position

GAME = games.find("minesweeper")


def analyse(position, depth=None, top=None, **options):
    if isinstance(position, str):
        position = GAME.notation.read(position)
    return GAME.analyst().analyse(position, Request(Limit(depth), top=top, options=options))


def cells(pairs):
    return {tuple(pair) for pair in pairs}


def around(cell, among):
    near = {(cell[0] + down, cell[1] + right) for down, right in product((-1, 0, 1), repeat=2)}
    return frozenset(other for other in near - {cell} if other in among)


def split(position):
    """The hidden cells, and the numbers by their cells."""
    symbols = {(r, c): s for r, row in enumerate(position.grid) for c, s in enumerate(row)}
    hidden = frozenset(cell for cell, symbol in symbols.items() if not symbol.isdigit())
    return hidden, {cell: int(symbol) for cell, symbol in symbols.items() if symbol.isdigit()}


def layouts(position):
    hidden, numbers = split(position)
    wanted = [(around(cell, hidden), value) for cell, value in numbers.items()]
    tried = map(frozenset, combinations(sorted(hidden), position.mines))
    return [mines for mines in tried if all(len(mines & near) == value for near, value in wanted)]


def win_chances(position):
    """For each cell, the chance of winning by opening it and then playing perfectly."""
    hidden, fitting = split(position)[0], frozenset(layouts(position))

    def outcomes(possible, cell):
        parts, near = {}, around(cell, hidden)
        for mines in possible:
            if cell not in mines:
                parts.setdefault(len(mines & near), set()).add(mines)
        return [frozenset(part) for part in parts.values()]

    @cache
    def won(possible):
        splits = (outcomes(possible, cell) for cell in hidden)
        return max([1, *(sum(map(won, parts)) for parts in splits if parts != [possible])])

    return {c: Fraction(sum(map(won, outcomes(fitting, c))), len(fitting)) for c in hidden}


def solvable(equations):
    """Whether (cells, mines) pairs can all be met, by backtracking."""
    if any(not 0 <= mines <= len(near) for near, mines in equations):
        return False
    equations = [(near, mines) for near, mines in equations if near]
    if len(equations) <= 1:
        return True
    tightest = min(equations, key=lambda one: (0 < one[1] < len(one[0]), len(one[0])))
    return any(solvable(assuming(equations, {min(tightest[0]): mine})) for mine in (0, 1))


def assuming(equations, facts):
    return [
        (near.difference(facts), mines - sum(facts.get(cell, 0) for cell in near))
        for near, mines in equations
    ]


def implies(equations, facts):
    return not any(solvable(assuming(equations, {cell: 1 - mine})) for cell, mine in facts.items())


def showing(rows, columns, mines, opened):
    """The position with the safe cells among `opened` open."""

    def symbol(cell):
        return str(len(around(cell, mines))) if cell in opened and cell not in mines else "."

    grid = ("".join(symbol((row, column)) for column in range(columns)) for row in range(rows))
    return Position(tuple(grid), len(mines))


def scattered(seed, rows, columns, mines, share):
    """Random mines, with a random share of the other cells open."""
    luck, board = random.Random(seed), list(product(range(rows), range(columns)))
    mined = set(luck.sample(board, mines))
    return showing(rows, columns, mined, {cell for cell in board if luck.random() < share})


def played(seed, size):
    """The positions of a game in which all safe cells are opened together, with lucky guesses."""
    session = GAME.session(None, seed, {"size": size, "mode": "fair"})
    session.apply("2 2")
    while not session.result():
        yield session.position
        report = analyse(session.position, depth=1)
        for row, column in report.safe or [report.best]:
            if session.position[row, column] == ".":
                session.apply(f"{row} {column}")


def tangled(side, mines, seed=1):
    """Numbers at every other cell of every other row: a frontier as wide as the board."""
    board = [(row, column) for row in range(side) for column in range(side)]
    lattice = {(row, column) for row, column in board if row % 2 and column % 2}
    mined = set(random.Random(seed).sample(sorted(set(board) - lattice), mines))
    return showing(side, side, mined, lattice), mined
