import json

import pytest
from games.mnk.boards import notation_of, random_position
from hypothesis import given
from hypothesis import strategies as st

from plywise import games
from plywise.errors import (
    IllegalMoveError,
    InputError,
    MalformedMoveError,
    MoveError,
    PositionError,
)

pytestmark = pytest.mark.bounds
TICTACTOE = games.find("tictactoe").notation


def test_just_the_positions_that_games_reach_are_read():
    reached, level = set(), {TICTACTOE.start()}
    while level:
        reached |= level
        level = {one.play(move) for one in level for move in TICTACTOE.legal(one)}
    read = set()
    for number in range(3**9):
        marks = "".join(".XO"[number // 3**cell % 3] for cell in range(9))
        try:
            read.add(TICTACTOE.read(f"{marks[:3]}/{marks[3:6]}/{marks[6:]}"))
        except PositionError:
            continue
    assert read == reached
    assert len(read) == 5478


@pytest.mark.parametrize(
    "text",
    ["x.o/.x./...", " X . O / . X . / . . . ", "X.O\r\n.X.\r\n\r\n...\r\n", "\ufeffX1O/1X1/3/"],
)
def test_untidy_boards_are_read(text):
    assert TICTACTOE.format(TICTACTOE.read(text)) == "X.O/.X./..."


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "needs 3 rows"),
        (".../.../.../...", "needs 3 rows"),
        ("X./.../...", "row 1, 'X.', has 2 cells"),
        (".../..../...", "row 2, '....', has more than 3"),
        ("X0./.../...", "row 1 has '0'"),
        ("O../.../...", "X starts"),
        ("XXX/OOO/...", "both X and O"),
        ("XXX/OO./O..", "O has moved after X"),
    ],
)
def test_a_bad_board_is_refused_with_its_reason(text, words):
    with pytest.raises(PositionError, match=words):
        TICTACTOE.read(text)


def test_two_lines_that_no_one_move_makes_are_refused():
    with pytest.raises(PositionError, match="no single last move"):
        notation_of((4, 4, 3)).read("XXX./O.OO/XXX./O..O")


def test_a_position_made_by_hand_is_refused():
    with pytest.raises(PositionError, match="no game reaches"):
        TICTACTOE.check(TICTACTOE.start()._replace(empty=400))


def test_a1_is_at_the_bottom_left():
    start = TICTACTOE.start()
    assert TICTACTOE.format(start.play(TICTACTOE.parse_move(start, " A1 "))) == ".../.../X.."
    assert TICTACTOE.name(start, 2) == "c3"


@pytest.mark.parametrize(
    ("board", "move", "error", "words"),
    [
        (".../.X./...", "b2", IllegalMoveError, "already taken by X"),
        (".../.X./...", "d1", IllegalMoveError, "a1 to c3"),
        (".../.X./...", "a0", IllegalMoveError, "off the board"),
        (".../.X./...", "22", MalformedMoveError, "such as b2"),
        ("XXX/OO./...", "a1", IllegalMoveError, "over"),
    ],
)
def test_a_bad_move_is_refused_with_its_reason(board, move, error, words):
    with pytest.raises(error, match=words):
        TICTACTOE.parse_move(TICTACTOE.read(board), move)


@pytest.mark.parametrize("size", ["23,3,3", "0,3,3", "3,3,4", "3,3,0", "3,3", "a,b,c", "-3,3,3"])
def test_a_bad_size_is_refused(size):
    with pytest.raises(InputError):
        games.find(f"mnk:{size}")


def test_the_view_holds_the_board_the_moves_and_the_winning_line():
    view = json.loads(json.dumps(TICTACTOE.view(TICTACTOE.read("XX./OO./XO."))))
    assert view["cells"][1] == ["O", "O", "."]
    assert view["moves"][0] == {"move": "c3", "label": "c3", "row": 0, "column": 2}
    won = TICTACTOE.view(TICTACTOE.read("XXX/OO./..."))
    assert (won["line"], won["moves"]) == ([[0, 0], [0, 1], [0, 2]], [])


@given(st.integers(1, 22), st.integers(1, 22), st.integers(1, 6), st.integers(0, 30))
def test_positions_and_moves_are_read_as_they_are_written(rows, columns, k, stones):
    size = rows, columns, min(k, max(rows, columns))
    notation, position = notation_of(size), random_position(size, stones, 0)
    assert notation.read(notation.format(position)) == position
    for move in notation.legal(position)[::17]:
        assert notation.parse_move(position, notation.name(position, move)) == move


@given(st.text("XOxo./\n 01239ab٣", max_size=14) | st.text(max_size=12))
def test_any_text_is_read_or_refused_cleanly(text):
    try:
        TICTACTOE.check(TICTACTOE.read(text))
    except PositionError:
        pass
    try:
        assert TICTACTOE.parse_move(TICTACTOE.start(), text) in range(9)
    except MoveError:
        pass
