"""A circuit that reads unknown values, as circuits that do not."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from hwgp.circuit.builder import AND, FALSE, MUX, OR, TRUE, XOR, Builder, Literal, literals
from hwgp.circuit.circuit import FIRST_INPUT, Circuit, Register
from hwgp.circuit.ports import width
from hwgp.circuit.registers import sweep_registers


class _Rails(NamedTuple):
    value: Literal
    unknown: Literal = FALSE


def bounds(circuit: Circuit, known_ports: int) -> list[Circuit]:
    """Inputs after the first `known_ports` are x, which spreads as in a four-state simulator.

    One result shows an unknown output as 0, and the other as 1.
    """
    inputs, registers = circuit.inputs[:known_ports], circuit.registers
    first = FIRST_INPUT + width(inputs)
    builder = Builder(first + 2 * len(registers))
    signals = [_Rails(literal) for literal in literals(range(first))]
    signals += [_Rails(FALSE, TRUE)] * (circuit.first_register - first)
    signals += [_Rails(2 * s, 2 * (s + len(registers))) for s, _ in enumerate(registers, first)]
    for fanin, table in circuit.luts:
        signals.append(_look_up(builder, table, [signals[source] for source in fanin]))
    flags = tuple(Register(0, 0, None if r.reset is None else 0) for r in registers)
    fed = [signals[register.source][rail] for rail in range(2) for register in registers]
    outputs = [signals[driver] for driver in circuit.drivers]
    ports = {port.name for port in circuit.inputs[known_ports:]}
    order = tuple(name for name in circuit.order if name not in ports)
    names = (*circuit.register_names, *(f"{name} unknown" for name in circuit.register_names))

    def bound(shown: Literal) -> Circuit:
        sinks = [builder.lut(MUX, unknown, shown, value) for value, unknown in outputs]
        logic = builder.logic(sinks + fed, registers + flags)
        return replace(circuit, inputs=inputs, order=order, register_names=names, **logic)

    return [sweep_registers(bound(shown)) for shown in (FALSE, TRUE)]


def _look_up(builder: Builder, table: int, pins: Sequence[_Rails]) -> _Rails:
    if not pins:
        return _Rails(table & 1)
    *rest, select = pins
    low, high = (_look_up(builder, half, rest) for half in (table, table >> (1 << len(rest))))
    chosen = (builder.lut(MUX, select.value, *pair) for pair in zip(high, low, strict=True))
    value, unknown = chosen
    differ = builder.lut(XOR, low.value, high.value)
    differ = builder.lut(OR, differ, builder.lut(OR, low.unknown, high.unknown))
    return _Rails(value, builder.lut(OR, unknown, builder.lut(AND, select.unknown, differ)))
