"""A sheet's columns as ports: a row for each case, or for each cycle of traces."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from hwgp.circuit.ports import Port, require_distinct, width
from hwgp.errors import InputError
from hwgp.files import reading, require_utf8
from hwgp.spec.readers.cells import Cells, binary_width, read_column, words_in
from hwgp.spec.readers.grid import Grid
from hwgp.spec.readers.listing import ONE, ZERO, Listing, Symbols, gather_buses, union_of_bits
from hwgp.spec.readers.recording import Recording
from hwgp.spec.readers.records import PIPED_SUFFIXES
from hwgp.spec.table import MAX_INPUTS, MAX_OUTPUTS, require_bits, require_ports

_BUS = re.compile(r"(.+?) ?\[ *(\d{1,5}) *(?::|\.\.) *(\d{1,5}) *\]")
_INDEXED = re.compile(r"(.+)\[(\d{1,4})\]")
_LOGISIM_BIT = re.compile(r"(\D.*):(\d{1,4})")
_DIVIDER = ("", "|")


class _Column(NamedTuple):
    port: Port
    symbols: Symbols
    place: int


def read_columns(
    grid: Grid, inputs: Sequence[str], outputs: Sequence[str], declared: Sequence[Port]
) -> Listing | Recording:
    """With `inputs`, the columns that neither they nor `outputs` name are left out."""
    with reading(grid.path, grid.header_line):
        if inputs and not outputs:
            raise InputError("--inputs picks the columns to read, so it needs --outputs too.")
        for name in sorted({*inputs} & {*outputs})[:1]:
            raise InputError(f"{name} cannot be both an input and an output.")
        clock = _cycle_place(grid)
        cycles = [] if clock is None else _cycles(grid, clock)
        columns = list(_columns(grid, declared, [*inputs, *outputs] if inputs else ()))
        is_output = _sides(grid, columns, inputs, outputs)
        if not (inputs or declared or cycles):
            _require_plausible(grid, columns, is_output)
        (input_ports, conditions), (output_ports, results) = (
            _gather([c for c, out in zip(columns, is_output, strict=True) if out == side], grid)
            for side in (False, True)
        )
        require_ports(input_ports, output_ports, clocked=bool(cycles))
    parts = grid.path, input_ports, output_ports, conditions, results, grid.lines
    return Recording(*parts, cycles) if cycles else Listing(*parts)


def read_inputs(grid: Grid, inputs: Sequence[Port], outputs: tuple[Port, ...]) -> Recording | None:
    """A sheet of a `cycle` column and `inputs` alone, as traces that want 0 of the `outputs`."""
    clock = _cycle_place(grid)
    titles = (t for n, t in enumerate(grid.header) if n != clock and t not in _DIVIDER)
    names = {_stem(_port(title, (*inputs, *outputs)).name) for title in titles}
    if clock is None or names & {_stem(port.name) for port in outputs}:
        return None
    with reading(grid.path, grid.header_line):
        for name in sorted(names - {_stem(port.name) for port in inputs})[:1]:
            known = ", ".join(port.name for port in (*inputs, *outputs))
            raise InputError(f"{name} is not a port of the circuit. Those are {known}.")
        found, conditions = _gather(list(_columns(grid, inputs, ())), grid)
    results = np.full((width(outputs), len(grid.lines)), ZERO, np.uint8)
    cycles = _cycles(grid, clock)
    return Recording(grid.path, found, outputs, conditions, results, grid.lines, cycles)


def _stem(name: str) -> str:
    return name.partition("[")[0]


def _cycle_place(grid: Grid) -> int | None:
    """The first column, or a later one that counts too far to be a bit."""
    named = [(n, title) for n, title in enumerate(grid.header) if title not in _DIVIDER]
    for place, title in named:
        if title.lower() == "cycle" and (
            place == named[0][0] or "2" in grid.column(place).distinct
        ):
            return place
    return None


def _cycles(grid: Grid, place: int) -> list[int]:
    cycles = [-1]
    for cell, line in zip(grid.column(place).each(), grid.lines, strict=True):
        text = cell.strip().removesuffix(".0").lstrip("0") if cell.strip() else "none"
        if text not in ("", str(cycles[-1] + 1)):
            expected = f"{cycles[-1] + 1}, or 0 to begin" if cycles[-1] >= 0 else "0, which begins"
            reason = f"this cycle must be {expected} a trace, not {cell!r}."
            raise InputError(reason, grid.path, line)
        cycles.append(int(text or 0))
    return cycles[1:]


def _is_blank(cells: Cells) -> bool:
    return all(cell.strip() in _DIVIDER for cell in cells.distinct)


def _columns(grid: Grid, declared: Sequence[Port], chosen: Sequence[str]) -> Iterator[_Column]:
    named, unnamed = {}, []
    clock, spread = _cycle_place(grid), list[Port]()
    for place, title in enumerate(grid.header):
        cells = grid.column(place)
        if title not in _DIVIDER and place != clock:
            port, *spread = _ports(grid, place, cells, declared)
        elif spread:
            port = spread.pop(0)
        elif chosen or place == clock or _is_blank(cells) or (place == 0 and _counts(cells)):
            continue  # A data frame's index has no name either.
        else:
            unnamed.append(place)
            continue
        if not chosen or not _aliases(port).isdisjoint(chosen):
            named[place] = port
    _require_no_words(grid, named)
    if unnamed:
        raise InputError(
            f"column {unnamed[0] + 1} holds values, but has no name. To skip it, pass "
            "--inputs and --outputs."
        )
    require_distinct(port.name for port in named.values())
    for place, port in named.items():
        require_bits(port.width, "input", max(MAX_INPUTS, MAX_OUTPUTS))
        yield _Column(port, read_column(port, grid.column(place), grid.path, grid.lines), place)


def _counts(cells: Cells) -> bool:
    texts = [cell.strip() for cell in cells.each()]
    return any(texts == [str(n + first) for n in range(len(texts))] for first in (0, 1))


def _require_no_words(grid: Grid, ports: dict[int, Port]) -> None:
    for place, port in ports.items():
        if word := words_in(grid.column(place)):
            raise InputError(
                f"this is no truth table: the column {port.name} holds words such as {word!r}, "
                "not bits or numbers. To read only some columns, name them with --inputs and "
                "--outputs."
            )


def _ports(grid: Grid, place: int, cells: Cells, declared: Sequence[Port]) -> list[Port]:
    """One port; or, if its bits go on under empty titles as Logisim has them, one for each bit."""
    title = grid.header[place]
    port = bus = _port(title, declared)
    if port in declared and not port.is_bus:
        return [port]
    if (sized := _INDEXED.fullmatch(title)) and int(sized[2]) > 1:
        alone = sum(_stem(other) == _stem(title) for other in grid.header) == 1
        bus = Port(sized[1], int(sized[2]) - 1) if alone else port
    others = range(place + 1, place + bus.width)
    if bus.is_bus and others.stop <= len(grid.header):
        unnamed = (not grid.header[n] and not _is_blank(grid.column(n)) for n in others)
        if all(unnamed):
            return [Port(name) for name in reversed(bus.bit_names())]
    if port.is_bus:
        return [port]
    if bus.is_bus:
        return [bus if any(len(cell.strip()) > 1 for cell in cells.distinct) else port]
    verbatim = grid.path.suffix.lower() in PIPED_SUFFIXES
    return [replace(port, msb=binary_width(cells, verbatim) - 1)]


def _port(title: str, declared: Sequence[Port]) -> Port:
    if re.fullmatch(r"[01-]+|TRUE|FALSE", title):
        raise InputError("the first row must name the columns, but this one holds values.")
    require_utf8(title)
    title = " ".join(title.split())
    if bit := _LOGISIM_BIT.fullmatch(title):
        title = title if title in (port.name for port in declared) else f"{bit[1]}[{bit[2]}]"
    bus = _BUS.fullmatch(title)
    port = Port(bus[1], int(bus[2]), int(bus[3])) if bus else Port(title)
    fitting = [other for other in declared if not bus or other.width == port.width]
    alike = [other for other in fitting if other.name.casefold() == port.name.casefold()]
    return next((p for p in alike if p.name == port.name or len(alike) == 1), port)


def _aliases(port: Port) -> set[str]:
    return {str(port), port.name, _stem(port.name)}


def _sides(
    grid: Grid, columns: list[_Column], inputs: Sequence[str], outputs: Sequence[str]
) -> list[bool]:
    """For each column, whether it is an output."""
    if outputs:
        names = [_aliases(column.port) for column in columns]
        for name in (*inputs, *outputs):
            if not any(name in aliases for aliases in names):
                known = ", ".join(title for title in grid.header if title not in _DIVIDER)
                raise InputError(f"no column is named {name}. The columns are {known}.")
        return [not aliases.isdisjoint(outputs) for aliases in names]
    if grid.is_output:
        return [grid.is_output[column.place] for column in columns]
    places, clock = [column.place for column in columns], _cycle_place(grid)
    gaps = _gaps(grid, columns)
    if clock is not None and places and not gaps and (places[0] > clock + 1 or len(places) == 1):
        gaps = [0]  # Traces need no inputs.
    if clock is None and not gaps and (counting := _counting_columns(columns)):
        gaps = [counting]
    if len(gaps) != 1:
        raise InputError(
            "cannot tell the inputs from the outputs. Part them by one empty column, or pass "
            "--outputs NAME,NAME."
        )
    return [index >= gaps[0] for index in range(len(columns))]


def _gaps(grid: Grid, columns: list[_Column]) -> list[int]:
    """The columns that have an empty one before them."""
    spans = enumerate(pairwise(column.place for column in columns), 1)
    return [n for n, (left, right) in spans if {*range(left + 1, right)} - {_cycle_place(grid)}]


def _require_plausible(grid: Grid, columns: list[_Column], is_output: list[bool]) -> None:
    """Columns that count through every row, and then an empty one, are all the inputs."""
    gaps = _gaps(grid, columns)
    if len(gaps) == 1 and not any(is_output[: gaps[0]]) and not all(is_output[gaps[0] :]):
        stray = columns[is_output.index(False, gaps[0])].port
        if _counting_columns(columns) == gaps[0]:
            raise InputError(
                f"{stray} would be an input, but stands among the outputs. Name the columns to "
                "read with both --inputs and --outputs."
            )


def _counting_columns(columns: list[_Column]) -> int:
    """How many leading columns go through every combination exactly once, or 0."""
    for count in range(1, len(columns)):
        rows = columns[0].symbols.shape[1]
        if 1 << width(column.port for column in columns[:count]) == rows:
            bits = np.concatenate([column.symbols for column in columns[:count]])
            seen = np.zeros(rows, np.bool_)
            seen[union_of_bits(bits == ONE, range(len(bits)))] = True
            return count if bits.max() <= ONE and seen.all() else 0
    return 0


def _gather(columns: list[_Column], grid: Grid) -> tuple[tuple[Port, ...], Symbols]:
    if not columns:
        return (), np.zeros((0, len(grid.lines)), np.uint8)
    ports, bits = gather_buses([column.port for column in columns])
    return ports, np.concatenate([column.symbols for column in columns])[bits]
