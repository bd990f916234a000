"""A run between two epochs. It is immutable, so an interruption can never tear it."""

import math
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from hwgp.circuit.circuit import Circuit, Derivation
from hwgp.circuit.timing import Timing
from hwgp.errors import InputError
from hwgp.search.front import Front, Individual, best
from hwgp.search.genome import unpack
from hwgp.search.settings import Limits, Settings
from hwgp.spec.scheme import Scheme
from hwgp.verify.verdict import HeldBack

MIXED = "mixed"

# Without --time or --epochs: the epochs, over all islands, to wait for a better circuit.
_PATIENCE_PER_LUT, _LEAST_PATIENCE, _MOST_PATIENCE = 4, 24, 500
_PATIENCE_WHILE_WRONG, _PATIENCE_OF_WINDOWS = 4000, 40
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


class Patchwork(NamedTuple):
    """The one island of a search by windows."""

    steps: tuple[str, ...] = ()
    """Of the derivation from the state's model."""
    best: int = 0
    """How many of them lead to the best circuit."""
    effort: float = 1.0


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
    """A first circuit: one that explains the spec's traces, or the start of a search by windows."""
    held_back: HeldBack | None = None
    censuses: tuple[Census, ...] = ()
    snapshots: tuple[tuple[int, Individual], ...] = ()
    """Some of the best individuals along the way, each with its place in `history`."""
    accelerator: str | None = None
    """The board that it ran on, or `MIXED` if that changed."""

    @property
    def best(self) -> Individual:
        return best(self.front, self.settings.depth_limit)

    @property
    def patchwork(self) -> Patchwork:
        return self.islands[0] if isinstance(self.islands[0], Patchwork) else Patchwork()

    def patched(self) -> Circuit:
        """The best circuit of a search by windows, with its derivation."""
        assert self.model
        outputs, shell = len(self.model.drivers), self.model
        luts, sinks = unpack(self.best.genome, len(shell.sinks))
        fed = zip(shell.registers, sinks[outputs:], strict=True)
        return replace(
            shell,
            luts=tuple(luts),
            drivers=tuple(sinks[:outputs]),
            registers=tuple(register._replace(source=source) for register, source in fed),
            derivation=Derivation(shell, self.patchwork.steps[: self.patchwork.best]),
        )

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
        if self.patchwork.steps:  # Each of its epochs covers the whole circuit.
            return idle >= _PATIENCE_OF_WINDOWS
        if self.best.encoding:
            patience = max(patience, min(_RECODING * patience, _MOST_RECODING))
        return idle >= min(patience, _MOST_PATIENCE)
