"""The reference spec: a design that the user already has."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property

from hwgp.circuit.circuit import MAX_ENUMERATED_INPUTS, Circuit
from hwgp.circuit.ports import Port, unused_name, width
from hwgp.circuit.reference import evaluate
from hwgp.errors import InputError
from hwgp.spec.bound import Bound
from hwgp.spec.table import MAX_OUTPUTS, Table, enumeration, require_ports

MAX_BITS = 4096  # Of inputs, of outputs, and of state.
MAX_GATES = 60_000


@dataclass(frozen=True)
class Reference:
    circuit: Circuit
    free: Circuit | None = field(default=None, repr=False)
    """From the same inputs and registers, it gives 1 on the outputs that do not matter."""
    mapping: Circuit | None = field(default=None, repr=False)
    """What Yosys makes of the design, for the search to start from."""
    mapper: Callable[[int, bool], Circuit] | None = field(default=None, repr=False, compare=False)
    """Makes the mapping for a size of LUT: Yosys's usual one, or a lean one at any depth.

    Only a search needs one, and it takes a second.
    """
    bound: Bound | None = None

    timing = None
    scheme = None

    def __post_init__(self) -> None:
        require_ports(self.inputs, self.outputs, bool(self.circuit.registers), MAX_BITS)
        require_size(len(self.circuit.registers), self.circuit.size)

    @property
    def large(self) -> bool:
        """Whether its logic is past the limits of a table."""
        state = len(self.circuit.registers)
        return (
            width(self.inputs) + state > MAX_ENUMERATED_INPUTS
            or width(self.outputs) + state > MAX_OUTPUTS
        )

    @property
    def name(self) -> str:
        return self.circuit.name

    @property
    def inputs(self) -> tuple[Port, ...]:
        return self.circuit.inputs

    @property
    def outputs(self) -> tuple[Port, ...]:
        return self.circuit.outputs

    def mapped(self, lut_size: int) -> "Reference":
        if self.mapper:
            return replace(self, mapping=self.mapper(lut_size, False), mapper=None)
        return self

    @cached_property
    def table(self) -> Table:
        """The logic between the registers, in every state."""
        inputs, outputs = cut_ports(self.inputs, self.outputs, len(self.circuit.registers))
        stimulus, rows = enumeration(inputs), 1 << width(inputs)
        cared = [(1 << rows) - 1] * width(outputs)
        if self.free:
            for bit, plane in enumerate(evaluate(self.free, stimulus, rows)[: width(self.outputs)]):
                cared[bit] ^= plane
        wanted = tuple(evaluate(self.circuit, stimulus, rows))
        table = Table(self.name, inputs, outputs, rows, stimulus, wanted, tuple(cared), True)
        if self.circuit.registers:
            return table
        return replace(table, structure=self.mapping or self.circuit, bound=self.bound)


def require_size(state: int, gates: int) -> None:
    for amount, limit, noun in ((state, MAX_BITS, "bits of state"), (gates, MAX_GATES, "gates")):
        if amount > limit:
            raise InputError(
                f"this design is too large: it has {amount:,} {noun}, and the limit is {limit:,}."
            )


def cut_ports(
    inputs: tuple[Port, ...], outputs: tuple[Port, ...], registers: int
) -> tuple[tuple[Port, ...], tuple[Port, ...]]:
    """The ports of the logic between the registers: the state comes in last, and goes out last."""
    if not registers:
        return inputs, outputs
    taken = {port.name for port in inputs + outputs}
    state, after = (Port(unused_name(name, taken), registers - 1) for name in ("state", "next"))
    return (*inputs, state), (*outputs, after)
