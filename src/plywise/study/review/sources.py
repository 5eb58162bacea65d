"""Finds out which games a file holds, and reads their records."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from plywise import games as registry
from plywise import jobs
from plywise import text as texts
from plywise.base import record
from plywise.base.foreign import naming_foreign_formats
from plywise.base.game_type import GameType
from plywise.base.review import Converter, Evidence, Problem, Reviewer
from plywise.base.reviewer import reviewer_of
from plywise.errors import InputError, LimitError
from plywise.games.custom import loading
from plywise.games.custom.portable import PortableGame


class Upload(NamedTuple):
    """A file's content in place of its path."""

    name: str
    data: bytes


Source = str | os.PathLike[str] | Upload


def listed(sources: Source | Iterable[Source]) -> Iterable[Source]:
    return [sources] if isinstance(sources, str | os.PathLike | Upload) else sources


def name_of(source: Source) -> str:
    return source.name if isinstance(source, Upload) else str(Path(source))


def named_game(game: object) -> GameType | None:
    """The game that a caller names for its records: a name, a class or a position."""
    return None if game is None else registry.resolve(game)[0]


@dataclass(frozen=True)
class Part:
    """A file's records of one game. Nearly every file is one part."""

    name: str
    game: GameType
    options: Mapping[str, object]
    content: Path | str
    """A plain file is read again when needed, so that many of them do not fill the memory."""

    def _text(self) -> str:
        return texts.read_text(self.content) if isinstance(self.content, Path) else self.content

    def records(self) -> Iterator[object | Problem]:
        return reviewer_of(self.game).read(self._text(), self.options)

    def count(self) -> int:
        """A reviewer of a format that comes in large files offers `count`, quicker than reading."""
        reviewer = reviewer_of(self.game)
        if hasattr(reviewer, "count"):
            return int(reviewer.count(self._text()))
        return sum(not isinstance(one, Problem) for one in self.records())


def parts_of(source: Source, options: Mapping[str, object], named: GameType | None) -> list[Part]:
    """Each part has the options that its game takes. Raises InputError if there is no part."""
    name = name_of(source)
    data = source.data if isinstance(source, Upload) else texts.read_bytes(Path(source))
    if len(data) > texts.MAX_FILE_BYTES:
        raise LimitError(f"it is over the limit of {texts.MAX_FILE_BYTES // 2**20} MB")
    with naming_foreign_formats(name, data):
        converted = _converted(name, data)
        found = games_in(converted or texts.decode(data), named)
    # A pipe can be read only once.
    plain = not (isinstance(source, Upload) or converted or found[1:]) and Path(name).is_file()
    return [part_of(name, game, options, Path(name) if plain else text) for game, text in found]


def part_of(name: str, game: GameType, options: Mapping[str, object], content: Path | str) -> Part:
    game = game.selected(options)
    own = {option.name for option in game.entry.options if "review" in option.commands}
    checked = game.options("review", {key: options[key] for key in options.keys() & own})
    return Part(name, game, checked, content)


def check_options(parts: Sequence[Part], options: Mapping[str, object]) -> None:
    """An option that no part's game takes is refused in the first one's words."""
    taken = {name for part in parts for name in part.options}
    if parts:
        parts[0].game.options("review", {key: options[key] for key in options.keys() - taken})


def _having(ability: str) -> list[GameType]:
    """One game for each class that gives the ability."""
    entries = [entry for entry in registry.entries() if ability in entry.abilities]
    first = {entry.abilities[ability]: entry.name for entry in reversed(entries)}
    return [registry.built_in(entry.name) for entry in entries if entry.name in first.values()]


def _converted(name: str, data: bytes) -> str | None:
    converters: list[Converter] = [game.ability("converter")(game) for game in _having("converter")]
    return next(filter(None, (converter.convert(name, data) for converter in converters)), None)


def games_in(text: str, named: GameType | None = None) -> list[tuple[GameType, str]]:
    """Each game that a text records, with its share of the text."""
    if not text.strip():
        raise InputError("it is empty")
    tagged = record.by_game(text)
    if record.states_format(text):
        return [(_game_called(name, named), part) for name, part in tagged.items()]
    evidence = {game: reviewer_of(game).recognises(text) for game in _having("reviewer")}
    surest = max(evidence, key=evidence.__getitem__)
    if named and not tagged:
        # Any moves may be those of a game with no format, but not another game's whole file.
        own = reviewer_of(named).recognises(text) if named.can("reviewer") else Evidence.WEAK
        if own and (own == Evidence.CERTAIN or evidence[surest] < Evidence.CERTAIN):
            return [(named, text)]
    if tagged and evidence[surest] < Evidence.CERTAIN:
        try:
            return [(_game_called(name, named), part) for name, part in tagged.items()]
        except InputError:
            if not evidence[surest]:
                raise
    if not (evidence[surest] or named):
        raise InputError(
            "it holds no recorded game; Plywise reads PGN, backgammon's .mat and .sgf, Gomoku's "
            ".psq and .sgf, Minesweeper's .avf, .rmv and .evf, and every record that it writes"
        )
    return [(surest if evidence[surest] or not named else named, text)]


def _game_called(name: str, named: GameType | None) -> GameType:
    """The game of a `Game:` tag. Only the caller's own choice is ever a user's code."""
    class_name = name.rpartition(":")[2].strip()
    if named and (name == named.name or (named.position_class and class_name == named.entry.title)):
        return named
    openspiel = name.lower().startswith("openspiel:")  # Its parameters can name files to load.
    if not (openspiel or ".py" in name.lower()):
        try:
            return registry.built_in(name)
        except InputError:
            if ":" in name:
                raise  # Such as a board that is too large.
    if named:
        raise InputError(f"its game is {texts.quoted(name)}, not {named.entry.title}")
    wanted = class_name if class_name.isidentifier() else "CLASS"
    advice = f"if it is your own, add --game FILE.py:{wanted}"
    raise InputError(
        f"its game, {texts.quoted(name)}, is not built in, and a record never loads code; "
        + ("give that name with --game" if openspiel else advice)
    )


class _KeptReviewer:
    def __init__(self, game: GameType) -> None:
        self.reviewer = reviewer_of(game)

    def close(self) -> None:
        """A reviewer holds only memory."""


@contextmanager
def borrowed_reviewer(portable: PortableGame) -> Iterator[Reviewer]:
    """The game's reviewer, which a worker keeps from one job to the next."""
    game = portable.game
    key = ("review", game.name, portable.source)
    with loading.blaming_rules(), jobs.borrowed(key, lambda: _KeptReviewer(game)) as kept:
        yield kept.reviewer
