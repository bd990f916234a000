"""The wires of a composition: ports, slices, concatenations and constants, as in Verilog."""

import re
from collections.abc import Iterator, Mapping, Sequence
from difflib import get_close_matches
from itertools import count as counter

from hwgp.circuit.circuit import FIRST_INPUT
from hwgp.circuit.ports import Port, by_port
from hwgp.errors import InputError
from hwgp.system.composition import Part
from hwgp.words import count

_SLICE = re.compile(r"(.+?)\s*\[\s*(-?\d{1,9})\s*(?::\s*(-?\d{1,9})\s*)?\]")
_CONSTANT = re.compile(r"(\d{1,4})'([bdh])(\w{1,4096})", re.IGNORECASE)
_BASES = {"b": 2, "d": 10, "h": 16}


class _Side:
    """Ports by their dotted names, with a number for each bit."""

    def __init__(
        self, own: Sequence[Port], parts: Mapping[str, Sequence[Port]], first: int
    ) -> None:
        names = [port.name for port in own]
        names += [f"{part}.{port.name}" for part, ports in parts.items() for port in ports]
        every = [*own, *(port for ports in parts.values() for port in ports)]
        self.ports = dict(zip(names, by_port(every, counter(first)), strict=True))
        if len(self.ports) < len(names):
            raise InputError("a port has the name of a part's port. Rename one.")

    def bits(self, text: str, wanted: str) -> list[int]:
        sliced = text not in self.ports and _SLICE.fullmatch(text)
        name = sliced[1] if sliced else text
        if name not in self.ports:
            near = " or ".join(get_close_matches(name, list(self.ports), 2))
            raise InputError(f"{name} is not {wanted}." + f" Try {near}." * bool(near))
        port, numbers = self.ports[name]
        if not sliced:
            return numbers
        ends = int(sliced[3] or sliced[2]), int(sliced[2])
        low, high = (port.indices.index(end) if end in port.indices else -1 for end in ends)
        if not 0 <= low <= high:
            raise InputError(f"{text} is no slice of {name}[{port.msb}:{port.lsb}].")
        return numbers[low : high + 1]

    def bit_names(self) -> Iterator[str]:
        return (bit for name, (port, _) in self.ports.items() for bit in port.bit_names(name))


class Wiring:
    def __init__(
        self, inputs: Sequence[Port], outputs: Sequence[Port], parts: Mapping[str, Part]
    ) -> None:
        self._sources = _Side(inputs, {n: part.outputs for n, part in parts.items()}, FIRST_INPUT)
        self._sinks = _Side(outputs, {n: part.inputs for n, part in parts.items()}, 0)
        self._names = list(self._sinks.bit_names())
        self._nets: dict[int, tuple[int, str]] = {}

    def connect(self, sink: str, source: object) -> None:
        wanted = "an output, or a part's input (clocks and resets are wired for you)"
        bits = self._sinks.bits(sink.strip(), wanted)
        nets = self._nets_of(source, len(bits))
        if len(nets) != len(bits):
            raise InputError(f"{sink} has {count(len(bits), 'bit')}, but {source} has {len(nets)}.")
        for bit, net in zip(bits, nets, strict=True):
            if bit in self._nets:
                raise InputError(
                    f"{self._names[bit]} is driven twice: as {self._nets[bit][1]}, and as {sink}."
                )
            self._nets[bit] = net, sink

    def nets(self, name: str) -> list[int]:
        """What drives each bit of an output, or of a part's input."""
        port, bits = self._sinks.ports[name]
        if loose := [self._names[bit] for bit in bits if bit not in self._nets]:
            what = name if len(loose) == port.width else loose[0]
            raise InputError(f"nothing drives {what}. Give it a line under [wires].")
        return [self._nets[bit][0] for bit in bits]

    def _nets_of(self, source: object, bits: int) -> list[int]:
        if isinstance(source, int):
            return _constant(int(source), bits)
        if isinstance(source, str):
            whole = source in self._sources.ports
            source = [source] if whole else source.strip().strip("{}").split(",")
        if not isinstance(source, list) or not all(isinstance(term, str) for term in source):
            raise InputError('a wire takes text such as "{a[3:1], part.y}", or a whole number.')
        return [net for term in reversed(source) for net in self._term(term.strip())]

    def _term(self, text: str) -> list[int]:
        if text not in self._sources.ports and (found := _CONSTANT.fullmatch(text)):
            try:
                value = int(found[3], _BASES[found[2].lower()])
            except ValueError:
                raise InputError(f"{text} is not a number.") from None
            return _constant(value, int(found[1]))
        return self._sources.bits(text, "an input, a part's output, or a constant such as 4'd9")


def _constant(value: int, bits: int) -> list[int]:
    if value < 0 or value >> bits:
        raise InputError(f"{value} does not fit {count(bits, 'bit')}.")
    return [value >> place & 1 for place in range(bits)]
