"""Random numbers for compiled code. Saved games hold only a seed, so these may never change."""

from plywise import jit


class Luck(jit.Struct):
    state: int

    def seed(self, seed: int) -> None:
        self.state = jit.mix(seed)

    def below(self, bound: int) -> int:
        self.state = jit.add(self.state, 1)
        return jit.shr(jit.mix(self.state), 1) % bound

    def fraction(self) -> float:
        """Strictly between 0 and 1."""
        return (self.below(1 << 52) + 0.5) / (1 << 52)
