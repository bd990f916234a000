"""A run between two epochs. It is immutable, so an interruption can never tear it."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from hwgp.errors import InputError
from hwgp.search.front import Front, Individual, best
from hwgp.search.guided.island import Island
from hwgp.search.settings import Limits, Settings

# Without --time or --epochs: the epochs, over all islands, to wait for a better circuit.
_PATIENCE_PER_LUT, _LEAST_PATIENCE, _MOST_PATIENCE = 4, 24, 500
_MOST_SECONDS = 50


class Moment(NamedTuple):
    epoch: int = 0
    seconds: float = 0.0


class Improvement(NamedTuple):
    epoch: int
    seconds: float
    luts: int
    depth: int


@dataclass(frozen=True)
class State:
    settings: Settings
    islands: tuple[Island, ...]
    front: Front = ()
    history: tuple[Improvement, ...] = ()
    epochs: int = 0
    moves: int = 0
    seconds: float = 0.0
    limits: Limits = field(default_factory=Limits)
    limited_at: Moment = field(default_factory=Moment)
    """When the limits were set."""

    @property
    def best(self) -> Individual:
        return best(self.front, self.settings.max_depth)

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
    def finished(self) -> bool:
        if not self.front:
            return False
        limits, seconds = self.limits, self.seconds - self.limited_at.seconds
        excess, luts, *_ = self.best.rank(self.settings.max_depth)
        if not excess and luts <= (limits.stop_at or 0):
            return True
        if limits.time is None and limits.epochs is None:
            return self._stalled or seconds >= _MOST_SECONDS
        out_of_time = limits.time is not None and seconds >= limits.time
        return out_of_time or self.epochs == limits.epochs

    @property
    def _stalled(self) -> bool:
        """Larger circuits, and those whose size took longer to reach, get longer to improve."""
        luts, first = self.best.luts, self.limited_at.epoch
        reached = max(first, next(step.epoch for step in self.history if step.luts == luts))
        islands = len(self.islands)
        patience = max(_LEAST_PATIENCE, _PATIENCE_PER_LUT * luts, (reached - first) * islands)
        idle = self.epochs - max(first, self.history[-1].epoch)
        return idle * islands >= min(patience, _MOST_PATIENCE)
