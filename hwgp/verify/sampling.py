"""A large design as traces that a simulator can run: random inputs, from power-up."""

from dataclasses import replace
from random import Random

from hwgp.circuit.circuit import Circuit
from hwgp.circuit.ports import Port
from hwgp.circuit.reference import Ternary, evaluate_ternary
from hwgp.circuit.registers import pulse_name
from hwgp.spec.reference import MAX_BITS, Reference
from hwgp.spec.table import Frame
from hwgp.spec.traces import Traces
from hwgp.verify.pairing import starts_alike
from hwgp.verify.proof import unfolded
from hwgp.verify.tour import Tour

_LONGEST, _MOST_ROWS = 256, 4096
_EFFORT = 100_000  # LUTs of the design, times the cycles of a trace.


class _Wide(Traces):
    most_bits = MAX_BITS + 2  # With the reset and its pulse.


def random_tour(
    circuit: Circuit, spec: Reference, most_cycles: int, from_zero: bool, most_traces: int = 8
) -> Tour:
    """What unknown power-up values reach is free, unless both sides can start `from_zero`."""
    own, design, free = unfolded(circuit, spec)
    unknown = any(register.power_up is None for register in design.registers)
    design = _started(design) if from_zero and starts_alike(own, design) else design
    cycles, rows = 1, min(max(most_cycles, 1), _MOST_ROWS)
    if own.registers or design.registers:
        cycles = max(min(most_cycles, _LONGEST, _EFFORT // (design.size + 1)), 4)
        rows = min(max(most_cycles // cycles, 1), most_traces)
    every, random, outputs = (1 << rows) - 1, Random(0), len(design.drivers)
    state = [Ternary.filled(register.power_up, every) for register in design.registers]
    frames = []
    for cycle in range(cycles):
        planes = [p for port in design.inputs for p in _planes(port, spec, cycle, rows, random)]
        sources = [Ternary(plane ^ every, plane) for plane in planes] + state
        sinks = evaluate_ternary(design, sources, rows)
        # Before the first reset, how far an x spreads depends on how the logic is written.
        idle = [every * (unknown and not cycle)] * outputs
        if free and not any(idle):
            idle = [bit.high for bit in evaluate_ternary(free, sources, rows)[:outputs]]
        cared = ((bit.low ^ bit.high) & ~skip for bit, skip in zip(sinks, idle, strict=False))
        frames.append(Frame(tuple(planes), tuple(b.high for b in sinks[:outputs]), tuple(cared)))
        state = sinks[outputs:]
    traces = _Wide(spec.name, design.inputs, design.outputs, rows, tuple(frames))
    return Tour(_started(own), traces, False)


def _started(circuit: Circuit) -> Circuit:
    registers = (r._replace(power_up=r.power_up or 0) for r in circuit.registers)
    return replace(circuit, registers=tuple(registers))


def _planes(port: Port, spec: Reference, cycle: int, rows: int, random: Random) -> list[int]:
    """A reset is active at first, and then rarely. Some words are nearly all 0 or all 1."""
    domain, every = spec.circuit.domain, (1 << rows) - 1

    def one_in(odds: int) -> int:
        return random.getrandbits(rows) & (one_in(odds // 2) if odds > 2 else every)

    if port not in spec.inputs and domain.reset:
        if port.name == pulse_name(domain.reset):
            return [one_in(64)]
        return [(one_in(64) if cycle else every) ^ every * (not domain.active_high)]
    skewed, ones = one_in(2), one_in(2)
    return [one_in(2) & ~skewed | (one_in(8) ^ ones) & skewed for _ in range(port.width)]
