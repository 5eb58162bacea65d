import io
import math

import chess.pgn
import chess.polyglot
import pytest
from helpers import plywise_cli
from hypothesis import given
from hypothesis import strategies as st

import plywise
from plywise import games
from plywise.base.judge import judge_of
from plywise.base.review import Problem
from plywise.game import Limit, Request
from plywise.games.chess import lichess
from plywise.games.chess.engine.scores import MATE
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
    assert (blunder.verdict, blunder.comment[:14]) == ("blunder", "loses a bishop")
    drop = 50 * (game.moves[7].advantage - blunder.advantage)
    assert blunder.accuracy == pytest.approx(103.1668 * math.exp(-0.04354 * drop) - 2.1669, abs=0.1)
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


def test_a_book_move_is_found_where_en_passant_is_pinned(tmp_path):
    board = chess.Board()
    for move in "e4 e5 f4 exf4 e5 Qe7 Nf3 d5".split():
        board.push_san(move)
    assert board.has_pseudo_legal_en_passant()
    assert not board.has_legal_en_passant()
    (tmp_path / "game.pgn").write_text(f"{chess.Board().variation_san(board.move_stack)} 5. h4 *")
    plywise.build_book(tmp_path / "game.pgn", tmp_path / "book.bin")
    found = plywise.analyse("chess", board.fen(), depth=2, book=tmp_path / "book.bin")
    assert (found.best, found.source) == ("h2h4", "book")


def test_one_blunder_in_three_moves_gives_lichess_low_accuracy():
    white, black = reviewed("1. e4 e5 2. Qh5 Nc6 3. Bc4 Nf6 4. Qxf7#").games[0].summary
    assert white["accuracy"] > 80
    assert black["accuracy"] == pytest.approx(21, abs=3)


@pytest.mark.parametrize(
    ("scores", "white", "black"),
    [  # The figures that lila's own tests expect, to within 5.
        ([15, 15], 100, 100),
        ([-900, -900], 10, 100),
        ([-900, 0], 10, 10),
        ([15] * 20 + [-900], 50, 100),
        ([15] * 21 + [900], 100, 50),
    ],
)
def test_a_players_accuracy_is_lichess(scores, white, black):
    scores = [lichess.START_SCORE, *scores]
    weights = lichess.volatilities(scores)
    for side, sign, expected in ((0, 1, white), (1, -1, black)):
        plies = range(side, len(weights), 2)
        moves = [lichess.move_accuracy(sign * scores[at], sign * scores[at + 1]) for at in plies]
        assert lichess.player_accuracy(moves, weights[side::2]) == pytest.approx(expected, abs=5)


def test_accuracy_does_not_see_past_ten_pawns():
    assert lichess.move_accuracy(MATE - 3, 1000) == 100


@pytest.mark.parametrize(
    ("best", "played", "verdict"),
    [
        (MATE - 1, 700, "blunder"),
        (MATE - 1, 701, "mistake"),
        (MATE - 1, 999, "mistake"),
        (MATE - 1, 1000, "inaccuracy"),
        (MATE - 1, 2 - MATE, "blunder"),
        (MATE - 1, MATE - 9, None),
        (-700, 2 - MATE, "blunder"),
        (-701, 2 - MATE, "mistake"),
        (-1000, 2 - MATE, "inaccuracy"),
        (8 - MATE, 2 - MATE, None),
        (300, MATE - 9, None),
    ],
)
def test_the_verdict_on_a_mate_depends_on_the_lead_without_it(best, played, verdict):
    assert lichess.mate_verdict(best, played) == verdict


@pytest.mark.parametrize(
    ("fen", "move", "verdict", "comment"),
    [
        ("7k/6pp/8/n7/8/8/6PP/1R5K w - - 0 1", "g3", "blunder", "misses mate in 1"),
        ("7k/6pp/8/8/8/8/R5PP/1Q5K w - - 0 1", "g3", "inaccuracy", "misses mate in 1"),
        ("7k/6pp/p7/8/7n/8/6PP/1R5K b - - 0 1", "a5", "blunder", "allows mate in 1"),
        ("7k/8/6K1/8/8/8/8/1R6 w - - 0 1", "Rb2", None, ""),
    ],
)
def test_the_review_and_the_judge_agree_on_mates(fen, move, verdict, comment):
    (judged,) = reviewed(f'[FEN "{fen}"]\n\n{move} *').games[0].moves
    position, request = plywise.position("chess", fen), Request(Limit(depth=6))
    retried = judge_of(games.find("chess")).assess(position, move, request)
    assert (judged.verdict, judged.comment) == (verdict, comment)
    assert (retried.verdict, retried.comment) == (verdict, comment)
