import pytest
from games.minesweeper.plain import GAME, analyse, scattered
from hypothesis import given
from hypothesis import strategies as st

from plywise.errors import InputError, LimitError, PositionError
from plywise.games.minesweeper.rules import Position

pytestmark = pytest.mark.bounds

NOTATION = GAME.notation
TIDY = "01../01F./.... 3"
MBF = bytes([4, 3, 0, 2, 3, 0, 1, 2])


@pytest.mark.parametrize(
    "text",
    [
        "01??/01F?/???? 3",
        "01xx/01fX/hHhH  3",
        "01.. 01F. .... 3",
        "01..,01F.,....,3",
        "01..|01F.|....|3",
        "01../01F./..../ 3",
        "01..\n01F.\n....\n3\n",
        "01..\r\n\r\n01F.\r\n....\u00a03",
        "\ufeff0 1 ? ?\n0 1 F ?\n? ? ? ?\nMines: 3",
        "0\t1\t.\t.\n0\t1\tF\t.\n.\t.\t.\t.\n3 mines",
        "0,1,x,x\n0,1,F,x\nx,x,x,x\n3",
        "0;1;.;.\n0;1;F;.\n.;.;.;.\n3",
        "|0|1|.|.|\n|0|1|F|.|\n|.|.|.|.|\n3",
        "mines=3\n01..\n01F.\n....",
        "My game of 12/05/2024\n\n01..\n01F.\n....\n3",
        "4x3x3\n01HH\n01FH\nHHHH\n",
        "Saved game\r\n4X3X3\r\n01hh\r\n01fh\r\nhhhh",
        "4x3x3/01HH/01FH/HHHH",
    ],
)
def test_untidy_text_gives_the_tidy_position(text):
    assert NOTATION.format(NOTATION.read(text)) == TIDY


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "latin-1"])
def test_a_file_may_be_in_any_usual_encoding(encoding):
    data = "Démineur\r\n4x3x3\r\n01HH\r\n01FH\r\nHHHH".encode(encoding)
    assert NOTATION.format(NOTATION.read_file(data)) == TIDY


def test_a_first_row_that_looks_like_a_header_is_a_row():
    assert NOTATION.read("1x2x1/xxxxx 2").grid == ("1.2.1", ".....")


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("", "no board"),
        ("01../01../....", "total of mines is missing"),
        ("...\n111\n000", "'000' reads as a row"),
        ("01../01./.... 3", "'01.' has 3 cells, but the first row has 4"),
        ("01..\n01z.\n....\n3", r"line 2: 'z' at \(1,2\)"),
        ("0l..\n01..\n....\n3", r"line 1: 'l' at \(0,1\)"),
        ("09../.... 3", r"'9' at \(0,1\)"),
        ("0\u0661../.... 3", r"at \(0,1\) is no cell"),
        ("../.. 5", "cannot hold 5 mines"),
        ("../.. -1", "cannot hold -1 mines"),
        ("3x4x3\n01HH\n01FH\nHHHH", "header says 3x4x3 .* 3 rows of 4 cells"),
        ("4x3x3\n01HH\n01FH", "header says 4x3x3 .* 2 rows"),
        ("4x3x3\n01HH\n01FH\nHHHH\nmines: 4", "both 3 and 4"),
        ("*./.. 2", "every mine or none"),
        ("*2/.. 1", r"the 2 at \(0,1\) touches 1 mine"),
    ],
)
def test_malformed_text_is_refused_with_the_cause(text, complaint):
    with pytest.raises(PositionError, match=complaint):
        NOTATION.read(text)


@pytest.mark.parametrize("text", ["." * 256 + " 1", "./" * 256 + ". 1", "." * 2_000_000])
def test_a_board_past_the_limit_is_refused(text):
    with pytest.raises(LimitError):
        NOTATION.read(text)


@pytest.mark.parametrize(
    ("grid", "mines"), [((), 0), (("..", "."), 1), (("9.",), 1), (("é.",), 1), (("..",), 1.0)]
)
def test_a_program_cannot_build_a_malformed_position(grid, mines):
    with pytest.raises(PositionError):
        Position(grid, mines)


def test_an_mbf_file_lists_columns_before_rows():
    position = NOTATION.read_file(MBF)
    assert NOTATION.format(position) == "...*/..../.*.. 2"
    assert NOTATION.write_file(position, ".MBF") == MBF


@pytest.mark.parametrize(
    ("data", "complaint"),
    [
        (MBF[:-1], "8 bytes, not 7"),
        (MBF[:-2] + bytes([3, 0]), "mine 2 .* listed twice"),
        (MBF[:-2] + bytes([4, 0]), "mine 2 .* off a board of 4x3x2"),
    ],
)
def test_a_damaged_mbf_file_is_refused(data, complaint):
    with pytest.raises(PositionError, match=complaint):
        NOTATION.read_file(data)


def test_an_mbf_file_is_written_only_when_every_mine_is_known():
    assert NOTATION.write_file(NOTATION.read("1.. 1"), ".mbf") == bytes([3, 1, 0, 1, 1, 0])
    with pytest.raises(InputError, match="only 0 of the 3"):
        NOTATION.write_file(NOTATION.read(TIDY), ".mbf")


def test_analysis_exports_the_position(tmp_path):
    analyse(TIDY, depth=1, export=tmp_path / "board.mine")
    assert (tmp_path / "board.mine").read_text() == "4x3x3\n01HH\n01FH\nHHHH\n"


@given(st.integers(0, 999), st.integers(1, 6), st.integers(1, 6), st.floats(0, 1))
def test_what_is_written_is_read_back(seed, rows, columns, share):
    position = scattered(seed, rows, columns, seed % (rows * columns + 1), share)
    assert NOTATION.read(NOTATION.format(position)) == position
    for suffix in (".mine", ".txt"):
        assert NOTATION.read_file(NOTATION.write_file(position, suffix)) == position


@given(st.text("0123489.xF*/ \n,;:mines-", max_size=24).map(str.encode) | st.binary(max_size=12))
def test_any_file_is_read_or_refused(data):
    try:
        position = NOTATION.read_file(data)
    except InputError:
        return
    assert NOTATION.read(NOTATION.format(position)) == position


@pytest.mark.parametrize("name", ["jsm-beginner", "jsm-expert"])
def test_jsminesweepers_files_agree_with_each_other_and_are_written_alike(reference_data, name):
    files = {
        s: (reference_data / "minesweeper" / (name + s)).read_bytes() for s in (".mine", ".mbf")
    }
    shown, layout = (NOTATION.read_file(data) for data in files.values())
    NOTATION.check(shown.marked(layout.cells("*"), "*"))
    assert NOTATION.write_file(shown, ".mine").split() == files[".mine"].split()
    assert NOTATION.write_file(layout, ".mbf") == files[".mbf"]
