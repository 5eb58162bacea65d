"""Random numbers for compiled code. Saved games hold only a seed, so these may never change."""

from plywise.jit.bits import add, mix, shr
from plywise.jit.structs import Struct


class Luck(Struct):
    state: int

    def seed(self, seed: int) -> None:
        self.state = mix(seed)

    def below(self, bound: int) -> int:
        self.state = add(self.state, 1)
        return shr(mix(self.state), 1) % bound

    def fraction(self) -> float:
        """Strictly between 0 and 1."""
        return (self.below(1 << 52) + 0.5) / (1 << 52)
