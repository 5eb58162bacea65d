import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plywise import InputError, LimitError, StorageError, paths, text

WORDS = "1. e4 {Réti's idea}\n\n2. c4\n"
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "latin-1"]


class Trickle(io.RawIOBase):
    """A pipe that hands over a few bytes at a time."""

    def __init__(self, data, size):
        self.data, self.size = io.BytesIO(data), size

    def readable(self):
        return True

    def readinto(self, room):
        chunk = self.data.read(self.size)
        room[: len(chunk)] = chunk
        return len(chunk)


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_every_encoding_and_line_end_gives_the_same_text(encoding, line_end):
    data = WORDS.replace("\n", line_end).replace(" ", "\u00a0").encode(encoding)
    assert text.decode(data) == WORDS
    for size in (4, 5, 1000):
        assert (
            list(text.decode_lines(io.BufferedReader(Trickle(data, size)), 99))
            == WORDS.splitlines()
        )


@pytest.mark.bounds
@given(st.binary())
def test_any_bytes_become_text_that_is_safe_to_print(data):
    shown = text.printable(text.decode(data))
    assert "\r" not in shown
    assert b"\x1b" not in shown.encode()


def test_a_file_or_line_that_is_too_long_or_missing_is_refused(tmp_path):
    (tmp_path / "long").write_bytes(b"x" * 101)
    with pytest.raises(LimitError):
        text.read_text(tmp_path / "long", 100)
    with pytest.raises(LimitError):
        list(text.decode_lines(io.BufferedReader(io.BytesIO(b"x" * 101)), 100))
    with pytest.raises(InputError, match="cannot read"):
        text.read_text(tmp_path / "absent")


@pytest.mark.parametrize(
    ("fault", "raised"),
    [(KeyboardInterrupt(), KeyboardInterrupt), (OSError(28, "Full"), StorageError)],
)
def test_a_write_that_fails_leaves_the_old_file_and_nothing_else(tmp_path, fault, raised):
    def write_half():
        with paths.atomic_file(tmp_path / "kept") as file:
            file.write(b"half")
            raise fault

    paths.write_atomically(tmp_path / "kept", "old")
    with pytest.raises(raised):
        write_half()
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("kept", "old")]
