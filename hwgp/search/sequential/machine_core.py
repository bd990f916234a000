"""The logic of a state machine, whose state codes are still to be chosen."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from hwgp.circuit.circuit import FIRST_INPUT, MAX_ENUMERATED_INPUTS, Circuit, ClockDomain, Register
from hwgp.circuit.ports import by_port, width
from hwgp.circuit.registers import keep_registers, live_registers
from hwgp.errors import InputError
from hwgp.search.front import Encoding, Individual
from hwgp.search.genome import to_circuit
from hwgp.search.sequential.core import enclosed
from hwgp.search.sequential.merging import Node
from hwgp.spec.machine import NOWHERE, Machine
from hwgp.spec.planes import pack, planes_of, unpack
from hwgp.spec.reference import cut_ports
from hwgp.spec.table import MAX_ROWS, Table, significance, union

_SPARE_BITS = 4  # Beyond the fewest that tell the states apart. More can mean fewer LUTs.


class MachineCore:
    """States are numbered in the order of `machine.reachable`.

    The table has a row for each state and each input that it speaks of. An encoding changes only
    the planes of the state and of the next state, so the table leaves those blank. To recover from
    unused codes, it has rows for every code too, with that code's complement as their state.

    The lowest bits of a code are the registered outputs. A bit that is 0 in every code is unused.
    """

    def __init__(
        self,
        machine: Machine,
        recover: bool = False,
        start: Circuit | None = None,
        learnt: bool = False,
        domain: ClockDomain | None = None,
    ) -> None:
        """A machine that was `learnt` from traces pays for its registers."""
        self.machine, self.recover, self.start, self.learnt = machine, recover, start, learnt
        self.domain = domain or ClockDomain.beside(machine.inputs + machine.outputs)
        self.inputs, self.outputs = width(machine.inputs), width(machine.outputs)
        self.barred, sides = zip(*map(machine.independence, range(self.outputs)), strict=True)
        ports = by_port(machine.outputs, range(self.outputs))
        self.pinned = [
            bit for port, bits in ports if port.name in machine.registered for bit in bits
        ]
        every = (1 << machine.letters) - 1
        self._sides = [
            [(ones, every ^ ones) for ones, _ in side] if bit in self.pinned else side
            for bit, side in enumerate(sides)
        ]
        numbers = {state: number for number, state in enumerate(machine.reachable)}
        self.nodes = [
            Node(
                ones=self._end_to_end([side[n][0] for side in self._sides]),
                zeros=self._end_to_end([side[n][1] for side in self._sides]),
                leads=tuple((numbers[target], on) for target, on in machine.states[state].leads),
            )
            for state, n in numbers.items()
        ]
        self.pins = [
            sum(bool(self._sides[bit][n][0]) << place for place, bit in enumerate(self.pinned))
            for n in range(len(numbers))
        ]
        self.bits = self._bits()
        self.table, self.source, self.target = self._rows()

    def _end_to_end(self, planes: Sequence[int]) -> int:
        return sum(plane << bit * self.machine.letters for bit, plane in enumerate(planes))

    def _bits(self) -> int:
        least = len(self.pinned) + max(len(self.nodes) - 1, 1).bit_length()
        room = MAX_ENUMERATED_INPUTS - self.inputs
        if self.recover:
            room = (MAX_ROWS // self.machine.letters - len(self.nodes)).bit_length() - 1
            if least > room:
                raise InputError(
                    f"--recover needs rows for every code, and those would pass {MAX_ROWS:,}."
                )
        if self.inputs + least > 2 * MAX_ENUMERATED_INPUTS:
            raise InputError("this machine has too many registered outputs.")
        wanted = least + (1 if self.recover else _SPARE_BITS)
        return max(least, min(max(wanted, len(self.start.registers) if self.start else 0), room))

    def _rows(self) -> tuple[Table, np.ndarray, np.ndarray]:
        """The table, and the state and the next state of each of its rows."""
        machine, letters, states = self.machine, self.machine.letters, len(self.nodes)
        codes = np.arange(self.recover << self.bits)
        source = np.repeat([*range(states), *~codes], letters)
        target = np.full((states + len(codes), letters), NOWHERE)
        for state, node in enumerate(self.nodes):
            for after, inputs in node.leads:
                target[state, unpack(inputs, letters)] = after
        specified = [unpack(machine.states[s].specified, letters) for s in machine.reachable]
        kept = np.flatnonzero(np.concatenate([*specified, np.ones(len(codes) * letters, np.bool_)]))
        kept = kept if len(kept) else np.zeros(1, np.intp)

        def plane(parts: Sequence[int]) -> int:
            flags = [unpack(part, letters) for part in [*parts, *[0] * len(codes)]]
            return pack(np.concatenate(flags)[kept])

        letter, blank = planes_of(kept % letters, self.inputs), (0,) * self.bits
        table = Table(
            machine.name,
            *cut_ports(machine.inputs, machine.outputs, self.bits),
            rows=len(kept),
            stimulus=(*(letter[place] for place in significance(machine.inputs)), *blank),
            wanted=(*(plane([ones for ones, _ in side]) for side in self._sides), *blank),
            cared=(
                *(plane([ones | zeros for ones, zeros in side]) for side in self._sides),
                *[(1 << len(kept)) - 1] * self.bits,
            ),
            exhaustive=False,
        )
        return table, source[kept], target.ravel()[kept]

    @cached_property
    def pinned_mask(self) -> int:
        return (1 << len(self.pinned)) - 1

    def allows(self, codes: Sequence[int]) -> bool:
        """Whether states that share a code agree on their outputs, and on the next code."""
        if any(code & self.pinned_mask != pin for code, pin in zip(codes, self.pins, strict=True)):
            return False
        if len(set(codes)) == len(codes):
            return True
        said: dict[int, tuple[int, int, dict[int, int]]] = {}
        for code, node in zip(codes, self.nodes, strict=True):
            ones, zeros, leads = said.get(code) or (0, 0, {})
            for target, inputs in node.leads:
                leads[codes[target]] = leads.get(codes[target], 0) | inputs
            said[code] = ones | node.ones, zeros | node.zeros, leads
        return not any(
            ones & zeros or sum(leads.values()) != union(leads.values())
            for ones, zeros, leads in said.values()
        )

    def shell(self, encoding: Encoding) -> Circuit:
        machine, first = self.machine, FIRST_INPUT + self.inputs
        values = [encoding.codes[0] >> bit & 1 for bit in range(self.bits)]
        direct = {bit: first + place for place, bit in enumerate(self.pinned)}
        names = (machine.states[state].name for state in machine.reachable)
        return Circuit(
            machine.name, machine.inputs, machine.outputs, (),
            drivers=tuple(direct.get(bit, 0) for bit in range(self.outputs)),
            registers=tuple(Register(0, value, value) for value in values),
            domain=self.domain,
            states=tuple(zip(names, encoding.codes, strict=True)),
        )  # fmt: skip

    def close(self, one: Individual) -> Circuit:
        assert one.encoding
        whole = enclosed(to_circuit(one.genome, self.table), self.shell(one.encoding))
        used = union(one.encoding.codes)
        circuit = keep_registers(whole, [bit for bit in range(self.bits) if used >> bit & 1], {})
        return keep_registers(circuit, live_registers(circuit), {})
