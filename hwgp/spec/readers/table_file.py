"""The formats that hold bare rows: a table, or traces."""

from collections.abc import Sequence
from pathlib import Path

from hwgp.circuit.ports import Port
from hwgp.errors import InputError
from hwgp.files import reading
from hwgp.spec.readers.columns import read_columns
from hwgp.spec.readers.grid import GRID_SUFFIXES, read_grid
from hwgp.spec.readers.listing import Listing
from hwgp.spec.readers.pla import read_pla
from hwgp.spec.readers.recording import Recording
from hwgp.spec.readers.truth import read_truth

TABLE_SUFFIXES = (*GRID_SUFFIXES, ".pla", ".truth")


def read_rows(
    path: Path,
    outputs: Sequence[str],
    declared: Sequence[Port] = (),
    inputs: Sequence[str] = (),
    sheet: str | None = None,
) -> Listing | Recording:
    """`declared` gives the widths of columns whose header does not."""
    suffix = path.suffix.lower()
    with reading(path):
        if suffix in GRID_SUFFIXES:
            return read_columns(read_grid(path, sheet), inputs, outputs, declared)
        if suffix not in TABLE_SUFFIXES:
            raise InputError(f"a table's file name must end in one of {', '.join(TABLE_SUFFIXES)}.")
        listing = read_pla(path) if suffix == ".pla" else read_truth(path)
        names = [port.name for port in listing.outputs]
        if outputs and sorted(outputs) != sorted(names):
            raise InputError(f"this file sets its own outputs: {', '.join(names)}.")
        return listing
