"""Hints that each give more away: whether a safe cell exists, where to look, then the proof."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from plywise.game import Json
from plywise.games.minesweeper import words
from plywise.games.minesweeper.advice import Advice
from plywise.games.minesweeper.proofs.steps import Step, chain_to_last, those
from plywise.games.minesweeper.proofs.wording import spelled, step_json
from plywise.games.minesweeper.rules import FLAG, Cell, Position, as_json, label
from plywise.games.minesweeper.solver import Odds

MOST_STEPS_SHOWN = 6


@dataclass(frozen=True)
class Hint:
    text: str
    cells: list[Cell] = field(default_factory=list)
    numbers: list[Cell] = field(default_factory=list)
    letters: Json = field(default_factory=dict)

    def to_json(self) -> Json:
        return vars(self) | {"cells": as_json(self.cells), "numbers": as_json(self.numbers)}


def for_first_click(advice: Advice) -> list[str]:
    return ["The first click is always safe.", f"Try {label(advice.cell)}: {advice.reason}."]


def of(position: Position, odds: Odds, proof: Iterable[Step], advice: Advice | None) -> list[Hint]:
    """Draws no more of the proof than it needs. With no advice, the game is over."""
    if advice is None:
        return []
    safe = odds.safe
    if not safe:
        return _for_guess(odds, advice)
    steps = []
    for step in proof:
        steps.append(step)
        if not all(step.found.values()):
            break
    wrong = [cell for cell in safe if position[cell] == FLAG]
    first = f"There is no need to guess: {words.counted(len(safe), 'cell')} can be proved safe."
    if wrong:
        flags = "flag at {} is" if len(wrong) == 1 else "flags at {} are"
        first += f" The {flags.format(words.named_cells(wrong))} provably wrong."
    return [Hint(first, wrong), _where(position, steps[-1]), _why(position, steps)]


def _where(position: Position, step: Step) -> Hint:
    places = [f"look at {words.named_numbers(position, step.numbers)}"] * bool(step.numbers)
    places += ["count the mines that are left"] * step.has_total
    return Hint(words.sentence(", and ".join(places)), numbers=step.numbers)


def _why(position: Position, steps: list[Step]) -> Hint:
    """The last step, after those on which it rests."""
    chain = chain_to_last(steps)
    skipped, shown = chain[:-MOST_STEPS_SHOWN], chain[-MOST_STEPS_SHOWN:]
    written = [step_json(position, step) for step in shown]
    safe = those(chain[-1].found, False)
    lines = [*map(spelled, written), f"Open {words.named_cells(safe)}."]
    if skipped:
        mines = words.named_cells(cell for step in skipped for cell in sorted(step.found))
        lines.insert(0, f"Earlier steps, not shown here, prove mines at {mines}.")
    return Hint("\n".join(lines), safe, chain[-1].numbers, written[-1]["letters"])


def _for_guess(odds: Odds, advice: Advice) -> list[Hint]:
    first = "No cell is provably safe: you have to guess."
    if not odds.exact:
        first = (
            "No safe cell was found, but this position is past the work limit: there may be one."
        )
    cell = advice.cell
    chances = f"{'' if odds.exact else 'about '}{words.percent(odds.safety(cell))} safe"
    if cell in advice.wins:
        chances += f" and wins {words.percent(advice.wins[cell])} of games"
    rows, columns = odds.risk.shape
    height = ("top", "middle", "bottom")[3 * cell[0] // rows]
    side = (" left", "", " right")[3 * cell[1] // columns]
    return [
        Hint(first),
        Hint(f"Look towards the {height}{side} of the board."),
        Hint(f"Try {label(cell)}, which is {chances}: {advice.reason}.", [cell]),
    ]
