"""CSV and TSV: a header of port names, and a row for each case, or for each cycle of traces."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from hwgp.circuit.ports import Port, require_distinct, width
from hwgp.errors import InputError
from hwgp.files import read_text, reading
from hwgp.spec.readers.cells import read_column
from hwgp.spec.readers.listing import ONE, ZERO, Listing, Symbols, gather_buses, union_of_bits
from hwgp.spec.readers.recording import Recording
from hwgp.spec.table import MAX_INPUTS, MAX_OUTPUTS, MAX_ROWS, require_bits, require_ports

_BUS = re.compile(r"(.+?)\s*\[\s*(\d{1,5})\s*(?::|\.\.)\s*(\d{1,5})\s*\]")
_SAMPLE = 100_000
_DIVIDER = ("", "|")


class _Column(NamedTuple):
    port: Port
    symbols: Symbols


def read_csv(path: Path, outputs: Sequence[str], declared: Sequence[Port]) -> Listing | Recording:
    (header_line, *lines), (header, *rows) = records_of(path)
    with reading(path, header_line):
        if not rows:
            raise InputError("there are no rows under this header.")
        cycles: list[int] = []
        columns: list[_Column] = []
        dividers: set[int] = set()
        for index, (title, cells) in enumerate(zip(header, zip(*rows, strict=True), strict=True)):
            if title.strip().lower() == "cycle" and not columns and not cycles:
                cycles = _cycles(cells, path, lines)
            elif title.strip() not in _DIVIDER:
                port = _port(title.strip(), declared)
                require_bits(port.width, "input", max(MAX_INPUTS, MAX_OUTPUTS))
                columns.append(_Column(port, read_column(port, cells, path, lines)))
            elif all(cell.strip() in _DIVIDER for cell in set(cells)):
                dividers.add(len(columns))
            else:
                raise InputError(f"column {index + 1} holds values, but has no name.")
        require_distinct(column.port.name for column in columns)
        inner = dividers - {0, len(columns)}
        if cycles and not inner and (0 in dividers or len(columns) == 1):
            inner = {0}  # Traces need no inputs.
        is_output = _sides(columns, inner, outputs, may_count=not cycles)
        (inputs, conditions), (output_ports, results) = (
            _gather(
                [c for c, out in zip(columns, is_output, strict=True) if out == side], len(rows)
            )
            for side in (False, True)
        )
        require_ports(inputs, output_ports, clocked=bool(cycles))
    parts = path, inputs, output_ports, conditions, results, lines
    return Recording(*parts, cycles) if cycles else Listing(*parts)


def read_inputs(path: Path, inputs: Sequence[Port], outputs: tuple[Port, ...]) -> Recording | None:
    """A file of a `cycle` column and `inputs` alone, as traces that want 0 of the `outputs`."""
    headers = (record for _, record in _filled_records(path) if any(record[1:]))
    titles = [title.strip() for title in next(headers, [])]
    place = next((index for index, title in enumerate(titles) if title.lower() == "cycle"), None)
    names = {t.partition("[")[0] for n, t in enumerate(titles) if n != place and t not in _DIVIDER}
    if place is None or names & {port.name.partition("[")[0] for port in outputs}:
        return None
    for name in sorted(names - {port.name.partition("[")[0] for port in inputs})[:1]:
        known = ", ".join(port.name for port in (*inputs, *outputs))
        raise InputError(f"{name} is not a port of the circuit. Those are {known}.")
    (_, *lines), (_, *rows) = records_of(path)
    if not rows:
        raise InputError("there are no rows under this header.")
    named = list(zip(titles, zip(*rows, strict=True), strict=True))
    _, cycles = named.pop(place)
    ports = [(_port(title, inputs), cells) for title, cells in named if title not in _DIVIDER]
    require_distinct(port.name for port, _ in ports)
    columns = [_Column(port, read_column(port, own, path, lines)) for port, own in ports]
    found, conditions = _gather(columns, len(rows))
    results = np.full((width(outputs), len(rows)), ZERO, np.uint8)
    return Recording(path, found, outputs, conditions, results, lines, _cycles(cycles, path, lines))


def _cycles(cells: Sequence[str], path: Path, lines: Sequence[int]) -> list[int]:
    cycles = [-1]
    for cell, line in zip(cells, lines, strict=True):
        text = cell.strip().removesuffix(".0").lstrip("0") if cell.strip() else "none"
        if text not in ("", str(cycles[-1] + 1)):
            expected = f"{cycles[-1] + 1}, or 0 to begin" if cycles[-1] >= 0 else "0, which begins"
            raise InputError(f"this cycle must be {expected} a trace, not {cell!r}.", path, line)
        cycles.append(int(text or 0))
    return cycles[1:]


def records_of(path: Path) -> tuple[list[int], list[list[str]]]:
    """The header and the rows, all of one length, and their lines."""
    lines: list[int] = []
    records: list[list[str]] = []
    for line, record in _filled_records(path):
        if not records and sum(bool(cell.strip()) for cell in record) < 2:
            continue  # A title: a header names at least an input and an output.
        if records and len(record) != len(records[0]):
            record = _fitted(record, records[0], path, line)
        if len(records) > MAX_ROWS:
            raise InputError(f"too many rows: the limit is {MAX_ROWS:,}.", path, line)
        lines.append(line)
        records.append(record)
    if not records:
        raise InputError("there is no header with columns parted by commas, semicolons or tabs.")
    return lines, records


def _filled_records(path: Path) -> Iterator[tuple[int, list[str]]]:
    # A comment has a space after its #, unlike a spreadsheet's #N/A or a signal such as #CS.
    text = re.sub(r"(?m)^#+( .*)?$", "", read_text(path))
    sample = text[:_SAMPLE].split("\n")
    delimiter = max(",;\t", key=lambda mark: sum(mark in line for line in sample))
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    try:
        for record in reader:
            if "".join(record).strip():
                yield reader.line_num, record
    except csv.Error as error:
        raise InputError(f"{error}. Is a quotation mark missing?", path, reader.line_num) from None


def _fitted(record: list[str], header: list[str], path: Path, line: int) -> list[str]:
    """A row may differ from the header only in empty cells at its end."""
    if "".join(record[len(header) :] + header[len(record) :]).strip():
        reason = f"this row has {len(record)} cells, but the header has {len(header)}."
        raise InputError(reason, path, line)
    return (record + [""] * len(header))[: len(header)]


def _port(title: str, declared: Sequence[Port]) -> Port:
    if re.fullmatch(r"[01-]+|TRUE|FALSE", title):
        raise InputError("the first row must name the columns, but this one holds values.")
    if bus := _BUS.fullmatch(title):
        port = Port(bus[1], int(bus[2]), int(bus[3]))
        return next((p for p in declared if (p.name, p.width) == (port.name, port.width)), port)
    return next((port for port in declared if port.name == title), Port(title))


def _sides(
    columns: list[_Column], dividers: set[int], outputs: Sequence[str], may_count: bool
) -> list[bool]:
    """For each column, whether it is an output."""
    if outputs:
        names = [{str(port), port.name, port.name.partition("[")[0]} for port, _ in columns]
        for name in outputs:
            if not any(name in aliases for aliases in names):
                known = ", ".join(port.name for port, _ in columns)
                raise InputError(f"no column is named {name}. The columns are {known}.")
        return [not aliases.isdisjoint(outputs) for aliases in names]
    inputs = min(dividers) if dividers else may_count and _counting_columns(columns)
    if not (inputs or dividers) or len(dividers) > 1:
        raise InputError(
            "cannot tell the inputs from the outputs. Part them by one empty column, or pass "
            "--outputs NAME,NAME."
        )
    return [index >= inputs for index in range(len(columns))]


def _counting_columns(columns: list[_Column]) -> int:
    """How many leading columns go through every combination exactly once, or 0."""
    rows = columns[0].symbols.shape[1]
    for count in range(1, len(columns)):
        if 1 << width(port for port, _ in columns[:count]) == rows:
            bits = np.concatenate([symbols for _, symbols in columns[:count]])
            combinations = np.unique(union_of_bits(bits == ONE, range(len(bits))))
            return count if bits.max() <= ONE and len(combinations) == rows else 0
    return 0


def _gather(columns: list[_Column], rows: int) -> tuple[tuple[Port, ...], Symbols]:
    if not columns:
        return (), np.zeros((0, rows), np.uint8)
    ports, bits = gather_buses([port for port, _ in columns])
    return ports, np.concatenate([symbols for _, symbols in columns])[bits]
