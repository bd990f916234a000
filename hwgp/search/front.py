"""The best individual for each depth."""

from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Genome: TypeAlias = NDArray[np.int64]


class Encoding(NamedTuple):
    """The code of each state. To recover, any other code leads to `home` in the bits `fixed`."""

    codes: tuple[int, ...]
    fixed: int = 0
    home: int = 0


class Individual(NamedTuple):
    luts: int
    depth: int
    genome: Genome
    pins: int
    misses: int = 0
    encoding: Encoding | None = None
    registers: int = 0
    """Only where they evolve."""
    toll: int = 0
    """The registers that count as size, lest a shift chain replay traces with no LUTs."""

    @property
    def size(self) -> int:
        return self.luts + self.toll

    def rank(self, max_depth: int | None) -> tuple[int, ...]:
        """Lower is better: right and not too deep, then smaller, shallower, and less wired.

        Of two circuits that fit the same examples, the one with fewer pins is more often the rule.
        """
        excess = 0 if max_depth is None else max(self.depth - max_depth, 0)
        return self.misses + excess, self.size, self.registers, self.depth, self.pins


Front: TypeAlias = tuple[Individual, ...]  # Ever deeper and ever smaller.


def merge(*groups: Iterable[Individual]) -> Front:
    """The individuals that no other beats; of equals, the first."""
    front: list[Individual] = []
    everyone = (individual for group in groups for individual in group)
    for one in sorted(everyone, key=lambda one: (one.misses, one.depth, one.rank(None))):
        if not front or one.rank(None)[:3] < front[-1].rank(None)[:3]:
            front.append(one)
    return tuple(front)


def best(individuals: Iterable[Individual], max_depth: int | None) -> Individual:
    return min(individuals, key=lambda individual: individual.rank(max_depth))
