"""A flat netlist from Yosys as a circuit. Whatever a circuit cannot express is refused."""

import re
from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter
from typing import TypeAlias

from hwgp.circuit.builder import AND, FALSE, MUX, OR, TRUE, WIRE, XOR, Builder, Literal, literals
from hwgp.circuit.circuit import FIRST_INPUT, Circuit, ClockDomain, Register
from hwgp.circuit.ports import Port, bit_names, width
from hwgp.errors import InputError
from hwgp.files import Document
from hwgp.spec.readers.listing import gather_buses
from hwgp.spec.readers.sources import Sources

Net: TypeAlias = int | str  # A wire's number, or "0", "1", "x" or "z".

_GATES = {
    "$_BUF_": ("A", WIRE),
    "$_NOT_": ("A", 0b01),
    "$_AND_": ("AB", AND),
    "$_OR_": ("AB", OR),
    "$_XOR_": ("AB", XOR),
    "$_XNOR_": ("AB", XOR ^ 0b1111),
    "$_MUX_": ("SBA", MUX),
}
_REGISTER = re.compile(r"\$_DFF_P(?:([PN])([01]))?_")
_UNSUPPORTED = {
    r"\$_(DLATCH|SR_)": "is a latch. Give it a value on every path, or a clock",
    r"\$_(DFF|DFFSR|ALDFF)_N": "is clocked on a falling edge. Only rising edges can be kept",
    r"\$_(DFFSR|ALDFF)_": "is set or loaded asynchronously. Only a reset to a constant can be kept",
}


