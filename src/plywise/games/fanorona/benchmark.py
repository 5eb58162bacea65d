"""Fixed work for `plywise bench`."""

from collections.abc import Iterator

from plywise.base.abilities import Measurement
from plywise.base.game_type import GameType
from plywise.game import Limit, Request
from plywise.search.count import perft
from plywise.search.engine import AlphaBetaEngine

PERFT_DEPTH = 7
ENGINE_DEPTH = 10
POSITIONS = (
    "BBBBBBBBB/BBBBBBBBB/BWBW.BWBW/WWWWWWWWW/WWWWWWWWW w",
    "BB.B...../BBB.B..../BWBW...W./WWW.....W/WWWWW..W. b",
    "B.B..B.BB/.B.....B./........./W..W...W./WW..W.W.W w",
    "..B...B../B......B./........./.W..W..../W.....W.W w",
)


class FanoronaBenchmark:
    def __init__(self, game: GameType) -> None:
        self.notation = game.notation

    def measure(self) -> Iterator[Measurement]:
        counted = perft(self.notation.start(), PERFT_DEPTH)
        yield Measurement("perft", counted.leaves, "leaves", counted.seconds)
        # With no tables, since those on this machine would change the count of nodes.
        request = Request(Limit(depth=ENGINE_DEPTH))
        found = [AlphaBetaEngine().search(self.notation.parse(text), request) for text in POSITIONS]
        nodes, seconds = sum(one.nodes for one in found), sum(one.seconds for one in found)
        yield Measurement("engine", nodes, "nodes", seconds, {"depth": ENGINE_DEPTH})
