"""The reference simulator. It is kept plain, and shares no code with the search.

A *plane* is a Python integer that holds one signal's value in many cases, a bit for each.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

from hwgp.circuit.circuit import Circuit, Lut
from hwgp.circuit.ports import by_port
from hwgp.errors import InputError


@cache
def counter_bit(place: int, rows: int) -> int:
    """The rows whose number has a 1 at `place`."""
    period = 2 << place
    plane = (1 << period) - (1 << period // 2)
    while period < rows:
        plane |= plane << period
        period *= 2
    return plane


def evaluate(circuit: Circuit, sources: Sequence[int], cases: int = 1) -> list[int]:
    """The planes of `circuit.sinks`, given those of the input bits and then the registers."""
    every = (1 << cases) - 1
    planes = [0, every, *sources]
    for fanin, table in circuit.luts:
        planes.append(look_up(table, [planes[source] for source in fanin], every))
    return [planes[signal] for signal in circuit.sinks]


def look_up(table: int, pins: list[int], every: int) -> int:
    entries = 1 << len(pins)
    if table in (0, (1 << entries) - 1):
        return every if table else 0
    high_half, low_half = divmod(table, 1 << entries // 2)
    low, high = look_up(low_half, pins[:-1], every), look_up(high_half, pins[:-1], every)
    return low ^ (pins[-1] & (low ^ high))


class Ternary(NamedTuple):
    """The cases in which a signal may be 0, and those in which it may be 1. Both is unknown."""

    low: int
    high: int

    @classmethod
    def filled(cls, bit: int | None, every: int) -> "Ternary":
        return cls(every * (bit != 1), every * (bit != 0))

    def at(self, case: int) -> int | None:
        low, high = self.low >> case & 1, self.high >> case & 1
        return None if low and high else high


def evaluate_ternary(circuit: Circuit, sources: Sequence[Ternary], cases: int) -> list[Ternary]:
    signals = ternary_signals(circuit, sources, cases)
    return [signals[signal] for signal in circuit.sinks]


def ternary_signals(circuit: Circuit, sources: Sequence[Ternary], cases: int) -> list[Ternary]:
    """A LUT is known where all values of its unknown pins give it the same value."""
    every = (1 << cases) - 1
    signals = [Ternary(every, 0), Ternary(0, every), *sources]
    for fanin, table in map(Lut.merged, circuit.luts):
        entries = [every]
        for source in fanin:
            entries = [rows & side for side in signals[source] for rows in entries]
        sides = [0, 0]
        for entry, rows in enumerate(entries):
            sides[table >> entry & 1] |= rows
        signals.append(Ternary(*sides))
    return signals


class Simulator:
    """Runs a circuit one cycle at a time, from its reset state or from `state`."""

    def __init__(self, circuit: Circuit, state: Sequence[int] | None = None) -> None:
        after_reset = [register.after_reset for register in circuit.registers]
        self.circuit = circuit
        self.state = [bit for bit in (after_reset if state is None else state) if bit is not None]
        if len(self.state) != len(circuit.registers):
            raise InputError("the first state is not known. Give one bit for each register.")

    def step(self, inputs: Mapping[str, int], *, reset: bool = False) -> dict[str, int]:
        """Apply `inputs`, sample the outputs, and let the clock rise."""
        circuit = self.circuit
        names = [port.name for port in circuit.inputs]
        if set(inputs) != set(names):
            raise InputError(f"the inputs are {names}, not {list(inputs)}.")
        if reset and not circuit.domain.synchronous:
            self._reset()
        bits = [bit for port in circuit.inputs for bit in port.bits(inputs[port.name])]
        sinks = evaluate(circuit, bits + self.state)
        self.state = sinks[len(circuit.drivers) :]
        if reset:
            self._reset()
        return {port.name: port.value(bits) for port, bits in by_port(circuit.outputs, sinks)}

    def _reset(self) -> None:
        for index, register in enumerate(self.circuit.registers):
            if register.reset is not None:
                self.state[index] = register.reset
