"""Gomoku's own board, network, search and training."""

from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from games.mnk.boards import crowded, literal, random_position, sides_of, wins_by_fours

import plywise
from plywise import games, jit
from plywise.errors import InputError
from plywise.game import Limit, Request
from plywise.games.fanorona import weights as fanorona_weights
from plywise.games.mnk import RULES
from plywise.games.mnk.geometry import MAX_CELLS, NO_CELL
from plywise.games.mnk.gomoku import engine, network, selfplay, threat_search, training
from plywise.games.mnk.gomoku.patterns import DOUBLE, FIVE, FOUR
from plywise.learning import weights
from plywise.learning.weights import Weights
from plywise.search.engine.table import new_table

GOMOKU = games.find("gomoku")
NINE = (9, 9, 5)


def worker_of(position, net=None):
    net = net or network.load(network.SHIPPED)
    return engine.new_root(position, net, new_table(1), jit.Flag()).worker


def value_of(position, net=None):
    worker = worker_of(position, net)
    worker.network.pool(worker.board, worker.pooled[0])
    return worker.network.evaluate(position.player, worker.pooled[0], worker.hidden[0])


def fives(board, mark):
    return {point for point in board.empty() if board.wins(point, mark)}


@pytest.mark.parametrize("rule", RULES)
def test_each_cells_threats_are_those_of_the_literal_rules(rule):
    game, seen = games.find(f"gomoku:9,{rule}"), Counter()
    for seed in range(8):
        position = crowded(game, 30 + seed, seed, fours=seed % 2)
        board, rules = worker_of(position).board, literal(game, position)
        for side, mark in enumerate("XO"):
            standing = fives(rules, mark)
            for point in rules.empty():
                cell = 9 * point[0] + point[1]
                assert board.makes(cell, side, FIVE) == (point in standing)
                assert board.forbids(cell, side) == bool(side == 0 and rules.foul(point))
                if not standing:
                    gaps = len(fives(rules.after(point, mark), mark))
                    found = board.makes(cell, side, FOUR), board.makes(cell, side, DOUBLE)
                    assert found == (gaps > 0, gaps > 1)
                    seen[min(gaps, 2)] += 1
    assert min(seen[1], seen[2]) > 3


@pytest.mark.parametrize("rule", RULES)
def test_a_defence_is_left_out_only_if_a_double_follows(rule):
    game, threatened = games.find(f"gomoku:9,{rule}"), 0
    for seed in range(12):
        position = crowded(game, 17 + seed, seed)
        board, side, out = worker_of(position).board, position.player, np.empty(MAX_CELLS, int)
        if board.is_threatened(side, board.all_threats()):
            threatened += 1
            listed = set(out[: board.list_moves(side, board.all_threats(), out)].tolist())
            assert listed <= set(position.moves())
            for move in set(position.moves()) - listed:
                proof = game.analyst().solve(position.play(move), Request(Limit(nodes=10_000)))
                assert (proof.value, proof.plies) == (1, 3)
    assert threatened > 3


def test_a_win_by_threes_is_found_where_fours_alone_fail():
    analyst, found = games.find("gomoku:9").analyst(), 0
    for seed in range(40):
        position = random_position(NINE, 8, seed, spread=2)
        worker = worker_of(position)
        worker.threats_left = 30
        plies = threat_search.attack(worker, position.player, 0, 2, NO_CELL, NO_CELL)
        if plies and not wins_by_fours(NINE, *sides_of(position)):
            found += 1
            after = position.play(int(worker.pv[0, 0]))
            proof = analyst.solve(after, Request(Limit(nodes=5_000_000)))
            assert (proof.value, proof.plies < plies) == (-1, True)
    assert found > 3


def test_a_move_updates_the_networks_sum_exactly():
    position = crowded(games.find("gomoku:11,renju"), 20, 1)
    worker = worker_of(position)
    board, net, (before, updated, afresh) = worker.board, worker.network, worker.pooled[:3]
    for cell in list(position.moves())[::25]:
        net.pool(board, before)
        board.place(cell, cell % 2)
        net.update(board, cell, cell % 2, before, updated)
        net.pool(board, afresh)
        assert (updated == afresh).all()


def test_the_value_ignores_where_the_stones_are_on_a_board_of_any_size():
    places = [("gomoku:22", "j10k10k11l12j12"), ("gomoku:20x22", "k10k11j11i12i10")]
    first, turned = (value_of(plywise.position(*place)) for place in places)
    assert first == turned


def test_the_search_sees_the_network_that_training_fits(tmp_path):
    summary = plywise.train("gomoku", games=30, workers=1, folder=tmp_path)
    assert weights.read(Path(summary["weights"])).about["command"].endswith("--seed 0 --games 30")
    assert plywise.analyse("gomoku:20,renju", "k10", depth=2, weights=summary["weights"]).best

    trainer = training.GomokuTrainer(GOMOKU)
    trainer.prepare(np.random.default_rng(0))
    samples = np.zeros(2, selfplay.SAMPLE)
    samples["stones"][:, :5] = stones = [112, 113, 97, 82, 128]
    samples["count"], samples["best"], samples["value"] = (4, 5), 96, (0.5, -0.7)
    for _ in range(150):
        _, policy_loss = trainer.step(samples, 0.003)
    net, position = network.network_of(Weights(trainer.export())), GOMOKU.notation.start()
    values = [np.tanh(value_of(position := position.play(cell), net)) for cell in stones]
    assert values[3:] == pytest.approx([0.5, -0.7], abs=0.06)
    assert policy_loss < 0.5


def test_training_goes_on_from_a_file_without_changing_it(tmp_path):
    shipped, trainer = weights.read(network.SHIPPED), training.GomokuTrainer(GOMOKU)
    trainer.prepare(np.random.default_rng(0))
    trainer.take_up(shipped)
    assert all(np.array_equal(one, shipped.arrays[name]) for name, one in trainer.export().items())

    summary = plywise.train("gomoku", games=4, workers=1, folder=tmp_path, weights=network.SHIPPED)
    assert weights.read(Path(summary["weights"])).about["start"] == shipped.origin()


def test_every_legal_move_can_be_valued_and_the_block_comes_first():
    position = plywise.position("gomoku:9", "a1e5b1e6c1g7d1")
    moves = plywise.analyse("gomoku:9", position, depth=2, top=100).moves
    assert sorted(move.code for move in moves) == list(position.moves())
    assert moves[0].move == "e1"
    assert {(move.value, move.plies) for move in moves[1:]} == {(-1, 2)}


def test_the_shipped_weights_say_what_made_them():
    about = weights.read(network.SHIPPED).about
    assert about["command"].startswith("plywise train gomoku --seed 1 --weights")
    assert about["start"]["command"].startswith("plywise train gomoku --seed 0")
    assert int(about["commit"], 16)


def test_other_weights_and_other_boards_are_refused_by_name():
    with pytest.raises(InputError, match="not for gomoku"):
        plywise.analyse("gomoku", depth=1, weights=fanorona_weights.SHIPPED)
    with pytest.raises(InputError, match="one network serves every size"):
        plywise.train("gomoku:20", workers=1)
