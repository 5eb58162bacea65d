import io
import math

import chess.pgn
import chess.polyglot
import pytest
from helpers import plywise_cli
from hypothesis import given
from hypothesis import strategies as st

import plywise
from plywise.base.review import Problem
from plywise.games.chess.records import reader
from plywise.study.review import Upload

GAME = """[Event "Café open"]
[White "René"]
[Black "Zoë"]
[Result "0-1"]

1. e4 e5 2. Nf3 {develops} Nc6 (2... d6 3. d4) 3. Bc4 Bc5 4. O-O Nge7 5. Ba6 bxa6 0-1
"""
MOVES = "e2e4 e7e5 g1f3 b8c6 f1c4 f8c5 e1g1 g8e7 c4a6 b7a6".split()


def reviewed(data, **settings):
    data = data.encode() if isinstance(data, str) else data
    return plywise.review_games(Upload("game.pgn", data), depth=6, workers=1, **settings)


def read(text):
    items = list(reader.read(text))
    problems = [item for item in items if isinstance(item, Problem)]
    return [[move.uci() for move in one.moves] for one in items if one not in problems], problems


def test_a_blunder_is_marked_and_named_in_words():
    (game,) = reviewed(GAME).games
    blunder = game.moves[8]
    assert (game.players, [move.move for move in game.moves]) == (["René", "Zoë"], MOVES)
    assert (blunder.verdict, blunder.comment) == ("blunder", "loses a bishop")
    assert blunder.accuracy == pytest.approx(
        103.1668 * math.exp(-0.04354 * blunder.loss) - 2.1669, abs=0.01
    )
    assert game.summary[0]["accuracy"] < game.summary[1]["accuracy"]
    assert reviewed("1. f3 e5 2. g4 Qh4#").games[0].moves[2].comment == "allows mate in 1"


def test_annotated_pgn_keeps_comments_and_variations():
    game = chess.pgn.read_game(io.StringIO(reviewed(GAME, annotate=True).annotated))
    nodes = list(game.mainline())
    assert not game.errors
    assert [node.move.uci() for node in nodes] == MOVES
    assert "develops" in nodes[2].comments
    assert [move.uci() for move in nodes[2].variation(1).mainline_moves()] == ["d2d4"]
    assert chess.pgn.NAG_BLUNDER in nodes[8].nags
    assert all(node.eval() is not None for node in nodes)


@pytest.mark.parametrize(
    "data",
    [
        GAME.encode("utf-8-sig"),
        GAME.encode("utf-16"),
        GAME.encode("latin-1"),
        GAME.replace("\n", "\r\n").rstrip().encode(),
        GAME.replace("\n\n", "\n\n\n\n").replace(" 3. Bc4", "\n\n\n3. Bc4").encode(),
        GAME.replace("O-O", "0-0").replace(" Bc5", "\u00a0Bc5\t").encode(),
        f"My best games\n\n{GAME}".encode(),
    ],
)
def test_untidy_pgn_gives_the_tidy_result(data):
    review = reviewed(data)
    assert review.problems == []
    assert [(g.players, [move.move for move in g.moves]) for g in review.games] == [
        (["René", "Zoë"], MOVES)
    ]


def test_an_illegal_move_is_placed_and_the_other_games_are_still_reviewed():
    review = reviewed(GAME + "\n" + GAME.replace("Bc5", "Bc3") + "\n" + GAME)
    (problem,) = review.problems
    assert [len(game.moves) for game in review.games] == [10, 5, 10]
    assert (problem["game"], problem["line"]) == (2, 13)
    assert "move 3 of Black" in problem["message"]


def test_null_moves_and_set_up_positions_are_read():
    text = '[FEN "4k3/8/8/8/8/8/4P3/4K3 b - - 0 9"]\n\n9... -- 10. e4 Ke7 *'
    assert [move.move for move in reviewed(text).games[0].moves] == ["0000", "e2e4", "e8e7"]


def test_a_game_of_a_thousand_moves_is_reviewed_whole():
    text = " ".join(f"{2 * n + 1}. Nf3 Nf6 {2 * n + 2}. Ng1 Ng8" for n in range(500))
    review = plywise.review_games(Upload("long", text.encode()), depth=1, workers=1, annotate=True)
    assert len(review.games[0].moves) == 2000
    assert len(read(review.annotated)[0][0]) == 2000


def test_nesting_past_the_limit_is_refused():
    with pytest.raises(plywise.LimitError, match="nested"):
        reviewed("1. e4 " + "(1. d4 " * 300)


@pytest.mark.bounds
@given(
    st.lists(st.tuples(st.integers(0, len(GAME)), st.sampled_from('(){}[]";$.\n e4N-')), max_size=5)
)
def test_damaged_pgn_gives_legal_games_or_problems(changes):
    text = GAME
    for place, symbol in changes:
        text = text[:place] + symbol + text[place:]
    found, problems = read(text)
    assert found or problems
    for moves in found:
        board = chess.Board()
        for move in moves:
            board.push_uci(move)


def test_real_files_have_the_moves_that_python_chess_reads(reference_data):
    files = sorted((reference_data / "chess/pgn").glob("*.pgn"))
    assert len(files) > 8
    for path in files:
        text = path.read_text(encoding="utf-8-sig")
        ours, problems = read(text)
        if (variant := path.stem.split("-")[0]) in ("antichess", "crazyhouse"):
            assert (ours, variant in problems[0].message.lower()) == ([], True)
            continue
        stream = io.StringIO(text.replace("\n\n\n", "\n\n"))
        theirs = []
        while game := chess.pgn.read_game(stream):
            theirs.append([move.uci() for move in game.mainline_moves()])
        assert (ours, problems) == (theirs, []), path.name


def test_a_book_is_read_by_python_chess_and_played_from(tmp_path):
    (tmp_path / "games.pgn").write_text(GAME + "\n1. e4 c5 1-0\n\n1. a3 a6 0-1\n", encoding="utf-8")
    book = tmp_path / "book.bin"
    assert plywise_cli("book", tmp_path / "games.pgn", "-o", book, "--json").answer["games"] == 3
    board = chess.Board()
    with chess.polyglot.open_reader(book) as reader:
        assert [entry.move.uci() for entry in reader.find_all(board)] == ["e2e4", "a2a3"]
        for move in MOVES[:6]:
            board.push_uci(move)
        assert reader.find(board).move.uci() == "e1g1"
    found = plywise.analyse("chess", board.fen(), depth=2, book=book)
    assert (found.best, found.source) == ("e1g1", "book")
