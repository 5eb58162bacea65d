import random

import chess
import numpy as np
import pytest

import plywise
from plywise import jit
from plywise.games.chess.evaluate import nnue, weights
from plywise.games.chess.evaluate.nnue import NetworkWeights, Nnue
from plywise.games.chess.notation.boards import from_board
from plywise.games.chess.rules.pieces import LETTERS
from plywise.learning.weights import Weights

MIDDLEGAME = "r1bq1rk1/pp2bppp/2n1pn2/3p4/2PP4/2N2N2/PP2BPPP/R1BQ1RK1 w - - 0 9"


@jit.kernel
def correction(network, position):
    return network.correction(position)


def random_weights(units, largest=60):
    draw = np.random.default_rng(units).integers
    return NetworkWeights(
        draw(-largest, largest + 1, (nnue.FEATURES + 1, units), np.int16),
        draw(-nnue.MAX_OUTPUT_WEIGHT, nnue.MAX_OUTPUT_WEIGHT + 1, (2 * units + 1, 2), np.int16),
    )


def loaded(chosen):
    network = Nnue()
    network.set_weights(chosen)
    return network


def full_refresh(chosen, board, summary):
    """The network from its definition, in 64 bits, on python-chess's board."""
    activations, (own, other) = [], np.split(chosen.hidden[768:-1].astype(np.int64), 2)
    same, opposite = (
        ((summary[0] + way * summary[1])[:, None] * (own + way * other) // 128).sum(axis=0)
        + len(own) // 2
        for way in (1, -1)
    )
    for side in (board.turn, not board.turn):
        flip = (0 if side else 56) ^ (7 if chess.square_file(board.king(side)) < 4 else 0)
        rows = [
            128 * (LETTERS.index(man.symbol().lower()) - 1) + 64 * (man.color == side) + (at ^ flip)
            for at, man in board.piece_map().items()
        ]
        sums = chosen.hidden[[*rows, -1]].sum(axis=0, dtype=np.int64) + same
        activations += [*(sums + (opposite if side == board.turn else -opposite)).clip(0, 255)]
    full = len(board.piece_map()) / 32
    output = np.rint((1 - full) * chosen.output[:, 0] + full * chosen.output[:, 1])
    total = np.square([*activations, 255]) @ output.astype(np.int64)
    return int(np.floor(170 * total / (255**2 * 256) + 0.5))


def wandering(start, chance, seen):
    """A random game that favours the special moves, with null moves and moves taken back."""
    board = start.copy()
    for _ in range(150):
        moves = list(board.legal_moves)
        special = {"castling": board.is_castling, "en passant": board.is_en_passant}
        special["promotion"] = lambda move: move.promotion
        rare = [(name, move) for name, test in special.items() for move in moves if test(move)]
        if board.move_stack and (not moves or chance.random() < 0.1):
            board.pop()
        elif rare:
            name, move = chance.choice(rare)
            seen.add((name, board.chess960))
            board.push(move)
        elif chance.random() < 0.03 and not board.is_check():
            board.push(chess.Move.null())
        else:
            pawns = [move for move in moves if board.piece_type_at(move.from_square) == chess.PAWN]
            board.push(chance.choice(moves + 2 * pawns))
        if chance.random() < 0.7:
            yield board


@pytest.mark.portable
@pytest.mark.bounds
@pytest.mark.parametrize(("units", "largest"), [(32, 60), (80, nnue.MAX_HIDDEN_WEIGHT)])
def test_incremental_updates_equal_a_full_refresh(units, largest):
    chosen, chance, seen, values = random_weights(units, largest), random.Random(4), set(), set()
    network = loaded(chosen)
    starts = [
        chess.Board(MIDDLEGAME),
        chess.Board("r3k2r/pppppppp/8/8/8/8/PPPPPPPP/R3K2R w KQkq -"),
    ]
    starts += [chess.Board("rk4r1/pppppppp/8/8/8/8/PPPPPPPP/RK4R1 w KQkq -", chess960=True)]
    for start in [*starts, chess.Board.from_chess960_pos(77)] * 3:
        for board in wandering(start, chance, seen):
            network.summary[chance.randrange(2), chance.randrange(6)] = chance.randint(-99, 99)
            value = correction(network, from_board(board))
            assert value == full_refresh(chosen, board, network.summary), board.fen()
            values.add(value)
    assert len(seen) == 6
    assert len(values) > 100


@pytest.mark.portable
@pytest.mark.parametrize("sign", [1, -1])
def test_the_largest_weights_do_not_overflow(sign):
    chosen, board = random_weights(nnue.MAX_HIDDEN), chess.Board()
    chosen.hidden[:], chosen.output[:] = nnue.MAX_HIDDEN_WEIGHT, sign * nnue.MAX_OUTPUT_WEIGHT
    network = loaded(chosen)
    network.summary = nnue.MAX_SUMMARY
    assert correction(network, from_board(board)) == full_refresh(chosen, board, network.summary)


def test_mirror_images_have_one_value():
    network, board = loaded(random_weights(32)), chess.Board(MIDDLEGAME)
    images = board, board.mirror(), board.transform(chess.flip_horizontal)
    assert len({correction(network, from_board(image)) for image in images}) == 1


def saved(path, network):
    Weights(weights.built_in()._replace(network=network).to_arrays()).write(path)
    return path


def test_a_search_uses_the_network_of_its_weights_file_in_both_modes(tmp_path):
    path = saved(tmp_path / "net.npz", random_weights(32))
    fast, slow = (
        plywise.analyse("chess", MIDDLEGAME, depth=2, weights=path, compiled=compiled)
        for compiled in (True, False)
    )
    assert (fast.nodes, fast.value) == (slow.nodes, slow.value)
    assert fast.value != plywise.analyse("chess", MIDDLEGAME, depth=2).value


def test_a_network_that_could_overflow_is_refused(tmp_path):
    path = saved(tmp_path / "net.json", random_weights(4, largest=2000))
    with pytest.raises(plywise.InputError, match="within ±990"):
        plywise.analyse("chess", depth=1, weights=path)
