"""The figures by which players compare games."""

from dataclasses import asdict, dataclass

from plywise.game import Json
from plywise.games.minesweeper.words import counted


@dataclass(frozen=True)
class Figures:
    seconds: float
    bbbv: int
    """3BV: the fewest clicks that clear the board without chords."""
    bbbv_solved: int
    clicks: int

    @property
    def bbbv_per_second(self) -> float | None:
        return self.bbbv_solved / self.seconds if self.seconds else None

    @property
    def efficiency(self) -> float | None:
        """Above 1 if chords saved more clicks than their flags cost."""
        return self.bbbv_solved / self.clicks if self.clicks else None

    def to_json(self) -> Json:
        rates = {"bbbv_per_second": self.bbbv_per_second, "efficiency": self.efficiency}
        return asdict(self) | {key: rate and round(rate, 4) for key, rate in rates.items()}

    def __str__(self) -> str:
        solved = "" if self.bbbv_solved == self.bbbv else f"{self.bbbv_solved} of "
        parts = [f"Time {self.seconds:.2f} s", f"3BV {solved}{self.bbbv}"]
        if self.bbbv_per_second is not None:
            parts.append(f"3BV/s {self.bbbv_per_second:.2f}")
        parts.append(counted(self.clicks, "click"))
        if self.efficiency is not None:
            parts.append(f"efficiency {self.efficiency:.0%}")
        return ", ".join(parts)
