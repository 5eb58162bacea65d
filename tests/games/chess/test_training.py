import json

import numpy as np
import pytest

import plywise
from plywise.games.chess.evaluate import terms, weights
from plywise.games.chess.rules import Position
from plywise.games.chess.train import samples, selfplay
from plywise.learning.selfplay import Games

FOOLS_MATE = "rnbqkbnr/pppp1ppp/8/4p3/6P1/5P2/PPPPP2P/RNBQKBNR b KQkq - 0 2"
TOY = {"games": 10, "nodes": 100, "workers": 1, "seed": 77}


def played(numbers):
    return selfplay.play(100, Games(weights.to_arrays(weights.built_in()), 5, numbers, 0))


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
    write_version_1(tmp_path / "weights-0.json", weights.built_in())
    summary = plywise.train("chess", folder=tmp_path, rounds=1, **TOY)
    assert summary["error_after"] < summary["error_before"]
    np.testing.assert_equal(weights.read(tmp_path / "weights.json"), weights.built_in())
    assert plywise.train("chess", folder=tmp_path, rounds=2, **TOY)["generations"] == 2
