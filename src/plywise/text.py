"""Decodes users' text. Every file, upload and pasted position passes through here."""

import math
import re
import stat
from collections.abc import Iterator
from io import BufferedReader
from pathlib import Path

import charset_normalizer

from plywise.errors import InputError, LimitError

MAX_FILE_BYTES = 256 * 2**20
MAX_CHUNK_BYTES = 2**20

ENCODINGS = "utf_8 utf_16 utf_16_le utf_16_be utf_32 utf_32_le cp1252 cp1251 latin_1".split()
"""Those that players' programs write. Given all that it knows, the library misreads short files."""

_ODD_SPACES = re.compile("[\u00a0\u2000-\u200a\u202f\u205f\u3000]")
_INVISIBLE = re.compile("[\ufeff\u200b\u2060\x1a]")
_LINE_ENDS = re.compile("\r+\n|[\r\u2028\u2029]")
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def decode(data: bytes) -> str:
    """Tidy text from bytes in any of the ENCODINGS."""
    # Boards and moves look like noise to the library, so no reading is dropped for being untidy.
    readings = charset_normalizer.from_bytes(
        data, steps=1, chunk_size=2**20, threshold=math.inf, cp_isolation=ENCODINGS
    )
    # They come best first. But valid UTF-8 is never an accident, however odd its text, and Latin-1
    # differs from Windows-1252 only by control characters that nobody types.
    rank = {"utf_8": 0 if b"\0" in data else -1, "latin_1": 1}
    return tidy(str(min(readings, key=lambda reading: rank.get(reading.encoding, 0))))


def decode_lines(stream: BufferedReader, most: int) -> Iterator[str]:
    """The tidy lines of a stream, each as soon as its writer has paused at the end of a line."""
    pending = b""
    while chunk := stream.read1(MAX_CHUNK_BYTES):
        pending += chunk
        if len(pending) - pending.rfind(b"\n") > most + 1:
            raise LimitError(f"a line is over the limit of {most:,} bytes")
        if pending.rstrip(b"\0").endswith(b"\n"):
            yield from decode(pending).removesuffix("\n").split("\n")
            pending = b""
    if pending:
        yield from decode(pending).removesuffix("\n").split("\n")


def tidy(text: str) -> str:
    """Plain line ends and spaces, and no byte-order marks. Line numbers and columns are kept."""
    return _ODD_SPACES.sub(" ", _LINE_ENDS.sub("\n", _INVISIBLE.sub("", text)))


def one_line(text: str) -> str:
    """Tidy text with each run of white space made one space, and none at the ends."""
    return " ".join(tidy(text).split())


def printable(text: str) -> str:
    """Text that cannot steer a terminal."""
    return _CONTROLS.sub("\ufffd", text)


def quoted(text: str, most: int = 60) -> str:
    """A user's text, shortened and quoted for an error message."""
    return repr(text if len(text) <= most else text[: most - 1] + "…")


def read_bytes(path: Path, most: int = MAX_FILE_BYTES) -> bytes:
    """A file's content, or an error that says why it cannot be had."""
    try:
        status = path.stat()
        too_large = stat.S_ISREG(status.st_mode) and status.st_size > most
        with path.open("rb") as file:
            data = b"" if too_large else file.read(most + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror or error}") from error
    if too_large or len(data) > most:
        raise LimitError(f"{path} is over the limit of {most / 2**20:g} MB; split it into parts")
    return data


def read_text(path: Path, most: int = MAX_FILE_BYTES) -> str:
    """A file's content as tidy text."""
    return decode(read_bytes(path, most))
