"""Fixed work for `plywise bench`: the generic searches on Connect Four."""

from collections.abc import Iterator

from plywise.base.abilities import Measurement
from plywise.base.game_type import GameType
from plywise.game import Limit, Request

SEARCHES = (
    ("alphabeta", Limit(depth=14), "nodes"),
    ("engine", Limit(depth=17), "nodes"),
    ("mcts", Limit(nodes=500_000), "simulations"),
)
PROVED_POSITION = "44443332"


class ConnectFourBenchmark:
    def __init__(self, game: GameType) -> None:
        self.game = game

    def measure(self) -> Iterator[Measurement]:
        analyst, notation = self.game.analyst(), self.game.notation
        for algorithm, limit, unit in SEARCHES:
            request = Request(limit, algorithm, seed=0, options={"trained": False})
            found = analyst.search(notation.start(), request)
            yield Measurement(algorithm, found.nodes, unit, found.seconds)
        proof = analyst.solve(notation.read(PROVED_POSITION), Request())
        yield Measurement("solve", proof.nodes, "nodes", proof.seconds)
