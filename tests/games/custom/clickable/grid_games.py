"""Small games with the kinds of moves, and the ways of printing a board, that people write."""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import ClassVar

import numpy as np

STEPS = [(1, 0), (0, 1), (-1, 0), (0, -1)]


@dataclass(frozen=True)
class Grid:
    """Stones are placed on a board of 4 by 4 until it is full."""

    board: str = "." * 16
    player: int = 0
    interpreted: ClassVar[bool] = True

    def at(self, row, column):
        return self.board[4 * row + column] if 0 <= row < 4 and 0 <= column < 4 else "#"

    def where(self, marks):
        return [divmod(cell, 4) for cell, mark in enumerate(self.board) if mark in marks]

    def after(self, marks):
        board = "".join(marks.get(divmod(cell, 4), mark) for cell, mark in enumerate(self.board))
        return replace(self, board=board, player=1 - self.player)

    def rows(self):
        return [self.board[start : start + 4] for start in range(0, 16, 4)]

    def moves(self):
        return [f"put {4 * row + column}" for row, column in self.where(".")]

    def play(self, move):
        return self.after({divmod(int(move[4:]), 4): "XO"[self.player]})

    def outcome(self):
        return None if self.moves() else 2 * self.player - 1


def spaced(game):
    return "\n".join(" ".join(row) for row in game.rows())


def numbers(game):
    return [[{"X": 1, "O": -1, ".": 0}[mark] for mark in row] for row in game.rows()]


def captioned(game):
    score = f"X {game.board.count('X')} - O {game.board.count('O')}"
    return f"{'XO'[game.player]} is to move\n{spaced(game)}\n{score}"


PRINTERS = {
    "spaced": spaced,
    "packed": lambda game: "\n".join(game.rows()),
    "ruled": lambda game: "\n---+---+---+---\n".join(
        " | ".join(row.replace(".", " ")) for row in game.rows()
    ),
    "blank": lambda game: "\n".join(f"#{row.replace('.', ' ')}#" for row in game.rows()),
    "labelled": lambda game: "\n".join(
        ["  a b c d", *(f"{4 - n} {' '.join(row)} {4 - n}" for n, row in enumerate(game.rows()))]
    ),
    "packed and labelled": lambda game: "\n".join(
        f"{n} {row}" for n, row in enumerate(game.rows(), 8)
    ),
    "captioned": captioned,
    "with an aside": lambda game: spaced(game) + f"    Player {game.player}",
    "numpy": lambda game: str(np.array(numbers(game))),
    "lists": lambda game: "\n".join(str(list(row)) for row in game.rows()),
    "numbered": lambda game: "\n".join(
        " | ".join(str(4 * r + c) if mark == "." else mark for c, mark in enumerate(row))
        for r, row in enumerate(game.rows())
    ),
    "emoji": lambda game: "\n".join(game.rows()).translate({46: "🟩", 88: "⚫\ufe0f", 79: "⚪"}),
    "coloured": lambda game: spaced(game).replace("X", "\x1b[31mX\x1b[0m"),
    "two letters": lambda game: spaced(game).translate({46: "..", 88: "wP", 79: "bP"}),
    "hexagonal": lambda game: "\n".join(
        " " * n + " ".join(row) for n, row in enumerate(game.rows())
    ),
    "unprinted": None,
}


def printed(style):
    return type("Printed", (Grid,), {"__str__": PRINTERS[style]} if PRINTERS[style] else {})()


class Printing(Grid):
    __str__ = spaced


@dataclass(frozen=True)
class Leapers(Printing):
    """A piece steps, or leaps over one enemy after another. A move is its path."""

    board: str = "x.o..o.o....xx.o"
    left: int = 20

    def leaps(self, path, taken):
        (row, column), ended = path[-1], True
        for down, right in STEPS:
            over, to = (row + down, column + right), (row + 2 * down, column + 2 * right)
            if self.at(*over) == "ox"[self.player] and over not in taken and self.at(*to) == ".":
                ended = False
                yield from self.leaps((*path, to), {*taken, over})
        if ended and taken:
            yield path

    def moves(self):
        found = []
        for row, column in self.where("xo"[self.player]) if self.left else ():
            ends = [(row + down, column + right) for down, right in STEPS]
            found += [((row, column), end) for end in ends if self.at(*end) == "."]
            found += self.leaps(((row, column),), set())
        return found

    def play(self, move):
        over = {((a + c) / 2, (b + d) / 2): "." for (a, b), (c, d) in pairwise(move)}
        moved = self.after(over | {move[0]: ".", move[-1]: "xo"[self.player]})
        return replace(moved, left=self.left - 1)


@dataclass(frozen=True)
class Archers(Printing):
    """A piece steps and then blocks a cell beside it. The move's value names no cell."""

    board: str = "W..............B"

    def turns(self):
        (start,) = self.where("WB"[self.player])
        ends = [(start[0] + down, start[1] + right) for down, right in STEPS]
        return {
            f"{'SENW'[first]} then {'SENW'[second]}": (start, end, shot)
            for first, end in enumerate(ends)
            for second, (down, right) in enumerate(STEPS)
            if self.at(*end) == self.at(*(shot := (end[0] + down, end[1] + right))) == "."
        }

    def moves(self):
        return list(self.turns())

    def play(self, move):
        return self.after(dict(zip(self.turns()[move], "." + "WB"[self.player] + "#", strict=True)))


