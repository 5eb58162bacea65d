"""Fixed work for `plywise bench`: the engine on Gomoku, and proofs on the smaller boards."""

from collections.abc import Iterator
from dataclasses import dataclass

from plywise.base.abilities import Measurement
from plywise.base.game_type import GameType
from plywise.game import Limit, Request
from plywise.games import built_in

GOMOKU_DEPTH = 16
PROVED_SIZES = ("5,5,4", "6,5,4")


@dataclass
class GomokuBenchmark:
    game: GameType

    def measure(self) -> Iterator[Measurement]:
        game = built_in(self.game.entry.name)
        position = game.notation.read(game.entry.sample)
        found = game.analyst().search(position, Request(Limit(depth=GOMOKU_DEPTH)))
        yield Measurement(f"engine, depth {GOMOKU_DEPTH}", found.nodes, "nodes", found.seconds)


@dataclass
class ProofBenchmark:
    game: GameType

    def measure(self) -> Iterator[Measurement]:
        for size in PROVED_SIZES:
            game = built_in(f"{self.game.entry.name}:{size}")
            proof = game.analyst().solve(game.notation.start(), Request())
            yield Measurement(f"solve {size}", proof.nodes, "nodes", proof.seconds)
