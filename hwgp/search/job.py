"""What the island runner and its methods agree on."""

from collections.abc import Callable, Sequence
from random import Random
from typing import Any, NamedTuple, Protocol

import numpy as np

from hwgp.search.front import Front, Individual

TOTAL_MEMORY = 4 << 30  # For all jobs together.


class Job:
    """One thread's kernel record. It keeps no state of an island, so any job can run any."""

    def __init__(self, layout: np.dtype[np.void]) -> None:
        self.record = np.zeros(1, layout)[0]

    @property
    def work(self) -> int:
        """Spent since `begin`, in units of about a nanosecond."""
        return int(self.record["work"])

    @property
    def halted(self) -> bool:
        return bool(self.record["halt"])

    def begin(self, seed: int) -> None:
        self.record["random"], self.record["work"] = seed, 0

    def spend(self, work: int) -> None:
        self.record["work"] += work

    def halt(self) -> None:
        """Make the running kernel, and every later one, return at once with nothing of use."""
        self.record["halt"] = 1


class Outcome(NamedTuple):
    """Of one island's epoch."""

    island: Any
    front: Front
    moves: int
    events: Sequence[str] = ()


class Keeper(Protocol):
    """What the runner needs between two epochs."""

    def exchange(self, islands: Sequence[Any], random: Random, /) -> Sequence[Any]:
        """Migration between epochs, besides what islands take from the front."""

    def population(self, island: Any, /) -> Sequence[tuple[int, int]]:
        """The LUTs and the misses of all that an island holds. With misses, LUTs mean nothing."""

    def size(self, individual: Individual, /) -> int:
        """The LUTs that it has as a circuit."""


class Method(Keeper, Protocol):
    """An island is whatever the method keeps between epochs, and None before the first."""

    max_jobs: int

    def prepare(self, on_compile: Callable[[], None]) -> None:
        """Load the kernels, or compile them, so that the search's clock counts neither."""

    def workspace(self) -> Job: ...

    def advance(
        self, island: Any, front: Front, space: Any, random: Random, work: int, /
    ) -> Outcome:
        """Spend about `work` on an island."""
