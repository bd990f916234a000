"""Telling a design's synchronous reset from its other inputs.

It is an input that is named like a reset, gives registers fixed values, and does nothing else. Any
other stays an input, and what it does stays logic.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from hwgp.circuit.builder import FALSE, TRUE, Builder, Literal, literals
from hwgp.circuit.circuit import FIRST_INPUT, Circuit, ClockDomain
from hwgp.circuit.ports import bit_names

_NAME = re.compile(r"(?i)(?<!fi|bu|wo)rst|(?<!p)reset")


def own_reset(circuit: Circuit) -> tuple[ClockDomain, list[int | None]] | None:
    """The clock domain with the reset, and the value that it gives each register, if any."""
    named = [p.name for p in circuit.inputs if not p.is_bus and _NAME.search(p.name)]
    for name in named if circuit.registers and circuit.domain.reset is None else ():
        for active_high in (True, False):
            domain = ClockDomain(circuit.domain.clock, name, active_high)
            values = reset_values(circuit, domain)
            if values and any(value is not None for value in values):
                return domain, values
    return None


def reset_values(circuit: Circuit, domain: ClockDomain) -> list[int | None] | None:
    """None if the pin does anything else. Equal logic has equal literals."""
    builder = Builder(circuit.first_lut - 1)
    active, idle = (
        _tied(builder, circuit, str(domain.reset), level)
        for level in (domain.active_high, not domain.active_high)
    )
    outputs = len(circuit.drivers)
    values = [sink if sink in (FALSE, TRUE) else None for sink in active[outputs:]]
    kept = zip([None] * outputs + values, active, idle, strict=True)
    return values if all(value is not None or one == other for value, one, other in kept) else None


def _tied(builder: Builder, circuit: Circuit, pin: str, level: bool) -> list[Literal]:
    """The sinks, with one input held and gone."""
    sources = literals(range(FIRST_INPUT, circuit.first_lut - 1))
    sources.insert(bit_names(circuit.inputs).index(pin), int(level))
    signals = builder.copy(circuit, sources)
    return [signals[sink] for sink in circuit.sinks]


def without_input(circuit: Circuit, domain: ClockDomain, values: Sequence[int | None]) -> Circuit:
    """With the input `domain.reset` as its reset, which gives the registers `values`."""
    builder = Builder(circuit.first_lut - 1)
    sinks = _tied(builder, circuit, str(domain.reset), not domain.active_high)
    registers = [r._replace(reset=v) for r, v in zip(circuit.registers, values, strict=True)]
    return replace(
        circuit,
        inputs=tuple(port for port in circuit.inputs if port.name != domain.reset),
        **builder.logic(sinks, registers),
        domain=domain,
    )
