"""Where the games of a match start: positions from a file, random moves, or both."""

import random
from collections.abc import Callable, Mapping
from pathlib import Path

from plywise import text
from plywise.base.game_type import GameType
from plywise.base.session import Session
from plywise.errors import InputError

USUAL_PLIES = 4
TRIES_A_LENGTH = 20


def read_openings(
    game: GameType, path: Path, wanted: int, seed: int, say: Callable[[str], None]
) -> list[str]:
    """Up to `wanted` of a file's positions, in an order that depends on the seed alone."""
    lines = [
        (number, line.strip())
        for number, line in enumerate(text.read_text(path).split("\n"), 1)
        if line.strip() and not line.lstrip().startswith("#")
    ]

    def fault(line: str) -> str | None:
        try:
            over = game.notation.result(game.notation.read(line))
        except InputError as error:
            return str(error)
        return f"the game is already over ({over.reason})" if over else None

    if len(lines) > 1 and (why := fault(lines[0][1])) and not fault(lines[1][1]):
        say(f"{path}, line {lines.pop(0)[0]}: taken for a title, since it is no opening: {why}")
    if not lines:
        raise InputError(f"{path} holds no openings; write one position a line")
    random.Random(seed).shuffle(lines)
    for number, line in sorted(lines[:wanted]):
        if why := fault(line):
            raise InputError(f"{path}, line {number}: {why}")
    return [line for _, line in lines[:wanted]]


def play_opening(
    game: GameType, start: str | None, plies: int, seed: int, options: Mapping[str, object]
) -> Session:
    """A game after `plies` random moves, or after fewer if so many keep ending it."""
    chooser = random.Random(f"opening {seed}")
    for length in range(plies, 0, -1):
        for _ in range(TRIES_A_LENGTH):
            session = game.session(start, seed, options)
            while len(session.steps) < length and not session.result():
                session.apply(chooser.choice(session.opening_actions()))
            if not session.result():
                return session
    return game.session(start, seed, options)
