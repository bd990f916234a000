"""Verilog that instantiates a chip's own LUTs, which synthesis leaves as they are."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from hwgp.circuit.builder import Builder, literals
from hwgp.circuit.circuit import FIRST_INPUT, Circuit, Lut
from hwgp.export.syntax import render
from hwgp.export.verilog import to_verilog


class Primitive(NamedTuple):
    cell: str
    parameter: str
    pins: Sequence[str]
    """The output is last."""


ICE40_LUT = Primitive("SB_LUT4", "LUT_INIT", ("I0", "I1", "I2", "I3", "O"))
ECP5_LUT = Primitive("LUT4", "INIT", "ABCDZ")


def to_ice40(circuit: Circuit) -> str:
    return to_verilog(powering_up_low(circuit), partial(_instance, ICE40_LUT))


def to_ecp5(circuit: Circuit) -> str:
    return to_verilog(circuit, partial(_instance, ECP5_LUT))


def _instance(primitive: Primitive, label: str, lut: Lut, signal: int, names: Sequence[str]) -> str:
    cell, parameter, pins = primitive
    nets = [*(names[source] for source in (*lut.fanin, 0, 0, 0, 0)[:4]), names[signal]]
    wiring = ", ".join(f".{pin}({net})" for pin, net in zip(pins, nets, strict=True))
    table = f".{parameter}(16'h{lut.widened:04x})"
    return f"{cell} #({table}) {label} ({wiring});  // {render(lut, names)}"


def powering_up_low(circuit: Circuit) -> Circuit:
    """An iCE40 register can only power up at 0. Synthesis would put two inverters around one that
    must be 1, so it holds its inverse instead, and the LUTs take that up."""
    flips = [int(register.power_up == 1) for register in circuit.registers]
    if not any(flips):
        return circuit
    builder = Builder(circuit.first_lut)
    state = [2 * signal + flip for signal, flip in enumerate(flips, circuit.first_register)]
    signals = builder.copy(circuit, literals(range(FIRST_INPUT, circuit.first_register)) + state)
    sinks = [signals[driver] for driver in circuit.drivers]
    registers = []
    for register, flip in zip(circuit.registers, flips, strict=True):
        sinks.append(signals[register.source] ^ flip)
        reset = None if register.reset is None else register.reset ^ flip
        registers.append(register._replace(power_up=0, reset=reset) if flip else register)
    mask = sum(flip << bit for bit, flip in enumerate(flips))
    return replace(
        circuit,
        **builder.logic(sinks, registers),
        register_names=tuple(
            name + " n" * flips[i] for i, name in enumerate(circuit.register_names)
        ),
        states=tuple((name, code ^ mask) for name, code in circuit.states),
    )
