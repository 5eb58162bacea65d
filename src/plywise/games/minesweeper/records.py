"""Game records: lines of "Tag: value", then one action a line. A file may hold several."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from plywise import text as texts

FORMAT = "1"

FIRST_LINE = re.compile(r"^[ \t]*game[ \t]*:[ \t]*minesweeper[ \t]*$", re.IGNORECASE | re.MULTILINE)
_TAG = re.compile(r"([A-Za-z][A-Za-z _-]{0,40}):(.*)")


@dataclass(frozen=True)
class Record:
    number: int
    line: int
    tags: dict[str, str] = field(default_factory=dict)
    actions: list[tuple[int, str]] = field(default_factory=list)
    """Each with its line."""
    repeated: list[str] = field(default_factory=list)
    """Tags that were given two different values."""


def write(tags: Mapping[str, str | None], actions: Sequence[str]) -> str:
    """Tags without a value are left out."""
    header = {"Game": "minesweeper", "Format": FORMAT} | dict(tags)
    lines = [f"{tag}: {texts.one_line(value)}" for tag, value in header.items() if value]
    return "\n".join([*lines, "", *actions, ""])


def read(text: str) -> Iterator[Record]:
    """Splits a file into games. Lines above the first game, and all after a "#", are comments."""
    record = None
    for number, line in enumerate(text.split("\n"), 1):
        line = texts.one_line(line)
        if FIRST_LINE.match(line):
            if record:
                yield record
            record = Record(record.number + 1 if record else 1, number)
        elif record is None:
            continue
        elif not record.actions and (tag := _TAG.fullmatch(line)):
            name = re.sub("[ _-]+", " ", tag[1].strip()).capitalize()
            if record.tags.setdefault(name, tag[2].strip()) != tag[2].strip():
                record.repeated.append(name)
        elif action := line.partition("#")[0].strip():
            record.actions.append((number, action))
    if record:
        yield record
