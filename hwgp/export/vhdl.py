"""VHDL-93: the equations, a line for each LUT."""

import re
from collections.abc import Iterator

from hwgp.circuit.circuit import Circuit
from hwgp.circuit.ports import Port
from hwgp.export.names import (
    Naming,
    directed_ports,
    legal_names,
    port_names,
    renamings,
    state_codes,
    summary,
)
from hwgp.export.syntax import VHDL, render
from hwgp.export.verilog_names import module_name

# IEEE 1076-2019, and the names that this file takes from libraries.
_RESERVED = """
    abs access after alias all and architecture array assert assume assume_guarantee attribute begin
    block body buffer bus case component configuration constant context cover default disconnect
    downto else elsif end entity exit fairness file for force function generate generic group
    guarded if impure in inertial inherit inout is label library linkage literal loop map mod nand
    new next nor not null of on open or others out package parameter port postponed private
    procedure process property protected pure range record register reject release rem report
    restrict restrict_guarantee return rol ror select sequence severity shared signal sla sll sra
    srl strong subtype then to transport type unaffected units until use variable view vmode vpkg
    vprop vunit wait when while with xnor xor
    ieee std work std_logic std_logic_vector signed rising_edge rtl
    """.split()  # noqa: SIM905


class _Identifiers:
    """VHDL ignores case, except in extended identifiers, which stand between backslashes."""

    def __init__(self) -> None:
        self._taken = set(_RESERVED)

    def __call__(self, name: str) -> str:
        if re.fullmatch(r"[A-Za-z](_?[A-Za-z0-9])*", name) and name.lower() not in self._taken:
            self._taken.add(name.lower())
            return name
        return "\\" + name.replace("\\", "\\\\") + "\\"


def to_vhdl(circuit: Circuit) -> str:
    spelt = legal_names(port_names(circuit), lambda name: re.sub(r"[^ -~]", "_", name))
    identifier = _Identifiers()
    pins = {name: identifier(spelling) for name, spelling in spelt.items()}
    entity = identifier(module_name(circuit))
    inner = [
        identifier(name)
        for name in Naming(circuit, spelt, name_outputs=False).signals[circuit.first_register :]
    ]

    def bits(ports: tuple[Port, ...]) -> list[str]:
        return [
            f"{pins[port.name]}({index + _offset(port)})" if port.is_bus else pins[port.name]
            for port in ports
            for index in port.indices
        ]

    names = ["'0'", "'1'", *bits(circuit.inputs), *inner]
    sides = directed_ports(circuit, "in ", "out")
    ports = (f"    {pin} : {sides[name][0]} {_type(sides[name][1])}" for name, pin in pins.items())
    notes = [f"Made by hwgp: {summary(circuit)}.", *renamings(spelt)]
    notes += [
        f"The bits of {pins[p.name]} count from 0 here." for _, p in sides.values() if _offset(p)
    ]
    notes += state_codes(circuit, inner[: len(circuit.registers)])
    starts = ["" if r.power_up is None else f" := '{r.power_up}'" for r in circuit.registers]
    starts += [""] * circuit.size
    luts = enumerate(circuit.luts, circuit.first_lut)
    lines = [
        *(f"-- {note}".encode("ascii", "backslashreplace").decode() for note in notes),
        "library ieee;\nuse ieee.std_logic_1164.all;\nuse ieee.numeric_std.all;\n",
        f"entity {entity} is\n  port (",
        ";\n".join(ports),
        f"  );\nend entity;\n\narchitecture rtl of {entity} is",
        *(
            f"  signal {name} : std_logic{start};"
            for name, start in zip(inner, starts, strict=True)
        ),
        "begin",
        *(f"  {names[signal]} <= {render(lut, names, VHDL)};" for signal, lut in luts),
        *(
            f"  {bit} <= {names[d]};"
            for bit, d in zip(bits(circuit.outputs), circuit.drivers, strict=True)
        ),
        *_processes(circuit, names, pins),
        "end architecture;",
    ]
    return "\n".join(lines) + "\n"


def _offset(port: Port) -> int:
    """A vector's indices cannot be negative."""
    return max(-min(port.msb, port.lsb), 0)


def _type(port: Port) -> str:
    if not port.is_bus:
        return "std_logic"
    direction = "downto" if port.msb >= port.lsb else "to"
    ends = f"{port.msb + _offset(port)} {direction} {port.lsb + _offset(port)}"
    return f"{'signed' if port.signed else 'std_logic_vector'}({ends})"


def _processes(circuit: Circuit, names: list[str], pins: dict[str, str]) -> Iterator[str]:
    """A later assignment wins, so the reset comes last."""
    if not circuit.registers:
        return
    domain, registers = circuit.domain, list(enumerate(circuit.registers, circuit.first_register))
    resets = [f"  {names[s]} <= '{r.reset}';" for s, r in registers if r.reset is not None]
    clock, reset = pins[domain.clock], pins.get(domain.reset or "")
    if resets:
        resets = [f"if {reset} = '{domain.active_high:d}' then", *resets, "end if;"]
    updates = [f"{names[signal]} <= {names[register.source]};" for signal, register in registers]
    inside, after = (resets, []) if domain.synchronous else ([], resets)
    yield f"\n  process ({clock}, {reset})" if after else f"\n  process ({clock})"
    yield f"  begin\n    if rising_edge({clock}) then"
    yield from (f"      {line}" for line in updates + inside)
    yield from (f"    {line}" for line in ["end if;", *after])
    yield "  end process;"
