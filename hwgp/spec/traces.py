"""The trace spec: cases that each begin at reset, with inputs and wanted outputs cycle by cycle."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import ClassVar, NamedTuple

import numpy as np

from hwgp.circuit.circuit import ClockDomain
from hwgp.circuit.ports import Port, require_distinct, require_name, width
from hwgp.errors import InputError
from hwgp.spec.planes import Flags
from hwgp.spec.table import EXAMPLES_ONLY, MAX_ROWS, Frame, require_ports

OWN_CYCLES = "this spec sets its own cycles, so --settle and --hold do not apply."
MAX_CYCLES = 100_000
MAX_SAMPLES = 2_000_000  # The longest trace's cycles, times the traces.


class Samples(NamedTuple):
    """Traces as flags, each indexed [cycle, bit, trace]."""

    stimulus: Flags
    free: Flags
    wanted: Flags
    cared: Flags

    @property
    def running(self) -> Flags:
        """[cycle, trace]: whether this or a later cycle cares for an output."""
        return np.logical_or.accumulate(np.flip(self.cared.any(axis=1), 0))[::-1]


@dataclass(frozen=True)
class Traces:
    """As in a table, a plane has a bit for each row. Here a row is a whole trace."""

    name: str
    inputs: tuple[Port, ...]
    outputs: tuple[Port, ...]
    rows: int
    cycles: tuple[Frame, ...] = field(repr=False)
    free: tuple[tuple[int, ...], ...] = field(default=(), repr=False)
    """For each cycle and input bit, the traces that must hold for both values; or empty."""
    domain: ClockDomain | None = field(default=None, repr=False)
    """The clock and reset, if the traces name them."""
    registered: bool = False
    """Whether the outputs must come straight from registers, as on the cellular fabric."""

    # What a table says of itself, and traces do not vary in.
    exhaustive = False
    evidence = EXAMPLES_ONLY
    hidden = 0
    timing = None
    scheme = None
    most_bits: ClassVar[int | None] = None

    def __post_init__(self) -> None:
        require_name(self.name)
        require_ports(self.inputs, self.outputs, clocked=True, most=self.most_bits)
        require_size(len(self.cycles), self.rows)
        pins = self.domain.pins if self.domain else []
        require_distinct([*pins, *(port.name for port in self.inputs + self.outputs)])
        shape = width(self.inputs), width(self.outputs), width(self.outputs)
        free = self.free or [frame.stimulus for frame in self.cycles]
        for frame, planes in zip(self.cycles, free, strict=True):
            if (*map(len, frame), len(planes)) != (*shape, shape[0]) or any(
                p >> self.rows for side in (*frame, planes) for p in side
            ):
                raise InputError("each cycle needs a plane for each bit of each port.")

    @property
    def shown(self) -> int:
        return (1 << self.rows) - 1

    @property
    def clocking(self) -> ClockDomain:
        return self.domain or ClockDomain.beside(self.inputs + self.outputs)

    @cached_property
    def samples(self) -> Samples:
        stimulus, wanted, cared = map(self._flags, zip(*self.cycles, strict=True))
        free = self._flags(self.free) if self.free else np.zeros_like(stimulus)
        return Samples(stimulus & ~free, free, wanted & cared, cared)

    def _flags(self, cycles: tuple[tuple[int, ...], ...]) -> Flags:
        size = -(-self.rows // 8)
        data = b"".join(plane.to_bytes(size, "little") for planes in cycles for plane in planes)
        octets = np.frombuffer(data, np.uint8).reshape(len(cycles), len(cycles[0]), size)
        return np.unpackbits(octets, axis=2, count=self.rows, bitorder="little").view(np.bool_)


def from_samples(
    name: str,
    inputs: tuple[Port, ...],
    outputs: tuple[Port, ...],
    samples: Samples,
    domain: ClockDomain | None = None,
) -> Traces:
    def planes(flags: Flags) -> tuple[tuple[int, ...], ...]:
        octets = np.packbits(flags, axis=2, bitorder="little")
        return tuple(tuple(int.from_bytes(bit, "little") for bit in cycle) for cycle in octets)

    cycles = tuple(map(Frame, *map(planes, (samples.stimulus, samples.wanted, samples.cared))))
    free = planes(samples.free) if samples.free.any() else ()
    return Traces(name, inputs, outputs, samples.cared.shape[2], cycles, free, domain)


def require_size(cycles: int, traces: int) -> None:
    if not (0 < cycles <= MAX_CYCLES and 0 < traces <= min(MAX_ROWS, MAX_SAMPLES // cycles)):
        raise InputError(
            f"the traces are too long: the limits are {MAX_CYCLES:,} cycles for one, and "
            f"{MAX_SAMPLES:,} for the longest times their number."
        )
