"""Weaker play, with the mistakes that people make, and variety in the opening.

A level looks less far ahead, misjudges moves that are close in value, and at the lowest levels
sometimes judges a move by how it looks, overlooking the reply.
"""

import random
from collections.abc import Callable, Sequence
from typing import NamedTuple

from plywise.games.chess.engine.root import MAX_ITERATIONS, PrincipalVariation
from plywise.games.chess.engine.scores import MATE_FOUND
from plywise.games.chess.rules import Position
from plywise.games.chess.rules.attacks import RANK_2, RANK_7
from plywise.games.chess.rules.pieces import MAX_MOVES
from plywise.jit import popcount


class Level(NamedTuple):
    depth: int
    candidates: int = 1
    error: int = 0
    """The most by which it overrates a move, in centipawns."""
    oversight: float = 0.0
    """The chance that it overlooks the replies to a move."""


LEVELS = {
    1: Level(depth=1, candidates=MAX_MOVES, error=260, oversight=0.3),
    2: Level(depth=1, candidates=MAX_MOVES, error=170, oversight=0.05),
    3: Level(depth=2, candidates=8, error=130),
    4: Level(depth=4, candidates=6, error=90),
    5: Level(depth=6, candidates=4, error=55),
    6: Level(depth=8, candidates=3, error=25),
    7: Level(depth=11),
}
FULL_STRENGTH = Level(MAX_ITERATIONS)
VARIED_OPENING = Level(MAX_ITERATIONS, candidates=4, error=30)
VARIED_PLIES = 6


def level_for(number: int | None, game: Sequence[Position], varied: bool) -> Level:
    """`game` is the positions so far, the present one last."""
    level = LEVELS.get(number or 0, FULL_STRENGTH)
    from_the_start = game[0].pawns == RANK_2 | RANK_7 and popcount(game[0].occupied) == 32
    if (
        varied
        and from_the_start
        and len(game) <= VARIED_PLIES
        and level.error < VARIED_OPENING.error
    ):
        return VARIED_OPENING._replace(depth=level.depth)
    # Against a bare king any error would only drag the game out.
    return Level(level.depth) if popcount(game[-1].theirs) == 1 else level


def misjudged(
    lines: list[PrincipalVariation],
    level: Level,
    static_score: Callable[[int], int],
    chance: random.Random,
) -> list[PrincipalVariation]:
    """The lines with the level's choice first. `static_score` values a move without its replies."""

    def impression(line: PrincipalVariation) -> float:
        overlooked = chance.random() < level.oversight
        return (
            static_score(line.moves[0]) if overlooked else line.score
        ) + level.error * chance.random()

    if lines[0].score >= MATE_FOUND:
        return lines
    choice = max(lines[: level.candidates], key=impression)
    return [choice, *(line for line in lines if line is not choice)]
