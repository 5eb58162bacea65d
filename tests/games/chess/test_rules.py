import random

import chess
import pytest

import plywise
from plywise import games
from plywise.search.count import perft

pytestmark = pytest.mark.bounds

NOTATION = games.find("chess").notation
MOST_MOVES = "R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - - 0 1"


@pytest.mark.portable
@pytest.mark.parametrize(
    ("fen", "depth", "leaves"),
    [
        (chess.STARTING_FEN, 5, 4_865_609),
        ("r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -", 4, 4_085_603),
        ("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - -", 6, 11_030_083),
        (MOST_MOVES, 1, 218),
    ],
)
def test_perft_has_the_published_counts(fen, depth, leaves):
    assert plywise.count("chess", fen, depth=depth).leaves == leaves


@pytest.mark.portable
@pytest.mark.parametrize(("name", "game"), [("standard", "chess"), ("fischer", "chess960")])
def test_perft_matches_the_reference_suites(reference_data, name, game):
    lines = (reference_data / f"chess/perft/{name}.epd").read_text().splitlines()
    assert len(lines) >= 128
    for line in lines:
        fen, *counts = line.split(";")
        depth, leaves = max(
            (int(depth[1:]), int(leaves))
            for depth, leaves in map(str.split, counts)
            if int(leaves) < 1_000_000 or len(counts) == 1
        )
        assert perft(plywise.position(game, fen), depth).leaves == leaves, fen


def test_perft_matches_the_awkward_reference_counts(reference_data):
    checked = 0
    for line in (reference_data / "chess/perft/tricky.perft").read_text().splitlines():
        word, _, rest = line.partition(" ")
        if word == "epd":
            fen = rest
        elif word == "perft":
            depth, leaves = map(int, rest.split())
            assert plywise.count("chess960", fen, depth=depth).leaves == leaves, fen
            checked += 1
    assert checked > 20


@pytest.mark.parametrize("game", ["chess", "chess960"])
def test_random_games_agree_with_python_chess(game):
    notation, rng = games.find(game).notation, random.Random(1)
    for _ in range(8):
        shuffled = game == "chess960"
        board = chess.Board.from_chess960_pos(rng.randrange(960)) if shuffled else chess.Board()
        position = notation.parse(board.fen())
        while not (board.is_game_over() or board.halfmove_clock >= 100):
            named = {notation.name(position, move): move for move in notation.legal(position)}
            assert set(named) == {move.uci() for move in board.legal_moves}, board.fen()
            special = [
                m for m in board.legal_moves if board.is_castling(m) or board.is_en_passant(m)
            ]
            move = rng.choice(special or list(board.legal_moves))
            position = position.play(named[move.uci()])
            board.push(move)
            assert notation.format(position) == board.fen()
        assert (position.outcome() is not None) or board.is_fivefold_repetition()


@pytest.mark.parametrize(
    ("fen", "score", "reason"),
    [
        ("rnb1kbnr/pppp1ppp/8/4p3/6Pq/5P2/PPPPP2P/RNBQKBNR w KQkq - 1 3", -1, "checkmate"),
        ("7k/5Q2/6K1/8/8/8/8/8 b - - 0 1", 0, "stalemate"),
        ("7k/8/6K1/8/8/8/8/R7 b - - 100 90", 0, "fifty-move rule"),
        ("R6k/8/6K1/8/8/8/8/8 b - - 100 90", 1, "checkmate"),
        ("7k/8/6K1/8/8/8/8/N7 b - - 0 1", 0, "insufficient material"),
        ("b6k/8/6K1/8/8/8/8/7B b - - 0 1", 0, "insufficient material"),
    ],
)
def test_a_finished_game_reports_its_result(fen, score, reason):
    result = plywise.analyse("chess", fen).result
    assert (result.score, result.reason) == (score, reason)


@pytest.mark.parametrize("fen", ["1b5k/8/6K1/8/8/8/8/7B b - -", "n6k/8/6K1/8/8/8/8/7N b - -"])
def test_pieces_that_could_still_mate_play_on(fen):
    assert NOTATION.result(NOTATION.parse(fen)) is None


def test_the_third_repetition_draws():
    game = plywise.new_game("chess")
    for move in ["Nf3", "Nf6", "Ng1", "Ng8"] * 2:
        assert game.result() is None
        game.apply(move)
    assert game.result().reason == "threefold repetition"
