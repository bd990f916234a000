"""The state machine spec: Mealy, and free wherever it says nothing."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from hwgp.circuit.ports import Port, by_port, require_name, width
from hwgp.circuit.reference import counter_bit
from hwgp.errors import InputError
from hwgp.spec.independence import either_way
from hwgp.spec.table import require_ports, require_state_bits, significance, union

MAX_STATES = 4096
NOWHERE = -1  # As a next state: free.


class State(NamedTuple):
    """Its planes have a bit for each combination of the inputs, in the order of a table's rows."""

    name: str
    wanted: tuple[int, ...]
    cared: tuple[int, ...]
    leads: tuple[tuple[int, int], ...]
    """The number of each next state, and the inputs that lead there."""

    @property
    def specified(self) -> int:
        """The inputs of which the state says anything."""
        return union([*self.cared, *(plane for _, plane in self.leads)])


@dataclass(frozen=True)
class Machine:
    """State 0 is the reset state. After an input that leads nowhere, anything may happen."""

    name: str
    inputs: tuple[Port, ...]
    outputs: tuple[Port, ...]
    states: tuple[State, ...] = field(repr=False)
    registered: tuple[str, ...] = ()
    """The outputs that must come straight from registers."""

    timing = None
    scheme = None

    def __post_init__(self) -> None:
        require_name(self.name)
        require_ports(self.inputs, self.outputs, clocked=True)
        require_states(width(self.inputs), len(self.states))
        outputs = width(self.outputs)
        for state in self.states:
            require_name(state.name)
            targets, planes = [t for t, _ in state.leads], [p for _, p in state.leads]
            if (
                (len(state.wanted), len(state.cared)) != (outputs, outputs)
                or (state.specified | union(state.wanted)) >> self.letters
                or sum(planes) != union(planes)
                or not all(0 <= target < len(self.states) for target in targets)
            ):
                raise InputError(f"state {state.name} does not fit the machine's ports and states.")
        every_input = (1 << width(self.inputs)) - 1
        for port, bits in by_port(self.outputs, range(outputs)):
            if port.name in self.registered and any(
                self.independence(bit)[0] != every_input for bit in bits
            ):
                raise InputError(f"{port.name} cannot be registered: an input changes it at once.")

    @property
    def letters(self) -> int:
        """The combinations of the inputs."""
        return 1 << width(self.inputs)

    @cached_property
    def reachable(self) -> list[int]:
        """In the order of a search from reset."""
        order, seen = [0], {0}
        for state in order:
            fresh = [target for target, _ in self.states[state].leads if target not in seen]
            order += fresh
            seen.update(fresh)
        return order

    def independence(self, output: int) -> tuple[int, list[tuple[int, int]]]:
        """The input bits that an output bit can do without in its cycle, a bit for each.

        Also, for each reachable state, the inputs on which it is then 1, and 0.
        """
        states = (self.states[state] for state in self.reachable)
        sides = [(s.wanted[output] & s.cared[output], ~s.wanted[output] & s.cared[output])
                 for s in states]  # fmt: skip
        spared = 0
        for bit, place in enumerate(significance(self.inputs)):
            high, distance = counter_bit(place, self.letters), 1 << place
            spread = [
                (either_way(ones, high, distance), either_way(zeros, high, distance))
                for ones, zeros in sides
            ]
            if not any(ones & zeros for ones, zeros in spread):
                spared, sides = spared | 1 << bit, spread
        return spared, sides


def require_states(inputs: int, states: int) -> None:
    if not 0 < states <= MAX_STATES:
        raise InputError(f"a machine has 1 to {MAX_STATES:,} states, not {states:,}.")
    require_state_bits(inputs, max(states - 1, 1).bit_length())
