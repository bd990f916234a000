"""hwgp's own spec format: ports, and a formula, rows or a table file."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from hwgp.circuit.circuit import MAX_ENUMERATED_INPUTS
from hwgp.circuit.ports import Port, width
from hwgp.circuit.timing import TIMING_KEYS, Timing
from hwgp.errors import InputError
from hwgp.files import reading
from hwgp.spec import formula
from hwgp.spec.machine import Machine
from hwgp.spec.readers.cells import EXACT, Cells, read_column
from hwgp.spec.readers.listing import Listing, Unlisted, require_unlisted
from hwgp.spec.readers.table_file import read_rows
from hwgp.spec.readers.toml_curve import CurveReader
from hwgp.spec.readers.toml_machine import MachineReader
from hwgp.spec.readers.toml_spec import Rows, TomlSpec, expect
from hwgp.spec.scheme import Scheme
from hwgp.spec.structure import structure
from hwgp.spec.table import Table, enumeration, require_ports
from hwgp.toml_source import TomlSource

_SOURCES = ("formula", "rows", "table")
_KEYS = (
    "name",
    "inputs",
    "outputs",
    *_SOURCES,
    "unlisted",
    "where",
    "holdout",
    "max_error",
    "timing",
    "genetic",
    "states",
)


def read_toml(path: Path, unlisted: Unlisted | None, outputs: Sequence[str]) -> Table | Machine:
    source = TomlSource(path)
    if "parts" in source.document:
        raise InputError("this is a composition, not a spec. Give it to hwgp make.")
    if "states" in source.document:
        return MachineReader(source, unlisted).machine()
    if source.document.keys() & {"curve", "data"}:
        return CurveReader(source).table()
    reader = _Reader(source)
    return reader.with_bound(reader.table(unlisted, outputs))


def _rows(table: Table) -> Rows:
    return Rows(table.inputs, table.stimulus, table.rows)


class _Reader(TomlSpec):
    def __init__(self, source: TomlSource) -> None:
        super().__init__(source, _KEYS, "a spec")
        if sum(key in self.document for key in _SOURCES) != 1:
            raise InputError(
                "a spec needs exactly one of formula, rows, table, curve, data and states."
            )
        self.unlisted: Unlisted | None = self.document.get("unlisted")
        with self.at("unlisted"):
            require_unlisted(self.unlisted)
        if "table" not in self.document:
            with self.at("outputs"):
                require_ports(self.inputs, self.outputs)

    def table(self, unlisted: Unlisted | None, outputs: Sequence[str]) -> Table:
        names = [port.name for port in self.outputs]
        if outputs and names and sorted(outputs) != sorted(names):
            raise InputError(f"this spec sets its own outputs: {', '.join(names)}.")
        if "formula" in self.document:
            table = self.tabulated()
        else:
            listing = self.rows() if "rows" in self.document else self.table_file(names or outputs)
            table = self.listed(listing, unlisted)
        table = replace(table, timing=self.timing(), scheme=self.scheme())
        if "holdout" not in self.document:
            return table
        with self.at("holdout"):
            hidden = _rows(table).where(self.holdout(table)) & table.shown
            if hidden in (0, table.shown):
                raise InputError(f"holdout hides {'every' if hidden else 'no'} row that matters.")
        # The formula's structure would give the hidden rows away.
        return replace(table, hidden=hidden, structure=None)

    def timing(self) -> Timing | None:
        if "timing" not in self.document:
            return None
        with self.at("timing"):
            timing = self.get("timing", dict, {})
            if "settle" not in timing or timing.keys() - TIMING_KEYS:
                raise InputError("timing takes settle, and perhaps hold and reset_each_case.")
            return Timing(**timing)

    def scheme(self) -> Scheme | None:
        choices = self.get("genetic", dict, {})
        for name, value in choices.items():
            with self.at("genetic", name):
                Scheme.from_choices({name: value})
        return Scheme.from_choices(choices) if "genetic" in self.document else None

    def blank(self, inputs: tuple[Port, ...], outputs: tuple[Port, ...]) -> Table:
        """A table of every input that asks for nothing."""
        nothing = (0,) * width(outputs)
        with self.at("inputs"):
            stimulus = enumeration(inputs)
        return Table(
            self.name, inputs, outputs, 1 << len(stimulus), stimulus, nothing, nothing, True
        )

    def where(self, table: Table) -> int:
        with self.at("where"):
            condition = formula.parse(self.get("where", str, "1"), table.inputs)
            if not (rows := _rows(table).where(condition)):
                raise InputError("where is false for every input.")
        return rows

    def tabulated(self) -> Table:
        texts = self.get("formula", dict, {})
        names = [port.name for port in self.outputs]
        for stray in [key for key in texts if key not in names]:
            with self.at("formula", stray):
                advice = " Move it above the [formula] heading." if stray in _KEYS else ""
                raise InputError(f"{stray} is not an output.{advice}")
        with self.at("formula"):
            if sorted(texts) != sorted(names):
                raise InputError(f"formula needs an entry for each output: {', '.join(names)}.")
        table = self.blank(self.inputs, self.outputs)
        cared, terms, wanted = self.where(table), {}, []
        for port in self.outputs:
            with self.at("formula", port.name):
                text = expect(texts[port.name], str, f"the formula for {port.name}")
                terms[port.name], planes = _rows(table).output(port, text, cared)
            wanted += planes
        return replace(
            table,
            wanted=tuple(wanted),
            cared=(cared,) * len(wanted),
            structure=structure(self.name, self.inputs, self.outputs, terms),
        )

    def listed(self, listing: Listing, unlisted: Unlisted | None) -> Table:
        own = self.unlisted
        with self.at("unlisted"):
            if own and unlisted not in (None, own):
                raise InputError(f"this spec makes unlisted inputs {own}, not {unlisted}.")
        required = -1
        if width(listing.inputs) <= MAX_ENUMERATED_INPUTS:
            required = self.where(self.blank(listing.inputs, listing.outputs))
        with reading(listing.path):
            table = listing.table(self.name, own or unlisted, required)
        cared = self.where(table)
        return replace(table, cared=tuple(plane & cared for plane in table.cared))

    def rows(self) -> Listing:
        rows = self.get("rows", list, [])
        lines = self.source.item_lines(("rows",), len(rows))
        ports = self.inputs + self.outputs
        records = []
        for row, line in zip(rows, lines, strict=True):
            with reading(self.path, line):
                records.append(_cells(row, [port.name for port in ports]))
        bits = np.concatenate(
            [
                read_column(port, Cells.of(cells[index] for cells in records), self.path, lines)
                for index, port in enumerate(ports)
            ]
        )
        split = width(self.inputs)
        return Listing(self.path, self.inputs, self.outputs, bits[:split], bits[split:], lines)

    def table_file(self, outputs: Sequence[str]) -> Listing:
        path = self.path.parent / self.get("table", str, "")
        with self.at("table"):
            if not path.is_file():
                raise InputError(f"there is no file {path}.")
        listing = read_rows(path, outputs, self.inputs + self.outputs)
        if not isinstance(listing, Listing):
            raise InputError("these are traces, not a table. Give this file as the spec.", path)
        sides = {
            "inputs": (self.inputs, listing.inputs),
            "outputs": (self.outputs, listing.outputs),
        }
        for key, (declared, found) in sides.items():
            if declared and set(declared) != set(found):
                with self.at(key):
                    raise InputError(f"the {key} in {path} are {', '.join(map(str, found))}.")
        return listing

    def holdout(self, table: Table) -> formula.Term:
        holdout = self.document["holdout"]
        if isinstance(holdout, str):
            return formula.parse(holdout, table.inputs)
        condition = formula.number(1)
        for name, values in expect(holdout, dict, "holdout").items():
            port = formula.find_input(table.inputs, name)
            for value in expect(values, list, f"the holdout of {name}"):
                port.bits(expect(value, int, f"a value of {name}"))
            member = formula.among(formula.port(port), map(formula.number, values))
            condition = formula.combine("&", condition, member)
        return condition


def _cells(row: object, names: list[str]) -> list[str]:
    """A row is a list, a table by port name, or text with spaces between the cells."""
    if isinstance(row, str):
        row = row.replace("|", " ").split()
    elif isinstance(row, dict) and sorted(row) == sorted(names):
        row = [row[name] for name in names]
    if not isinstance(row, list) or len(row) != len(names):
        raise InputError(f"a row needs one value for each of {', '.join(names)}.")
    return [
        f"{EXACT}{cell:x}" if isinstance(cell, int) else str(cell).replace(EXACT, "?")
        for cell in row
    ]
