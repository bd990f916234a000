"""The table spec: for each row of inputs, the outputs wanted."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, reduce
from operator import or_
from typing import NamedTuple

from hwgp.circuit.circuit import MAX_ENUMERATED_INPUTS, Circuit
from hwgp.circuit.ports import Port, by_port, require_distinct, require_name, width
from hwgp.circuit.reference import counter_bit
from hwgp.circuit.timing import Timing
from hwgp.errors import InputError
from hwgp.spec.bound import Bound, Fit
from hwgp.spec.scheme import Scheme
from hwgp.words import count

MAX_INPUTS = 64
MAX_ROWS = 1 << MAX_ENUMERATED_INPUTS
MAX_OUTPUTS = 256
EXAMPLES_ONLY = "the listed examples only"


class Frame(NamedTuple):
    """The planes of one cycle."""

    stimulus: tuple[int, ...]
    wanted: tuple[int, ...]
    cared: tuple[int, ...]


@dataclass(frozen=True)
class Table:
    """A truth table with don't-cares, as planes: integers with a bit for each row.

    `stimulus` has a plane for each input bit; `wanted` and `cared` have one for each output bit.
    Bits go port by port, least significant first. Up to 20 inputs, every combination has a row,
    in counting order with the first port most significant.
    """

    name: str
    inputs: tuple[Port, ...]
    outputs: tuple[Port, ...]
    rows: int
    stimulus: tuple[int, ...] = field(repr=False)
    wanted: tuple[int, ...] = field(repr=False)
    cared: tuple[int, ...] = field(repr=False)
    exhaustive: bool
    """Whether the spec speaks of every input, if only to leave it free, or just lists examples."""
    hidden: int = field(default=0, repr=False)
    """The rows held out: kept from the search, and scored afterwards."""
    structure: Circuit | None = field(default=None, repr=False)
    """A circuit that follows the spec's formula, for the search to start from."""
    timing: Timing | None = None
    """For the cellular fabric."""
    scheme: Scheme | None = field(default=None, repr=False)
    """For the genetic method."""
    bound: Bound | None = None
    fit: Fit | None = field(default=None, repr=False)
    picture: tuple[int, int] | None = None
    """Its width and height, if the table is one."""

    def __post_init__(self) -> None:
        require_name(self.name)
        require_ports(self.inputs, self.outputs)
        shape = len(self.stimulus), len(self.wanted), len(self.cared)
        if shape != (width(self.inputs), width(self.outputs), width(self.outputs)):
            raise InputError("a table needs a plane for each bit of each port.")
        planes = (*self.stimulus, *self.wanted, *self.cared, self.hidden)
        if not 0 < self.rows <= MAX_ROWS or any(plane >> self.rows for plane in planes):
            raise InputError(f"a table has 1 to {MAX_ROWS:,} rows, and a bit a row in each plane.")

    @cached_property
    def shown(self) -> int:
        """The rows that a circuit must get right: some output is cared for, and not held out."""
        return union(self.cared) & ~self.hidden

    @property
    def evidence(self) -> str:
        """How far a check against it goes."""
        return "every input" if self.exhaustive and not self.hidden else EXAMPLES_ONLY

    @cached_property
    def enumerated(self) -> bool:
        return self.rows == 1 << len(self.stimulus) and self.stimulus == enumeration(self.inputs)

    def unrolled(self, timing: Timing) -> tuple[Frame, ...]:
        """The inputs held, cycle by cycle: nothing is cared for until the circuit has settled."""
        frame = Frame(self.stimulus, self.wanted, self.cared)
        settling = frame._replace(cared=(0,) * len(self.cared))
        return (settling,) * timing.settle + (frame,) * (timing.hold + 1)

    def case(self, row: int) -> dict[str, int]:
        """The inputs in one row."""
        return row_values(self.inputs, self.stimulus, row)


def union(planes: Iterable[int]) -> int:
    return reduce(or_, planes, 0)


def first_row(plane: int) -> int:
    return (plane & -plane).bit_length() - 1


def row_values(ports: Sequence[Port], planes: Iterable[int], row: int) -> dict[str, int]:
    mask = 1 << row
    bits = (int(plane & mask > 0) for plane in planes)
    return {port.name: port.value(port_bits) for port, port_bits in by_port(ports, bits)}


def require_ports(
    inputs: Sequence[Port], outputs: Sequence[Port], clocked: bool = False, most: int | None = None
) -> None:
    """A circuit that is `clocked` may have no inputs. `most` replaces the limits of a table."""
    require_distinct(port.name for port in (*inputs, *outputs))
    require_bits(max(width(inputs), clocked), "input", most or MAX_INPUTS)
    require_bits(width(outputs), "output", most or MAX_OUTPUTS)


def require_bits(bits: int, side: str, limit: int) -> None:
    if bits > limit:
        raise InputError(f"too many {side}s: {bits} bits, and the limit is {limit}.")
    if bits < 1:
        raise InputError(f"a spec needs at least one {side}.")


def require_rows(rows: int) -> None:
    if rows > MAX_ROWS:
        raise InputError(f"too many rows: the limit is {MAX_ROWS:,}.")


def require_enumerable(bits: int) -> None:
    if bits > MAX_ENUMERATED_INPUTS:
        raise InputError(
            f"too many inputs: {bits} bits. The limit is {MAX_ENUMERATED_INPUTS} for a spec that "
            f"covers every input, and {MAX_INPUTS} for one that lists examples."
        )


def require_state_bits(inputs: int, state: int) -> None:
    if inputs + state > MAX_ENUMERATED_INPUTS:
        raise InputError(
            f"this machine is too large: it has {count(inputs, 'input bit')} and {state:,} of "
            f"state, and the limit is {MAX_ENUMERATED_INPUTS} together."
        )


def significance(inputs: Sequence[Port]) -> list[int]:
    """For each input bit, its place in the number that orders the rows."""
    places: list[int] = []
    for index, port in enumerate(inputs):
        lowest = width(inputs[index + 1 :])
        places += range(lowest, lowest + port.width)
    return places


def enumeration(inputs: Sequence[Port]) -> tuple[int, ...]:
    """The stimulus that counts through every combination of the inputs."""
    require_enumerable(width(inputs))
    return tuple(counter_bit(place, 1 << width(inputs)) for place in significance(inputs))
