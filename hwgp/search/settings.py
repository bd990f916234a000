"""What decides a run's circuit, and what decides when the run ends."""

import math
import os
from dataclasses import dataclass
from numbers import Integral, Real

from hwgp.circuit.circuit import FIRST_INPUT, Circuit
from hwgp.circuit.timing import Timing
from hwgp.circuit.vector import MAX_CELLS
from hwgp.errors import InputError
from hwgp.spec.scheme import PAINTER, Scheme

MAX_ISLANDS = 1024
MAX_DEPTH = 1000


def cores() -> int:
    usable = getattr(os, "sched_getaffinity", None)
    return len(usable(0)) if usable else os.cpu_count() or 1


@dataclass(frozen=True)
class Settings:
    """With the spec and the number of epochs, these give the same circuit every time."""

    seed: int = 0
    islands: int = max(2, cores())
    lut_size: int = 3
    max_depth: int | None = None
    start: Circuit | None = None
    fabric: str = "lut"
    method: str = "guided"
    timing: Timing | None = None
    cells: int | None = None
    scheme: Scheme | None = None
    recover: bool = False
    isolated: bool = False
    """Whether a table's output may have no path from an input that it can do without."""

    def __post_init__(self) -> None:
        require_whole("seed", self.seed, 0)
        require_whole("islands", self.islands, 1, MAX_ISLANDS)
        require_whole("lut-size", self.lut_size, 2, 4)
        require_whole("max-depth", self.max_depth, 1, MAX_DEPTH)
        require_whole("cells", self.cells, 2, MAX_CELLS)
        for name, choices in (("fabric", ("lut", "cellular")), ("method", ("guided", "genetic"))):
            if getattr(self, name) not in choices:
                raise InputError(
                    f"--{name} is {' or '.join(choices)}, not {getattr(self, name)!r}."
                )

    @property
    def cellular(self) -> bool:
        return self.fabric == "cellular"

    @property
    def depth_limit(self) -> int | None:
        return self.timing.settle if self.timing else self.max_depth

    @property
    def preset(self) -> str | None:
        if self.scheme and self.scheme.selection == "thesis":
            return "thesis"
        return "painter" if self.scheme == PAINTER else None

    def allows(self, circuit: Circuit) -> bool:
        shallow = self.max_depth is None or circuit.depth <= self.max_depth
        return shallow and (self.cells is None or circuit.first_lut - FIRST_INPUT <= self.cells)


@dataclass(frozen=True)
class Limits:
    """A run ends at the first of these. All but `time` count from its very beginning."""

    time: float | None = None
    epochs: int | None = None
    stop_at: int | None = None

    def __post_init__(self) -> None:
        if self.time is not None and not (
            isinstance(self.time, Real) and 0 <= self.time < math.inf
        ):
            raise InputError(f"--time must be 0 or more seconds, not {self.time!r}.")
        require_whole("epochs", self.epochs, 1)
        require_whole("stop-at", self.stop_at, 0)


def require_whole(option: str, value: object, low: int, high: float = math.inf) -> None:
    if value is not None and not (isinstance(value, Integral) and low <= int(value) <= high):
        bounds = f"{low} or more" if high == math.inf else f"from {low} to {high}"
        raise InputError(f"--{option} must be a whole number, {bounds}, not {value!r}.")
