"""What an island keeps from one epoch to the next."""

from dataclasses import dataclass, field
from typing import Literal, TypeAlias, get_args

from hwgp.search.front import Encoding, Individual

Kind: TypeAlias = Literal["explore", "refine", "flatten"]
KINDS: tuple[Kind, ...] = get_args(Kind)


@dataclass(frozen=True)
class Life:
    """One walk, from its start until it goes stale.

    It explores from a new start, refines the best of all islands, or flattens one of the front.
    """

    kind: Kind
    now: Individual
    best: Individual
    max_depth: int | None
    work: int = 0
    moves: int = 0
    idle: int = 0
    """Moves since `best` last improved."""

    @property
    def late(self) -> bool:
        return self.max_depth is not None and self.best.depth > self.max_depth


@dataclass(frozen=True)
class Island:
    life: Life | None = None
    recipe: tuple[int, ...] | None = None
    """The start that is being bred for the next life, for `trials` more trials."""
    trials: int = 0
    encoding: Encoding | None = None
    """The state codes of that start."""
    growth: float = 0.02
    """The share of moves that may add a LUT."""
    promise: float = 1.0
    """How often its recent explorations came close to the best, from 0 to 1."""
    credit: dict[Kind, float] = field(default_factory=lambda: dict.fromkeys(KINDS, 0.0))
    """The work that each kind of life is owed."""
    work: int = 0
