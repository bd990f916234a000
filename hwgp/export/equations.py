"""Logic equations, one for each LUT and register."""

import json
import re

from hwgp.circuit.circuit import Circuit
from hwgp.circuit.vector import is_vector
from hwgp.export.cell_kinds import describe_cell
from hwgp.export.expression import render
from hwgp.export.names import Naming, port_names, state_codes, summary


def explain(circuit: Circuit) -> str:
    """The circuit as equations, with Verilog's operators, each after those that it uses."""
    naming = Naming(circuit, {name: _quoted(name) for name in port_names(circuit)})
    equations = _cells(circuit, naming) if is_vector(circuit) else _logic(circuit, naming)
    column = max(len(name) for name, _ in equations)
    lines = [f"{name:<{column}} = {expression}" for name, expression in equations]
    notes = [f"{circuit.name}: {summary(circuit)}", *state_codes(circuit, naming)]
    return "\n".join([*(f"# {note}" for note in notes), *lines, ""])


def _logic(circuit: Circuit, naming: Naming) -> list[tuple[str, str]]:
    names = naming.signals
    equations = [
        (names[signal], render(lut, names))
        for signal, lut in enumerate(circuit.luts, circuit.first_lut)
    ]
    equations += naming.wires
    for signal, (source, power_up, reset) in enumerate(circuit.registers, circuit.first_register):
        start = "unknown" if power_up is None else power_up
        note = f"power-up {start}, " + ("no reset" if reset is None else f"reset {reset}")
        equations.append((f"next {names[signal]}", f"{names[source]}  # {note}"))
    return equations


def _cells(circuit: Circuit, naming: Naming) -> list[tuple[str, str]]:
    names = naming.signals
    texts = [render(cell, names) for cell in circuit.luts]
    column = max(map(len, texts))
    return [
        (f"next {names[cell.fanin[2]]}", f"{text:<{column}}  # {describe_cell(cell, names)}")
        for cell, text in zip(circuit.luts, texts, strict=True)
    ] + naming.wires


def _quoted(name: str) -> str:
    """A name that could pass for a number or a formula goes in quotes."""
    return name if re.fullmatch(r"(?!\d)\w+", name) else json.dumps(name, ensure_ascii=False)
