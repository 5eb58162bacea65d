"""`plywise train gomoku`: fits the network's value and policy to the engine's own games."""

import math
from collections.abc import Mapping
from functools import partial

import numpy as np

from plywise import jit
from plywise.base.game_type import GameType
from plywise.errors import InputError
from plywise.games.mnk.gomoku import network, selfplay
from plywise.games.mnk.gomoku.board import Board, new_board
from plywise.games.mnk.gomoku.network import CEILING, CHANNELS, HALF, HIDDEN, LARGEST, POOLING, UNIT
from plywise.games.mnk.gomoku.patterns import INNER_CODES, patterns
from plywise.games.mnk.gomoku.selfplay import GEOMETRY
from plywise.jit import Array
from plywise.learning import weights
from plywise.learning.network import Network, Sparse
from plywise.learning.optimiser import Optimiser, batches
from plywise.learning.run import Model, Run, Trainer
from plywise.learning.selfplay import SelfPlay
from plywise.learning.weights import Arrays

DEFAULT_MINUTES = 15.0
GENERATION_GAMES = (100, 500)
NODES, CONTINUING_NODES = (150, 900), (700, 1200)
"""At the start of a run and at its end."""
BATCH = 256
DRAWS = 5
"""How often a sample is fitted, on average."""
RATE, CONTINUING_RATE, LAST_RATE = 3e-3, 1.5e-3, 1e-4
POLICY_WEIGHT = 0.3
RARE_SCALE = 0.3
"""A pattern's vector is the sum of one for its shapes and, scaled by this, one of its own."""

_CELLS = GEOMETRY.cells
_NO_MOVE = -1


class Batch(jit.Struct):
    """Positions as lists of empty cells: the likely moves, then the others with a stone in line."""

    board: Board
    of_code: Array = jit.buffer(np.uint16, 2)
    has_stones: Array = jit.buffer(np.bool_)
    patterns: Array = jit.array(np.uint16, 2 * BATCH, _CELLS, 4)
    cells: Array = jit.array(np.int64, 2 * BATCH)
    moves: Array = jit.array(np.int64, 2 * BATCH)
    best: Array = jit.array(np.int64, 2 * BATCH)
    slopes: Array = jit.array(np.float32, 2 * BATCH, _CELLS)
    """Of the loss, by each move's logit."""


@jit.kernel
def _encode(batch: Batch, samples: Array) -> None:
    board, cells = batch.board, jit.scratch(np.int64, _CELLS)
    for index in range(len(samples)):
        sample = samples[index]
        for ply in range(sample["count"]):
            board.place(int(sample["stones"][ply]), ply & 1)
        side, count = int(sample["count"]) & 1, 0
        moves = board.list_moves(side, board.all_threats(), cells)
        batch.moves[index], batch.best[index] = moves, _NO_MOVE
        for at in range(board.list_others(side, cells, moves)):
            wanted = at < moves
            for direction in range(4):
                code = int(board.codes[cells[at], direction]) & INNER_CODES - 1
                batch.patterns[index, count, direction] = batch.of_code[side, code]
                wanted |= batch.has_stones[batch.of_code[side, code]]
            count += int(wanted)
            if at < moves and cells[at] == sample["best"]:
                batch.best[index] = at
        batch.cells[index] = count
        for ply in range(sample["count"]):
            board.remove(int(sample["stones"][ply]), ply & 1)


@jit.inline
@jit.fastmath
def _activate(batch: Batch, vectors: Array, index: int, cell: int, out: Array) -> None:
    lines = batch.patterns[index, cell]
    across, down, falling, rising = lines[0], lines[1], lines[2], lines[3]
    for channel in range(CHANNELS):
        total = vectors[across, channel] + vectors[down, channel]
        total += vectors[falling, channel] + vectors[rising, channel]
        total = total if total > 0 else np.float32(0)
        out[channel] = total if total < CEILING else np.float32(CEILING)


