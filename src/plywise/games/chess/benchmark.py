"""Fixed work for `plywise bench`. The node count changes only when the search or its weights do."""

from collections.abc import Iterator

from plywise.base.abilities import Measurement
from plywise.base.game_type import GameType
from plywise.game import Limit, Request
from plywise.games.chess.engine.driver import Searcher, SearchTask
from plywise.search import hooks
from plywise.search.count import perft

PERFT_DEPTH = 6
SEARCH_DEPTH = 13
POSITIONS = (
    "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1",
    "r1bq1rk1/pp2bppp/2n1pn2/3p4/2PP4/2N2N2/PP2BPPP/R1BQ1RK1 w - - 0 9",
    "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1",
    "2kr3r/ppq2ppp/2pbpn2/8/3P4/2P2N1P/PP2QPP1/R1B2RK1 b - - 2 14",
    "4r1k1/1p3pp1/p1n4p/3p4/3P1B2/2P4P/P4PP1/1R4K1 w - - 1 26",
    "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1",
)


class ChessBenchmark:
    def __init__(self, game: GameType) -> None:
        self._notation = game.notation

    def measure(self) -> Iterator[Measurement]:
        counted = perft(self._notation.start(), PERFT_DEPTH)
        yield Measurement(f"perft {PERFT_DEPTH}", counted.leaves, "leaves", counted.seconds)

        engine, request = Searcher(), Request(Limit(depth=SEARCH_DEPTH))
        results = [
            engine.think(SearchTask(position, hooks.legal_moves(position), request))
            for position in map(self._notation.parse, POSITIONS)
        ]
        nodes = sum(result.nodes for result in results)
        seconds = sum(result.seconds for result in results)
        yield Measurement(f"engine, depth {SEARCH_DEPTH}", nodes, "nodes", seconds)
