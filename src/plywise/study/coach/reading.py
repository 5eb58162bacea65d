"""Cuts files into pieces that workers can read side by side, and that never fill the memory."""

from __future__ import annotations

import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from plywise import text as texts
from plywise.base.coaching import GameFacts, coach_of
from plywise.base.game_type import GameType
from plywise.base.review import Problem
from plywise.errors import InputError, LimitError
from plywise.games.custom.portable import PortableGame
from plywise.study.review.archives import unpacked, unpacked_size
from plywise.study.review.sources import Part, Source, Upload, games_in, name_of, part_of, parts_of

PIECE_BYTES = 2**18
FILES_IN_PIECE = 100


@dataclass(frozen=True)
class Piece:
    source: Source
    size: int
    game: PortableGame | None
    """The game that the user named; or for a piece that was cut from a file, that file's."""
    lines_before: int | None = None
    """None for a whole file."""
    fault: str | None = None
    """Why the file, or the rest of it, cannot be had."""


@dataclass
class Reading:
    """What a piece holds. Its problems count games from the start of the piece."""

    name: str
    size: int = 0
    continues: bool = False
    """Whether it follows another piece of the same file."""
    games: list[tuple[GameFacts, Mapping[str, object]]] = field(default_factory=list)
    """Each with the options that its game takes."""
    problems: list[Problem] = field(default_factory=list)
    count: int = 0
    """Of its games, the bad ones too."""


def files_in(sources: Iterable[Source]) -> Iterator[Source]:
    """A folder stands for all the files under it that are not hidden."""
    for source in sources:
        if isinstance(source, Upload) or not Path(source).is_dir():
            yield source
            continue
        for path in sorted(Path(source).rglob("*")):
            hidden = any(name.startswith(".") for name in path.relative_to(source).parts)
            if path.is_file() and not hidden:
                yield path


def bundles(files: Iterable[Source], named: GameType | None) -> Iterator[list[Piece]]:
    """A job's worth at a time: part of a large file, or several small ones."""
    bundle: list[Piece] = []
    for source in files:
        for piece in _pieces_or_fault(source, named):
            bundle.append(piece)
            if len(bundle) == FILES_IN_PIECE or sum(one.size for one in bundle) > PIECE_BYTES / 2:
                yield bundle
                bundle = []
    if bundle:
        yield bundle


def _pieces_or_fault(source: Source, named: GameType | None) -> Iterator[Piece]:
    try:
        for file in unpacked(source):
            yield from _pieces(file, named)
    except (InputError, OSError) as error:
        yield Piece(Upload(name_of(source), b""), 0, None, fault=str(error))


def _pieces(source: Source, named: GameType | None) -> Iterator[Piece]:
    size, name = unpacked_size(source), name_of(source)
    if size > PIECE_BYTES and (cutting := _cutting(source, named)):
        game, lines = PortableGame(cutting[0]), 0
        for data in _cut(source, cutting[1]):
            yield Piece(Upload(name, data), len(data), game, lines)
            lines += data.count(b"\n")
        return
    if not (size or isinstance(source, Upload)):
        source = Upload(name, texts.read_bytes(Path(source)))  # A pipe is open only here.
    yield Piece(source, size, PortableGame(named) if named else None)


def _opened(source: Source) -> io.BufferedIOBase:
    return io.BytesIO(source.data) if isinstance(source, Upload) else Path(source).open("rb")


def _cutting(source: Source, named: GameType | None) -> tuple[GameType, re.Pattern[bytes]] | None:
    """A large file's game, and where that says that its files may be cut."""
    with suppress(InputError, OSError), _opened(source) as file:
        head = file.read(PIECE_BYTES)
        (game, _), *others = games_in(texts.decode(head[: head.rfind(b"\n") + 1]), named)
        boundary = coach_of(game).game_boundary
        if boundary and not others and boundary.search(head) and b"\0" not in head:
            return game, boundary
    return None


def _cut(source: Source, boundary: re.Pattern[bytes]) -> Iterator[bytes]:
    pending = bytearray()
    with _opened(source) as file:
        while block := file.read(PIECE_BYTES):
            end = max((found.end() for found in boundary.finditer(block)), default=0)
            if end:
                yield bytes(pending) + block[:end]
                pending.clear()
            pending += block[end:]
            if len(pending) > texts.MAX_FILE_BYTES:
                raise LimitError(f"no game ends within {texts.MAX_FILE_BYTES // 2**20} MB")
    yield bytes(pending)


def read_bundle(pieces: Sequence[Piece], options: Mapping[str, object]) -> list[Reading]:
    """Runs on a worker."""
    return [_read(piece, options) for piece in pieces]


def _read(piece: Piece, options: Mapping[str, object]) -> Reading:
    source, game = piece.source, piece.game.game if piece.game else None
    reading = Reading(name_of(source), piece.size, bool(piece.lines_before))
    if piece.fault:
        return replace(reading, problems=[Problem(piece.fault)])
    try:
        if piece.lines_before is None:
            parts = parts_of(source, options, game)
        else:
            assert game
            assert isinstance(source, Upload)
            text = "\n" * piece.lines_before + texts.decode(source.data)
            parts = [part_of(source.name, game, options, text)]
        for part in parts:
            read_part(part, reading)
        cut_and_faulty = piece.lines_before is not None and reading.problems
        reading.count = parts[0].count() if cut_and_faulty else len(reading.games)
    except InputError as error:
        reading.problems.append(Problem(str(error)))
    return reading


def read_part(part: Part, reading: Reading) -> None:
    """A game that was read only in part is left out, so that the mended file can bring it whole."""
    coach = coach_of(part.game)
    for record in part.records():
        if isinstance(record, Problem):
            reading.problems.append(record)
        elif getattr(record, "complete", True):
            reading.games.append((coach.facts(record), part.options))
        else:
            fault = reading.problems[-1]
            reading.problems[-1] = replace(
                fault, message=f"{fault.message}; this game is not stored"
            )


def renumbered(problem: Problem, games_before: int) -> Problem:
    """A piece's problem, with its game counted from the start of the file."""
    if problem.game is None:
        return problem
    number = problem.game + games_before
    message = re.sub(rf"^game {problem.game}\b", f"game {number}", problem.message)
    return replace(problem, message=message, game=number)