@jit.kernel
@jit.fastmath
def _pool(batch: Batch, vectors: Array, pooled: Array) -> None:
    active, sums = jit.scratch(np.float32, CHANNELS), jit.scratch(np.float32, CHANNELS)
    for index in range(len(pooled)):
        for channel in range(CHANNELS):
            sums[channel] = 0
        for cell in range(batch.cells[index]):
            _activate(batch, vectors, index, cell, active)
            for channel in range(CHANNELS):
                sums[channel] += active[channel]
        for channel in range(CHANNELS):
            pooled[index, channel] = POOLING * sums[channel]


@jit.kernel
@jit.fastmath
def _policy_loss(batch: Batch, vectors: Array, outputs: Array, slope: Array) -> float:
    """The mean cross-entropy. Adds its slope by the outputs to `slope`, and sets `batch.slopes`."""
    active, loss = jit.scratch(np.float32, CHANNELS), 0.0
    for index in range(len(outputs)):
        logits, best = batch.slopes[index], batch.best[index]
        logits[:] = 0
        if best == _NO_MOVE:
            continue
        moves, top, total = batch.moves[index], -1e30, 0.0
        for cell in range(moves):
            _activate(batch, vectors, index, cell, active)
            logit = np.float32(0)
            for channel in range(CHANNELS):
                logit += active[channel] * outputs[index, 1 + channel]
            logits[cell], top = logit, max(top, float(logit))
        for cell in range(moves):
            logits[cell] = math.exp(max(-30.0, logits[cell] - top))
            total += logits[cell]
        loss -= math.log(logits[best] / total)
        for cell in range(moves):
            logits[cell] = POLICY_WEIGHT * (logits[cell] / total - (cell == best))
            scale = logits[cell]
            _activate(batch, vectors, index, cell, active)
            for channel in range(CHANNELS):
                slope[index, 1 + channel] += scale * active[channel]
    return loss / len(outputs)


@jit.kernel
@jit.fastmath
def _spread(batch: Batch, vectors: Array, outputs: Array, slope: Array, gradient: Array) -> None:
    """Adds up the vectors' gradient, from the slope by the board's sum and by the logits."""
    active = jit.scratch(np.float32, CHANNELS)
    for index in range(len(outputs)):
        for cell in range(batch.cells[index]):
            _activate(batch, vectors, index, cell, active)
            by_logit = batch.slopes[index, cell]
            for channel in range(CHANNELS):
                total = slope[index, channel] + by_logit * outputs[index, 1 + channel]
                inside = (active[channel] > 0) & (active[channel] < CEILING)
                active[channel] = total if inside else np.float32(0)
            for direction in range(4):
                pattern = batch.patterns[index, cell, direction]
                for channel in range(CHANNELS):
                    gradient[pattern, channel] += active[channel]


