"""A system in Verilog, with a module for each distinct part."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count

from hwgp.circuit.circuit import Circuit
from hwgp.circuit.ports import Port, by_port, unused_name
from hwgp.export.verilog import module_text, to_verilog
from hwgp.export.verilog_names import escaped, module_name, pin_names
from hwgp.system.assembly import Assembly
from hwgp.system.composition import Composition, distinct_parts

# A part's output may go unused, and a bus may feed another of its own bits through a part.
_WAIVERS = ("DECLFILENAME", "SYMRSVDWORD", "UNUSED", "UNOPTFLAT")


def to_hierarchy(assembly: Assembly) -> str:
    root = assembly.root
    taken = {module_name(assembly.circuit(root))}
    modules: dict[int, Circuit] = {}
    twins: dict[Circuit, Circuit] = {}
    texts = []
    for _, part in distinct_parts(root):
        circuit = assembly.circuit(part)
        if not isinstance(part, Composition) and circuit in twins:
            modules[id(part)] = twins[circuit]
            continue
        modules[id(part)] = module = circuit if part is root else _named(circuit, taken)
        if isinstance(part, Composition):
            inner = {name: modules[id(one)] for name, one in part.parts.items()}
            texts.append(module_text(module, _statements(part, module, inner), _WAIVERS))
        else:
            twins[circuit] = module
            texts.append(to_verilog(module))
    return "\n".join(reversed(texts))


def _named(circuit: Circuit, taken: set[str]) -> Circuit:
    names = (circuit.name[:80] + f"_{number}" * (number > 1) for number in count(1))
    renamed = (replace(circuit, name=name, order=()) for name in names)
    module = next(one for one in renamed if module_name(one) not in taken)
    taken.add(module_name(module))
    return module


def _statements(whole: Composition, own: Circuit, parts: Mapping[str, Circuit]) -> Iterator[str]:
    pins = pin_names(own)
    taken = {module_name(own), *pins.values()}

    def identifier(text: str) -> str:
        taken.add(name := unused_name(re.sub(r"\W", "_", text, flags=re.ASCII), taken))
        return escaped(name)

    clock_pins = [escaped(pins[pin]) for pin in own.clock_pins]
    instances = {name: identifier(name) for name in parts}
    buses = [(escaped(pins[port.name]), port) for port in whole.inputs]
    wires: dict[tuple[str, str], str] = {}
    for name, circuit in parts.items():
        for port in circuit.outputs:
            wires[name, port.name] = wire = identifier(f"{name}_{port.name}")
            buses.append((wire, Port(port.name, port.width - 1)))
            yield "wire " + f"[{port.width - 1}:0] " * (port.width > 1) + f"{wire};"
    nets = [("", Port("constant"), bit) for bit in range(2)]
    nets += [(name, port, index) for name, port in buses for index in port.indices]

    for name, circuit in parts.items():
        links = dict(zip(circuit.clock_pins, clock_pins, strict=False))
        if circuit.registers and (reset := circuit.domain.reset):
            invert = "!" * (circuit.domain.active_high != own.domain.active_high)
            idle = f"1'b{not circuit.domain.active_high:d}"
            links[reset] = invert + links[reset] if reset in links else idle
        for port, bits in by_port(circuit.inputs, whole.feeds[name]):
            links[port.name] = _expression([nets[net] for net in bits])
        links |= {port.name: wires[name, port.name] for port in circuit.outputs}
        theirs = pin_names(circuit)
        yield f"{escaped(module_name(circuit))} {instances[name]} ("
        for place, (port_name, net) in enumerate(links.items(), 1):
            yield f"  .{escaped(theirs[port_name])}({net})" + "," * (place < len(links))
        yield ");"
    for port, bits in by_port(whole.outputs, whole.drivers):
        yield f"assign {escaped(pins[port.name])} = {_expression([nets[net] for net in bits])};"


def _expression(bits: Sequence[tuple[str, Port, int]]) -> str:
    """From the name of its bus, the bus, and the index of each bit. A constant's name is empty."""
    runs: list[tuple[str, Port, list[int]]] = []
    for name, port, index in bits:
        if runs and runs[-1][0] == name and (not name or runs[-1][2][-1] + 1 == index):
            runs[-1][2].append(index)
        else:
            runs.append((name, port, [index]))
    terms = []
    for name, port, indices in reversed(runs):
        if not name:
            terms.append(f"{len(indices)}'b{''.join(map(str, reversed(indices)))}")
        elif len(indices) == port.width:
            terms.append(name)
        else:
            terms.append(f"{name}[{f'{indices[-1]}:' * (len(indices) > 1)}{indices[0]}]")
    return terms[0] if len(terms) == 1 else f"{{{', '.join(terms)}}}"
