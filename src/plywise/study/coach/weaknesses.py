"""Chooses the three things most worth working on, and says them in plain words.

Each is ranked by what it costs on the game's own scale of loss. A kind of error costs all that
was lost by it. A phase, a side, a band of the clock or an opening costs only its excess over the
rest of the player's play, and counts only if chance is unlikely to explain that.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from plywise.game import Json
from plywise.study.coach.breakdown import Results, Topic

FEWEST_GAMES = 10
"""With fewer reviewed games than this, nothing is concluded."""
FEWEST_FOR_TOPIC = 5
FEWEST_FOR_OPENING = 10
LEAST_Z = 2.0
"""The standard errors by which a topic must be worse than the rest."""
POINTS_PER_GAME = 100
"""A whole game, in the points of winning chances in which games with openings count losses."""
LISTED = 3

_WHERE = {
    "phase": "in the {}",
    "side": "as {}",
    "time_left": "with {} left",
    "decision": "in {} decisions",
}


@dataclass(frozen=True)
class Weakness:
    dimension: str
    topic: str
    title: str
    evidence: str
    advice: str
    cost: float

    def to_json(self) -> Json:
        return vars(self) | {"cost": round(self.cost, 3)}


def weaknesses(
    topics: Sequence[Topic],
    openings: Mapping[str, Results],
    reviewed: int,
    advice: Mapping[str, str],
) -> list[Weakness]:
    """Fewer than three if the games do not support as many."""
    if reviewed < FEWEST_GAMES:
        return []
    found = [*_in_topics(topics, reviewed, advice), *_in_openings(openings)]
    found.sort(key=lambda weakness: -weakness.cost)
    if not any(weakness.dimension == "phase" for weakness in found):
        found += _costliest_phase(topics, advice)
    return found[:LISTED]


def _in_topics(
    topics: Sequence[Topic], reviewed: int, advice: Mapping[str, str]
) -> Iterator[Weakness]:
    whole_loss = sum(topic.loss for topic in topics if topic.dimension == "phase")
    for topic in topics:
        if topic.games_with_errors < FEWEST_FOR_TOPIC or not whole_loss:
            continue
        named = topic.dimension, topic.name
        if topic.dimension == "error":
            evidence = (
                f"It happened in {topic.games:,} of your {reviewed:,} reviewed games, and cost "
                f"{topic.loss / whole_loss:.0%} of all that your moves gave away."
            )
            title = topic.name.capitalize()
            yield Weakness(*named, title, evidence, advice.get(topic.name, ""), topic.loss)
            continue
        others = [one for one in topics if one.dimension == topic.dimension and one is not topic]
        decisions, errors = sum(one.decisions for one in others), sum(one.errors for one in others)
        if not decisions or _z(topic.errors, topic.decisions, errors, decisions) < LEAST_Z:
            continue
        excess = topic.loss - topic.decisions * sum(one.loss for one in others) / decisions
        where = _WHERE[topic.dimension].format(topic.name)
        evidence = (
            f"You go wrong {topic.errors / topic.decisions:.0%} of the time {where}, and "
            f"{errors / decisions:.0%} of the time otherwise ({topic.games:,} games)."
        )
        tip = advice.get(topic.name) or _general_advice(topic)
        if excess > 0:
            yield Weakness(*named, f"Your play {where}", evidence, tip, excess)


def _general_advice(topic: Topic) -> str:
    if topic.dimension == "time_left" and "second" in topic.name:
        return "Spend less time early on, so that some is left when the game is decided."
    return "Go through these errors, and look for what they have in common."


def _z(hits: float, count: int, other_hits: float, other_count: int) -> float:
    """The two-proportion z statistic: how much more often the first sample hits."""
    pooled = (hits + other_hits) / (count + other_count)
    spread = math.sqrt(pooled * (1 - pooled) * (1 / count + 1 / other_count))
    return (hits / count - other_hits / other_count) / spread if spread else 0.0


def _in_openings(openings: Mapping[str, Results]) -> Iterator[Weakness]:
    every = sum(openings.values(), Results())
    for name, own in openings.items():
        others = every.finished - own.finished
        if min(own.finished, others) < FEWEST_FOR_OPENING:
            continue
        points = own.wins + own.draws / 2
        other_points = every.wins + every.draws / 2 - points
        if _z(other_points, others, points, own.finished) >= LEAST_Z:
            evidence = (
                f"You score {points / own.finished:.0%} in {own.finished:,} games with it, and "
                f"{other_points / others:.0%} in your other games."
            )
            cost = POINTS_PER_GAME * (own.finished * other_points / others - points)
            tip = "Find where your games leave the book, and prepare a plan from there."
            yield Weakness("opening", name, f"The {name}", evidence, tip, cost)


def _costliest_phase(topics: Sequence[Topic], advice: Mapping[str, str]) -> list[Weakness]:
    """Where most is lost is a plain fact, even if no phase is played worse than the others."""
    phases = [topic for topic in topics if topic.dimension == "phase"]
    worst = max(phases, key=lambda topic: topic.loss, default=None)
    if not worst or len(phases) < 2 or worst.games_with_errors < FEWEST_FOR_TOPIC or not worst.loss:
        return []
    share = worst.loss / sum(topic.loss for topic in phases)
    evidence = f"{share:.0%} of all that your moves gave away went there ({worst.games:,} games)."
    tip = advice.get(worst.name) or _general_advice(worst)
    return [Weakness("phase", worst.name, f"Your play in the {worst.name}", evidence, tip, 0.0)]
