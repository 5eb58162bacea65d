"""`plywise train chess`: generations of self-play, each followed by a fit to the latest games."""

from collections.abc import Mapping
from functools import partial

import numpy as np

from plywise import jit, paths
from plywise.base.game_type import GameType
from plywise.game import Json
from plywise.games.chess.evaluate import weights
from plywise.games.chess.evaluate.weights import ChessWeights
from plywise.games.chess.train import samples, selfplay, wdl
from plywise.games.chess.train.network import NetworkModel
from plywise.games.chess.train.prior import prior
from plywise.games.chess.train.replay import Replay
from plywise.games.chess.train.samples import mean_error
from plywise.games.chess.train.texel import ClassicalModel
from plywise.learning.optimiser import Optimiser
from plywise.learning.run import Run, Trainer
from plywise.learning.selfplay import Match, SelfPlay
from plywise.learning.weights import Arrays, checksum

REPLAYED_SHARE = 0.7
"""A run from textbook values fits to this share of its generations: the latest, which play best."""
GAMES_A_PAIR = 20
"""The match that admits a generation has a pair of games for every so many of its self-play."""
MOST_PAIRS = 500
MEASURED_GAMES = 5000
"""Errors and the WDL model are taken from at most so many of the latest games."""
LEAST_WDL_NODES = 5000
"""Shorter searches draw too seldom to show how real games end, and leave the WDL model alone."""


class ChessTrainer(Trainer):
    """Fits the classical terms, and then a network to what they get wrong."""

    name, weights_file, games_a_job, pairs_a_job = "chess", "weights.json", 100, 25

    def __init__(self, game: GameType) -> None:
        self._game = game

    def begin(self, run: Run) -> Mapping[str, Optimiser]:
        games, nodes, hidden = (
            self._game.option(run.options, name) for name in ("games", "nodes", "hidden")
        )
        if "rounds" in run.options or "minutes" not in run.options:
            run.total_games = games * self._game.option(run.options, "rounds")
        self._initial = initial = self._initial_weights(run)
        self._wdl, self._games = initial.wdl, initial.games
        origin = f"{checksum(initial.to_arrays()):08x}" if initial.games else "1"
        if not run.options.get("folder"):
            name = f"chess-{origin}-{run.seed}-{games}-{nodes}"
            run.folder = paths.data_folder() / "training" / name
        run.settings = {"nodes": nodes, "initial weights": origin if initial.games else None}
        if "hidden" not in run.options and initial.network:
            hidden = initial.network.units
        self._classical = ClassicalModel(initial if hidden else initial._replace(network=None))
        self._network = NetworkModel(initial, hidden, run.random()) if hidden else None
        models = {"classical": self._classical, "network": self._network}
        return {name: model.optimiser for name, model in models.items() if model}

    def _initial_weights(self, run: Run) -> ChessWeights:
        if path := run.options.get("weights"):
            return weights.read(path)
        kind = self._game.option(run.options, "initial")
        if kind == "textbook":
            return ChessWeights(prior())
        return weights.chosen(None, with_network=kind == "network")

    def migrate(self, run: Run) -> None:
        """Version 1 kept each round's weights, and its games as whole positions."""
        while (path := run.folder / f"weights-{run.generation}.json").exists():
            self._classical.weights[:] = weights.read(path).classical
            files = run.folder.glob(f"games-{run.generation}-*.npy")
            rows = np.concatenate([np.load(file) for file in sorted(files)])
            firsts = np.flatnonzero(rows["ply"] == 0)
            games = np.zeros(len(firsts), samples.GAME)
            games["start"], games["result"] = rows["position"][firsts], rows["result"][firsts]
            games["plies"] = np.diff(firsts, append=len(rows))
            size, plies = self.generation_games(run), rows[["move", "score"]].astype(samples.PLY)
            numbers = range(run.generation * size, (run.generation + 1) * size)
            run.store.write(run.generation, numbers, {"games": games, "plies": plies}, 0)
            run.curve.append({"games": numbers.stop, "cpu_seconds": 0})

    def generation_games(self, run: Run) -> int:
        return int(self._game.option(run.options, "games"))

    def self_play(self, run: Run) -> SelfPlay:
        return partial(selfplay.play, run.settings["nodes"])

    def fit(self, run: Run) -> Mapping[str, float]:
        """`unseen_error` is the last fit's on the new games: the figure that overfitting spoils."""
        latest = _latest_samples(run, run.generation)
        unseen = mean_error(self._weights(), latest)
        share = 1 if self._initial.games else REPLAYED_SHARE
        replayed = round(share * (run.generation + 1))
        games, plies = run.samples("games", replayed), run.samples("plies", replayed)
        decay = samples.REFINING_LAMBDA if self._initial.games else samples.LAMBDA
        replay = Replay(games, plies, decay, run.random())
        self._classical.fit(replay)
        if self._network:
            self._network.fit(replay, self._classical.weights)
        if run.settings["nodes"] >= LEAST_WDL_NODES:
            self._wdl = wdl.fitted(latest)
        self._games = self._initial.games + len(games)
        return {"unseen_error": unseen}

    def _weights(self) -> ChessWeights:
        network = self._network.export() if self._network else None
        return ChessWeights(self._classical.weights, network, self._wdl, self._games)

    def export(self) -> Arrays:
        return self._weights().to_arrays()

    def match(self, run: Run) -> tuple[Match, int]:
        pairs = min(-(-self.generation_games(run) // GAMES_A_PAIR), MOST_PAIRS)
        return partial(selfplay.match, run.settings["nodes"]), pairs

    def summary(self, run: Run) -> Json:
        """The mean squared errors on the last generation's games."""
        latest = _latest_samples(run, run.generation - 1)
        return {
            "error_before": mean_error(self._initial, latest),
            "error_after": mean_error(self._weights(), latest),
        }


def _latest_samples(run: Run, generation: int) -> jit.Array:
    only = range(generation, generation + 1)
    games, plies = run.store.read("games", only), run.store.read("plies", only)
    return samples.expanded(games, plies, np.arange(len(games))[-MEASURED_GAMES:])
