"""The logic between registers whose meaning is fixed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from hwgp.circuit.builder import Builder, literals
from hwgp.circuit.circuit import FIRST_INPUT, Circuit
from hwgp.circuit.ports import width
from hwgp.circuit.registers import sweep_registers
from hwgp.errors import InputError
from hwgp.search.front import Individual
from hwgp.search.genome import to_circuit
from hwgp.spec.planes import flips, joined, pack
from hwgp.spec.reference import Reference, cut_ports
from hwgp.spec.table import Table


@dataclass(frozen=True)
class Core:
    table: Table
    """From the inputs and the state, to the outputs and the next state."""
    shell: Circuit
    """The ports, the registers and the clock. An output that it registers stays registered."""
    barred: tuple[int, ...]
    """For each output bit, the input bits that may have no path to it."""
    starts: tuple[Circuit, ...] = ()

    def close(self, one: Individual) -> Circuit:
        return sweep_registers(enclosed(to_circuit(one.genome, self.table), self.shell))


def enclosed(logic: Circuit, shell: Circuit) -> Circuit:
    outputs = len(shell.drivers)
    state = range(shell.first_register, shell.first_lut)
    drivers = zip(shell.drivers, logic.drivers, strict=False)
    sources = zip(shell.registers, logic.drivers[outputs:], strict=True)
    return replace(
        shell,
        luts=logic.luts,
        drivers=tuple(own if own in state else found for own, found in drivers),
        registers=tuple(register._replace(source=source) for register, source in sources),
    )


def opened(circuit: Circuit, places: Sequence[int], registers: int) -> Circuit:
    """The logic between its registers, which take these `places` in a state of `registers`."""
    first = circuit.first_register
    builder = Builder(first + registers)
    signals = builder.copy(
        circuit, literals([*range(FIRST_INPUT, first), *(first + p for p in places)])
    )
    after = {place: signals[r.source] for place, r in zip(places, circuit.registers, strict=True)}
    sinks = [signals[driver] for driver in circuit.drivers]
    sinks += [after.get(place, 0) for place in range(registers)]
    ports = cut_ports(circuit.inputs, circuit.outputs, registers)
    return Circuit(circuit.name, *ports, *builder.finish(sinks))


def core_of_design(design: Reference, start: Circuit | None) -> Core:
    shell, table = design.circuit, design.table
    inputs, registers = width(shell.inputs), len(shell.registers)
    reached = pack(np.tile(_reachable(design), 1 << inputs))
    every = ((1 << table.rows) - 1,) * len(table.cared)
    idle = flips(replace(table, cared=every))[: len(shell.drivers), :inputs] == 0
    starts = (c for c in (start, design.mapping, shell) if c)
    return Core(
        replace(table, cared=tuple(plane & reached for plane in table.cared)),
        shell,
        tuple(map(pack, idle)),
        tuple(opened(circuit, _places(circuit, shell), registers) for circuit in starts),
    )


def _places(circuit: Circuit, shell: Circuit) -> Sequence[int]:
    names = circuit.register_names or shell.register_names[: len(circuit.registers)]
    if len(names) < len(circuit.registers) or not {*names} <= {*shell.register_names}:
        raise InputError("the circuit of --from has registers that the design does not.")
    return [shell.register_names.index(name) for name in names]


def _reachable(design: Reference) -> np.ndarray:
    """For each state, whether clocks and resets lead to it from a state at power-up."""
    circuit, table = design.circuit, design.table
    states = np.arange(1 << len(circuit.registers))
    after = joined(table.wanted[len(circuit.drivers) :], table.rows).reshape(-1, len(states))
    reached, reset = np.ones(len(states), np.bool_), states.copy()
    for bit, (_, power_up, value) in enumerate(circuit.registers):
        if power_up is not None:
            reached &= states >> bit & 1 == power_up
        if value is not None:
            reset = reset & ~(1 << bit) | value << bit
    moves = np.vstack([after, reset[after] if circuit.domain.synchronous else reset]).T.tolist()
    queue = np.flatnonzero(reached).tolist()
    seen = set(queue)
    for state in queue:
        fresh = set(moves[state]) - seen
        seen |= fresh
        queue += fresh
    return np.isin(states, queue)
