"""Fanorona positions and turns as text, and the board for terminals and the web."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

from plywise import text as texts
from plywise.base.notation import Notation
from plywise.errors import InputError, LimitError, PositionError
from plywise.game import Json, Result
from plywise.games.fanorona import parsing, records
from plywise.games.fanorona.board import turns
from plywise.games.fanorona.board.bitboards import (
    MAX_COLUMNS,
    MAX_ROWS,
    STRONG,
    members,
    neighbours,
)
from plywise.games.fanorona.board.board import USUAL_SIZE, Board, board_of
from plywise.games.fanorona.board.chain import Path, end_of, kind_of, start_of
from plywise.games.fanorona.rules import BLACK, WHITE, Position

if TYPE_CHECKING:
    from plywise.base.game_type import GameType

_SIDES = {"w": WHITE, "white": WHITE, "b": BLACK, "black": BLACK}
_MARKUP = {"W": "[bold bright_yellow]W[/]", "B": "[bold bright_blue]B[/]", ".": "[dim]·[/]"}
_SIZES = "sides are odd and at least 3, and it fits within 5x9"


def size_in(argument: str) -> tuple[int, int]:
    """The rows and columns in what follows the colon of the game's name."""
    if not argument:
        return USUAL_SIZE
    match = re.fullmatch(r"([0-9]{1,4})[x×,]([0-9]{1,4})", argument)
    if not match:
        raise InputError(f"{texts.quoted(argument)} is no board size: write one like fanorona:5x5")
    rows, columns = int(match[1]), int(match[2])
    if not is_size(rows, columns):
        raise InputError(f"there is no {rows}x{columns} Fanorona board: a board's {_SIZES}")
    return rows, columns


def is_size(rows: int, columns: int) -> bool:
    short, long = sorted((rows, columns))
    return rows * columns % 2 == 1 and 3 <= short <= MAX_ROWS and long <= MAX_COLUMNS


