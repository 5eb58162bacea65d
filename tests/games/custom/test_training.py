"""Teaching the engine a game of one's own. The rules are interpreted here, to save compiling."""

import inspect
import json
from pathlib import Path
from xml.etree import ElementTree

import pytest
from helpers import plywise_cli

import plywise
from plywise import games
from plywise.errors import InputError, RulesWarning
from plywise.games.custom import fingerprint, training
from plywise.learning import matches, survey, weights


class Heap:
    """Take 1 to 3. Taking the last wins, so leave a multiple of four."""

    interpreted = True

    def __init__(self, stones=41, player=0, rules="usual"):
        self.stones, self.player, self.rules = stones, player, rules

    def moves(self):
        return [take for take in (1, 2, 3) if take <= self.stones]

    def play(self, move):
        return Heap(self.stones - move, 1 - self.player, self.rules)

    def outcome(self):
        return None if self.stones else 2 * self.player - 1

    def __str__(self):
        return "|" * self.stones


class Harvest:
    """One player, a die and a wide score: plant in the field that the weather suits."""

    interpreted = True
    max_score = 1000

    def __init__(self, crop=0, days=5, weather=None, player=-1):
        self.crop, self.days, self.weather, self.player = crop, days, weather, player

    def chances(self):
        return [("wet", 0.5), ("dry", 0.5)]

    def moves(self):
        return ["wet", "dry"]

    def play(self, move):
        if self.player == -1:
            return Harvest(self.crop, self.days, move, 0)
        return Harvest(self.crop + (30 if move == self.weather else 10), self.days - 1)

    def outcome(self):
        return None if self.days else self.crop


SOURCE = inspect.getsource(Heap)


def written(folder, source=SOURCE):
    folder.mkdir(exist_ok=True)
    (folder / "heap.py").write_text(source)
    return f"{folder / 'heap.py'}:Heap"


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """The closing match is by the clock, so here its result is given."""
    folder = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("plywise.paths.data_folder", lambda: folder)
        patch.setattr(survey, "GAMES", 40)
        patch.setattr("plywise.learning.value.LEAST_SAMPLES", 300)
        patch.setattr(matches, "engine_pairs", lambda *_: [(1.0, -1.0)])
        yield folder


@pytest.fixture(scope="module")
def heap(home):
    game = written(home / "game")
    return game, plywise_cli("train", game, "--games", "700", "--workers", "1", "--json").answer


def test_the_engine_then_plays_by_what_it_learned(heap):
    game, summary = heap
    assert summary["in_use"]
    for stones in (9, 10, 11, 13, 14, 15):
        start = games.find(game).position_class(stones, stones % 2)
        found = plywise.analyse(game, start, depth=1)
        assert (found.method, found.best) == ("learned", stones % 4)
    assert plywise.analyse(game, depth=1, trained=False).method == "mcts"


def test_a_run_leaves_a_picture_and_weights_that_say_what_made_them(heap):
    _, summary = heap
    assert ElementTree.parse(summary["picture"]).find(".//{*}polyline") is not None
    about = weights.read(Path(summary["weights"])).about
    assert about["command"] == "plywise train heap.py:Heap --seed 0 --games 700"


def test_weights_are_stale_after_an_edit_to_the_rules(heap, home):
    edited = written(home / "edited", SOURCE.replace("(1, 2, 3)", "(1, 2)"))
    with pytest.warns(RulesWarning, match="stale"):
        assert plywise.analyse(edited, depth=1).method == "mcts"
    with pytest.raises(InputError, match="stale"):
        plywise.analyse(edited, depth=1, weights=heap[1]["weights"])


def test_weights_follow_a_file_that_moves_or_gets_comments_and_another_picture(heap, home):
    source = "# Mine\n" + SOURCE.replace('"|"', '"o"').replace("Take 1 to 3.", "")
    assert plywise.analyse(written(home / "moved", source), depth=1).method == "learned"


def test_weights_are_not_used_for_a_variant_that_training_never_met(heap):
    variant = games.find(heap[0]).position_class(rules="other")
    with pytest.warns(RulesWarning, match="unlike any in training"):
        assert plywise.analyse(heap[0], variant, depth=1).method == "mcts"


def test_a_rare_rule_in_a_file_beside_the_game_is_part_of_its_fingerprint(tmp_path):
    game = written(tmp_path, "from extras import bonus\n" + SOURCE)
    found = set()
    for stones in (1000, 2000):
        (tmp_path / "extras.py").write_text(f"def bonus(stones):\n    return stones > {stones}\n")
        found.add(fingerprint.of_rules(games.find(game)))
    assert len(found) == 2


def test_weights_that_lose_their_match_do_not_replace_the_old(heap, home, monkeypatch):
    installed = training.RulesTrainer(games.find(heap[0])).installed.path
    before = installed.read_bytes()

    def losing_to_weights(game, moves, seconds, challenger, pairs, start, compiled):
        return [(-1.0, 1.0) if pairs.weights else (1.0, -1.0)]

    monkeypatch.setattr(matches, "engine_pairs", losing_to_weights)
    summary = plywise.train(heap[0], games=20, seed=5, workers=1)
    assert (summary["score_against_previous"], summary["in_use"]) == (0, False)
    assert installed.read_bytes() == before


def test_one_player_with_chance_and_a_wide_score_learns_that_score(home):
    plywise.train(Harvest, games=3000, workers=1)
    found = plywise.analyse(Harvest(60, 3, "dry", 0), depth=1)
    assert (found.method, found.best, found.value) == ("learned", "dry", pytest.approx(150, abs=15))


@pytest.mark.parametrize("name", ["value.0", "group.1", "tokens", "places", "groups"])
def test_weights_with_a_missing_array_are_refused(heap, tmp_path, name):
    weights.read(Path(heap[1]["weights"])).write(path := tmp_path / "weights.json")
    path.write_text(json.dumps(json.loads(path.read_text()) | {name: []}))
    with pytest.raises(InputError, match="numbers for"):
        plywise.analyse(heap[0], depth=1, weights=path)
