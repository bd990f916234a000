"""A large design as traces that a simulator can run: random inputs, from power-up."""

from random import Random

from hwgp.circuit.circuit import Circuit
from hwgp.circuit.ports import Port
from hwgp.circuit.reference import Ternary, evaluate_ternary
from hwgp.circuit.registers import pulse_name
from hwgp.spec.reference import MAX_BITS, Reference
from hwgp.spec.table import Frame
from hwgp.spec.traces import Traces
from hwgp.verify.proof import unfolded
from hwgp.verify.tour import MOST_POWER_UPS, Tour

_LONGEST, _MOST_ROWS = 256, 4096
_EFFORT = 100_000  # LUTs of the design, times the cycles of a trace.


class _Wide(Traces):
    most_bits = MAX_BITS + 2  # With the reset and its pulse.


def random_tour(circuit: Circuit, spec: Reference, most_cycles: int) -> Tour:
    """An output is cared for where no unknown power-up value can reach it, on either side."""
    own, design, free = unfolded(circuit, spec)
    cycles, rows = 1, min(max(most_cycles, 1), _MOST_ROWS)
    if own.registers or design.registers:
        cycles = max(min(most_cycles, _LONGEST, _EFFORT // (design.size + 1)), 4)
        rows = min(max(rows // cycles, 1), MOST_POWER_UPS)
    every, random, outputs = (1 << rows) - 1, Random(0), len(design.drivers)
    ours, theirs = ([Ternary.filled(r.power_up, every) for r in c.registers] for c in (own, design))
    frames = []
    for cycle in range(cycles):
        planes = [p for port in design.inputs for p in _planes(port, spec, cycle, rows, random)]
        inputs = [Ternary(plane ^ every, plane) for plane in planes]
        actual = evaluate_ternary(own, inputs + ours, rows)
        wanted = evaluate_ternary(design, inputs + theirs, rows)
        cared = [(a.low ^ a.high) & (b.low ^ b.high) for a, b in zip(actual, wanted, strict=False)]
        if free:
            loose = evaluate_ternary(free, inputs + theirs, rows)
            cared = [plane & ~bit.high for plane, bit in zip(cared, loose, strict=False)]
        highs = tuple(bit.high for bit in wanted[:outputs])
        frames.append(Frame(tuple(planes), highs, tuple(cared[:outputs])))
        ours, theirs = actual[outputs:], wanted[outputs:]
    return Tour(own, _Wide(spec.name, design.inputs, design.outputs, rows, tuple(frames)), False)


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
