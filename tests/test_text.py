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
    for size in (4, 20, 1000):
        assert (
            list(text.decode_lines(io.BufferedReader(Trickle(data, size)), 999))
            == WORDS.splitlines()
        )


@pytest.mark.parametrize(
    "page",
    [
        '[White "{}"]\n[Black "Ben"]\n\n1. e4 e5 2. Nf3 Nc6 *\n',
        "Game: minesweeper\nPlayers: {}\n\nopen 0,0 @0\n",
        ('[White "{0}"]\n[Black "{0}"]\n\n' + "1. Nf3 Nf6 2. Ng1 Ng8 " * 20 + "*\n\n") * 50,
    ],
    ids=["pgn", "record", "long"],
)
@pytest.mark.parametrize(
    ("name", "code_page"),
    [
        ("Müller", "cp1252"),
        ("José Raúl “Capa”", "cp1252"),
        ("Þórhallsson", "latin-1"),
        ("Иванов", "cp1251"),
        ("Ботвинник М.", "cp1251"),
        ("丁立人 ♞", "utf-32"),
    ],
)
def test_a_name_survives_in_every_encoding_that_can_hold_it(page, name, code_page):
    for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", code_page):
        assert text.decode(page.format(name).encode(encoding)) == page.format(name), encoding


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("board", ["X.O/.X./...\n", "+---+---+\n| X | O |\n", "4453", ""])
def test_a_bare_board_is_text_too(board, encoding):
    assert text.decode(board.encode(encoding)) == board


@pytest.mark.parametrize("name", ["O’Kelly", "Šulc", "Tarrasch – Lasker", "Müller"])
def test_one_western_name_survives_among_many_plain_games(name):
    game = '[White "{}"]\n[Black "Ben"]\n\n1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Ba4 Nf6 5. O-O *\n\n'
    page = game.format("Ann") * 20 + game.format(name) + game.format("Ann") * 60
    assert text.decode(page.encode("cp1252")) == page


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
