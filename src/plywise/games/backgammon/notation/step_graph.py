"""A turn checker by checker, so that a board can offer each step without knowing the rules."""

from plywise.game import Json
from plywise.games.backgammon.notation.plays import Hop, hops_of, play_name
from plywise.games.backgammon.position import successors
from plywise.games.backgammon.rules.board import Board, stored
from plywise.games.backgammon.rules.movegen import (
    DIE_BITS,
    HIGH_DIE,
    LOW_DIE,
    open_points,
    played,
    sources,
)


def hop_json(hop: Hop) -> Json:
    return {"from": hop.start, "to": hop.end, "hit": hop.hit}


def step_graph(start: Board, roll: int) -> list[Json]:
    """Every state of a turn that can be finished legally, the untouched board first.

    Each has its `steps`, which name the `next` state, and the play's name as `move` if it is whole.
    """
    plays, boards = successors(start, roll)
    legal = {stored(row).swapped(): play for row, play in zip(boards, plays.tolist(), strict=True)}
    landings = open_points(start)
    nodes: list[Json] = [{}]
    numbers: dict[tuple[Board, tuple[int, ...]], int | None] = {}

    def node_of(board: Board, dice: tuple[int, ...]) -> Json | None:
        steps, stuck = [], True
        for die in dict.fromkeys(dice):
            left = dice[1:] if die == dice[0] else dice[:1]
            movable = sources(board.mover, landings, die)
            for source in range(movable.bit_length())[::-1]:
                if movable >> source & 1:
                    step, stuck = source << DIE_BITS | die, False
                    if number := number_of(played(board, step).swapped(), left):
                        hop = hops_of(board, step)[0]
                        steps.append(hop_json(hop) | {"die": die, "next": number})
        if stuck and board in legal:
            return {"steps": [], "move": play_name(start, legal[board])}
        return {"steps": steps, "move": None} if steps else None

    def number_of(board: Board, dice: tuple[int, ...]) -> int | None:
        if (board, dice) not in numbers:
            node = node_of(board, dice)
            numbers[board, dice] = len(nodes) if node else None
            if node:
                nodes.append(node)
        return numbers[board, dice]

    high, low = int(HIGH_DIE[roll]), int(LOW_DIE[roll])
    nodes[0] = node_of(start, (high,) * 4 if high == low else (high, low)) or {}
    return nodes
