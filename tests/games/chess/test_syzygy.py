import random

import chess
import chess.syzygy
import pytest

import plywise
from plywise.games.chess.engine.syzygy import files, indexing
from plywise.games.chess.engine.syzygy.probe import MISSING, probe_wdl
from plywise.games.chess.notation.boards import from_board


@pytest.fixture(scope="module")
def folder(reference_data):
    return reference_data / "chess/syzygy"


def random_board(name, chance):
    """A legal position with a table's men, for either colour."""
    while True:
        white, black = chance.sample(name.split("v"), 2)
        men = map(chess.Piece.from_symbol, white + black.lower())
        board = chess.Board(None)
        board.set_piece_map(dict(zip(chance.sample(range(64), len(name) - 1), men, strict=True)))
        board.turn = chance.random() < 0.5
        if board.is_valid():
            return board


def test_the_leading_groups_have_the_published_sizes():
    assert [indexing.leading_pieces(men).max() + 1 for men in (2, 3)] == [462, 31332]
    assert indexing.LEADING_PAWN_SIZE[:2].tolist() == [[6, 6, 6, 6], [252, 180, 108, 36]]


def test_a_table_of_one_value_is_probed_for_either_colour(tmp_path):
    header = "71e8235d 31 00 66 44 ee 00"  # Split by side; the order; K, R and k; padding.
    (tmp_path / "KRvK.rtbw").write_bytes(bytes.fromhex(f"{header} 8004 8000"))
    tables = files.load([tmp_path / "KRvK.rtbw"])
    expected = {
        "7k/8/8/8/8/8/R7/K7 w": 2,
        "7K/8/8/8/8/8/r7/k7 w": -2,
        "7k/7R/8/8/8/8/8/K7 b": 0,
        "7k/8/8/8/8/8/Q7/K7 w": MISSING,
    }
    assert {fen: probe_wdl(tables, plywise.position("chess", fen)) for fen in expected} == expected
    found = plywise.analyse("chess", "7k/8/8/8/8/n7/R7/K7 w", depth=3, syzygy=tmp_path)
    assert (found.best, found.value, found.tbhits > 0) == ("a2a3", 199.99, True)


def test_every_table_agrees_with_python_chess(folder):
    paths, chance = sorted(folder.glob("*.rtbw")), random.Random(1)
    tables = files.load(paths)
    assert len(paths) == 35
    with chess.syzygy.open_tablebase(folder) as theirs:
        for board in (random_board(path.stem, chance) for path in paths for _ in range(60)):
            assert probe_wdl(tables, from_board(board)) == theirs.probe_wdl(board), board.fen()


def test_en_passant_can_decide(folder):
    tables, values = files.load(list(folder.iterdir())), []
    with chess.syzygy.open_tablebase(folder) as theirs:
        for square in ("-", "b3"):
            board = chess.Board(f"8/8/8/8/pP6/8/8/k6K b - {square} 0 1")
            values.append(probe_wdl(tables, from_board(board)))
            assert values[-1] == probe_wdl.plain(tables, from_board(board))
            assert values[-1] == theirs.probe_wdl(board)
    assert values[1] == 2


def test_five_men_that_win_by_a_trade_are_scored_as_won(folder):
    fen = "8/8/1k1r4/8/8/8/6PK/3R4 w - - 0 1"
    found = plywise.analyse("chess", fen, depth=6, syzygy=folder)
    assert (found.best, found.source, found.tbhits > 0) == ("d1d6", "search", True)
    assert found.value > 199 > plywise.analyse("chess", fen, depth=6).value


def test_a_mate_by_a_capture_is_preferred_to_the_tables(folder):
    assert plywise.analyse("chess", "n6k/8/6K1/8/8/8/1P6/R7 w", depth=6, syzygy=folder).mate == 1


@pytest.mark.bounds
def test_a_damaged_table_is_refused_or_survived(folder, tmp_path):
    whole, chance = (folder / "KRvKP.rtbw").read_bytes(), random.Random(2)
    path, refused = tmp_path / "KRvKP.rtbw", 0
    for _ in range(40):
        data = bytearray(whole[: chance.choice([len(whole)] * 9 + [5000])])
        for _ in range(chance.choice([1, 30])):
            data[int(len(data) * chance.random() ** 6)] = chance.randrange(256)
        path.write_bytes(data)
        try:
            tables = files.load([path])
        except plywise.InputError:
            refused += 1
            continue
        for _ in range(20):
            assert -2 <= probe_wdl(tables, from_board(random_board("KRvKP", chance))) <= MISSING
    assert 0 < refused < 40
