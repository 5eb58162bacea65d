"""Weaker play, with the mistakes that people make, and variety in the opening.

A level looks less far ahead, misjudges moves that are close in value, and at the lowest levels
sometimes judges a move by how it looks, overlooking the reply. Every error has a bound, so a level
is about as good from one move to the next. Levels use the classical evaluation, so that their
ratings hold when the network changes.
"""

import random
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from plywise.game import Request
from plywise.games.chess import HIGHEST_RATING, RATINGS
from plywise.games.chess.engine.root import MAX_ITERATIONS, PrincipalVariation
from plywise.games.chess.engine.scores import MATE_FOUND
from plywise.games.chess.rules import Position
from plywise.games.chess.rules.attacks import RANK_2, RANK_7
from plywise.games.chess.rules.pieces import MAX_MOVES
from plywise.jit import popcount


class Level(NamedTuple):
    depth: float
    """At 2.25, one position in four is searched to depth 3, and the others to depth 2."""
    candidates: int = 1
    error: int = 0
    """The most by which it overrates a move, in centipawns."""
    oversight: float = 0.0
    """The chance that it overlooks the replies to a move."""

    def depth_at(self, position: Position) -> int:
        return int(self.depth + position.key() % 1000 / 1000)


LEVELS = {
    1: Level(depth=1, candidates=MAX_MOVES, error=260, oversight=0.3),
    2: Level(depth=1, candidates=MAX_MOVES, error=170, oversight=0.05),
    3: Level(depth=2, candidates=8, error=130),
    4: Level(depth=4, candidates=6, error=90),
    5: Level(depth=6, candidates=4, error=55),
    6: Level(depth=8, candidates=3, error=25),
    7: Level(depth=11),
}
BY_RATING = dict(zip(RATINGS, LEVELS.values(), strict=True)) | {
    2500: Level(depth=17),
    HIGHEST_RATING: Level(depth=23),
}
FULL_STRENGTH = Level(MAX_ITERATIONS)
VARIED_OPENING = Level(MAX_ITERATIONS, candidates=4, error=30)
VARIED_PLIES = 6
MOST_OVERLOOKED = 450
"""In centipawns: an oversight may cost a piece, but not the queen."""


def handicap(request: Request) -> Level | None:
    """None at full strength. A rating overrides a level, and blends the two levels nearest it."""
    rating = request.options.get("elo")
    if rating is None:
        return LEVELS.get(request.level or 0)
    depth, candidates, error, oversight = (
        float(np.interp(rating, list(BY_RATING), values))
        for values in zip(*BY_RATING.values(), strict=True)
    )
    return Level(depth, round(candidates), round(error), oversight)


def level_for(request: Request, game: Sequence[Position], varied: bool) -> Level:
    """`game` is the positions so far, the present one last."""
    level = handicap(request) or FULL_STRENGTH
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
        score = line.score
        if chance.random() < level.oversight:
            hoped = static_score(line.moves[0])
            score = hoped if abs(hoped - score) <= MOST_OVERLOOKED else score
        return score + level.error * chance.random()

    if lines[0].score >= MATE_FOUND:
        return lines
    choice = max(lines[: level.candidates], key=impression)
    return [choice, *(line for line in lines if line is not choice)]
