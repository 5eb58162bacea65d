import csv
import json

import numpy as np
import pytest

import plywise
from plywise.games.chess.evaluate import Evaluator, nnue, terms, weights
from plywise.games.chess.evaluate.weights import ChessWeights
from plywise.games.chess.rules import Position
from plywise.games.chess.train import samples, selfplay, wdl
from plywise.games.chess.train.network import NetworkModel, column_shares, described
from plywise.games.chess.train.prior import prior
from plywise.games.chess.train.replay import Replay
from plywise.games.chess.train.texel import ClassicalModel
from plywise.learning.selfplay import Games

FOOLS_MATE = "rnbqkbnr/pppp1ppp/8/4p3/6P1/5P2/PPPPP2P/RNBQKBNR b KQkq - 0 2"
TOY = {"games": 10, "nodes": 100, "workers": 1, "seed": 77}


def played(numbers):
    return selfplay.play(100, Games(weights.classical().to_arrays(), 5, numbers, 0))


def write_version_1(path, table):
    arrays = {name: table[span].tolist() for name, span in terms.LAYOUT.items()}
    path.write_text(json.dumps({"format": "plywise-chess-weights-1"} | arrays))


def test_training_fits_better_than_its_start_and_resumes(tmp_path):
    whole = plywise.train("chess", folder=tmp_path / "whole", rounds=2, **TOY)
    plywise.train("chess", folder=tmp_path / "parts", rounds=1, **TOY)
    plywise.train("chess", folder=tmp_path / "parts", rounds=2, output=tmp_path / "b.json", **TOY)
    assert whole["error_after"] < whole["error_before"]
    assert whole["games"] == 20
    np.testing.assert_equal(
        *map(weights.read, (tmp_path / "whole/weights.json", tmp_path / "b.json"))
    )
    assert plywise.analyse("chess", FOOLS_MATE, depth=2, weights=tmp_path / "b.json").mate == 1


def test_a_game_does_not_depend_on_the_others_in_its_job():
    both, second = played(range(2)), played(range(1, 2))
    assert both["plies"][both["games"]["plies"][0] :].tobytes() == second["plies"].tobytes()


def test_a_target_blends_the_later_scores_with_the_result():
    game = plywise.new_game("chess")
    moves = []
    for name in ("f3", "e5", "g4", "Qh4#"):
        moves.append(game.notation.parse_move(game.position, name))
        game.apply(name)
    games = np.array([(game.history[0], 4, -1)], samples.GAME)
    found = samples.expanded(games, np.array([(move, 0) for move in moves], samples.PLY))
    leads = [0.5 * samples.LAMBDA**ahead * (-1) ** (ahead + 1) for ahead in (4, 3, 2, 1)]
    assert found["target"] - 0.5 == pytest.approx(leads)
    assert found["result"].tolist() == [-1, 1, -1, 1]
    assert found["board"].tolist() == [list(position[:4]) for position in game.history]


def test_a_run_of_version_1_goes_on_from_its_weights_and_games(tmp_path):
    job, rows = played(range(1)), []
    position, result = Position(*job["games"]["start"][0].tolist()), job["games"]["result"][0]
    for ply, (move, score) in enumerate(job["plies"].tolist()):
        rows.append((position, move, score, ply, result * (-1) ** ply))
        position = position.play(move)
    fields = [("position", "i8", 10), *((name, "i2") for name in "move score ply result".split())]
    np.save(tmp_path / "games-0-0.npy", np.array(rows, fields))
    write_version_1(tmp_path / "weights-0.json", weights.classical().classical)
    plywise.train("chess", folder=tmp_path, rounds=1, **TOY)
    np.testing.assert_equal(
        weights.read(tmp_path / "weights.json")[0], weights.classical().classical
    )
    assert plywise.train("chess", folder=tmp_path, rounds=2, **TOY)["generations"] == 2


def test_a_generation_is_kept_only_if_it_wins_and_a_run_can_be_widened(tmp_path):
    settings = {"folder": tmp_path, "initial": "classical"} | TOY
    summary = plywise.train("chess", rounds=2, hidden=8, **settings)
    with open(summary["curve"], newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["admitted"] == "1" for row in rows] == [float(row["score"]) > 0.5 for row in rows]
    champion = weights.read(tmp_path / "weights.json")
    assert (champion.games > weights.classical().games) == any(r["admitted"] == "1" for r in rows)
    wider = plywise.train("chess", rounds=3, hidden=16, **settings)
    assert (wider["generations"], wider["games"]) == (3, 30)
    with pytest.raises(plywise.InputError, match="holds a run with initial weights"):
        plywise.train("chess", folder=tmp_path, **TOY)


