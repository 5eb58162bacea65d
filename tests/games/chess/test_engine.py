import chess
import chess.syzygy
import pytest

import plywise
from plywise import games
from plywise.game import Limit, Request
from plywise.games.chess.evaluate import Evaluator, kpk, weights

FOOLS_MATE = "rnbqkbnr/pppp1ppp/8/4p3/6P1/5P2/PPPPP2P/RNBQKBNR b KQkq - 0 2"
MIDDLEGAME = "r1bq1rk1/pp2bppp/2n1pn2/3p4/2PP4/2N2N2/PP2BPPP/R1BQ1RK1 w - - 0 9"
MOST_MOVES = "R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - - 0 1"


def test_the_textbook_player_looks_three_moves_ahead_and_mates():
    found = plywise.analyse("chess", FOOLS_MATE, algorithm="alphabeta")
    assert found.best == "d8h4"
    assert plywise.analyse("chess", algorithm="alphabeta").depth == 3


@pytest.mark.parametrize(("piece", "pawns"), [("P", 1), ("N", 3), ("B", 3.25), ("R", 5), ("Q", 9)])
def test_the_textbook_counts_material(piece, pawns):
    assert plywise.position("chess", f"7k/8/8/8/8/8/2{piece}5/K7 w - -").evaluate() == pawns


def test_the_textbook_breaks_ties_by_material_open_to_capture():
    attacking = plywise.position("chess", "7k/8/8/r7/8/1N6/8/2K5 w - -").evaluate()
    idle = plywise.position("chess", "7k/8/8/r7/8/2N5/8/2K5 w - -").evaluate()
    assert idle < attacking < idle + 0.25


def mates(board, moves):
    """Whether the side to move can force mate in so many, by brute force."""
    for move in board.legal_moves:
        board.push(move)
        forced = board.is_checkmate()
        if not forced and moves > 1 and not board.is_game_over():
            forced = True
            for reply in board.legal_moves:
                board.push(reply)
                forced = mates(board, moves - 1)
                board.pop()
                if not forced:
                    break
        board.pop()
        if forced:
            return True
    return False


@pytest.mark.parametrize(
    ("fen", "moves"),
    [
        (FOOLS_MATE, 1),
        (MOST_MOVES, 1),
        ("kbK5/pp6/1P6/8/8/8/8/R7 w - -", 2),
        ("4r2k/6pp/7N/3Q4/8/8/8/6K1 w - -", 2),
        ("7k/8/8/5K2/8/8/8/R7 w - -", 2),
    ],
)
def test_the_engine_finds_the_quickest_mate(fen, moves):
    assert mates(chess.Board(fen), moves)
    assert moves == 1 or not mates(chess.Board(fen), moves - 1)
    assert plywise.analyse("chess", fen, depth=8).mate == moves
    assert plywise.analyse("chess", fen, nodes=100_000).mate == moves


@pytest.mark.parametrize(
    ("fen", "move"),
    [
        ("rn3rk1/pbppq1pp/1p2pb2/4N2Q/3PN3/3B4/PPP2PPP/R3K2R w KQ -", "h5h7"),  # Lasker, 1912
        ("1r2k1r1/pbppnp1p/1b3P2/8/Q7/B1PB1q2/P4PPP/3R2K1 w - -", "a4d7"),  # Anderssen, 1852
    ],
)
def test_an_analysis_sees_a_queen_sacrifice_through_to_mate(fen, move):
    found = plywise.analyse("chess", fen, nodes=1_000_000)
    assert (found.best, found.mate is not None) == (move, True)


def test_a_proof_is_worth_one_and_a_mate_more_than_any_material():
    proof = plywise.solve("chess", "7k/8/8/5K2/8/8/8/R7 w - -")
    assert (proof.value, proof.plies) == (1, 3)
    mated = "R6k/8/6K1/8/8/8/8/8 b - -"
    assert plywise.solve("chess", mated).value == -1
    assert plywise.analyse("chess", mated).value < -100


def test_a_node_limit_is_kept_and_repeatable():
    first, second = (plywise.analyse("chess", MIDDLEGAME, nodes=30_000) for _ in range(2))
    assert first.nodes == second.nodes <= 30_000
    assert first.moves[0].line == second.moves[0].line


