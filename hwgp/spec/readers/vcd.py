"""Value change dumps: each rise of the clock ends a cycle, with the values just before it."""

import io
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, cast

from vcd.reader import Token, TokenKind, VarDecl, VCDParseError, VectorChange, tokenize

from hwgp.circuit.circuit import ClockDomain
from hwgp.circuit.ports import Port, require_distinct, width
from hwgp.errors import InputError
from hwgp.files import read_text
from hwgp.spec.readers.listing import ANY, ONE, ZERO, symbols
from hwgp.spec.readers.recording import Recording
from hwgp.spec.table import require_ports
from hwgp.spec.traces import Traces, require_size

_MEANING = dict.fromkeys("0l", ZERO) | dict.fromkeys("1h", ONE) | dict.fromkeys("xzuw-", ANY)
_MOST_LISTED = 30


class _Signal(NamedTuple):
    port: Port
    parts: list[VarDecl]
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
    tokens = _tokens(path)
    declared = _declarations(tokens)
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

    edges = list(_edges(tokens, pins, sides[0] + sides[1]))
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
    lines, cycles = [edge.line for _, edge in numbered], [cycle for cycle, _ in numbered]
    usual = ClockDomain.beside([*input_ports, *output_ports, pins[0].port])
    domain = ClockDomain(
        pins[0].port.name, pins[1].port.name if reset_name else usual.reset, level != "0"
    )
    recording = Recording(
        path, input_ports, output_ports, bits[:split], bits[split:], lines, cycles
    )
    return recording.traces(domain)


def _tokens(path: Path) -> Iterator[Token]:
    try:
        yield from tokenize(io.BytesIO(f"{read_text(path)}\n".encode("ascii", "replace")))
    except VCDParseError as error:
        reason = f"this is not a valid VCD file: {str(error).partition(': ')[2]}."
        raise InputError(reason, path, error.loc.line) from None


def _declarations(tokens: Iterator[Token]) -> dict[str, list[VarDecl]]:
    """By full name, with dots between the scopes."""
    declared: dict[str, list[VarDecl]] = {}
    scopes: list[str] = []
    for token in tokens:
        if token.kind is TokenKind.SCOPE:
            scopes.append(token.scope.ident)
        elif token.kind is TokenKind.UPSCOPE:
            scopes = scopes[:-1]
        elif token.kind is TokenKind.VAR:
            parts = declared.setdefault(".".join([*scopes, token.var.reference]), [])
            parts += [token.var] * (token.var not in parts)
        elif token.kind is TokenKind.ENDDEFINITIONS:
            return declared
    raise InputError("this VCD file ends before $enddefinitions.")


def _choices(names: Sequence[str] | dict[str, list[VarDecl]]) -> str:
    more = ", …" * (len(names) > _MOST_LISTED)
    return f"The signals are {', '.join(list(names)[:_MOST_LISTED])}{more}."


def _signal(declared: dict[str, list[VarDecl]], name: str) -> _Signal:
    """The outermost signal whose full name ends in `name`."""
    matches = [full for full in declared if f".{full}".endswith(f".{name}")]
    if not matches:
        raise InputError(f"there is no signal {name}. {_choices(declared)}")
    outermost = [m for m in matches if m.count(".") == min(m.count(".") for m in matches)]
    if len({tuple(part.id_code for part in declared[full]) for full in outermost}) > 1:
        raise InputError(f"{name} could be {' or '.join(outermost)}. Give its full name.")
    parts = declared[outermost[0]]
    first = parts[0]
    if len(parts) > 1:
        bits = {part.bit_index: part for part in parts if isinstance(part.bit_index, int)}
        if len(bits) < len(parts) or max(bits) - min(bits) + 1 != sum(p.size for p in parts):
            raise InputError(f"{name} is declared several times, and not as the bits of one bus.")
        port = Port(first.reference, max(bits), min(bits))
        return _Signal(port, [bits[index] for index in reversed(port.indices)])
    ends = first.bit_index if isinstance(first.bit_index, tuple) else (first.size - 1, 0)
    if first.type_.value in ("real", "string") or abs(ends[0] - ends[1]) + 1 != first.size:
        raise InputError(f"{name} is not a vector of bits.")
    return _Signal(Port(first.reference, *ends), parts)


def _edges(tokens: Iterator[Token], pins: list[_Signal], ports: list[_Signal]) -> Iterator[_Edge]:
    sizes = {part.id_code: part.size for signal in pins + ports for part in signal.parts}
    clock, reset = pins[0].parts[0].id_code, pins[-1].parts[0].id_code
    order = [part.id_code for signal in ports for part in reversed(signal.parts)]
    now = {code: "x" * size for code, size in sizes.items()}
    before, levels, count = dict(now), "", 0
    for token in tokens:
        if token.kind is TokenKind.CHANGE_TIME:
            before = dict(now)
            levels += before[reset] * (before[reset] not in levels)
        elif token.kind in (TokenKind.CHANGE_SCALAR, TokenKind.CHANGE_VECTOR):
            code, value = cast(VectorChange, token.data)
            if code in sizes:
                now[code] = _bits(
                    str(f"{value:b}" if isinstance(value, int) else value), sizes[code]
                )
            if code == clock and (before[clock], now[clock]) == ("0", "1"):
                require_size(1, count := count + 1)
                values = "".join(before[part] for part in order)
                yield _Edge(token.span.start.line, values, levels + before[reset])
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
