"""A run between two epochs. It is immutable, so an interruption can never tear it."""

import math
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from hwgp.circuit.circuit import Circuit
from hwgp.circuit.timing import Timing
from hwgp.errors import InputError
from hwgp.search.front import Front, Individual, best
from hwgp.search.settings import Limits, Settings
from hwgp.spec.scheme import Scheme
from hwgp.verify.verdict import HeldBack

MIXED = "mixed"

# Without --time or --epochs: the epochs, over all islands, to wait for a better circuit.
_PATIENCE_PER_LUT, _LEAST_PATIENCE, _MOST_PATIENCE = 4, 24, 500
_PATIENCE_WHILE_WRONG = 4000
_RECODING, _MOST_RECODING = 4, 160  # State codes take some times longer to improve.
_MOST_SECONDS = 50  # Once there is a circuit with no misses.


class Moment(NamedTuple):
    epoch: int = 0
    seconds: float = 0.0


class Improvement(NamedTuple):
    epoch: int
    seconds: float
    luts: int
    depth: int
    misses: int
    """Points short of a perfect score. The guided search never has any."""


class Census(NamedTuple):
    """The least, the mean and the most over all that the islands hold, after an epoch."""

    epoch: int
    seconds: float
    luts: tuple[float, ...]
    """Of those with no misses. Empty if there are none."""
    misses: tuple[float, ...]


class Event(NamedTuple):
    """A strategy of the genetic method has fired."""

    epoch: int
    seconds: float
    island: int
    event: str


@dataclass(frozen=True)
class State:
    settings: Settings
    islands: tuple[object, ...]
    spec_options: tuple[Timing | None, Scheme | None]
    """As the spec gave them, before the user's options."""
    front: Front = ()
    history: tuple[Improvement, ...] = ()
    events: tuple[Event, ...] = ()
    epochs: int = 0
    moves: int = 0
    seconds: float = 0.0
    limits: Limits = field(default_factory=Limits)
    limited_at: Moment = field(default_factory=Moment)
    """When the limits were set."""
    model: Circuit | None = None
    """A first circuit that explains the spec's traces. The search keeps to what its states do."""
    held_back: HeldBack | None = None
    censuses: tuple[Census, ...] = ()
    snapshots: tuple[tuple[int, Individual], ...] = ()
    """Some of the best individuals along the way, each with its place in `history`."""
    accelerator: str | None = None
    """The board that it ran on, or `MIXED` if that changed."""

    @property
    def best(self) -> Individual:
        return best(self.front, self.settings.depth_limit)

    def limited(self, limits: Limits) -> "State":
        """Without new limits, an unfinished run goes on to its old ones."""
        if limits == Limits() and not self.finished:
            return self
        if limits.epochs is not None and limits.epochs < self.epochs:
            raise InputError(
                f"this run has made {self.epochs} epochs, and --epochs counts from its beginning."
            )
        return replace(self, limits=limits, limited_at=Moment(self.epochs, self.seconds))

    @property
    def shortfall(self) -> int:
        """The best individual's misses, or its levels too many."""
        return self.best.rank(self.settings.depth_limit)[0]

    @property
    def finished(self) -> bool:
        if not self.front:
            return False
        limits, seconds = self.limits, self.seconds - self.limited_at.seconds
        if not self.shortfall and self.history[-1].luts <= (limits.stop_at or 0):
            return True
        if limits.time is None and limits.epochs is None:
            right = next((step.seconds for step in self.history if not step.misses), math.inf)
            return self._stalled or min(seconds, self.seconds - right) >= _MOST_SECONDS
        out_of_time = limits.time is not None and seconds >= limits.time
        return out_of_time or self.epochs == limits.epochs

    @property
    def _stalled(self) -> bool:
        """Larger circuits, and those whose size took longer to reach, get longer to improve."""
        last, first, islands = self.history[-1], self.limited_at.epoch, len(self.islands)
        idle = (self.epochs - max(first, last.epoch)) * islands
        if last.misses:
            return idle >= _PATIENCE_WHILE_WRONG
        reached = next(s.epoch for s in self.history if (s.luts, s.misses) == (last.luts, 0))
        patience = max(_LEAST_PATIENCE, _PATIENCE_PER_LUT * last.luts, (reached - first) * islands)
        if self.best.encoding:
            patience = max(patience, min(_RECODING * patience, _MOST_RECODING))
        return idle >= min(patience, _MOST_PATIENCE)
