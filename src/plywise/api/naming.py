"""Any game's position and moves as text, for an agent that would rather not read bitboards."""

from __future__ import annotations

from collections.abc import Hashable

from plywise import games
from plywise.errors import IllegalMoveError


def format_position(position: object) -> str:
    """The line that `plywise.position` reads back: a FEN in chess."""
    game, checked = games.resolve(position)
    return game.notation.format(checked)


def move_name(position: object, move: Hashable) -> str:
    """The name of one of `position.moves()`, as the commands print and read it."""
    game, checked = games.resolve(position)
    for code in game.notation.legal(checked):
        if game.notation.own_move(checked, code) == move:
            return str(game.notation.name(checked, code))
    raise IllegalMoveError(f"{move!r} is not one of the position's moves")
