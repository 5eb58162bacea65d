"""Puts a step of a proof into lettered equations and plain English."""

from collections.abc import Collection, Iterable, Iterator
from string import ascii_lowercase

from plywise.game import Json
from plywise.games.minesweeper import words
from plywise.games.minesweeper.proofs import steps
from plywise.games.minesweeper.proofs.steps import Case, Deduction, Equation, Facts, Step, those
from plywise.games.minesweeper.rules import Cell, Position, as_json, label

REST = "rest"
"""Stands for the cells that are in no equation but the total, when there are too many to letter."""
MOST_LETTERED_REST = 6


def step_json(position: Position, step: Step) -> Json:
    wording = _Wording(position, step)
    return {
        "rule": step.rule,
        "safe": as_json(those(step.found, False)),
        "mines": as_json(those(step.found, True)),
        "numbers": [list(number) for number in step.numbers],
        "letters": {letter: list(cell) for cell, letter in wording.letters.items()},
        "equations": [wording.equation(equation) for equation in wording.equations],
        "factors": step.factors,
        "conclusion": wording.values(wording.conclusion),
        "text": wording.text(),
        "lines": list(wording.lines(step.cases)),
        "given": [{"cell": list(cell), "mine": mine} for cell, mine in sorted(step.given.items())],
        "uses": step.uses,
    }


def spelled(step: Json) -> str:
    """A step's JSON as lines of text."""
    key = " ".join(f"{letter}={label(cell)}" for letter, cell in step["letters"].items())
    equations = f"{', '.join(step['equations'])}, so {step['conclusion']}"
    if step["equations"] == [step["conclusion"]]:
        equations = step["conclusion"]
    details = [equations, *step["lines"], *([f"where {key}"] if key else [])]
    return "\n".join([step["text"], *(f"  {line}" for line in details)])


def on_one_line(step: Json) -> str:
    """A step's sentence, with the cells that its letters stand for and without its equations."""
    found = step["safe"] + step["mines"]
    key = [f"{letter} is {label(at)}" for letter, at in step["letters"].items() if at in found]
    return str(step["text"]) + (f" Here {words.listed(key)}." if key else "")


def _letter(index: int) -> str:
    lap, place = divmod(index, len(ascii_lowercase))
    return ascii_lowercase[place] + (str(lap + 1) if lap else "")


def _agree(count: int, one: str, many: str) -> str:
    return one if count == 1 else many


