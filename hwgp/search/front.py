"""The best individual for each depth."""

from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Genome: TypeAlias = NDArray[np.int64]


class Individual(NamedTuple):
    luts: int
    depth: int
    genome: Genome
    pins: int
    misses: int = 0

    def rank(self, max_depth: int | None) -> tuple[int, int, int, int]:
        """Lower is better: right and not too deep, then smaller, shallower, and less wired.

        Of two circuits that fit the same examples, the one with fewer pins is more often the rule.
        """
        excess = 0 if max_depth is None else max(self.depth - max_depth, 0)
        return self.misses + excess, self.luts, self.depth, self.pins


Front: TypeAlias = tuple[Individual, ...]  # Ever deeper and ever smaller.


def merge(*groups: Iterable[Individual]) -> Front:
    """The individuals that no other beats; of equals, the first."""
    front: list[Individual] = []
    everyone = (individual for group in groups for individual in group)
    for individual in sorted(everyone, key=lambda one: (one.misses, one.depth, one.luts, one.pins)):
        if not front or (individual.misses == front[0].misses and individual.luts < front[-1].luts):
            front.append(individual)
    return tuple(front)


def best(individuals: Iterable[Individual], max_depth: int | None) -> Individual:
    return min(individuals, key=lambda individual: individual.rank(max_depth))
