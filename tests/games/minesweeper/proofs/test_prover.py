import copy
from collections import Counter
from itertools import combinations

import pytest
from games.minesweeper.plain import (
    analyse,
    around,
    assuming,
    cells,
    implies,
    layouts,
    played,
    scattered,
    split,
)
from games.minesweeper.proofs.checker import check

from plywise import jit
from plywise.games.minesweeper import grids
from plywise.games.minesweeper.conflicts import odds_of
from plywise.games.minesweeper.proofs import cases
from plywise.games.minesweeper.proofs.prover import prove


def explained(position):
    return analyse(position, depth=1, explain=True)


def step_for(position, cell):
    return next(s for s in explained(position).proof if list(cell) in s["safe"] + s["mines"])


def test_every_proof_passes_the_checker_on_thousands_of_positions():
    positions = [scattered(seed, 6, 7, 10, 0.4) for seed in range(1500)]
    positions += [position for seed in range(70) for position in played(seed, "9x9x18")]
    rules = Counter()
    for position in positions:
        report = explained(position)
        check(position, report)
        rules.update(step["rule"] for step in report.proof)
    assert len(positions) > 2000
    common = ("one number", "two numbers", "several numbers", "cases", "total")
    assert all(rules[rule] >= 20 for rule in common)
    assert rules["count"] <= 2


@pytest.mark.parametrize(
    "spoil",
    [
        lambda step: step["numbers"].pop(),
        lambda step: step["lines"].pop(1),
        lambda step: step["lines"].pop(),
        lambda step: step["equations"].append("a=1"),
        lambda step: step["safe"].append([0, 0]),
    ],
)
def test_the_checker_rejects_a_spoiled_proof(spoil):
    position = next(
        position
        for position in (scattered(seed, 6, 7, 10, 0.4) for seed in range(1000))
        if any(step["rule"] == "cases" for step in explained(position).proof)
    )
    report = copy.deepcopy(explained(position))
    spoil(next(step for step in report.proof if step["rule"] == "cases"))
    with pytest.raises((AssertionError, KeyError)):
        check(position, report)


def closure(equations, together):
    """The cells that follow from so many numbers at a time, again and again."""
    known, before = {}, None
    while len(known) != before:
        before = len(known)
        for some in combinations(equations, together):
            some = assuming(some, known)
            unknown = frozenset().union(*(near for near, _ in some))
            known |= {c: mine for c in unknown for mine in (0, 1) if implies(some, {c: mine})}
    return set(known)


@pytest.mark.parametrize("seed", range(40))
def test_no_cell_rests_on_a_harder_rule_than_it_needs(seed):
    position = scattered(seed, 5, 6, 7, 0.4)
    hidden, numbers = split(position)
    equations = [(around(cell, hidden), value) for cell, value in numbers.items()]
    rests_on, proof = [], explained(position).proof
    for step in proof:
        rests_on.append({step["rule"]}.union(*(rests_on[index] for index in step["uses"])))

    def within(*rules):
        steps = [step for step, used in zip(proof, rests_on, strict=True) if used <= set(rules)]
        return cells(cell for step in steps for cell in step["safe"] + step["mines"])

    assert within("one number") == closure(equations, 1)
    assert within("one number", "two numbers") == closure(equations, 2)
    without_total = within("one number", "two numbers", "several numbers", "cases")
    assert without_total == closure(equations, len(equations))


def test_no_number_in_a_proof_can_be_spared():
    for seed in range(250):
        position = scattered(seed, 5, 6, 7, 0.4)
        hidden, numbers = split(position)
        for step in explained(position).proof:
            given = {tuple(fact["cell"]): fact["mine"] for fact in step["given"]}
            used = [(around(cell, hidden), numbers[cell]) for cell in map(tuple, step["numbers"])]
            total = [(hidden, position.mines)] * (step["rule"] == "total")
            claim = dict.fromkeys(cells(step["safe"]), 0) | dict.fromkeys(cells(step["mines"]), 1)
            for fewer in combinations(used, len(used) - 1) if used else ():
                assert not implies(assuming([*fewer, *total], given), claim)


def test_two_numbers_are_shown_as_lettered_equations_and_a_sentence():
    step = step_for("..../11.. 2", (0, 2))
    assert (step["equations"], step["conclusion"]) == (["a+b=1", "a+b+c+d=1"], "c=0, d=0")
    assert step["letters"] == {"a": [0, 0], "b": [0, 1], "c": [0, 2], "d": [1, 2]}
    assert step["text"] == (
        "The 1 at (1,0) needs 1 mine, which is all that the 1 at (1,1) has room for, "
        "so c and d are safe."
    )


def test_several_equations_are_combined():
    step = step_for("..../..21/..10 3", (0, 1))
    assert step["rule"] == "several numbers"
    assert (step["equations"], step["conclusion"]) == (["a+b=1", "c+d=1", "a+b+c+d+e=2"], "e=0")


def test_the_total_stands_for_many_cells_with_one_word():
    step = step_for("1..../...../..... 1", (2, 4))
    assert (step["rule"], step["equations"]) == ("total", ["a+b+c=1", "a+b+c+rest=1"])
    assert len(step["safe"]) == 11


def test_an_argument_too_long_to_follow_appeals_to_the_count(monkeypatch):
    monkeypatch.setattr(cases, "MOST_SPLITS", 0)
    counted = 0
    for seed in range(150):
        position = scattered(seed, 6, 7, 10, 0.4)
        report = explained(position)
        check(position, report)
        counted += any(step["rule"] == "count" for step in report.proof)
    assert counted > 0


def test_a_stopped_proof_still_covers_every_cell():
    position, stop = grids.parse("..../1221 2"), jit.Flag()
    stop.set()
    [step] = prove(position, odds_of(position), stop=stop)
    [mines] = layouts(position)
    assert step.rule == "count"
    assert step.found == {(0, column): (0, column) in mines for column in range(4)}
