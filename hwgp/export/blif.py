"""Berkeley Logic Interchange Format."""

import re
from collections.abc import Iterator, Sequence

from hwgp.circuit.builder import MUX, WIRE
from hwgp.circuit.circuit import Circuit
from hwgp.circuit.ports import Port
from hwgp.errors import InputError
from hwgp.export.names import Naming, legal_names, port_names, renamings, summary
from hwgp.export.verilog_names import module_name

_UNKNOWN = 3
_CONSTANTS = ("$false", "$true")


def to_blif(circuit: Circuit) -> str:
    """Ports list their bits from the most significant, as a table's columns do."""
    bus_bits = [b for p in circuit.inputs + circuit.outputs if p.is_bus for b in p.bit_names()]
    ports = legal_names(port_names(circuit), _repair, bus_bits)
    naming = Naming(circuit, ports, _CONSTANTS)
    names = naming.signals

    def columns(group: Sequence[Port]) -> list[str]:
        return [bit for port in group for bit in reversed(port.bit_names(ports[port.name]))]

    body = list(_latches(circuit, names, ports))
    for signal, lut in enumerate(circuit.luts, circuit.first_lut):
        body += _cover([names[source] for source in lut.fanin], names[signal], lut.table)
    for name, source in naming.wires:
        body += _cover([source], name, WIRE)
    words = {word for line in body for word in line.split()}
    for value, name in enumerate(_CONSTANTS):
        if name in words:
            body += _cover([], name, value)
    lines = [
        f"# Made by hwgp: {summary(circuit)}.",
        *(f"# {sentence}" for sentence in renamings(ports)),
        f".model {module_name(circuit)}",
        " ".join(
            [".inputs", *(ports[pin] for pin in circuit.clock_pins), *columns(circuit.inputs)]
        ),
        " ".join([".outputs", *columns(circuit.outputs)]),
        *body,
        ".end",
    ]
    return "\n".join(lines) + "\n"


def _repair(name: str) -> str:
    return re.sub(r"[^!-~]|[#\\$]|^\.", "_", name)


def _cover(fanin: Sequence[str], name: str, table: int) -> Iterator[str]:
    yield " ".join([".names", *fanin, name])
    if fanin and not table:
        yield "-" * len(fanin) + " 0"
    for entry in range(1 << len(fanin)):
        if table >> entry & 1:
            yield ("".join(str(entry >> pin & 1) for pin in range(len(fanin))) + " 1").lstrip()


def _latches(circuit: Circuit, names: Sequence[str], ports: dict[str, str]) -> Iterator[str]:
    """A latch has no reset pin, so a multiplexer stands before it."""
    domain = circuit.domain
    for signal, (source, power_up, reset) in enumerate(circuit.registers, circuit.first_register):
        name, data = names[signal], names[source]
        if reset is not None and domain.reset is not None:
            if not domain.synchronous:
                raise InputError("BLIF cannot express an asynchronous reset. Export Verilog.")
            choices = [names[reset], data] if domain.active_high else [data, names[reset]]
            data = f"{name}$next"
            yield from _cover([ports[domain.reset], *choices], data, MUX)
        start = _UNKNOWN if power_up is None else power_up
        yield f".latch {data} {name} re {ports[domain.clock]} {start}"
