"""Reads the position on the command line, or a list of them, and answers each in turn."""

import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import typer

from plywise import text
from plywise.base.foreign import naming_foreign_formats
from plywise.base.game_type import GameType
from plywise.cli.common import BAD_INPUT, INTERRUPTED, emit, note, safe, show
from plywise.errors import InputError, RulesError
from plywise.games.custom import loading

MAX_POSITION_BYTES = 2**20
_TITLE_ADVICE = " (if this line is a title, start it with #)"
_FILE_NAME = re.compile(r"\S*\w\.[A-Za-z]{3,4}")


def given_position(game: GameType, words: list[str] | None) -> Any:
    """The position that the arguments spell out, quoted or not, or that a file holds."""
    if not words:
        return game.notation.start()
    given = " ".join(words)
    if not os.path.isfile(given):
        try:
            return game.notation.read(given)
        except InputError:
            if not _FILE_NAME.fullmatch(given):
                raise
    data = text.read_bytes(Path(given), MAX_POSITION_BYTES)
    with naming_foreign_formats(given, data):
        try:
            return game.notation.read_file(data)
        except InputError as error:
            raise type(error)(f"{given}: {error}") from None


def for_each(
    game: GameType,
    words: list[str] | None,
    source: str | None,
    as_json: bool,
    answer: Callable[[Any], bool | None],
) -> None:
    """Calls `answer` with each position. It prints, and returns True if Ctrl-C cut it short."""
    if source is None:
        with loading.blaming_rules():
            answer(given_position(game, words))
        return
    if words:
        raise InputError("give either a position or --positions, not both")
    failed, number = False, 0
    for number, line in _lines(source):
        if not as_json:
            show(f"[bold]{safe(line)}[/]")
        try:
            with loading.blaming_rules():
                if answer(game.notation.read(line)):
                    raise typer.Exit(INTERRUPTED)
        except (InputError, RulesError) as error:
            failed = True
            # Skipping a title unasked would hide a bad first position, and shift every answer.
            told = f"line {number}: {error}" + _TITLE_ADVICE * (number == 1 and " " in line)
            if as_json:
                emit({"error": told, "line": number})
            else:
                note(f"Error: {told}")
    if number == 0 and source != "-":
        raise InputError(f"{source} holds no positions; write one on each line")
    if failed:
        raise typer.Exit(BAD_INPUT)


def _lines(source: str) -> Iterator[tuple[int, str]]:
    """The numbered lines that are neither blank nor comments."""
    with ExitStack() as stack:
        try:
            stream: Any = (
                sys.stdin.buffer if source == "-" else stack.enter_context(open(source, "rb"))
            )
        except OSError as error:
            raise InputError(f"cannot read {source}: {error.strerror}") from None
        numbered = enumerate(text.decode_lines(stream, MAX_POSITION_BYTES), 1)
        for number, line in numbered:
            if line.strip() and not line.lstrip().startswith("#"):
                yield number, line.strip()