class GomokuTrainer(Trainer):
    games_a_job = 250
    unreported = ("positions",)

    def __init__(self, game: GameType) -> None:
        self.name = game.name
        if game.notation.start().geometry != GEOMETRY:
            raise InputError("one network serves every size and rule: use `plywise train gomoku`")

    def begin(self, run: Run) -> Mapping[str, Model]:
        run.total_games = run.options.get("games", math.inf)
        if "games" not in run.options:
            run.minutes = run.options.get("minutes", DEFAULT_MINUTES)
        self.prepare(run.random())
        self._nodes, self._rate = NODES, RATE
        if path := run.options.get("weights"):
            start = weights.read(path, "gomoku")
            self.take_up(start)
            run.settings = {"start": start.origin()}
            self._nodes, self._rate = CONTINUING_NODES, CONTINUING_RATE
        return {"network": self.optimiser}

    def prepare(self, random: np.random.Generator) -> None:
        """A pattern's vector is itself a linear model, so that rare ones learn from their like."""
        known = patterns()
        count, kinds = len(known.swapped), known.classes.max() + 1
        mine, theirs = known.classes, known.classes[known.swapped]
        shapes = np.stack([mine, kinds + theirs, kinds * (2 + mine) + theirs], axis=1)
        features = np.column_stack([np.arange(count), count + shapes])
        indexes = np.stack([features, features[known.swapped]], axis=1).astype(np.int32)
        scales = np.ones(indexes.shape, np.float32)
        scales[..., 0] = RARE_SCALE
        self.features = Sparse(indexes, scales)
        table = np.zeros((count + kinds * (2 + kinds) + 1, HALF), np.float32)
        table[count : count + 2 * kinds] = random.normal(0, 0.1, (2 * kinds, HALF))
        self.embedding = Network([table])
        self.head = Network.new((CHANNELS, HIDDEN, 1 + CHANNELS), random)
        matrices = [table, *self.head.matrices]
        self.optimiser = Optimiser(matrices, soap=True, weight_decay=0.02, warm_up=40)
        board = new_board(GEOMETRY)
        self.batch = Batch(board=board, of_code=known.of_code, has_stones=known.has_stones)

    def take_up(self, start: weights.Weights) -> None:
        """Each pair of shapes gets the mean of its patterns' vectors, and each pattern the rest."""
        halves, *layers = network.layers_of(start)
        table, pairs = self.embedding.matrices[0], self.features.indexes[:, 0, -1]
        table[:] = 0
        np.add.at(table, pairs, halves / UNIT / np.bincount(pairs)[pairs, None])
        table[: len(halves)] = (halves / UNIT - table[pairs]) / RARE_SCALE
        for matrix, layer in zip(self.head.matrices, layers, strict=True):
            matrix[:] = layer

    def generation_games(self, run: Run) -> int:
        least, most = GENERATION_GAMES
        return min(most, least + run.games // 8)

    def self_play(self, run: Run) -> SelfPlay:
        return partial(selfplay.play, run.ramp(*self._nodes))

    def fit(self, run: Run) -> Mapping[str, float]:
        fresh = len(run.samples("positions", 1))
        samples = run.samples("positions", 2 + run.generation // 2)
        rate = run.learning_rate(self._rate, LAST_RATE)
        chosen = batches(len(samples), BATCH, DRAWS * fresh / max(1, len(samples)), run.random())
        losses = [self.step(samples[indexes], rate) for indexes, _ in chosen]
        squared_error, policy_loss = np.mean(losses or [(0, 0)], axis=0).tolist()
        return {"error": math.sqrt(squared_error), "policy_loss": policy_loss, "positions": fresh}

    def _vectors(self) -> Array:
        """A line with no stones has none, so that the size of the board changes nothing."""
        vectors = self.embedding.forward(self.features)[0]
        vectors[~patterns().has_stones] = 0
        return vectors

    def step(self, samples: Array, rate: float) -> tuple[float, float]:
        """Both losses are cross-entropies. Returns the value's squared error, and the policy's."""
        batch, vectors = self.batch, self._vectors()
        pooled = np.empty((len(samples), CHANNELS), np.float32)
        _encode(batch, samples)
        _pool(batch, vectors, pooled)
        layers = self.head.forward(pooled)
        outputs, slope = layers[-1], np.zeros_like(layers[-1])
        slope[:, 0] = error = np.tanh(outputs[:, 0]) - samples["value"]
        policy_loss = _policy_loss(batch, vectors, outputs, slope)
        gradients, by_pooled = self.head.backward_to_inputs(pooled, layers, slope)
        by_vectors = np.zeros_like(vectors)
        _spread(batch, vectors, outputs, POOLING * by_pooled, by_vectors)
        by_vectors[~patterns().has_stones] = 0
        by_table = self.embedding.backward(self.features, [vectors], by_vectors)
        self.optimiser.step([*by_table, *gradients], rate)
        return float(np.mean(error**2)), policy_loss

    def export(self) -> Arrays:
        halves = (UNIT * self._vectors()[:, :HALF].clip(-LARGEST, LARGEST)).round()
        hidden, output = self.head.matrices
        return {"patterns": halves.astype(np.int16), "hidden": hidden, "output": output}
