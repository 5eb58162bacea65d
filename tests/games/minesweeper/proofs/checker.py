"""Checks a proof from what a reader is shown: the board, the letters, the equations, the cases."""

import re
from collections import Counter

from games.minesweeper.plain import around, assuming, cells, implies, split


def check(position, report):
    hidden, numbers = split(position)
    proved = {}
    for index, step in enumerate(report.proof):
        given = {tuple(fact["cell"]): int(fact["mine"]) for fact in step["given"]}
        for cell, mine in given.items():
            assert proved[cell][0] == mine
            assert proved[cell][1] in step["uses"]
        cited = [(around(cell, hidden), numbers[cell]) for cell in map(tuple, step["numbers"])]
        if len(step["equations"]) > len(cited):
            assert step["rule"] in ("total", "count")
            cited.append((hidden, position.mines))
        reader = Reader(step, assuming(cited, given))
        reader.check()
        assert reader.claim
        assert not reader.claim.keys() & proved.keys()
        proved |= {cell: (mine, index) for cell, mine in reader.claim.items()}
    assert {cell for cell in proved if proved[cell][0]} == cells(report.mines)
    assert {cell for cell in proved if not proved[cell][0]} == cells(report.safe)


class Reader:
    def __init__(self, step, true_equations):
        self.step = step
        self.true_equations = true_equations
        self.names = {letter: {tuple(cell)} for letter, cell in step["letters"].items()}
        mentioned = set().union(*(near for near, _ in true_equations))
        self.names["rest"] = mentioned - cells(step["letters"].values())
        self.claim = dict.fromkeys(cells(step["safe"]), 0) | dict.fromkeys(cells(step["mines"]), 1)

    def equation(self, text):
        if text == "the total":
            return self.true_equations[-1]
        left, right = text.split("=")
        return frozenset().union(*(self.names[name] for name in left.split("+"))), int(right)

    def values(self, text):
        facts = {}
        for near, mines in map(self.equation, text.split(", ")):
            assert mines in (0, len(near))
            facts |= dict.fromkeys(near, min(mines, 1))
        return facts

    def check(self):
        step = self.step
        written = [self.equation(text) for text in step["equations"]]
        assert Counter(written) == Counter(self.true_equations)
        conclusion = self.values(step["conclusion"])
        assert self.claim.items() <= conclusion.items()
        if step["factors"]:
            assert conclusion == forced(written, step["factors"])
            return
        assert conclusion == self.claim
        if step["lines"]:
            assert self.cases(step["lines"], {}) == []
        else:
            assert step["rule"] == "count"
            assert implies(written, self.claim)

    def cases(self, lines, known, indent=""):
        """Reads both cases of a split, and returns the lines after them."""
        assumed = []
        for _ in range(2):
            head, *lines = lines
            assumed.append(self.values(re.fullmatch(f"{indent}If (.*):", head)[1]))
            lines = self.case(lines, known | assumed[-1], indent + "  ")
        [(cell, mine)] = assumed[0].items()
        assert assumed[1] == {cell: 1 - mine}
        return lines

    def case(self, lines, known, indent):
        while lines and lines[0].startswith(indent):
            if lines[0].startswith(f"{indent}If "):
                return self.cases(lines, known, indent)
            line, *lines = lines
            if line.strip() == "that is the claim":
                break
            terms, found = re.fullmatch(" *(.*) (?:gives (.*)|cannot hold)", line).groups()
            equations = [self.equation(text) for text in terms.split(" less ")]
            assert all(equation in self.true_equations for equation in equations)
            follows = forced(assuming(equations, known), [1] + [-1] * (len(equations) - 1))
            if found is None:
                assert follows is None
                return lines
            assert self.values(found).items() <= follows.items()
            known = known | self.values(found)
        assert self.claim.items() <= known.items()
        return lines


def forced(equations, factors):
    """What a sum decides by being at one end of its range, or None if it is outside that range."""
    left, right = Counter(), 0
    for (near, mines), factor in zip(equations, factors, strict=True):
        left.update(dict.fromkeys(near, factor))
        right += factor * mines
    least, most = (sum(end(times, 0) for times in left.values()) for end in (min, max))
    if right in (least, most):
        return {cell: int((times > 0) == (right == most)) for cell, times in left.items() if times}
    return {} if least < right < most else None