def test_several_lines_are_legal_distinct_and_in_order():
    found = plywise.analyse("chess", MIDDLEGAME, depth=8, top=4, threads=2)
    assert len({one.move for one in found.moves}) == 4
    assert [one.value for one in found.moves] == sorted(
        (m.value for m in found.moves), reverse=True
    )
    for one in found.moves:
        board = chess.Board(MIDDLEGAME)
        for move in one.line:
            board.push_uci(move)


def test_compiled_and_interpreted_searches_agree_node_for_node():
    fast, slow = (plywise.analyse("chess", MIDDLEGAME, depth=4, compiled=c) for c in (True, False))
    assert (fast.nodes, fast.value, fast.best) == (slow.nodes, slow.value, slow.best)


@pytest.mark.portable
def test_the_evaluation_is_the_same_for_either_colour():
    evaluator = Evaluator.of(weights.built_in())
    board = chess.Board(MIDDLEGAME)
    values = set()
    for move in board.legal_moves:
        board.push(move)
        pair = [plywise.position("chess", one.fen()) for one in (board, board.mirror())]
        assert evaluator.evaluate(pair[0]) == evaluator.evaluate(pair[1])
        values.add(evaluator.evaluate(pair[0]))
        board.pop()
    assert len(values) > 10


def test_a_losing_side_takes_the_repetition_that_the_history_offers():
    game = plywise.new_game("chess", "6nk/8/8/8/8/R7/8/KQ6 w - - 0 1")
    for move in ["Ra2", "Nf6", "Ra3", "Ng8", "Ra2", "Nf6", "Ra3"]:
        game.apply(move)
    assert plywise.analyse(game.position, depth=6).value < -5
    drawn = plywise.analyse(game.position, depth=6, history=game.history)
    assert (drawn.best, drawn.value) == ("f6g8", 0)


def test_the_fifty_move_rule_is_seen_coming():
    assert plywise.analyse("chess", "8/8/8/4k3/8/8/8/KQ6 w - - 98 80", depth=6).value == 0


@pytest.mark.parametrize(
    "fen",
    [
        "8/8/8/4k3/8/8/8/KQ6 w - -",
        "8/8/8/4k3/8/8/8/KR6 w - -",
        "8/8/8/4k3/8/8/8/KBB5 w - -",
        "8/8/8/4k3/8/8/8/KBN5 w - -",
        "kbn5/8/8/8/8/8/8/7K b - -",
        "4k3/8/8/8/8/8/3KP3/8 w - -",
    ],
)
def test_the_basic_endings_are_won_within_fifty_moves(fen):
    game, analyst = plywise.new_game("chess", fen), games.find("chess").analyst()
    while not game.result():
        game.apply(analyst.choose(game, Request(Limit(nodes=100_000))))
    assert game.result().reason == "checkmate"


def test_king_and_pawn_verdicts_are_those_of_the_tablebases(reference_data):
    checked = 0
    with chess.syzygy.open_tablebase(reference_data / "chess/syzygy") as tables:
        for number in range(0, 48 * 64 * 64 * 2, 97):
            pawn, king, lone, waiting = (
                8 + number // 8192,
                number // 128 % 64,
                number // 2 % 64,
                number % 2,
            )
            board = chess.Board(None)
            board.set_piece_map(
                {s: chess.Piece.from_symbol(p) for s, p in ((pawn, "P"), (king, "K"), (lone, "k"))}
            )
            board.turn = not waiting
            if len({pawn, king, lone}) == 3 and board.is_valid():
                assert kpk.pawn_wins(pawn, king, lone, waiting) == bool(tables.probe_wdl(board))
                checked += 1
    assert checked > 3000


def test_tablebases_decide_the_move_and_the_value(reference_data):
    folder, fen = reference_data / "chess/syzygy", "8/8/8/3k4/8/3r4/8/KQ6 w - -"
    found = plywise.analyse("chess", "8/8/2r5/3k4/8/8/8/KQ6 w - -", depth=2, syzygy=folder)
    assert found.source == "tablebase"
    assert found.value > 50
    assert plywise.analyse("chess", fen, depth=2, syzygy=folder).best == "b1d3"


def test_a_folder_without_tables_is_refused(tmp_path):
    with pytest.raises(plywise.InputError, match="no Syzygy tables"):
        plywise.analyse("chess", depth=1, syzygy=tmp_path)


def test_openings_vary_without_a_book():
    analyst, game = games.find("chess").analyst(), plywise.new_game("chess")
    firsts = {analyst.choose(game, Request(Limit(depth=6), seed=seed)) for seed in range(12)}
    assert len(firsts) > 1
