"""GenAlg's binary specifications.

A record resets if it says so, sets the inputs in its mask, and then `repeats` times runs `clocks`
clocks and compares the outputs in its mask.
"""

import struct
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from hwgp.circuit.ports import Port
from hwgp.circuit.timing import MAX_CYCLES, Timing
from hwgp.errors import InputError
from hwgp.files import read_bytes
from hwgp.spec.planes import planes_of
from hwgp.spec.readers.listing import ANY, Listing, Symbols
from hwgp.spec.table import Frame, Table, require_ports, union
from hwgp.spec.traces import MAX_SAMPLES, Traces

_HEADER = struct.Struct("<I4x28xHHH30x4x")


class _Record(NamedTuple):
    number: int
    reset: bool
    repeats: int
    clocks: int
    input_mask: int
    inputs: int
    output_mask: int
    outputs: int


def read_fdf(path: Path) -> Table | Traces:
    """A table with its timing, if every case holds its inputs for the same time; else traces."""
    records = _records(read_bytes(path))
    x = _port("x", union(record.input_mask for record in records))
    y = _port("y", union(record.output_mask for record in records if record.repeats))
    require_ports([x], [y])
    cases: list[list[_Record]] = []
    for record in records:
        if record.reset or not cases:
            cases.append([])
        cases[-1].append(record)
    timings = {_held(case) for case in cases}
    if len(timings) == 1 and (timing := timings.pop()):
        return _table(path, x, y, [case[0] for case in cases], timing)
    return _traces(path.stem, x, y, cases)


def _records(data: bytes) -> list[_Record]:
    if len(data) < _HEADER.size or _HEADER.unpack_from(data)[0] != _HEADER.size:
        raise InputError(
            f"this is no .fdf file: it must begin with its header's size, {_HEADER.size}."
        )
    _, count, input_bytes, output_bytes = _HEADER.unpack_from(data)
    layout = struct.Struct(f"<B{2 * input_bytes}sH2x{2 * output_bytes}s")
    if not count or len(data) != _HEADER.size + count * layout.size:
        raise InputError(
            f"this file is damaged: its header promises {count} records of {layout.size} bytes, "
            f"but {len(data) - _HEADER.size} bytes follow it."
        )

    def masked(pairs: bytes) -> tuple[int, int]:
        mask = int.from_bytes(pairs[::2], "little")
        return mask, int.from_bytes(pairs[1::2], "little") & mask

    return [
        _Record(number, bool(flags & 1), flags >> 1, clocks, *masked(inputs), *masked(outputs))
        for number, (flags, inputs, clocks, outputs) in enumerate(
            layout.iter_unpack(data[_HEADER.size :]), 1
        )
    ]


def _port(name: str, mask: int) -> Port:
    if not mask:
        raise InputError(f"no record sets or compares any bit of {name}. Check masks and repeats.")
    return Port(name, mask.bit_length() - 1, (mask & -mask).bit_length() - 1)


def _held(case: list[_Record]) -> Timing | None:
    """The timing of a case that settles, and perhaps then holds, with nothing else changing."""
    first, *rest = case
    unchanged = all(
        (r.clocks, r.output_mask, r.outputs) == (1, first.output_mask, first.outputs)
        and r.inputs == first.inputs & r.input_mask
        for r in rest
    )
    if first.repeats == 1 and unchanged:
        return Timing(first.clocks, sum(record.repeats for record in rest), reset_each_case=True)
    return None


def _table(path: Path, x: Port, y: Port, rows: list[_Record], timing: Timing) -> Table:
    def symbols(port: Port, pairs: list[tuple[int, int]]) -> Symbols:
        bits = [
            [v >> bit & 1 if mask >> bit & 1 else ANY for mask, v in pairs] for bit in port.indices
        ]
        return np.array(bits, np.uint8)

    conditions = symbols(x, [(-1, row.inputs) for row in rows])
    results = symbols(y, [(row.output_mask, row.outputs) for row in rows])
    numbers = [row.number for row in rows]
    listing = Listing(path, (x,), (y,), conditions, results, numbers, "free", unit="record")
    return replace(listing.table(path.stem, None), timing=timing)


def _traces(name: str, x: Port, y: Port, cases: list[list[_Record]]) -> Traces:
    cycles = 1 + max(sum(record.repeats * record.clocks for record in case) for case in cases)
    if cycles > MAX_CYCLES or cycles * len(cases) > MAX_SAMPLES:
        raise InputError(
            f"the cases are too long: the limits are {MAX_CYCLES:,} cycles for one, and "
            f"{MAX_SAMPLES:,} for the longest times their number."
        )
    stimulus, wanted, cared = (np.zeros((cycles, len(cases)), object) for _ in range(3))
    # Outputs follow from the inputs of earlier cycles. Each such history gets a number.
    histories: dict[tuple[int, int], int] = {}
    demands: dict[int, list[_Record]] = {}
    for row, case in enumerate(cases):
        cycle = history = 0
        for record in case:
            stimulus[cycle:, row] = stimulus[cycle, row] & ~record.input_mask | record.inputs
            for _ in range(record.repeats):
                for _ in range(record.clocks):
                    history = histories.setdefault(
                        (history, stimulus[cycle, row]), len(histories) + 1
                    )
                    cycle += 1
                _demand(demands.setdefault(history, []), record, cycle)
                wanted[cycle, row] |= record.outputs
                cared[cycle, row] |= record.output_mask
    frames = (
        Frame(
            *(tuple(planes_of(v >> p.lsb, p.width)) for v, p in zip(sides, (x, y, y), strict=True))
        )
        for sides in zip(stimulus, wanted, cared, strict=True)
    )
    return Traces(name, (x,), (y,), len(cases), tuple(frames), registered=True)


def _demand(earlier: list[_Record], record: _Record, cycle: int) -> None:
    """Add a record to those that compare after the same inputs, unless it cannot be met."""
    if cycle == 0 and record.outputs:
        raise InputError(f"record {record.number} wants a 1 with no clock since the reset.")
    for other in earlier:
        if (other.outputs ^ record.outputs) & other.output_mask & record.output_mask:
            raise InputError(
                f"records {other.number} and {record.number} want different outputs after the "
                "same inputs."
            )
    if record.output_mask & ~union(other.output_mask for other in earlier):
        earlier.append(record)
