import pytest
from games.mnk.boards import notation_of

from plywise import games
from plywise.errors import PositionError

GOMOKU = games.find("gomoku").notation


@pytest.mark.parametrize(
    "text",
    [
        "h8i9i7g9\n",
        "H8 I9 I7 G9",
        "h8, i9, i7, g9.",
        "h8-i9;i7/g9",
        "h 8\r\ni 9\r\ni 7\r\ng 9",
        "h08i09i07g09",
        "1. h8 i9 2. i7 g9 *",
        "1.h8 2.i9 3.i7! 4.g9?? 1-0",
        "1 h8 2 i9 3 i7 4 g9",
        "1) h8 1... i9 2) i7 {not a1} 2... g9 resign",
        '["h8", "i9", "i7", "g9"]',
        "X: h8 O: i9 X: i7 O: g9",
        "1. Black h8\n2. White i9\n3. B(i7)\n4. W(g9)",
        '[Event "Box 12"]\n[Black "a1"]\n\n1. h8 i9 2. i7 white 3. -- g9 1/2-1/2',
        "# game a1\nMoves: h8 i9 i7 swap g9",
        "https://example.org/board/#/h8i9i7g9",
    ],
)
def test_a_list_of_moves_is_the_position_after_them(text):
    assert GOMOKU.read(text) == GOMOKU.read("15/15/15/15/15/15/6O1O6/7X7/8X6/15/15/15/15/15/15")


@pytest.mark.parametrize(
    ("size", "text", "board"),
    [
        ((3, 3, 3), "b2a3c1", "O../.X./..X"),
        ((3, 3, 3), "b2/a3/c1", "O../.X./..X"),
        ((2, 15, 5), "o1 o2", "14O/14X"),
        ((1, 15, 5), "a1o1", "X13O"),
        ((12, 1, 3), "a1a12a11", "O/X/././././././././" + "./X"),
    ],
)
def test_every_size_reads_moves_and_tells_them_from_a_board(size, text, board):
    assert notation_of(size).read(text) == notation_of(size).read(board)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("h8 i9 h8", "move 3: h8 is already taken"),
        ("h8 p9", "move 2: p9 is off the board"),
        ("h8 pass i9", "move 2 is 'pass'"),
        ("1. h8 i9 2. i7 3. g9", "move 4 has the number 3"),
        ("8h 9i 7i", "move 1 has the number 8"),
        ("X h8 X i9", "the other side's turn"),
        ("h8 i9 1-0 h7", "after the result"),
        ("a1b1a2b2a3b3a4b4a5b5", "move 10: b5 cannot be played: the game is over"),
        ("7,7 8,8", "from 0 or from 1"),
        ("# h8", "neither a board nor a move"),
    ],
)
def test_a_bad_list_is_refused_at_its_move(text, words):
    with pytest.raises(PositionError, match=words):
        GOMOKU.read(text)
