"""Telling a design's synchronous reset from its other inputs.

It is an input that is named like a reset, gives registers fixed values, and does nothing else. Any
other stays an input, and what it does stays logic.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from hwgp.circuit.builder import Builder, literals
from hwgp.circuit.circuit import FIRST_INPUT, Circuit, ClockDomain
from hwgp.circuit.ports import bit_names, width
from hwgp.circuit.reference import evaluate
from hwgp.spec.reference import Reference
from hwgp.spec.table import counter_bit, require_state_bits

_NAME = re.compile(r"(?i)(?<!fi|bu|wo)rst|(?<!p)reset")


def with_own_reset(circuit: Circuit, free: Circuit | None) -> Reference:
    named = [p.name for p in circuit.inputs if not p.is_bus and _NAME.search(p.name)]
    if named and circuit.registers and circuit.domain.reset is None:
        require_state_bits(width(circuit.inputs) - 1, len(circuit.registers))
        for name in named:
            for active_high in (True, False):
                domain = ClockDomain(circuit.domain.clock, name, active_high)
                if values := _reset_values(circuit, domain):
                    circuit = without_input(circuit, domain, values)
                    return Reference(circuit, free and without_input(free, domain, values))
    return Reference(circuit, free)


def _reset_values(circuit: Circuit, domain: ClockDomain) -> list[int | None] | None:
    """None if the pin is no reset at this level."""
    others = circuit.first_lut - FIRST_INPUT - 1
    rows, place = 1 << others, bit_names(circuit.inputs).index(str(domain.reset))
    every, planes = (1 << rows) - 1, [counter_bit(bit, rows) for bit in range(others)]
    active, idle = (
        evaluate(circuit, [*planes[:place], every * level, *planes[place:]], rows)
        for level in (domain.active_high, not domain.active_high)
    )
    outputs = len(circuit.drivers)
    values = [plane & 1 if plane in (0, every) else None for plane in active[outputs:]]
    kept = zip([None] * outputs + values, active, idle, strict=True)
    pure = all(value is not None or one == other for value, one, other in kept)
    return values if pure and active != idle else None


def without_input(circuit: Circuit, domain: ClockDomain, values: Sequence[int | None]) -> Circuit:
    """With the input `domain.reset` as its reset, which gives the registers `values`."""
    builder = Builder(circuit.first_lut - 1)
    sources = literals(range(FIRST_INPUT, circuit.first_lut - 1))
    sources.insert(bit_names(circuit.inputs).index(str(domain.reset)), int(not domain.active_high))
    signals = builder.copy(circuit, sources)
    registers = [r._replace(reset=v) for r, v in zip(circuit.registers, values, strict=True)]
    return replace(
        circuit,
        inputs=tuple(port for port in circuit.inputs if port.name != domain.reset),
        **builder.logic([signals[sink] for sink in circuit.sinks], registers),
        domain=domain,
    )