class _Wording:
    def __init__(self, position: Position, step: Step) -> None:
        self._position = position
        self._step = step
        self.equations = [equation.reduced(step.given) for equation in step.equations]
        self._rest = steps.cells_of(self.equations)
        self._rest -= steps.cells_of(one for one in self.equations if one.number is not None)
        if len(self._rest) <= MOST_LETTERED_REST:
            self._rest = set()
        cells = (cell for one in self.equations for cell in sorted(one.cells - self._rest))
        self._order = {cell: index for index, cell in enumerate(dict.fromkeys(cells))}
        self.letters = {cell: _letter(index) for cell, index in self._order.items()}
        self._terms = dict(zip(self.equations, step.factors, strict=False))
        summed = {cell: times < 0 for cell, times in steps.coefficients(self._terms).items()}
        self.conclusion = summed or step.found
        """A sum may also decide cells that an earlier step has found."""

    def _names(self, cells: Collection[Cell]) -> list[str]:
        lettered = sorted(self._order.keys() & cells, key=self._order.__getitem__)
        return [self.letters[cell] for cell in lettered] + [REST] * (len(lettered) < len(cells))

    def equation(self, equation: Equation) -> str:
        return f"{'+'.join(self._names(equation.cells))}={equation.mines}"

    def values(self, facts: Facts) -> str:
        return ", ".join(
            f"{name}={int(mine) * (len(self._rest) if name == REST else 1)}"
            for mine in (False, True)
            for name in self._names(those(facts, mine))
        )

    def _claim(self, facts: Facts) -> str:
        """As in "a and b are safe and c is a mine"."""
        parts = []
        for mine, one, many in ((False, "is safe", "are safe"), (True, "is a mine", "are mines")):
            if cells := those(facts, mine):
                others = f"the {len(self._rest):,} other hidden cells"
                names = [others if name == REST else name for name in self._names(cells)]
                parts.append(f"{words.listed(names)} {_agree(len(cells), one, many)}")
        return ", and ".join(parts)

    def _sources(self, equations: Iterable[Equation]) -> str:
        numbers = [equation.number for equation in equations]
        names = [f"the {self._position[cell]} at {label(cell)}" for cell in numbers if cell]
        return words.listed(["the total"] * (None in numbers) + names)

    def text(self) -> str:
        step, claim = self._step, self._claim(self.conclusion)
        if step.rule == steps.COUNT:
            reason = f"every layout that fits {self._sources(self.equations)} agrees: {claim}"
        elif step.cases:
            reason = self._by_cases(claim)
        else:
            reason = f"{self._by_sum()}, so {claim}"
        return " ".join(map(words.sentence, filter(None, [self._premise(), reason])))

    def _premise(self) -> str:
        step = self._step
        mines, safe = those(step.given, True), those(step.given, False)
        if step.has_total:
            total, left = self._position.mines, self._position.mines - len(mines)
            if not mines:
                return f"the board holds {words.counted(total, 'mine')}"
            return f"with {len(mines):,} of the {words.counted(total, 'mine')} proved, " + (
                f"{left:,} {_agree(left, 'is', 'are')} left" if left else "none is left"
            )
        kinds = (
            (mines, "is a proved mine", "are proved mines"),
            (safe, "is proved safe", "are proved safe"),
        )
        return ", and ".join(
            f"{words.named_cells(cells)} {_agree(len(cells), one, many)}"
            for cells, one, many in kinds
            if cells
        )

    def _by_cases(self, claim: str) -> str:
        cell, sources = self._step.cases[0].cell, self._sources(self.equations)
        if cell in self._step.found:
            denial = "safe" if self._step.found[cell] else "a mine"
            return (
                f"if {self.letters[cell]} were {denial}, {sources} could not all hold, so {claim}"
            )
        return f"either {self.letters[cell]} is a mine or not, and both ways, by {sources}, {claim}"

    def _by_sum(self) -> str:
        terms = self._terms
        added = [equation for equation, factor in terms.items() if factor > 0]
        taken = [equation for equation, factor in terms.items() if factor < 0]
        if len(terms) == 1:
            return self._by_one(self.equations[0], full=bool(added))
        left, inner, outer = steps.coefficients(terms), self._sources(taken), self._sources(added)
        apart = all(
            sum(len(one.cells) * abs(terms[one]) for one in side) == len(steps.cells_of(side))
            for side in (added, taken)
        )
        if not (apart and added and taken):
            return f"{self._sum_of(terms)}, which can hold in only one way"
        needs, room = sum(one.mines for one in taken), sum(one.mines for one in added)
        own = sum(times < 0 for times in left.values())
        need = f"{inner} {_agree(len(taken), 'needs', 'need')} {words.counted(needs, 'mine')}"
        if added[0].number is None:
            return f"{need}, which leaves none for any other cell"
        if taken[0].number is None:
            holds, others = _agree(len(added), "holds", "hold"), words.counted(own, "other cell")
            return f"{outer} {holds} {room} of them, which leaves {own} for just {others}"
        if own == 0:
            return f"{need}, which is all that {outer} {_agree(len(added), 'has', 'have')} room for"
        return (
            f"{need}, of which at most {room} can be shared with {outer}, and "
            f"{_agree(len(taken), 'it has', 'they have')} just {words.counted(own, 'other cell')}"
        )

    def _by_one(self, equation: Equation, full: bool) -> str:
        cells = words.counted(len(equation.cells), "cell")
        if equation.number is None:
            return "there are no more mines to find" if full else f"only {cells} can hold them"
        name, more = self._sources([equation]), " more" * any(self._step.given.values())
        if full:
            return f"{name} {'has all its mines' if more else 'touches no mine'}"
        needs = words.counted(equation.mines, f"{more} mine".strip())
        return (
            f"{name} needs {needs} and has just {cells} for {_agree(equation.mines, 'it', 'them')}"
        )

    def _sum_of(self, terms: dict[Equation, int]) -> str:
        sides = [[one for one in terms if terms[one] * sign > 0] for sign in (1, -1)]
        added, taken = (self._sources(side) for side in sides)
        repeats = ", some more than once," if max(map(abs, terms.values())) > 1 else ""
        left, written = steps.coefficients(terms), ""
        for times in sorted(set(left.values()), reverse=True):
            for name in self._names([cell for cell in left if left[cell] == times]):
                written += (
                    f"{'+' if times > 0 else '-'}{abs(times) if abs(times) > 1 else ''}{name}"
                )
        right = sum(equation.mines * factor for equation, factor in terms.items())
        return (
            f"adding up {added} and taking away {taken}{repeats} "
            f"leaves {written.removeprefix('+')}={right}"
        )

    def lines(self, cases: list[Case], indent: str = "") -> Iterator[str]:
        for case in cases:
            yield f"{indent}If {self.values({case.cell: case.mine})}:"
            yield from (f"{indent}  {self._line(deduction)}" for deduction in case.deductions)
            if not (case.deductions or case.cases):
                yield f"{indent}  that is the claim"
            yield from self.lines(case.cases, f"{indent}  ")

    def _line(self, deduction: Deduction) -> str:
        """One side of a sum here always has a single equation, which comes first."""
        terms = deduction.terms
        first = max(terms, key=lambda one: (one.number is None, terms[one]))
        others = [self.equation(equation) for equation in terms if equation != first]
        written = " less ".join([self.equation(first) if first.number else "the total", *others])
        return (
            f"{written} gives {self.values(deduction.found)}"
            if deduction.found
            else f"{written} cannot hold"
        )