@pytest.fixture(scope="module")
def replay():
    job = played(range(8))
    return Replay(job["games"], job["plies"], samples.LAMBDA, np.random.default_rng(0))


def fitted(initial, units, replay):
    model = NetworkModel(initial, units, np.random.default_rng(0))
    for _ in range(15):
        model.fit(replay, initial.classical)
    return model


def scores(chosen, replay):
    """Of the positions that the network judges: those without a lone king."""
    batch = samples.expanded(replay.games, replay.plies)
    positions = map(samples.position_of, batch["board"])
    batch = batch[[min(p.ours.bit_count(), p.theirs.bit_count()) > 1 for p in positions]]
    return batch, samples.static_scores(Evaluator.of(chosen), batch)


def test_the_quantised_network_is_the_one_that_was_fitted(replay):
    classical = weights.classical()
    model = fitted(classical, 40, replay)
    batch, quantised = scores(classical._replace(network=model.export()), replay)
    inputs, plain = described(Evaluator.of(classical), batch)
    outputs = model.network().forward(inputs)[-1] * column_shares(inputs)
    exact = nnue.OUTPUT_CENTIPAWNS * outputs.sum(axis=1)
    assert np.std(quantised - plain - exact) < 3 < np.std(exact) / 20


def test_a_few_new_games_do_not_undo_what_many_taught(replay):
    first = weights.classical()._replace(network=fitted(weights.classical(), 8, replay).export())
    widened = NetworkModel(first, 40, np.random.default_rng(1)).export()
    before = scores(first, replay)[1]
    np.testing.assert_equal(scores(first._replace(network=widened), replay)[1], before)

    def drift(games):
        network = fitted(first._replace(games=games), 8, replay).export()
        return np.std(scores(first._replace(network=network), replay)[1] - before)

    assert drift(10_000) < drift(0) / 4
    with pytest.raises(plywise.InputError, match="at least 8"):
        NetworkModel(first, 4, np.random.default_rng(1))


def test_retraining_shrugs_off_blunders_that_move_a_refined_network(replay, monkeypatch):
    monkeypatch.setattr("plywise.games.chess.train.network.LEAST_RETRAINING_GAMES", 1)
    first = weights.classical()._replace(network=fitted(weights.classical(), 8, replay).export())

    class Blunders(Replay):
        """The evaluation is right, but one time in five the opponent throws the game away."""

        def batches(self, epochs):
            for batch, done in super().batches(epochs):
                right = samples.expectations(samples.static_scores(Evaluator.of(first), batch))
                batch["target"] = np.where(self.random.random(len(batch)) < 0.2, 1, right)
                yield batch, done

    def optimism(games):
        network = fitted(first._replace(games=games), 8, Blunders(*replay)).export()
        return np.mean(
            scores(first._replace(network=network), replay)[1] - scores(first, replay)[1]
        )

    assert 0 < optimism(len(replay.games) - 1) < optimism(len(replay.games)) / 2


def test_refitted_terms_do_not_learn_again_what_the_network_adds(replay):
    hidden = np.zeros((nnue.FEATURES + 1, 1), np.int16)
    bonus = nnue.NetworkWeights(hidden, np.array([[0, 0], [0, 0], [127, 127]], np.int16))
    initial = weights.classical()._replace(network=bonus, games=10**6)
    model = ClassicalModel(initial)
    for _ in range(30):
        model.fit(replay)
    before, after = (
        scores(one, replay)[1].mean()
        for one in (initial, initial._replace(classical=model.weights))
    )
    assert abs(after - before) < 5 < (before - scores(weights.classical(), replay)[1].mean()) / 10


def test_a_match_tells_the_stronger_weights_and_is_level_between_equals():
    strong, weak = weights.built_in().to_arrays(), ChessWeights(prior()).to_arrays()
    assert np.mean(selfplay.match(200, strong, Games(weak, 1, range(12), 0))) > 0.7
    assert selfplay.match(200, weak, Games(weak, 1, range(3), 0)) == [0.5] * 3


def test_the_wdl_fit_recovers_the_model_that_drew_the_results():
    random, drawn = np.random.default_rng(3), np.zeros(40_000, samples.SAMPLE)
    starts = [plywise.position("chess", fen)[:4] for fen in ("startpos", "k7/p7/8/8/8/8/P7/K7 w")]
    bare = random.integers(2, size=len(drawn))
    drawn["board"], drawn["score"] = np.array(starts)[bare], random.integers(-500, 500, len(drawn))
    model = np.array([[120, 220], [90, 50]])
    middle, spread = model[:, bare]
    luck = drawn["score"] + spread * random.logistic(size=len(drawn))
    drawn["result"] = np.sign(luck) * (abs(luck) > middle)
    np.testing.assert_allclose(wdl.fitted(drawn), model, atol=6)
