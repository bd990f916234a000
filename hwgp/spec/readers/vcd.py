"""Value change dumps: each rise of the clock ends a cycle, with the values just before it.

pyvcd's reader is not used: it fails on VHDL's `U`, which GHDL dumps.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple, TypeAlias

from hwgp.circuit.circuit import ClockDomain
from hwgp.circuit.ports import Port, require_distinct, width
from hwgp.errors import InputError
from hwgp.files import each_line, require_utf8
from hwgp.spec.readers.listing import ANY, ONE, ZERO, symbols
from hwgp.spec.readers.recording import Recording
from hwgp.spec.table import require_ports
from hwgp.spec.traces import Traces, require_size

_MEANING = dict.fromkeys("0l", ZERO) | dict.fromkeys("1h", ONE) | dict.fromkeys("xzuw-", ANY)
_MOST_LISTED = 30


_REFERENCE = re.compile(r"\\?(.+?)(?: ?\[ ?(-?\d{1,5}) ?(?:: ?(-?\d{1,5}) ?)?\])?")
_VALUE = re.compile(r"[01xzuwlh-]+")

_Words: TypeAlias = Iterator[tuple[int, str]]  # Each with its line.


class _Variable(NamedTuple):
    name: str
    code: str
    size: int
    """0 if it does not hold bits."""
    ends: tuple[int, int]


class _Signal(NamedTuple):
    port: Port
    parts: list[_Variable]
    """Most significant first. Some simulators dump a bus bit by bit."""


class _Edge(NamedTuple):
    line: int
    values: str
    """Of the inputs and outputs, each port from its least significant bit."""
    reset: str
    """The levels that the reset had since the edge before, ending in the one at this edge."""


def read_vcd(
    path: Path, clock: str | None, reset: str | None, inputs: Sequence[str], outputs: Sequence[str]
) -> Traces:
    """`reset` is a name, perhaps with `=0` or `=1` for its active level."""
    lines = enumerate(each_line(path), 1)
    words = ((line, word) for line, text in lines for word in text.split())
    declared = _declarations(path, words)
    if not clock or not outputs:
        raise InputError(
            "say which signals to use: --clock NAME --inputs A,B --outputs Y, and --reset NAME if "
            f"there is one. {_choices(declared)}"
        )
    reset_name, _, level = (reset or "").partition("=")
    if level not in ("", "0", "1"):
        raise InputError(f"--reset takes a name, and perhaps =0 or =1, not {reset!r}.")
    pins = [_signal(declared, name) for name in (clock, reset_name) if name]
    if wide := [pin.port for pin in pins if pin.port.width > 1]:
        raise InputError(f"{wide[0]} cannot be a clock or a reset: it has several bits.")
    sides = [[_signal(declared, name) for name in names] for names in (inputs, outputs)]
    input_ports, output_ports = (tuple(signal.port for signal in side) for side in sides)
    require_ports(input_ports, output_ports, clocked=True)
    require_distinct(signal.port.name for signal in pins + sides[0] + sides[1])

    edges = list(_edges(path, words, pins, sides[0] + sides[1]))
    if reset_name and not level and 2 * sum(e.reset[-1] == "1" for e in edges) > len(edges):
        raise InputError(
            f"{reset_name} is high in most cycles. Say at which level it resets: --reset "
            f"{reset_name}=0 or --reset {reset_name}=1."
        )
    numbered = list(_cycles(edges, (level or "1") if reset_name else None))
    if not numbered:
        raise InputError(f"{clock} never rises{' outside a reset' * bool(reset_name)}.")
    split = width(input_ports)
    bits = symbols([edge.values for _, edge in numbered], _MEANING, split + width(output_ports))
    places, cycles = [edge.line for _, edge in numbered], [cycle for cycle, _ in numbered]
    usual = ClockDomain.beside([*input_ports, *output_ports, pins[0].port])
    domain = ClockDomain(
        pins[0].port.name, pins[1].port.name if reset_name else usual.reset, level != "0"
    )
    recording = Recording(
        path, input_ports, output_ports, bits[:split], bits[split:], places, cycles
    )
    return recording.traces(domain)


def _section(words: _Words) -> list[str]:
    return list(takewhile(lambda word: word != "$end", (word for _, word in words)))


def _declarations(path: Path, words: _Words) -> dict[str, list[_Variable]]:
    """By full name, with dots between the scopes."""
    declared: dict[str, list[_Variable]] = {}
    scopes: list[str] = []
    for line, keyword in words:
        if not keyword.startswith("$"):
            raise InputError(f"expected a VCD keyword, not {keyword[:40]!r}.", path, line)
        match keyword, _section(words):
            case "$scope", [*_, name]:
                scopes.append(name)
            case "$upscope", _:
                scopes = scopes[:-1]
            case "$var", [kind, size, code, first, *rest] if re.fullmatch(r"[0-9]{1,9}", size):
                named = _REFERENCE.fullmatch(" ".join([first, *rest]))
                assert named
                ends = int(named[2] or int(size) - 1), int(named[3] or named[2] or 0)
                variable = _Variable(
                    named[1], code, int(size) * (kind not in ("real", "string")), ends
                )
                parts = declared.setdefault(".".join([*scopes, named[1]]), [])
                parts += [variable] * (variable not in parts)
            case "$var", _:
                raise InputError("a $var gives a kind, a size, a code and a name.", path, line)
            case "$enddefinitions", _:
                return declared
    raise InputError("this VCD file ends before $enddefinitions.")


def _choices(names: Sequence[str] | dict[str, list[_Variable]]) -> str:
    more = ", …" * (len(names) > _MOST_LISTED)
    return f"The signals are {', '.join(list(names)[:_MOST_LISTED])}{more}."


def _signal(declared: dict[str, list[_Variable]], name: str) -> _Signal:
    """The outermost signal whose full name ends in `name`."""
    name = re.sub(r"\[-?\d+:-?\d+\]$", "", name)
    matches = [full for full in declared if f".{full}".endswith(f".{name}")]
    if not matches:
        raise InputError(f"there is no signal {name}. {_choices(declared)}")
    outermost = [m for m in matches if m.count(".") == min(m.count(".") for m in matches)]
    if len({tuple(part.code for part in declared[full]) for full in outermost}) > 1:
        raise InputError(f"{name} could be {' or '.join(outermost)}. Give its full name.")
    parts = sorted(declared[outermost[0]], key=lambda part: part.ends, reverse=True)
    require_utf8(parts[0].name)
    port = Port(parts[0].name, parts[0].ends[0], parts[-1].ends[1])
    if port.width != sum(part.size for part in parts):
        raise InputError(f"{name} is not one vector of bits.")
    return _Signal(port, parts)


def _edges(path: Path, words: _Words, pins: list[_Signal], ports: list[_Signal]) -> Iterator[_Edge]:
    sizes = {part.code: part.size for signal in pins + ports for part in signal.parts}
    for signal in pins + ports:
        if any(sizes[part.code] != part.size for part in signal.parts):
            raise InputError(f"{signal.port.name} shares its code with a signal of another size.")
    clock, reset = pins[0].parts[0].code, pins[-1].parts[0].code
    order = [part.code for signal in ports for part in reversed(signal.parts)]
    now = {code: "x" * size for code, size in sizes.items()}
    before, levels, count = dict(now), "", 0
    for line, word in words:
        if word[0] == "#":
            before = dict(now)
            levels += before[reset] * (before[reset] not in levels)
        elif word == "$comment":
            _section(words)
        elif word[0] != "$":
            vector = word[0] in "bBrRsS"
            value, code = (word[1:], next(words, (0, ""))[1]) if vector else (word[0], word[1:])
            if (code in sizes or not vector) and not _VALUE.fullmatch(value.lower()):
                raise InputError(f"{word[:40]!r} is no change of a value.", path, line)
            if code in sizes:
                now[code] = _bits(value, sizes[code])
            if code == clock and (before[clock], now[clock]) == ("0", "1"):
                require_size(1, count := count + 1)
                yield _Edge(line, "".join(before[part] for part in order), levels + before[reset])
                before[clock], levels = "1", ""


def _bits(text: str, size: int) -> str:
    """Least significant first. A dump leaves out leading zeros, and repeats of a leading x."""
    text = text.lower().translate({ord("l"): "0", ord("h"): "1"})
    return text.rjust(size, "0" if text[0] == "1" else text[0])[::-1][:size]


def _cycles(edges: list[_Edge], active: str | None) -> Iterator[tuple[int, _Edge]]:
    """Each reset begins a trace, and what comes before the first is skipped."""
    resets = active is not None and any(active in edge.reset for edge in edges)
    cycle = None if resets else 0
    previous = ""
    for edge in edges:
        if active is not None and resets:
            if edge.reset[-1] == active:
                cycle, previous = 0, active
                continue
            if active in edge.reset and previous != active:  # A pulse between two edges.
                cycle = 0
            previous = edge.reset[-1]
        if cycle is not None:
            yield cycle, edge
            cycle += 1