class Netlist:
    def __init__(
        self, name: str, module: Document, sources: Sources, domain: ClockDomain | None = None
    ) -> None:
        """With `domain`, the clock and an asynchronous reset are those, even if unused."""
        self.domain = domain
        _with_gaps_as_x(module)
        places = {port: place for place, port in enumerate(sources.port_order)}
        ports = sorted(module["ports"].items(), key=lambda item: places.get(item[0], -1))
        self.name, self.module, self.sources = name, module | {"ports": dict(ports)}, sources
        self.cells = [cell for cell in module["cells"].values() if cell["type"] != "$scopeinfo"]
        self.flops = [cell for cell in self.cells if "Q" in cell["connections"]]
        self.names: dict[Net, list[str]] = {}
        self.power_up: dict[Net, int | None] = {}
        for text, wire in sorted(module["netnames"].items(), key=_preference):
            init = str(wire["attributes"].get("init", ""))[::-1]
            self.power_up |= {
                n: int(v) for n, v in zip(wire["bits"], init, strict=False) if v in "01"
            }
            if not wire["hide_name"]:
                for net, bit in zip(wire["bits"], _port(text, wire).bit_names(), strict=True):
                    self.names.setdefault(net, []).append(bit)

    def call(self, net: Net) -> str:
        return self.names.get(net, ["a signal"])[0]

    def refusal(self, cell: Document, reason: str) -> InputError:
        return self.sources.error(reason, cell["attributes"].get("src", ""))

    def require_two_states(self) -> None:
        advice = "A circuit of LUTs has no tri-states: use a separate output and enable."
        for name, port in self.module["ports"].items():
            if port["direction"] == "inout" or "z" in port["bits"]:
                reason = f"{name} is an inout, or floats. {advice}"
                raise self.refusal(self.module["netnames"][name], reason)
        for cell in self.cells:
            floats = any("z" in nets for nets in cell["connections"].values())
            if floats or cell["type"] in ("$tribuf", "$_TBUF_"):
                raise self.refusal(cell, f"this drives z. {advice}")

    def circuit(self, like: Circuit | None = None) -> Circuit:
        """With 0 for x. With `like`, another netlist of the design, it has that one's registers."""
        return self._built(like, [FALSE])

    def with_x_as_inputs(self) -> Circuit:
        """Each x is a further port, after the design's own."""
        module, ports = deepcopy(self.module), dict[str, Document]()
        for nets in _connections(module):
            for index in (index for index, net in enumerate(nets) if net == "x"):
                nets[index] = name = f"unknown {len(ports)}"  # No Verilog name has a space.
                ports[name] = {"direction": "input", "bits": [name]}
        module["ports"] |= ports
        return Netlist(self.name, module, self.sources).circuit()

    def free(self) -> Circuit | None:
        """The outputs that change with the value taken for x, if there is an x."""
        return self._built(None, [FALSE, TRUE]) if self.has_x() else None

    def has_x(self) -> bool:
        return any("x" in nets for nets in _connections(self.module))

    def free_for(self, design: Circuit) -> Circuit:
        """As a don't-care network, whose inputs and outputs are some of the design's by name."""
        builder, ports = Builder(design.first_lut), self.module["ports"]
        names = [*bit_names(design.inputs), *design.register_names]
        signals = dict(zip(names, literals(range(FIRST_INPUT, design.first_lut)), strict=True))
        known = {ports[name]["bits"][0]: signals[name] for name in signals.keys() & ports.keys()}
        values = self._values(builder, known, FALSE)
        sinks = [
            values[ports[n]["bits"][0]] if n in ports else FALSE for n in bit_names(design.outputs)
        ]
        sinks += [FALSE] * len(design.registers)
        return replace(design, **builder.logic(sinks, design.registers))

    def _built(self, like: Circuit | None, unknowns: Sequence[Literal]) -> Circuit:
        """With two values for x, its sinks say where those give different values."""
        domain = like.domain if like else self.domain or self._domain()
        pins = domain.pins if self.flops or self.domain or (like and like.registers) else []
        (inputs, input_nets), (outputs, output_nets) = (
            self._ports(direction, pins) for direction in ("input", "output")
        )
        flops: dict[str, Document | None] = dict.fromkeys(like.register_names if like else ())
        for index, flop in enumerate(self.flops):
            names = self.names.get(flop["connections"]["Q"][0], [f"state[{index}]"])
            flops[next((name for name in names if name in flops), names[0])] = flop
        first = FIRST_INPUT + width(inputs)
        builder = Builder(first + len(flops))
        known = dict(zip(input_nets, literals(range(FIRST_INPUT, first)), strict=True))
        known |= {f["connections"]["Q"][0]: 2 * s for s, f in enumerate(flops.values(), first) if f}
        nets = output_nets + [f["connections"]["D"][0] if f else "0" for f in flops.values()]
        sinks = [FALSE] * len(nets)
        for unknown in unknowns:
            values = self._values(builder, known, unknown)
            sinks = [
                builder.lut(XOR, s, self._value(values, n))
                for s, n in zip(sinks, nets, strict=True)
            ]
        registers = [
            self._register(flop) if flop else Register(0, 0, None) for flop in flops.values()
        ]
        own = {*pins, *(port.name for port in inputs + outputs)}
        order = dict.fromkeys(n if n in own else n.rpartition("[")[0] for n in self.module["ports"])
        return Circuit(
            self.name, inputs, outputs, **builder.logic(sinks, registers),
            domain=domain, order=tuple(order), register_names=tuple(flops),
        )  # fmt: skip

    def _ports(self, direction: str, pins: Sequence[str]) -> tuple[tuple[Port, ...], list[Net]]:
        declared = {
            name: port
            for name, port in self.module["ports"].items()
            if port["direction"] == direction and name not in pins
        }
        ports = [_port(name, port) for name, port in declared.items()]
        nets = [net for port in declared.values() for net in port["bits"]]
        if self.sources.path.suffix.lower() != ".blif":
            return tuple(ports), nets
        buses, places = gather_buses(ports)
        return buses, [nets[place] for place in places]

    def _register(self, flop: Document) -> Register:
        kind = _REGISTER.fullmatch(flop["type"])
        net = flop["connections"]["Q"][0]
        power_up, reset = self.power_up.get(net), int(kind[2]) if kind and kind[2] else None
        if {power_up, reset} == {0, 1}:
            reason = (
                f"{self.call(net)} starts at {power_up}, but its asynchronous reset gives {reset}."
            )
            raise self.refusal(flop, f"{reason} The two can be kept only if they are equal.")
        return Register(0, power_up, reset)

    def _domain(self) -> ClockDomain:
        pins = {
            port["bits"][0]: name
            for name, port in self.module["ports"].items()
            if port["direction"] == "input" and len(port["bits"]) == 1
        }
        found: dict[str, tuple[Net, str | None]] = {}
        for flop in self.flops:
            name, kind = self.call(flop["connections"]["Q"][0]), _REGISTER.fullmatch(flop["type"])
            if not kind:
                reasons = (
                    why for cell, why in _UNSUPPORTED.items() if re.match(cell, flop["type"])
                )
                raise self.refusal(flop, f"{name} {next(reasons, 'is no plain register')}.")
            for pin, role, level in (("C", "clock", None), ("R", "asynchronous reset", kind[1])):
                for net in flop["connections"].get(pin, ()):
                    if net not in pins:
                        reason = f"the {role} of {name} cannot be kept: it is not a one-bit input."
                        raise self.refusal(flop, reason)
                    if found.setdefault(pin, (net, level)) != (net, level):
                        reason = f"the {role} of {name} is {pins[net]}, unlike that of an earlier"
                        raise self.refusal(flop, f"{reason} register. A circuit has only one.")
        if "R" in found:
            return ClockDomain(
                pins[found["C"][0]], pins[found["R"][0]], found["R"][1] == "P", False
            )
        return ClockDomain(pins[found["C"][0]], None) if found else ClockDomain()

    def _values(
        self, builder: Builder, known: dict[Net, Literal], x: Literal
    ) -> dict[Net, Literal]:
        values: dict[Net, Literal] = {"0": FALSE, "1": TRUE, "x": x} | known
        for net, cell, pins, table in self._gates():
            values[net] = builder.lut(table, *(self._value(values, pin, cell) for pin in pins))
        return values

    def _value(
        self, values: dict[Net, Literal], net: Net, reader: Document | None = None
    ) -> Literal:
        if net in values:
            return values[net]
        inputs = (p["bits"] for p in self.module["ports"].values() if p["direction"] == "input")
        reason = f"nothing drives {self.call(net)}."
        if [net] in inputs:
            reason = (
                f"{self.call(net)} is a clock or an asynchronous reset, and logic depends on it "
                "too, which cannot be kept. A register with no value in a reset's branch does that."
            )
        wire = self.module["netnames"].get(self.call(net).partition("[")[0])
        raise self.refusal(reader or wire or self.module, reason)

    def _gates(self) -> Iterator[tuple[Net, Document, list[Net], int]]:
        """Each after those that it reads."""
        gates: dict[Net, tuple[Document, list[Net], int]] = {}
        for cell in self.cells:
            if "Q" in cell["connections"]:
                continue
            if cell["type"] == "$lut":
                pins, table = "A", int(cell["parameters"]["LUT"], 2)
            elif cell["type"] in _GATES:
                pins, table = _GATES[cell["type"]]
            else:
                raise self.refusal(cell, f"Yosys cannot make gates of this {cell['type']}.")
            (net,) = cell["connections"]["Y"]
            gates[net] = cell, [n for pin in pins for n in cell["connections"][pin]], table
        try:
            order = list(
                TopologicalSorter({n: gate[1] for n, gate in gates.items()}).static_order()
            )
        except CycleError as error:
            net = max(error.args[1], key=self.names.__contains__)
            reason = f"{self.call(net)} depends on itself, with no register in the loop."
            raise self.refusal(gates[net][0], reason) from None
        return ((net, *gates[net]) for net in order if net in gates)


