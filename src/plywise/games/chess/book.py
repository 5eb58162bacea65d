"""Builds a Polyglot opening book from PGN files."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from plywise import paths, text
from plywise.base.review import Problem
from plywise.errors import InputError, LimitError
from plywise.game import Json, Progress, whole_number
from plywise.games.chess import polyglot
from plywise.games.chess.records import reader

USUAL_PLIES = 20
MAX_PLIES = 200
_WEIGHTS = {"1-0": (1, 3), "0-1": (3, 1), "1/2-1/2": (2, 2), "*": (2, 2)}
"""What a game adds to a move of Black's and of White's: 3 for a win, 2 for a draw, 1 for a loss."""

_File = str | os.PathLike[str]


@dataclass(frozen=True)
class Book:
    """What was built."""

    path: str
    games: int
    positions: int
    moves: int
    problems: list[Json]
    """Each with `file`, `message`, `game` and `line`."""

    def to_json(self) -> Json:
        return dict(vars(self))


def build_book(
    files: _File | Iterable[_File],
    output: _File,
    *,
    plies: int = USUAL_PLIES,
    min_games: int = 1,
    progress: Progress | None = None,
) -> Book:
    """Writes the moves of the games' first `plies` that were played in `min_games` or more."""
    whole_number("plies", plies, 1, MAX_PLIES)
    whole_number("min-games", min_games, 1, 10**9)
    sources = [Path(file) for file in ([files] if isinstance(files, str | os.PathLike) else files)]
    target = Path(output)
    if target.exists() and any(source.exists() and source.samefile(target) for source in sources):
        raise InputError(f"{target} is one of the PGN files; choose another name for the book")
    weights: Counter[tuple[int, int]] = Counter()
    played: Counter[tuple[int, int]] = Counter()
    games, problems = 0, []
    for source in sources:
        for record in _read(source, progress):
            if isinstance(record, Problem):
                problems.append({"file": str(source), **vars(record)})
                continue
            games += 1
            entries = _entries(record, plies)
            weights.update(entries)
            played.update(entries.keys())
    if not games:
        reason = f": {problems[0]['file']}: {problems[0]['message']}" if problems else ""
        raise InputError(f"there is no game to build a book from{reason}")
    kept = {entry: weight for entry, weight in weights.items() if played[entry] >= min_games}
    if not kept:
        raise InputError(f"no move was played in {min_games:,} games; lower min-games")
    paths.write_atomically(target, polyglot.encoded(kept))
    return Book(str(target), games, len({key for key, _ in kept}), len(kept), problems)


def _read(source: Path, progress: Progress | None) -> Iterator[reader.PgnGame | Problem]:
    content = text.read_text(source)
    if not reader.evidence(content):
        yield Problem("it holds no PGN")
        return
    lines = content.count("\n") + 1
    try:
        for record in reader.read(content):
            yield record
            if progress and isinstance(record, reader.PgnGame):
                progress(source.name, record.raw.line, lines)
    except LimitError as error:
        raise LimitError(f"{source}: {error}") from None


def _entries(record: reader.PgnGame, plies: int) -> dict[tuple[int, int], int]:
    board, weights = record.start.copy(), _WEIGHTS[reader.result_of(record.raw)]
    entries = {}
    for move in record.moves[:plies]:
        if not move:
            break
        entries[polyglot.entry_of(board, move)] = weights[board.turn]
        board.push(move)
    return entries
