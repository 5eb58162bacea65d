"""A game of Fanorona in progress, which saves itself as a record."""

from collections.abc import Mapping, Sequence

from plywise.base.session import RESIGN, Session
from plywise.games.fanorona import records


class FanoronaSession(Session):
    suffix = records.SUFFIX
    help = "A chain may stop after any step. A or W can be left out where only one is possible."

    def record(self, players: Sequence[str], tags: Mapping[str, str] | None = None) -> str:
        header = {**dict(zip(self.notation.sides, players, strict=True)), **(tags or {})}
        header["Result"] = records.score_text(self.result())
        turns = [step.action for step in self.steps if not step.action.startswith(RESIGN)]
        return records.write([*self.history, self.position][0], header, turns)
