"""The board for a terminal."""

from plywise.games.backgammon.position import Position
from plywise.games.backgammon.rules.board import BAR, POINTS, Side
from plywise.games.backgammon.rules.stakes import CENTRED, OFFERED

SIDES = ("White", "Black")

_MARKS = ("O", "X")
_STYLES = ("bold bright_yellow", "bold bright_cyan")
_HEIGHT = 5
_HALF = POINTS // 2
_QUARTER = POINTS // 4


def _stacks(near: Side, far: Side, side: int) -> list[tuple[int, int]]:
    """The player and the number of checkers on each of the near side's points."""
    return [
        (side, near.on(index)) if near.on(index) else (1 - side, far.on(POINTS - 1 - index))
        for index in range(POINTS)
    ]


def _cell(player: int, count: int, height: int) -> str:
    if count <= height:
        return "[dim]  ·[/]" if height == 0 else "   "
    mark = str(count) if height == _HEIGHT - 1 and count > _HEIGHT else _MARKS[player]
    return f"[{_STYLES[player]}]{mark:>3}[/]"


def _row(cells: list[str], middle: str, edge: str = "│") -> str:
    left, right = "".join(cells[:_QUARTER]), "".join(cells[_QUARTER:])
    return f"{edge}{left} {edge}{middle} {edge}{right} {edge}"


def _caption(position: Position, player: int) -> str:
    side = position.sides()[player]
    facts = f"{side.pips()} pips" + (f", {side.off()} off" if side.off() else "")
    return f"  [{_STYLES[player]}]{_MARKS[player]} {SIDES[player]}[/]: {facts}"


def _stakes(position: Position) -> str:
    cube, terms = position.cube, position.terms
    if terms.length:
        told = f"Match to {terms.length}: {SIDES[0]} {terms.score[0]}, {SIDES[1]} {terms.score[1]}"
    else:
        told = "Money game" + ", Jacoby rule" * terms.jacoby + ", beavers" * terms.beavers
    if terms.crawford or terms.limit == 1:
        return f"{told}. {'Crawford game' if terms.crawford else 'No cube'}."
    holder = "in the middle" if cube.owner == CENTRED else f"with {SIDES[cube.owner]}"
    return f"{told}. Cube at {cube.value}, {holder}."


def _to_do(position: Position) -> str:
    name, dice = SIDES[position.turn], position.dice()
    if position.outcome() is not None:
        return ""
    if position.cube.offer == OFFERED:
        return f"{name} doubles to {2 * position.cube.value}."
    return f"{name} to play [bold]{dice[0]}-{dice[1]}[/]." if dice else f"{name} on roll."


def rendered(position: Position, side: int) -> str:
    """Rich markup, with the home of `side` at the bottom right.

    The points are numbered for whoever acts next, as that player's plays are written.
    """
    near, far = position.sides().swapped() if side else position.sides()
    stacks = _stacks(near, far, side)

    def half(points: range, player: int, waiting: int) -> list[str]:
        labels = [index + 1 if position.actor() == side else POINTS - index for index in points]
        numbers = _row([f"{label:>3}" for label in labels], "   ", " ")
        rows = [
            _row(
                [_cell(*stacks[index], height) for index in points],
                _cell(player, waiting, height) if waiting else "   ",
            )
            for height in range(_HEIGHT)
        ]
        rows[0] += _caption(position, 1 - player)
        return [numbers, *rows]

    top = half(range(_HALF, POINTS), side, near.on(BAR))
    bottom = half(range(_HALF - 1, -1, -1), 1 - side, far.on(BAR))
    middle = _row(["   "] * _HALF, "bar") + f"  [dim]Numbered for {SIDES[position.actor()]}[/]"
    return "\n".join([*top, middle, *reversed(bottom), f"{_stakes(position)} {_to_do(position)}"])


def diagram(position: Position) -> list[str]:
    """Two rows of points as player 0 sees them, with the bar between the halves of each.

    As in an XGID, A is one of player 0's checkers, B two, and so on; player 1's are lower case.
    """
    near, far = position.sides()

    def letter(player: int, count: int) -> str:
        return chr(ord("Aa"[player]) + count - 1) if count else "."

    def row(points: str, waiting: str) -> str:
        return points[:_QUARTER] + waiting.replace(".", "|") + points[_QUARTER:]

    letters = "".join(letter(*stack) for stack in _stacks(near, far, 0))
    return [
        row(letters[_HALF:], letter(0, near.on(BAR))),
        row(letters[_HALF - 1 :: -1], letter(1, far.on(BAR))),
    ]
