"""Tells a recorded search one step at a time, with a sentence for each."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from plywise.game import Json
from plywise.search import trace
from plywise.search.tree.nodes import SIGNS, Bound, Node, bound_of, finite, number, worth_showing
from plywise.search.tree.recording import Recording
from plywise.search.tree.ucb import Terms

MAX_STEPS = 100_000
_WHO = {"max": "MAX", "min": "MIN", "chance": "Chance"}
_AT = {"exact": "", "lower": "at least ", "upper": "at most "}


@dataclass(frozen=True)
class Step:
    node: int
    what: Literal["visit", "update", "value", "cut"]
    """ "update" is a better child found while the node is still being searched."""
    sentence: str
    value: float | None = None
    bound: Bound = "exact"
    alpha: float = -math.inf
    beta: float = math.inf

    def to_json(self) -> Json:
        text = "" if self.value is None else SIGNS[self.bound] + number(self.value)
        return vars(self) | {"alpha": finite(self.alpha), "beta": finite(self.beta), "text": text}


def narrate(recording: Recording, root: Node) -> list[Step]:
    """The steps that concern the nodes which are shown."""
    nodes = {node.event: node for node in root.walk() if node.event is not None}
    events = recording.events
    about = np.where(events["what"] == trace.VISIT, np.arange(len(events)), events["node"])
    so_far: dict[Node, float] = {}
    sampled: dict[Node, tuple[float, float]] = {}
    steps = []
    for index in np.flatnonzero(np.isin(about, list(nodes)))[:MAX_STEPS]:
        node, event = nodes[int(about[index])], events[index]
        how, value, second = int(event["what"]), float(event["first"]), float(event["second"])
        if how in (trace.VISIT, trace.RESUMED):
            sentence = _visit(node, value, second, again=how == trace.RESUMED)
            steps.append(Step(node.id, "visit", sentence, alpha=value, beta=second))
            continue
        steps.append(_valued(node, how, value, second))
        if recording.ucb and node.parent and node.parent.kind != "chance" and node in sampled:
            # A simulation ends at a node that it has met before only if that node is proved.
            proved = events[about[index - 1]]["node"] != node.event
            mean, visits = sampled[node]
            mean *= 1 if node.parent.kind == "max" else -1
            terms = recording.ucb.terms(mean, visits, sampled[node.parent][1], proved)
            steps[-1] = replace(steps[-1], sentence=f"{_choice(node, terms)} {steps[-1].sentence}")
        sampled[node] = value, second
        if how not in (trace.SAMPLED, trace.PROBED) and node.parent:
            steps += _update(node, node.parent, value, so_far)
    return steps


def _visit(node: Node, alpha: float, beta: float, again: bool) -> str:
    is_told = worth_showing(alpha, beta) and not node.leaf
    window = f", with α = {number(alpha)} and β = {number(beta)}" if is_told else ""
    if again:
        return f"The probes did not settle it, so this node is searched on{window}."
    if node.parent is None:
        who = "" if node.kind == "step" else f" {_WHO[node.kind]} moves first."
        return f"Start at the root.{who}"
    if node.parent.kind == "passes":
        return f"Start {node.label}"
    if node.parent.kind == "step":
        return f"Try the step {node.label}."
    if node.probability is not None:
        return f"Chance gives {_name(node)} (probability {number(node.probability)}){window}."
    return f"{_WHO[node.parent.kind]} tries {_name(node)}{window}."


def _choice(node: Node, terms: Terms) -> str:
    total = f"{number(terms.mean)} + {number(terms.bonus)} = {number(terms.score)}"
    return f"This simulation took {_name(node)} for the highest UCB, Q + U = {total}."


def _name(node: Node) -> str:
    assert node.parent is not None
    return node.label or f"branch {node.parent.children.index(node) + 1}"


def _valued(node: Node, how: int, value: float, second: float) -> Step:
    bound = bound_of(value, node.alpha, node.beta) if how == trace.RECALLED else node.bound
    worth = _AT[bound] + number(value)
    skipped = sum(child.cut for child in node.children)
    what: Literal["value", "cut"] = "value"
    if how == trace.OUTCOME:
        sentence = f"This is a leaf, worth {worth}."
    elif how == trace.ESTIMATE:
        sentence = f"At the depth limit, the evaluation gives {worth}."
    elif how == trace.RECALLED:
        sentence = f"The table already knows that this node is worth {worth}."
    elif how == trace.SAMPLED:
        games = "1 simulation" if second == 1 else f"{second:,.0f} simulations"
        sentence = f"After {games} through {node.label or 'the root'}, its value is {worth}."
    elif how == trace.PROBED:
        bound = "lower" if node.kind == "max" else "upper"
        sentence = f"One move shows that this node is worth {_AT[bound]}{number(value)}."
    elif how in (trace.GAINED, trace.DROPPED):
        limit = f" and could take at most {number(second)}" if second > value else ""
        fate = ", so it is dropped" if how == trace.DROPPED else ""
        sentence = f"This chain has taken {worth}{limit}{fate}."
        what = "cut" if how == trace.DROPPED else what
    elif how == trace.CUT_OFF and (skipped or node.folded):
        sentence, what = _cut_off(node, value, skipped), "cut"
    elif node.kind == "chance":
        sentence = f"The children's values, weighted by their probabilities, come to {worth}."
    else:
        extreme = "highest" if node.kind == "max" else "lowest"
        sentence = f"{_WHO[node.kind]} takes its {extreme} child, so this node is worth {worth}."
    if node.folded and how != trace.SAMPLED:
        sentence = f"{node.folded:,} nodes below are searched but not shown. {sentence}"
    return Step(node.id, what, sentence, value, bound, node.alpha, node.beta)


def _cut_off(node: Node, value: float, skipped: int) -> str:
    rest = "branch is" if skipped == 1 else f"{skipped or ''} branches are".strip()
    if value >= node.beta:
        reason = f"at least {number(value)}, which reaches β = {number(node.beta)}: MIN"
    else:
        reason = f"at most {number(value)}, which is down to α = {number(node.alpha)}: MAX"
    return f"This node is worth {reason} gains nothing by coming here. The other {rest} cut."


def _update(child: Node, parent: Node, value: float, so_far: dict[Node, float]) -> list[Step]:
    """The step in which a MAX or MIN node notes a better child, unless it is its last word."""
    if parent.kind not in ("max", "min"):
        return []
    sign = 1 if parent.kind == "max" else -1
    if sign * value <= so_far.get(parent, -math.inf):
        return []
    so_far[parent] = sign * value
    visited = [one for one in parent.children if not one.cut]
    if child is visited[-1] or child.bound != "exact":
        return []
    bound: Bound = "lower" if sign > 0 else "upper"
    alpha, beta = parent.alpha, parent.beta
    if any(one.windowed for one in visited):
        alpha, beta = (max(alpha, value), beta) if sign > 0 else (alpha, min(beta, value))
    sentence = f"{_WHO[parent.kind]} can now get {_AT[bound]}{number(value)} here."
    return [Step(parent.id, "update", sentence, value, bound, alpha, beta)]