def _connections(module: Document) -> list[list[Net]]:
    pins = [nets for cell in module["cells"].values() for nets in cell["connections"].values()]
    return pins + [port["bits"] for port in module["ports"].values()]


def _with_gaps_as_x(module: Document) -> None:
    """A read past the end of a memory gives x, where Yosys leaves a wire of its own undriven."""
    gaps = {
        net for name, wire in module["netnames"].items() if "$rdmux" in name for net in wire["bits"]
    }
    gaps -= {n for w in module["netnames"].values() if not w["hide_name"] for n in w["bits"]}
    for cell in module["cells"].values():
        gaps -= {net for pin in "YQ" for net in cell["connections"].get(pin, ())}
    for nets in _connections(module) if gaps else ():
        nets[:] = ["x" if net in gaps and isinstance(net, int) else net for net in nets]


def _preference(wire: tuple[str, Document]) -> tuple[bool, int, int]:
    """A wire has a name in each module that it enters. An export's own for a register is best."""
    name, stem = wire[0], wire[0].rstrip("_")
    own = stem.endswith("_reg")
    return not own, own * (len(stem) - len(name)), len(name)


def _port(name: str, wire: Document) -> Port:
    low = wire.get("offset", 0)
    ends = low + len(wire["bits"]) - 1, low
    return Port(name, *(ends[::-1] if wire.get("upto") else ends), bool(wire.get("signed")))
