"""How a game declares itself: its name, options and abilities."""

from __future__ import annotations

import pkgutil
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

from plywise.errors import InputError
from plywise.game import MAX_HASH_MB


@dataclass(frozen=True)
class Option:
    """An option of one game: `--first-click` on the command line, `first_click` elsewhere."""

    name: str
    kind: type
    """bool (a flag), int, float, str or Path. A Path is never taken from a web request."""
    default: Any
    help: str
    commands: tuple[str, ...]
    """Which of analyse, solve, play, match, tree, review and train take it."""
    choices: tuple[str, ...] = ()
    bounds: tuple[float, float] | None = None
    selects_variant: bool = False
    """Its value joins the game's argument: `--rule renju` makes `gomoku` `gomoku:renju`."""

    def checked(self, value: Any) -> Any:
        """`value`, or its text, as this option's type."""
        label = self.name.replace("_", "-")
        if self.kind is bool and isinstance(value, str):
            value = {"true": True, "yes": True, "false": False, "no": False}.get(value.lower())
        try:
            converted = self.kind(value)
            exact = self.kind not in (bool, int) or isinstance(value, str) or converted == value
        except (TypeError, ValueError, OverflowError):
            exact = False
        if not exact:
            wanted = {bool: "true or false", int: "a whole number", float: "a number"}
            raise InputError(f"{label} must be {wanted.get(self.kind, 'text')}, not {value!r}")
        if self.choices:
            converted = converted.lower()
            if converted not in self.choices:
                raise InputError(f"{label} must be one of {', '.join(self.choices)}, not {value!r}")
        if self.bounds and not self.bounds[0] <= converted <= self.bounds[1]:
            least, most = self.bounds
            raise InputError(f"{label} must be from {least:,} to {most:,}, not {value}")
        return converted


_SEARCH_COMMANDS = ("analyse", "play", "match")
GENERIC_OPTIONS = (
    Option(
        "hash",
        int,
        None,
        "Size of the engine's table, in MB.",
        _SEARCH_COMMANDS,
        bounds=(1, MAX_HASH_MB),
    ),
    Option(
        "error_rate",
        float,
        1.0,
        "For expectimax: how often the opponent moves at random instead of well.",
        (*_SEARCH_COMMANDS, "tree"),
        bounds=(0, 1),
    ),
    Option(
        "exploration",
        float,
        1.4,
        "For mcts: the weight of UCB1's exploration term, in units of the largest score.",
        (*_SEARCH_COMMANDS, "tree"),
        bounds=(0, 1000),
    ),
    Option(
        "fallible",
        int,
        None,
        "For expectimax: the player who errs, 0 or 1, if not the opponent of the side to move.",
        ("analyse", "tree"),
        bounds=(0, 1),
    ),
)
"""Those of the generic searches, which every game of the Game protocol takes."""


def checked_options(
    owner: str, declared: Iterable[Option], given: Mapping[str, Any]
) -> dict[str, Any]:
    known = {option.name: option for option in declared}
    chosen = {name: value for name, value in given.items() if value is not None}
    for name in chosen.keys() - known.keys():
        takes = ", ".join(option.replace("_", "-") for option in known) or "none of its own"
        raise InputError(f"{owner} has no option {name.replace('_', '-')}; it takes {takes}")
    return {name: known[name].checked(value) for name, value in chosen.items()}


DEFAULT_LEVELS = ("Beginner", "Casual", "Club", "Expert", "Full strength")

GAME_TREE = "game_tree"
"""The ability of a game that follows the Game protocol: nothing is hidden, so it has a tree."""
OPPONENT = "opponent"
"""The ability of a game that seats two players."""


@dataclass(frozen=True)
class Entry:
    """A game's declaration. Its module imports nothing heavy, since `--help` reads them all."""

    name: str
    title: str
    sample: str
    """A position worth analysing, as `plywise games` shows it."""
    abilities: Mapping[str, str]
    """Ability to "module:Class". Each class is imported when first used and given the `GameType`.

    `notation` is required. `analyst` and `session` default to the generic ones. The others are the
    protocols in `plywise.base.abilities`.
    """
    argument: str = ""
    """What may follow a colon in the name, such as "ROWS,COLUMNS,K". The notation checks it."""
    lacks: tuple[str, ...] = ()
    """Which of GAME_TREE and OPPONENT it lacks. They need no class, and most games have both."""
    options: tuple[Option, ...] = ()
    levels: tuple[str, ...] = DEFAULT_LEVELS
    """Names of the playing strengths, weakest first. The last is full strength."""
    view: str = "plain"
    """The board view that the web app uses."""
    ratings: tuple[int, ...] = ()
    """The approximate Elo rating of each level, from the first, as far as they were measured."""

    @property
    def players(self) -> int:
        return 1 if OPPONENT in self.lacks else 2


_GENERIC = {
    "analyst": "plywise.base.analyst:Analyst",
    "session": "plywise.base.session:Session",
}


@dataclass(eq=False)
class Variant:
    """An entry with its argument: one game at one size."""

    entry: Entry
    argument: str = ""
    position_class: type | None = field(default=None, repr=False)
    start: Any = field(default=None, repr=False)
    """The class of a user's game, and the position from which it starts."""

    @property
    def name(self) -> str:
        return f"{self.entry.name}:{self.argument}" if self.argument else self.entry.name

    def selected(self, options: Mapping[str, object]) -> Self:
        """This game under those of the options that choose its rules."""
        words = self.argument.split(",") if self.argument else []
        for option in self.entry.options:
            if option.selects_variant and options.get(option.name) is not None:
                value = option.checked(options[option.name])
                implied = value == option.default and not set(words) & set(option.choices)
                # Two rules at once are for the notation to refuse.
                words += [] if implied or value in words else [value]
        argument = ",".join(words)
        return self if argument == self.argument else replace(self, argument=argument)

    def can(self, ability: str) -> bool:
        if ability in (GAME_TREE, OPPONENT):
            return ability not in self.entry.lacks
        return ability in self.entry.abilities or ability in _GENERIC

    def ability(self, ability: str) -> Any:
        """The class that gives this game an ability."""
        path = self.entry.abilities.get(ability) or _GENERIC.get(ability)
        if path is None:
            raise InputError(f"{self.name} has no {ability.replace('_', ' ')}")
        return pkgutil.resolve_name(path)

    def options(self, command: str, given: Mapping[str, Any] | None = None) -> dict[str, Any]:
        """The options given to a command, checked. Those that are None are left out."""
        declared = (*(GENERIC_OPTIONS if self.can(GAME_TREE) else ()), *self.entry.options)
        taken = [option for option in declared if command in option.commands]
        return checked_options(f"{command} {self.name}", taken, given or {})

    def option(self, options: Mapping[str, Any], name: str) -> Any:
        """One option's value, or its declared default."""
        if name in options:
            return options[name]
        return next(option.default for option in self.entry.options if option.name == name)
