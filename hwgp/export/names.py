"""Names for a circuit's ports and signals in an output format."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence

from hwgp.circuit.circuit import Circuit
from hwgp.circuit.ports import Port, unused_name
from hwgp.circuit.vector import is_vector
from hwgp.words import count


def legal_names(
    names: Iterable[str], repair: Callable[[str], str], reserved: Collection[str] = ()
) -> dict[str, str]:
    """Map each name to itself if the format allows it, or else to a distinct repair of it."""
    names = list(names)
    taken = {*reserved, *(name for name in names if repair(name) == name)}
    result = {}
    for name in names:
        new = repair(name)
        if new != name or name in reserved:
            new = unused_name(new, taken)
            taken.add(new)
        result[name] = new
    return result


def port_names(circuit: Circuit) -> list[str]:
    usual = circuit.clock_pins + [port.name for port in circuit.inputs + circuit.outputs]
    return list(circuit.order or usual)


def directed_ports(circuit: Circuit, inward: str, outward: str) -> dict[str, tuple[str, Port]]:
    """Each port by its name, the clock and the reset too, with the word for its direction."""
    inputs = *map(Port, circuit.clock_pins), *circuit.inputs
    sides = (inward, inputs), (outward, circuit.outputs)
    return {port.name: (word, port) for word, ports in sides for port in ports}


def renamings(names: Mapping[str, str]) -> list[str]:
    """A sentence for each changed name, safe in a one-line comment."""
    return [f"Port {old!r} is named {new} here." for old, new in names.items() if old != new]


def register_identifier(name: str) -> str:
    """The same for a design's register, and for that register in an export that is read back."""
    words = re.findall(r"[A-Za-z0-9]+", name)
    words += ["reg"] * (words[1:][-1:] != ["reg"])
    return re.sub(r"^(?=\d|reg$)", "r", "_".join(words))


class Naming:
    """`signals` names every signal, and `outputs` every output bit.

    With `name_outputs`, a LUT takes the name of the first output bit that it drives. Without
    `read_buses` it does not if the bit is part of a bus and is also read, which Verilator would
    take for a loop.
    """

    def __init__(
        self,
        circuit: Circuit,
        ports: Mapping[str, str],
        constants: tuple[str, str] = ("0", "1"),
        read_buses: bool = True,
        name_outputs: bool = True,
    ) -> None:
        # Verilog takes an escaped identifier for the plain one, so look at the user's name too.
        taken = {circuit.name, *ports, *ports.values()}

        def named(register: str) -> str:
            name = unused_name(register_identifier(register), taken)
            taken.add(name)
            return name

        def numbered(prefix: str, many: int, first: int = 0) -> list[str]:
            while any(re.fullmatch(rf"{prefix}\d+", name) for name in taken):
                prefix += "_"
            return [f"{prefix}{number}" for number in range(first, first + many)]

        inputs = [bit for port in circuit.inputs for bit in port.bit_names(ports[port.name])]
        self.outputs = [bit for port in circuit.outputs for bit in port.bit_names(ports[port.name])]
        prefix, first = ("c", len(inputs)) if is_vector(circuit) else ("r", 0)
        own = [named(register) for register in circuit.register_names]
        self.registers = own or numbered(prefix, len(circuit.registers), first)
        self.signals = [*constants, *inputs, *self.registers]

        readers = Counter([*circuit.sinks, *(s for lut in circuit.luts for s in lut.fanin)])
        in_bus = [port.is_bus for port in circuit.outputs for _ in port.indices]
        self.output_luts: dict[int, str] = {}
        for signal, name, bus in zip(circuit.drivers, self.outputs, in_bus, strict=True):
            fit = name_outputs and (read_buses or not bus or readers[signal] == 1)
            if fit and signal >= circuit.first_lut:
                self.output_luts.setdefault(signal, name)
        # A LUT has the same number in every format, whichever of them are named after outputs.
        inner = enumerate(numbered("n", circuit.size), circuit.first_lut)
        self.signals += [self.output_luts.get(signal, name) for signal, name in inner]
        self.instances = numbered("lut", circuit.size)

        self.wires = [
            (name, self.signals[signal])
            for name, signal in zip(self.outputs, circuit.drivers, strict=True)
            if name != self.signals[signal]
        ]
        """The output bits that merely repeat another signal, with that signal."""


def state_codes(circuit: Circuit, registers: Sequence[str]) -> list[str]:
    """A heading and a line for each code, safe in one-line comments."""
    if not (circuit.states and circuit.registers):
        return []
    states: dict[int, list[str]] = {}
    for name, code in circuit.states:
        states.setdefault(code, []).append(name)
    bits = len(circuit.registers)
    rows = [f"  {code:0{bits}b}  {', '.join(names)}" for code, names in states.items()]
    return [f"State codes, as {' '.join(reversed(registers))}:", *rows]


def summary(circuit: Circuit) -> str:
    if is_vector(circuit):
        timing = circuit.timing and f", settle {circuit.timing.settle}, hold {circuit.timing.hold}"
        resets = circuit.timing and circuit.timing.reset_each_case and ", reset before each case"
        return f"{count(circuit.size, 'cell')} besides inputs{timing or ''}{resets or ''}"
    registers = f", {count(len(circuit.registers), 'register')}" if circuit.registers else ""
    return f"{count(circuit.size, 'LUT')}{registers}, depth {circuit.depth}"
