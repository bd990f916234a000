"""What an island of the genetic method keeps from one epoch to the next."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from hwgp.search.front import Genome


@dataclass(frozen=True)
class Task:
    """A part of the spec, or an easier form of it. By default it is the whole."""

    outputs: tuple[int, ...] | None = None
    case_share: float = 1.0
    case_seed: int = 0
    extra_settle: int = 0


@dataclass(frozen=True)
class Colony:
    vectors: NDArray[np.int64] | None = None
    task: Task = Task()
    kept: Genome | None = None
    """A vector that is right on the outputs `solved`, set aside to be merged with the rest."""
    solved: tuple[int, ...] = ()
    heat: int = 0
    cost: int | None = None
    """The lowest on this task so far, `idle` children ago."""
    idle: int = 0
    turn: int = 0
    """How many strategies have fired."""
    generation: int = 0
