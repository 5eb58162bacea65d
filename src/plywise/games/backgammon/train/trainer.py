"""What the learning layer needs to teach backgammon's networks."""

import math

import numpy as np

from plywise.base.game_type import GameType
from plywise.errors import InputError
from plywise.games.backgammon.evaluate.evaluator import matrices_of
from plywise.games.backgammon.evaluate.network import (
    BOARD_INPUTS,
    CONTACT_NETWORKS,
    LAYER_SIZES,
    PRUNING,
    VALUE_NETWORKS,
)
from plywise.games.backgammon.train.losses import encoded, outcome_slope, ranking_slope
from plywise.games.backgammon.train.selfplay import play_games
from plywise.jit import Array
from plywise.learning import weights
from plywise.learning.network import Network
from plywise.learning.optimiser import Optimiser
from plywise.learning.run import Run, Trainer
from plywise.learning.selfplay import SelfPlay

FIRST_GENERATION_GAMES = 32
GENERATION_GAMES = 512
"""Generations grow to this, since a young network changes quickly."""
PEAK_RATES = dict.fromkeys(VALUE_NETWORKS, 2e-3) | {PRUNING: 6e-3}
CONTINUING_RATES = {
    "contact": 8e-4,
    "back_game": 1e-3,
    "crashed": 1e-3,
    "race": 3e-4,
    PRUNING: 3e-3,
}
"""For a run that starts from given weights, which the peak rates would unsettle."""
DECAY_FROM, LAST_SHARE = 1 / 3, 0.01
"""After this share of the run the rates fall in a straight line, to this share of their peak."""
BATCH = {"contact": 2048, "back_game": 2048, "crashed": 1024, "race": 512, PRUNING: 4096}
REUSE = {"contact": 6, "back_game": 7, "crashed": 6, "race": 5}
"""How often a sample is drawn, on average."""
REPLAYED_GENERATIONS = 40
SPARSITY = 1e-6
MEMORY, GROWN_UP = 0.85, 200
"""The weights that play are a moving average, which takes out the noise of the latest steps. It
keeps this share of itself in each generation, or less before so many."""


class BackgammonTrainer(Trainer):
    name = "backgammon"
    games_a_job = 32
    kept_generations = REPLAYED_GENERATIONS

    def __init__(self, game: GameType) -> None:
        self.game = game

    def begin(self, run: Run) -> dict[str, Optimiser]:
        if "games" in run.options or "minutes" not in run.options:
            run.total_games = self.game.option(run.options, "games")
        random = np.random.default_rng(run.seed)
        self._networks = {name: Network.new(sizes, random) for name, sizes in LAYER_SIZES.items()}
        for name in CONTACT_NETWORKS:
            self._networks[name].sparsity = SPARSITY
        self._rates, self._head_start = PEAK_RATES, 0
        self._averages: weights.Arrays = {}
        if path := run.options.get("weights"):
            self._continue_from(weights.read(path, self.name), run)
        self._optimisers = {
            name: Optimiser(network.matrices, soap=True, weight_decay=0.01, warm_up=100)
            for name, network in self._networks.items()
        }
        return self._optimisers

    def _take_up(self, start: weights.Weights, run: Run) -> None:
        for name, network in self._networks.items():
            for own, given in zip(network.matrices, matrices_of(start, name), strict=True):
                own[...] = given
            network.wake(run.random())

    def _continue_from(self, start: weights.Weights, run: Run) -> None:
        self._take_up(start, run)
        run.settings = {"start": start.origin()}
        self._rates, self._head_start = CONTINUING_RATES, GENERATION_GAMES

    def _age(self, run: Run) -> int:
        """In generations. Networks that were taught before count as grown up."""
        return self._head_start + run.generation

    def generation_games(self, run: Run) -> int:
        return min(GENERATION_GAMES, FIRST_GENERATION_GAMES + self._age(run))

    def self_play(self, run: Run) -> SelfPlay:
        return play_games

    def fit(self, run: Run) -> dict[str, float]:
        share = LAST_SHARE + (1 - LAST_SHARE) * min(1.0, (1 - run.done) / (1 - DECAY_FROM))
        window, random = min(REPLAYED_GENERATIONS, 2 + self._age(run) // 16), run.random()
        fresh = {name: run.samples(name, 1) for name in REUSE}
        for name, samples in fresh.items():
            replayed = run.samples(name, window)
            for _ in range(math.ceil(REUSE[name] * len(samples) / BATCH[name])):
                batch = replayed[random.integers(len(replayed), size=BATCH[name])]
                self._fit_chances(name, batch, share * self._rates[name])
        self._fit_pruning(run.samples(PRUNING, 1), share * self._rates[PRUNING])
        self._average(run)
        errors = np.concatenate([samples["error"] for samples in fresh.values()])
        boards = len(errors) + (run.curve[-1]["boards"] if run.curve else 0)
        return {"boards": boards, "error": math.sqrt(np.mean(errors**2))}

    def _fit_chances(self, name: str, batch: Array, rate: float) -> None:
        network = self._networks[name]
        inputs, barred = encoded(batch["board"], LAYER_SIZES[name][0])
        layers = network.forward(inputs)
        slope = outcome_slope(layers[-1] + barred, batch["target"])
        self._optimisers[name].step(network.backward(inputs, layers, slope), rate)

    def _fit_pruning(self, plays: Array, rate: float) -> None:
        """Each batch holds whole rolls."""
        network, firsts = self._networks[PRUNING], np.flatnonzero(plays["first"])
        rolls_a_batch = len(firsts) // (len(plays) // BATCH[PRUNING] + 1) + 1
        for batch in np.split(plays, firsts[::rolls_a_batch])[1:]:
            inputs, _ = encoded(batch["board"], BOARD_INPUTS)
            layers = network.forward(inputs)
            slope = ranking_slope(layers[-1], batch["equity"], batch["first"])
            self._optimisers[PRUNING].step(network.backward(inputs, layers, slope), rate)

    def _average(self, run: Run) -> None:
        memory = MEMORY * min(1.0, self._age(run) / GROWN_UP)
        self._averages = {
            key: latest + memory * (run.champion[key] - latest)
            for key, latest in self._latest().items()
        }

    def export(self) -> weights.Arrays:
        return self._averages or self._latest()

    def _latest(self) -> weights.Arrays:
        return {
            f"{name}.{depth}": matrix
            for name, network in self._networks.items()
            for depth, matrix in enumerate(network.matrices)
        }

    def migrate(self, run: Run) -> None:
        """Version 1 had a checkpoint.npz, of smaller networks and no specialists.

        They are grown, so the optimisers start afresh. The samples are soon played again.
        """
        path = run.folder / "checkpoint.npz"
        if not path.exists():
            return
        arrays = weights.read(path).arrays
        if not {"seed", "curve"} <= arrays.keys():
            raise InputError(f"{path} is not a checkpoint; give another --folder")
        if (seed := int(arrays["seed"])) != run.seed:
            raise InputError(f"{run.folder} holds a run with seed {seed}, not {run.seed}")
        matrices = {key.removesuffix(".weights"): one for key, one in arrays.items()}
        self._take_up(weights.Weights(matrices, source=str(path)), run)
        for games, boards, seconds, error in arrays["curve"].tolist():
            counts = {"games": int(games), "boards": int(boards)}
            run.curve.append(counts | {"cpu_seconds": seconds, "error": error})
