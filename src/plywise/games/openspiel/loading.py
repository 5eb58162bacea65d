"""Finds one of OpenSpiel's games, or says why Plywise cannot play it."""

from __future__ import annotations

import difflib
import importlib.util
from functools import lru_cache

from plywise import text
from plywise.base.entry import OPPONENT, Entry
from plywise.base.game_type import GameType
from plywise.errors import InputError

_ABILITIES = {
    "notation": "plywise.games.openspiel.notation:OpenSpielNotation",
    "analyst": "plywise.games.custom.fallback:FallbackAnalyst",
    "external_engines": "plywise.games.openspiel.bots:OpenSpielBots",
}


@lru_cache(maxsize=64)
def find(name: str) -> GameType:
    """The game of "openspiel:NAME", where NAME may have parameters: "go(board_size=9)"."""
    if importlib.util.find_spec("pyspiel") is None:
        raise InputError("openspiel:NAME needs OpenSpiel: pip install 'plywise[openspiel]'")
    from plywise.games.openspiel import rules

    argument = name.partition(":")[2].strip()
    short, bracket, parameters = argument.partition("(")
    short = short.strip().lower().replace("-", "_")
    if short not in rules.known_names():
        close = difflib.get_close_matches(short, rules.known_names())
        advice = f"try {' or '.join(close)}" if close else "name one, as in openspiel:breakthrough"
        raise InputError(f"OpenSpiel has no game called {text.quoted(short)}; {advice}")
    argument = short + bracket + ",".join(part.strip() for part in parameters.split(","))
    game = rules.load(argument)
    lacks = (OPPONENT,) if game.num_players() == 1 else ()
    entry = Entry("openspiel", game.get_type().long_name, "", _ABILITIES, "NAME", lacks)
    return GameType(entry, argument)
