"""Decodes users' text. Every file, upload and pasted position passes through here."""

import codecs
import re
import stat
from collections.abc import Iterator
from io import BufferedReader
from pathlib import Path

from plywise.errors import InputError, LimitError

MAX_FILE_BYTES = 256 * 2**20

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_ODD_SPACES = re.compile("[\u00a0\u2000-\u200a\u202f\u205f\u3000]")
_INVISIBLE = re.compile("[\ufeff\u200b\u2060\x1a]")
_LINE_ENDS = re.compile("\r+\n|[\r\u2028\u2029]")
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def _as_windows_latin(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    byte = error.object[error.start : error.start + 1]
    return byte.decode("cp1252", "ignore") or byte.decode("latin-1"), error.start + 1


codecs.register_error("plywise-latin", _as_windows_latin)


def encoding_of(head: bytes) -> str:
    """The encoding that the first bytes of a file show."""
    for mark, encoding in _MARKS:
        if head.startswith(mark):
            return encoding
    even, odd = head[0:400:2], head[1:400:2]
    if odd.count(0) > 0.6 * len(odd) and 0 not in even:
        return "utf-16-le"
    if even.count(0) > 0.6 * len(even) and 0 not in odd:
        return "utf-16-be"
    return "utf-8"


def decode(data: bytes) -> str:
    """Tidy text from UTF-8, UTF-16, UTF-32 or Latin-1, or from UTF-8 and Latin-1 mixed."""
    encoding = encoding_of(data)
    return tidy(data.decode(encoding, "plywise-latin" if encoding == "utf-8" else "replace"))


def decode_lines(stream: BufferedReader, most: int) -> Iterator[str]:
    """The tidy lines of a stream, each as soon as it has arrived."""
    chunk = stream.read1()
    while 0 < len(chunk) < 4 and chunk[0] in b"\x00\xef\xfe\xff" and (more := stream.read1()):
        chunk += more
    encoding = encoding_of(chunk)
    errors = "plywise-latin" if encoding == "utf-8" else "replace"
    decoder = codecs.getincrementaldecoder(encoding)(errors)
    pending, after_return = "", False
    while chunk:
        if fresh := decoder.decode(chunk):
            pending += tidy(fresh.removeprefix("\n") if after_return else fresh)
            after_return = fresh.endswith("\r")
        *lines, pending = pending.split("\n")
        if len(pending) > most:
            raise LimitError(f"a line is over the limit of {most:,} characters")
        yield from lines
        chunk = stream.read1()
    if last := pending + tidy(decoder.decode(b"", final=True)):
        yield last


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