class FanoronaNotation(Notation[Position]):
    """Plain `fanorona` starts on 5×9 but reads a position of any size."""

    sides = ("White", "Black")
    move_example = "e2-e3A, d3-e3W or e4-e5W-f5A (A is approach, W is withdrawal)"

    def __init__(self, game: GameType) -> None:
        super().__init__(game)
        self.board = board_of(*size_in(game.argument))

    def start(self) -> Position:
        return Position(*self.board.opening(), WHITE, self.board)

    def parse(self, text: str) -> Position:
        *layout, side = re.sub(" ?/ ?", "/", texts.one_line(text)).split(" ")
        if len(layout) != 1 or side.lower() not in _SIDES:
            raise PositionError(
                f"{texts.quoted(text)} is no Fanorona position: write the rows from the top, "
                "separated by /, then w or b for the side to move, as in BBB/B.W/WWW w"
            )
        rows = [_expanded(row, number) for number, row in enumerate(layout[0].split("/"), 1)]
        board = self._board_for(rows)
        stones = dict.fromkeys("WB.", 0)
        for row, cells in enumerate(reversed(rows)):
            for column, cell in enumerate(cells):
                stones[cell] |= 1 << board.point(row, column)
        player = _SIDES[side.lower()]
        position = Position(stones["WB"[player]], stones["BW"[player]], player, board)
        self.check(position)
        return position

    def read_file(self, data: bytes) -> Position:
        """A position, or the one that a recorded game has reached."""
        text = texts.decode(data)
        return self.read(records.position_reached(text) or text)

    def _board_for(self, rows: list[str]) -> Board:
        width = Counter(map(len, rows)).most_common(1)[0][0]
        for number, row in enumerate(rows, 1):
            if len(row) != width:
                raise PositionError(
                    f"row {number} from the top has {len(row)} points, but the others have {width}"
                )
        size = f"the position is {len(rows)}x{width}"
        if not is_size(len(rows), width):
            raise PositionError(f"{size}, but a board's {_SIZES}")
        board = board_of(len(rows), width)
        if self.game.argument and board is not self.board:
            raise PositionError(f"{size}, but the game is {self.game.name}; use {board.name}")
        return board

    def check(self, position: Position) -> None:
        own, other, player, board = position
        if own & other or (own | other) & ~board.points or player not in (WHITE, BLACK):
            raise PositionError("stones must be on the board, one to a point, and player 0 or 1")
        if own | other == 0:
            raise PositionError("the board is empty: at least one side must have a stone")
        for side, name in enumerate(self.sides):
            if (count := position.stones(side).bit_count()) > board.army:
                raise PositionError(
                    f"{name} has {count} stones, but a side on this board has at most {board.army}"
                )
        if position.count_moves() > turns.MAX_TURNS:
            raise LimitError(f"the position has over {turns.MAX_TURNS:,} turns, which is the limit")

    def format(self, position: Position) -> str:
        return f"{'/'.join(self.diagram(position))} {'wb'[position.player]}"

    def diagram(self, position: Position) -> list[str]:
        board, white, black = position.board, position.stones(WHITE), position.stones(BLACK)
        points = [
            [board.point(row, column) for column in range(board.columns)]
            for row in reversed(range(board.rows))
        ]
        return [
            "".join(".WB"[(white >> point & 1) + 2 * (black >> point & 1)] for point in row)
            for row in points
        ]

    def name(self, position: Position, move: int) -> str:
        path = position.begin_turn().twins(move)[turns.twin_number(move)]
        return parsing.path_name(position.board, path)

    def successors(self, position: Position) -> list[Json]:
        start = position.begin_turn()
        return [
            {
                "move": parsing.path_name(position.board, path),
                "position": self.format(position.play(start.after(path).move())),
            }
            for path in _paths(position)
        ]

    def partial(self, position: Position, steps: list[int]) -> tuple[str, list[str]]:
        """For a drawn tree: the label of a turn's last step so far, and the diagram after it."""
        if not steps:
            return "", self.diagram(position)
        after = position.play(position.begin_turn().after(tuple(steps)).move())
        return parsing.path_name(position.board, (steps[-1],)), self.diagram(after)

    def parse_move(self, position: Position, text: str) -> int:
        start, path = position.begin_turn(), parsing.read_turn(position, text)
        move = start.after(path).move()
        return turns.twin(move, start.twins(move).index(path))

    def result(self, position: Position, history: Sequence[Position] = ()) -> Result | None:
        """Comparing positions is much quicker than working out the key of each."""
        return super().result(position, [past for past in history if past.own == position.own])

    def ending(self, position: Position) -> str:
        for side, name in enumerate(self.sides):
            if position.stones(side) == 0:
                return f"{name} has no stones"
        return f"{self.sides[position.player]} has no move"

    def render(self, position: Position, side: int = 0) -> str:
        """Always from White's side, as Fanorona diagrams are."""
        board, lines = position.board, []
        for index, cells in enumerate(self.diagram(position)):
            row = board.rows - 1 - index
            lines.append(f"{row + 1}  " + "[dim]───[/]".join(_MARKUP[cell] for cell in cells))
            if row:
                slants = (
                    "╲" if STRONG >> board.point(row, column) & 1 else "╱"
                    for column in range(board.columns - 1)
                )
                lines.append("   [dim]│" + "".join(f" {slant} │" for slant in slants) + "[/]")
        lines.append("   " + "   ".join(parsing.FILES[: board.columns]))
        counts = (f"{name} {position.stones(i).bit_count()}" for i, name in enumerate(self.sides))
        return "\n".join([*lines, "   " + ", ".join(counts)])

    def view(self, position: Position) -> Json:
        board = position.board

        def names(points: int) -> list[str]:
            return [parsing.point_name(board, point) for point in members(points)]

        def turn(path: Path) -> Json:
            chain, steps = position.begin_turn(), []
            for step in path:
                before, chain = chain, chain.step(step)
                steps.append(
                    {
                        "from": parsing.point_name(board, start_of(step)),
                        "to": parsing.point_name(board, end_of(step)),
                        "kind": parsing.LETTERS[kind_of(step)],
                        "captured": names(before.other ^ chain.other),
                    }
                )
            name = parsing.path_name(board, path)
            return {"move": name, "label": name, "steps": steps}

        return {
            "rows": board.rows,
            "columns": board.columns,
            "turn": position.player,
            "diagram": self.diagram(position),
            "stones": {
                name: side for side in (WHITE, BLACK) for name in names(position.stones(side))
            },
            "lines": [
                names(1 << start | 1 << end)
                for start in members(board.points)
                for end in members(neighbours(start) & board.points)
                if start < end
            ],
            "moves": [turn(path) for path in _paths(position)],
        }


def _paths(position: Position) -> list[Path]:
    return list(position.begin_turn().paths()) if position.outcome() is None else []


def _expanded(row: str, number: int) -> str:
    """A row with one character for each point."""
    if stray := re.search("[^WBwb.1-9]", row):
        raise PositionError(
            f"row {number} from the top has {stray[0]!r}: "
            "a point is W, B or a dot, and a digit from 1 to 9 is a run of empty points"
        )
    return re.sub("[1-9]", lambda run: "." * int(run[0]), row.upper())