class Dominoes(Printing):
    def moves(self):
        down, right = STEPS[self.player]
        return [(r, c) for r, c in self.where(".") if self.at(r + down, c + right) == "."]

    def play(self, move):
        (row, column), (down, right) = move, STEPS[self.player]
        return self.after(dict.fromkeys([move, (row + down, column + right)], "VH"[self.player]))


class EitherMark(Printing):
    def moves(self):
        return [*((*cell, mark) for cell in self.where(".") for mark in "XO"), "pass"] * (
            "." in self.board
        )

    def play(self, move):
        return self.after({} if move == "pass" else {move[:2]: move[2]})


class Hinted(Grid):
    """Shows where the next stone may go, which is beside the last of the opponent's."""

    def moves(self):
        return super().moves()[self.player :: 3]

    def __str__(self):
        hints = {divmod(int(move[4:]), 4): "?" for move in self.moves()}
        return spaced(self.after(hints))


@dataclass(frozen=True)
class Pegs(Grid):
    board: str = "#oo#oooooo.o#oo#"

    def jumps(self):
        lines = (
            [(r + n * down, c + n * right) for n in range(3)]
            for r, c in self.where("o")
            for down, right in STEPS
        )
        return [line for line in lines if [self.at(*cell) for cell in line] == [*"oo."]]

    def moves(self):
        return [f"jump {number}" for number in range(len(self.jumps()))]

    def play(self, move):
        return replace(
            self.after(dict(zip(self.jumps()[int(move[5:])], "..o", strict=True))), player=0
        )

    def __str__(self):
        return spaced(self).replace("#", " ")


class Ring(Grid):
    """Its sixteen cells lie on a ring, which no text shows."""

    def place(self, cell):
        return round(3 * np.sin(cell * np.pi / 8), 2), round(3 * np.cos(cell * np.pi / 8), 2)

    def cells(self):
        return {self.place(cell): mark for cell, mark in enumerate(self.board)}

    def gesture(self, move):
        return None if move == "put 0" else [self.place(int(move[4:]))]


class Shifter(Printing):
    """Each move turns or mirrors the whole board, so no cell stands for it."""

    def __init__(self, board="XO.XXO..O.X.O..O", player=0):
        super().__init__(board, player)

    def moves(self):
        return ["reverse", "roll"]

    def play(self, move):
        board = self.board[::-1] if move == "reverse" else self.board[1:] + self.board[0]
        return Shifter(board, 1 - self.player)


@dataclass(frozen=True)
class Lights(Printing):
    """A click flips a cell and its neighbours."""

    def moves(self):
        return self.where(".*")

    def play(self, move):
        near = [(move[0] + down, move[1] + right) for down, right in [(0, 0), *STEPS]]
        return self.after({cell: "*" if self.at(*cell) == "." else "." for cell in near})


@dataclass(frozen=True)
class Tiles(Grid):
    """The fifteen puzzle. A move is the way that the gap goes."""

    board: str = "_abcdefghijklmno"

    def ways(self):
        ((row, column),) = self.where("_")
        ends = {
            way: (row + down, column + right)
            for way, (down, right) in zip("SENW", STEPS, strict=True)
        }
        return {way: end for way, end in ends.items() if self.at(*end) != "#"}

    def moves(self):
        return list(self.ways())

    def play(self, move):
        tile = self.ways()[move]
        return replace(self.after({tile: "_", self.where("_")[0]: self.at(*tile)}), player=0)

    def __str__(self):
        return spaced(self).translate({96 + number: str(number) for number in range(1, 16)})


@dataclass(frozen=True)
class Spores(Printing):
    """A piece is copied to a cell beside it, and stays where it was."""

    board: str = "x..............o"

    def moves(self):
        steps = (
            (r, c, r + dr, c + dc) for r, c in self.where("xo"[self.player]) for dr, dc in STEPS
        )
        return [step for step in steps if self.at(*step[2:]) == "."]

    def play(self, move):
        return self.after({move[2:]: "xo"[self.player]})


class Twisted(Printing):
    """A stone is placed, and then one row is mirrored."""

    def moves(self):
        return [(*cell, row) for cell in self.where(".") for row in range(4)]

    def play(self, move):
        placed = self.after({move[:2]: "XO"[self.player]})
        mirrored = {(move[2], column): placed.at(move[2], 3 - column) for column in range(4)}
        return replace(placed.after(mirrored), player=placed.player)


@dataclass(frozen=True)
class DarkSquares(Grid):
    """Pieces step diagonally, and the light squares are printed blank."""

    board: str = " x x. .  . .o o "

    def moves(self):
        ends = (
            (r, c, r + dr, c + dc)
            for r, c in self.where("xo"[self.player])
            for dr in (1, -1)
            for dc in (1, -1)
        )
        return [step for step in ends if self.at(*step[2:]) == "."]

    def play(self, move):
        return self.after({move[:2]: ".", move[2:]: "xo"[self.player]})

    __str__ = spaced


@dataclass(frozen=True)
class Joined(Grid):
    board: str = "." * 9 + "#" * 7

    def __str__(self):
        return "{}-{}-{}\n|\\|/|\n{}-{}-{}\n|/|\\|\n{}-{}-{}".format(*self.board)


@dataclass(frozen=True)
class Boxes(Grid):
    """Dots and Boxes, for two boxes."""

    board: str = "." * 7 + "#" * 9

    def __str__(self):
        signs = ["---", "---", "|", "|", "|", "---", "---"]
        lines = [
            " " * len(sign) if mark == "." else sign
            for sign, mark in zip(signs, self.board, strict=False)
        ]
        return "+{}+{}+\n{}   {}   {}\n+{}+{}+".format(*lines)
