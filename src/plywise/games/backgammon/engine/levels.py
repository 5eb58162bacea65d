"""The named levels of analysis, from the usual search to a short rollout."""

from typing import NamedTuple

from plywise.games.backgammon import DEPTH_3, DEPTH_4, TRUNCATED_ROLLOUT
from plywise.games.backgammon.engine.rollout import RolloutPlan


class AnalysisLevel(NamedTuple):
    depth: int
    rollout: RolloutPlan | None = None


ANALYSIS_LEVELS: dict[object, AnalysisLevel] = {
    DEPTH_3: AnalysisLevel(3),
    DEPTH_4: AnalysisLevel(4),
    TRUNCATED_ROLLOUT: AnalysisLevel(3, RolloutPlan(games=288, turns=6)),
}
