"""A TOML spec of a curve: fixed-point ports, and a real formula or measured data."""

import math
import re
from dataclasses import replace

import numpy as np

from hwgp.circuit.ports import Port, by_port
from hwgp.errors import InputError
from hwgp.files import reading
from hwgp.spec.bound import MAX_BITS, Fit, Scale
from hwgp.spec.planes import Flags, Numbers, numbers, pack, planes_of
from hwgp.spec.readers.grid import read_grid
from hwgp.spec.readers.toml_spec import TomlSpec, expect
from hwgp.spec.real_formula import real_values
from hwgp.spec.table import Table, enumeration, require_ports
from hwgp.toml_source import TomlSource

_KEYS = (
    "name",
    "inputs",
    "outputs",
    "curve",
    "data",
    "interpolate",
    "where",
    "holdout",
    "max_error",
)


class CurveReader(TomlSpec):
    port_keys = Scale._fields

    def __init__(self, source: TomlSource) -> None:
        super().__init__(source, _KEYS, "a curve")
        if self.document.keys() >= {"curve", "data"}:
            raise InputError("a spec needs either a curve or data, and this one has both.")
        with self.at("inputs"):
            require_ports(self.inputs, self.outputs)
            self.stimulus = enumeration(self.inputs)
        self.rows = 1 << len(self.stimulus)
        self.scales = {
            p: self.scale(side, p) for side in ("inputs", "outputs") for p in getattr(self, side)
        }
        self.values = {
            port.name: self.scales[port].real(numbers(port, planes, self.rows))
            for port, planes in by_port(self.inputs, self.stimulus)
        }

    def scale(self, side: str, port: Port) -> Scale:
        shape = self.document[side][port.name]
        given = {
            key: shape[key] for key in Scale._fields if isinstance(shape, dict) and key in shape
        }
        with self.at(side, port.name):
            if port.width > MAX_BITS:
                raise InputError(f"a port of a curve has at most {MAX_BITS} bits.")
            real = all(type(v) in (int, float) and abs(v) < 1e100 for v in given.values())
            if not real or given.get("step", 1) <= 0:
                raise InputError(
                    f"the step of {port.name} must be a number above 0, and its offset a number."
                )
        return Scale(**{key: float(value) for key, value in given.items()})

    def table(self) -> Table:
        cared = self.condition("where", "1")
        ideals = self.measured() if "data" in self.document else self.computed(cared)
        held = self.condition("holdout", "0")
        with self.at("interpolate"):
            if self.document.get("interpolate", False) is not False:
                ideals = [self.joined(values, cared & ~held) for values in ideals]
        wanted, planes = list[int](), list[int]()
        for port, values in zip(self.outputs, ideals, strict=True):
            known = np.isfinite(values) & cared
            wanted += planes_of(
                np.where(known, self.nearest(port, values), 0).astype(np.int64), port.width
            )
            planes += [pack(known)] * port.width
        inputs, outputs = (
            tuple(self.scales[p] for p in side) for side in (self.inputs, self.outputs)
        )
        fit = Fit(
            inputs,
            outputs,
            tuple(tuple(np.where(np.isfinite(v) & cared, v, 0).tolist()) for v in ideals),
        )
        table = Table(
            self.name, self.inputs, self.outputs, self.rows, self.stimulus, tuple(wanted),
            tuple(planes), exhaustive="curve" in self.document, fit=fit,
        )  # fmt: skip
        hidden = pack(held) & table.shown
        with self.at("holdout" if "holdout" in self.document else "where"):
            if hidden == table.shown or ("holdout" in self.document and not hidden):
                raise InputError("this leaves no row to fit, or none to hold out.")
        return self.with_bound(replace(table, hidden=hidden))

    def joined(self, values: Numbers, usable: Flags) -> Numbers:
        """Straight lines between the data in the `usable` rows. Other data stays as it is."""
        if self.document["interpolate"] is not True or len(self.inputs) > 1:
            raise InputError("interpolate is true or false, and needs a single input.")
        (across,), known = self.values.values(), np.flatnonzero(np.isfinite(values) & usable)
        known = known[np.argsort(across[known])]
        if not len(known):
            return values
        lines = np.interp(across, across[known], values[known], np.nan, np.nan)
        return np.where(np.isfinite(values) | ~usable, values, lines)

    def condition(self, key: str, default: str) -> Flags:
        with self.at(key):
            flags: Flags = real_values(self.get(key, str, default), self.values) != 0
        return flags

    def nearest(self, port: Port, values: Numbers) -> Numbers:
        step, offset = self.scales[port]
        return np.clip(np.rint((values - offset) / step), port.values[0], port.values[-1])

    def outside(self, port: Port, values: Numbers) -> Flags:
        """A value up to a step past an end takes that end, as a sine's 1.0 must."""
        step, offset = self.scales[port]
        far: Flags = ~(
            np.abs(offset + step * self.nearest(port, values) - values) <= step * (1 + 1e-9)
        )
        return far

    def out_of_range(self, port: Port, value: float) -> str:
        step, offset = self.scales[port]
        low, high = (offset + step * end for end in (port.values[0], port.values[-1]))
        advice = "Change its width, step or offset"
        return f"{port.name} is {value:g}, but holds {low:g} to {high:g}. {advice}"

    def computed(self, cared: Flags) -> list[Numbers]:
        texts, ideals = self.get("curve", dict, {}), []
        with self.at("curve"):
            if sorted(texts) != sorted(port.name for port in self.outputs):
                raise InputError("curve needs an entry for each output, and no other.")
        for port in self.outputs:
            with self.at("curve", port.name):
                values = real_values(expect(texts[port.name], str, port.name), self.values)
                for row in np.flatnonzero(self.outside(port, values) & cared)[:1]:
                    place = ", ".join(f"{name} = {own[row]:g}" for name, own in self.values.items())
                    raise InputError(
                        f"at {place}, {self.out_of_range(port, values[row])}, or add a where."
                    )
            ideals.append(values)
        return ideals

    def measured(self) -> list[Numbers]:
        path = self.path.parent / self.get("data", str, "")
        with self.at("data"):
            if not path.is_file():
                raise InputError(f"there is no file {path}.")
        with reading(path):
            grid = read_grid(path)
        lines, columns = grid.lines, {}
        names = {port.name.casefold(): port.name for port in self.inputs + self.outputs}
        exact = {port.name for port in self.scales}
        titles = [t if t in exact else names.get(t.casefold(), t) for t in grid.header]
        for port in self.inputs + self.outputs:
            if titles.count(port.name) != 1:
                raise InputError(f"one column must be named {port.name}.", path, grid.header_line)
            cells = grid.column(titles.index(port.name)).each()
            columns[port] = _reals(cells)
            for index in np.flatnonzero(self.outside(port, columns[port]))[:1]:
                value, cell = columns[port][index], cells[index]
                reason = (
                    self.out_of_range(port, value)
                    if math.isfinite(value)
                    else f"{cell!r} is no number such as 1.5"
                )
                raise InputError(f"{reason}.", path, lines[index])
        rows = np.zeros(len(lines), np.int64)
        for port in self.inputs:
            rows = rows << port.width | self.nearest(port, columns[port]).astype(np.int64) % (
                1 << port.width
            )
        ideals = []
        for port in self.outputs:
            ideals.append(values := np.full(self.rows, np.nan))
            values[rows] = columns[port]
            for index in np.flatnonzero(values[rows] != columns[port])[:1]:
                other = lines[np.flatnonzero(rows == rows[index])[-1]]
                reason = f"this row and line {other} round to the same inputs, but differ."
                raise InputError(
                    f"{reason} Make the inputs' steps finer, or keep one.", path, lines[index]
                )
        return ideals


def _reals(cells: list[str]) -> Numbers:
    """A comma is a decimal mark if in some cell it cannot be one for thousands."""
    if any(re.fullmatch(r"\s*[-+]?(0,\d+|\d*,(\d{1,2}|\d{4,}))\s*", cell) for cell in cells):
        cells = [cell.replace(",", ".") if "." not in cell else "" for cell in cells]
    return np.array(list(map(_real, cells)))


def _real(cell: str) -> float:
    try:
        return float(cell)
    except ValueError:
        return math.nan
