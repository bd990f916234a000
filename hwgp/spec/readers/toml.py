"""hwgp's own spec format: ports, and a formula, rows or a table file."""

from collections.abc import Sequence
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path
from typing import TypeVar

import numpy as np

from hwgp.circuit.ports import Port, require_name, width
from hwgp.circuit.timing import TIMING_KEYS, Timing
from hwgp.errors import InputError
from hwgp.files import reading
from hwgp.spec import formula
from hwgp.spec.evaluation import evaluate
from hwgp.spec.planes import Numbers, pack, planes_of
from hwgp.spec.readers.cells import Cell, read_column
from hwgp.spec.readers.listing import Listing, Unlisted, require_unlisted
from hwgp.spec.readers.table_file import read_listing
from hwgp.spec.scheme import Scheme
from hwgp.spec.structure import structure
from hwgp.spec.table import (
    MAX_ENUMERATED_INPUTS,
    MAX_INPUTS,
    MAX_OUTPUTS,
    Table,
    describe,
    enumeration,
    first_row,
    require_bits,
    require_ports,
)
from hwgp.toml_source import TomlSource

T = TypeVar("T")

_SOURCES = ("formula", "rows", "table")
_KEYS = (
    "name",
    "inputs",
    "outputs",
    *_SOURCES,
    "unlisted",
    "where",
    "holdout",
    "timing",
    "genetic",
)
_KINDS = {str: "text in quotes", list: "a list in [ ]", dict: "a table in { }", int: "a number"}


def read_toml(path: Path, unlisted: Unlisted | None, outputs: Sequence[str]) -> Table:
    return _Reader(path).table(unlisted, outputs)


def _expect(value: object, kind: type[T], what: str) -> T:
    if not isinstance(value, kind) or isinstance(value, bool):
        raise InputError(f"{what} must be {_KINDS[kind]}, not {value!r}.")
    return value


class _Reader(TomlSource):
    def __init__(self, path: Path) -> None:
        super().__init__(path)
        for key in self.document:
            if key not in _KEYS:
                known = get_close_matches(key.lower(), _KEYS, 1) or _KEYS
                with self.at(key):
                    raise InputError(f"{key} is not a key of a spec. Try {', '.join(known)}.")
        if sum(key in self.document for key in _SOURCES) != 1:
            raise InputError("a spec needs exactly one of formula, rows and table.")
        self.name = self.get("name", str, path.stem)
        with self.at("name"):
            require_name(self.name)
        self.unlisted: Unlisted | None = self.document.get("unlisted")
        with self.at("unlisted"):
            require_unlisted(self.unlisted)
        self.inputs = self.ports("input", MAX_INPUTS)
        self.outputs = self.ports("output", MAX_OUTPUTS)
        if "table" not in self.document:
            with self.at("outputs"):
                require_ports(self.inputs, self.outputs)

    def get(self, key: str, kind: type[T], default: T) -> T:
        with self.at(key):
            return _expect(self.document.get(key, default), kind, key)

    def ports(self, side: str, limit: int) -> tuple[Port, ...]:
        ports: list[Port] = []
        for name, shape in self.get(f"{side}s", dict, {}).items():
            with self.at(f"{side}s", name):
                fields = dict(shape) if isinstance(shape, dict) else {"width": shape}
                bits = _expect(fields.pop("width", None), int, f"the width of {name}")
                signed = fields.pop("signed", False)
                if fields or bits < 1:
                    raise InputError(f"{name} takes a width of 1 or more, and perhaps `signed`.")
                require_bits(width(ports) + bits, side, limit)
                ports.append(Port(name, bits - 1, 0, signed))
        return tuple(ports)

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
            hidden = self.rows_where(self.holdout(table), table) & table.shown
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
            if not (rows := self.rows_where(condition, table)):
                raise InputError("where is false for every input.")
        return rows

    def rows_where(self, condition: formula.Term, table: Table) -> int:
        return pack(self.values(condition, table, -1) != 0)

    def values(self, term: formula.Term, table: Table, needed: int) -> Numbers:
        values, undefined = evaluate(term, table.inputs, table.stimulus, table.rows)
        if bad := pack(undefined) & needed:
            raise InputError(
                "this formula divides by zero or shifts by a negative number at "
                f"{describe(table.case(first_row(bad)))}. Leave such inputs out with `where`."
            )
        return values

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
                text = _expect(texts[port.name], str, f"the formula for {port.name}")
                terms[port.name] = term = formula.parse(
                    text, self.inputs, None if port.signed else port.width
                )
                values = self.values(term, table, cared)
                if bad := pack((values < port.values.start) | (values >= port.values.stop)) & cared:
                    row = first_row(bad)
                    raise InputError(
                        f"at {describe(table.case(row))}, {port.too_wide(values[row])} Widen the "
                        "port, mask the value with &, or leave such inputs out with `where`."
                    )
            wanted += planes_of(values, port.width)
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
        lines = self.item_lines("rows", len(rows))
        ports = self.inputs + self.outputs
        records = []
        for row, line in zip(rows, lines, strict=True):
            with reading(self.path, line):
                records.append(_cells(row, [port.name for port in ports]))
        bits = np.concatenate(
            [
                read_column(port, [record[index] for record in records], self.path, lines)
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
        listing = read_listing(path, outputs, self.inputs + self.outputs)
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
        for name, values in _expect(holdout, dict, "holdout").items():
            port = formula.find_input(table.inputs, name)
            for value in _expect(values, list, f"the holdout of {name}"):
                port.bits(_expect(value, int, f"a value of {name}"))
            member = formula.among(formula.port(port), map(formula.number, values))
            condition = formula.combine("&", condition, member)
        return condition


def _cells(row: object, names: list[str]) -> list[Cell]:
    """A row is a list, a table by port name, or text with spaces between the cells."""
    if isinstance(row, str):
        row = row.replace("|", " ").split()
    elif isinstance(row, dict) and sorted(row) == sorted(names):
        row = [row[name] for name in names]
    if not isinstance(row, list) or len(row) != len(names):
        raise InputError(f"a row needs one value for each of {', '.join(names)}.")
    return [cell if isinstance(cell, int) else str(cell) for cell in row]
