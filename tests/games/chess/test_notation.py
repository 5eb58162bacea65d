import chess
import pytest
from hypothesis import given
from hypothesis import strategies as st

import plywise
from plywise import games
from plywise.search.count import perft

pytestmark = pytest.mark.bounds

NOTATION = games.find("chess").notation
START = chess.STARTING_FEN
BUSY = "r3k2r/1P2ppbp/5n2/2pP4/1b6/2N5/4PPPP/R3K1NR w KQkq c6 0 12"


@pytest.mark.parametrize(
    "text",
    [
        f"\ufeff {START}\r\n",
        START.replace(" ", "\u00a0"),
        START.replace(" ", "\t").replace("\tw", "\tW"),
        START.removesuffix(" 0 1"),
        START.removesuffix("0 1") + 'bm e4; id "start";',
        f'[FEN "{START}"]',
        f"What would you play here? {START}. Thanks!",
        f"FEN:\n`{START}`\nWhite to move, mate in 2",
        f'[Event "Puzzle"]\n[SetUp "1"]\n[FEN "{START}"]\n\n*',
        f" +---+---+\n | r | n |\n\nFen: {START}\nKey: 8F8F01D4562F59FB\nCheckers:",
        f"https://lichess.org/analysis/standard/{START.replace(' ', '_')}?color=white",
        f"https://www.chess.com/analysis?fen={START.replace('/', '%2F').replace(' ', '+')}&flip=1",
        f"00a1B,{START},e2e4 e7e5,1500",
        f"12) {START.removesuffix(' 0 1')} 1. e4!",
    ],
)
def test_an_untidy_fen_is_the_same_position(text):
    assert NOTATION.format(NOTATION.read(text)) == START


@pytest.mark.parametrize(
    ("fen", "words"),
    [
        ("", "no FEN"),
        (f"Before: {START}\nAfter: {BUSY}", "2 different positions"),
        (f"position fen {START} moves e2e4", "without a list of moves"),
        (f"See {START.replace('KQkq', 'KQxq')} here", "8 ranks|castling"),
        ("8/8/8/8/8/8/8 w - -", "8 ranks"),
        ("k7/8/8/8/8/8/8/K8 w - -", "9 squares"),
        ("k7/8/8/8/8/8/8/8 w - -", "White has no king"),
        ("kK6/8/8/8/8/8/8/8 w - -", "next to each other"),
        ("k6P/8/8/8/8/8/8/K7 w - -", "pawn on h8"),
        ("k6R/8/8/8/8/8/8/K7 w - -", "Black is in check"),
        ("k7/8/8/8/8/8/8/K7 x - -", "w or b"),
        ("k7/8/8/8/8/8/8/K7 w K -", "castl"),
        ("k7/8/8/8/8/8/8/K7 w - e6", "e6"),
        ("k7/8/8/8/8/8/8/K7 w - - -1 1", "halfmove"),
        ("k7/8/8/8/8/1QQQQQQQ/1QQQQQQQ/7K b - -", "too many"),
    ],
)
def test_an_impossible_position_is_refused_with_the_reason(fen, words):
    with pytest.raises(plywise.PositionError, match=words):
        NOTATION.read(fen)


def test_a_position_built_from_wild_fields_is_refused():
    with pytest.raises(plywise.PositionError):
        plywise.analyse(NOTATION.start()._replace(low=-1), depth=1)


@given(
    st.lists(st.tuples(st.integers(0, len(BUSY)), st.sampled_from("pPkKqQrn18/ -ab36")), max_size=4)
)
def test_a_damaged_fen_is_refused_or_has_the_moves_of_python_chess(changes):
    text = BUSY
    for place, symbol in changes:
        text = text[:place] + symbol + text[place + 1 :]
    try:
        position = NOTATION.read(text)
    except plywise.PositionError:
        return
    board = chess.Board(NOTATION.format(position), chess960=bool(position.chess960))
    assert perft(position, 1).leaves == board.legal_moves.count()


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Nf3", "g1f3"),
        ("nf3", "g1f3"),
        ("Ngf3!?", "g1f3"),
        ("g1-f3", "g1f3"),
        ("0-0-0", "e1c1"),
        ("e1c1", "e1c1"),
        ("dxc6 e.p.", "d5c6"),
        ("bxa8=N", "b7a8n"),
        ("b7b8q", "b7b8q"),
    ],
)
def test_a_move_is_read_as_people_write_it(text, name):
    position = NOTATION.parse(BUSY)
    assert NOTATION.name(position, NOTATION.parse_move(position, text)) == name


@pytest.mark.parametrize(
    ("text", "error", "words"),
    [
        ("Ne4", plywise.IllegalMoveError, "pinned to the king by the bishop on b4"),
        ("O-O", plywise.IllegalMoveError, "knight on g1 is in the way"),
        ("Qd4", plywise.IllegalMoveError, "no queen"),
        ("b8", plywise.AmbiguousMoveError, "b8=Q"),
        ("hello", plywise.MalformedMoveError, "no chess move"),
    ],
)
def test_a_move_that_cannot_be_played_is_told_why(text, error, words):
    with pytest.raises(error, match=words):
        NOTATION.parse_move(NOTATION.parse(BUSY), text)
