"""Verilog-2005 that people can read: the equations, a line for each LUT."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeAlias

from hwgp.circuit.circuit import FIRST_INPUT, Circuit, Lut
from hwgp.circuit.ports import Port
from hwgp.circuit.registers import never_known
from hwgp.export.names import Naming, directed_ports, renamings, state_codes, summary
from hwgp.export.syntax import render
from hwgp.export.verilog_names import escaped, module_name, pin_names

# Gives the statement for a LUT, from a label, the LUT, its signal and the names of all signals.
Cell: TypeAlias = Callable[[str, Lut, int, Sequence[str]], str]


def to_verilog(circuit: Circuit, cell: Cell | None = None) -> str:
    ports = {name: escaped(pin) for name, pin in pin_names(circuit).items()}
    naming = Naming(circuit, ports, constants=("1'b0", "1'b1"), read_buses=False)
    statements = _statements(circuit, naming, ports, cell)
    return module_text(
        circuit, statements, _waivers(circuit), state_codes(circuit, naming.registers)
    )


def module_text(
    circuit: Circuit, statements: Iterable[str], waivers: Iterable[str], notes: Iterable[str] = ()
) -> str:
    """A module with the circuit's name and pins."""
    pins = pin_names(circuit)
    sides = directed_ports(circuit, "input ", "output")
    declarations = [_declaration(*sides[name], escaped(pin)) for name, pin in pins.items()]
    lines = [
        f"// Made by hwgp: {summary(circuit)}.",
        *(f"// {sentence}" for sentence in renamings(pins)),
        *(f"// {line}" for line in notes),
        *(f"// verilator lint_off {warning}" for warning in waivers),
        f"module {escaped(module_name(circuit))} (",
        ",\n".join(declarations),
        ");",
        *(f"  {statement}" for statement in statements),
        "endmodule",
    ]
    return "\n".join(lines) + "\n"


def _declaration(direction: str, port: Port, name: str) -> str:
    signed = "signed " if port.signed else ""
    bits = f"[{port.msb}:{port.lsb}] " if port.is_bus else ""
    return f"  {direction} wire {signed}{bits}{name}"


def _statements(
    circuit: Circuit, naming: Naming, ports: dict[str, str], cell: Cell | None
) -> Iterator[str]:
    names, domain = naming.signals, circuit.domain
    registers = list(zip(names[circuit.first_register :], circuit.registers, strict=False))
    for name, register in registers:
        start = "" if register.power_up is None else f" = {names[register.power_up]}"
        yield f"reg {name}{start};"
    if stuck := never_known(circuit):
        yield "`ifndef SYNTHESIS"
        yield "// These may start at either value, but in this logic an x would never clear."
        yield from (f"initial {naming.registers[index]} = {names[0]};" for index in stuck)
        yield "`endif"
    for signal, lut in enumerate(circuit.luts, circuit.first_lut):
        inner = signal not in naming.output_luts
        if cell:
            label = naming.instances[signal - circuit.first_lut]
            yield f"wire {names[signal]}; " * inner + cell(label, lut, signal, names)
        else:
            yield f"{'wire' if inner else 'assign'} {names[signal]} = {render(lut, names)};"
    for name, source in naming.wires:
        yield f"assign {name} = {source};"
    for name, register in registers:
        events, update = f"posedge {ports[domain.clock]}", f"{name} <= {names[register.source]};"
        if register.reset is not None and domain.reset is not None:
            reset = ports[domain.reset]
            edge, test = ("posedge", reset) if domain.active_high else ("negedge", f"!{reset}")
            if not domain.synchronous:
                events += f" or {edge} {reset}"
            update = f"if ({test}) {name} <= {names[register.reset]}; else {update}"
        yield f"always @({events}) {update}"


def _waivers(circuit: Circuit) -> Iterator[str]:
    """Verilator's objections to the user's own choice of names and ports."""
    yield "DECLFILENAME"
    yield "SYMRSVDWORD"
    if any(port.msb < port.lsb for port in circuit.inputs + circuit.outputs):
        yield "LITENDIAN"
    read = {*circuit.sinks, *(signal for lut in circuit.luts for signal in lut.support)}
    needed = bool(circuit.registers) + any(r.reset is not None for r in circuit.registers)
    if len(circuit.clock_pins) > needed or not read >= set(
        range(FIRST_INPUT, circuit.first_lut + circuit.size)
    ):
        yield "UNUSED"
