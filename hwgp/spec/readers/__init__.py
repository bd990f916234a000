"""One reader for each format. Nothing else in hwgp knows a spec's file format."""

from collections.abc import Sequence
from pathlib import Path

from hwgp.errors import InputError
from hwgp.files import PathLike, reading
from hwgp.spec.file import read_stored
from hwgp.spec.kinds import Spec
from hwgp.spec.readers.fdf import read_fdf
from hwgp.spec.readers.grid import GRID_SUFFIXES
from hwgp.spec.readers.hdl import HDL_SUFFIXES, read_hdl
from hwgp.spec.readers.kiss import read_kiss
from hwgp.spec.readers.listing import Listing, Unlisted, require_unlisted
from hwgp.spec.readers.table_file import TABLE_SUFFIXES, read_rows
from hwgp.spec.readers.toml import read_toml
from hwgp.spec.readers.vcd import read_vcd

_KISS_SUFFIXES = (".kiss2", ".kiss")
SUFFIXES = (".toml", *TABLE_SUFFIXES, *_KISS_SUFFIXES, ".vcd", *HDL_SUFFIXES, ".fdf", ".png")


def load_spec(
    path: PathLike,
    *,
    unlisted: Unlisted | None = None,
    outputs: Sequence[str] = (),
    inputs: Sequence[str] = (),
    clock: str | None = None,
    reset: str | None = None,
    top: str | None = None,
    sheet: str | None = None,
) -> Spec:
    """Read a spec, in the format that its suffix names.

    `unlisted` says whether the inputs that a table leaves out are "free" or give "zero".
    `outputs` names the output columns of a sheet, and `inputs` the only others to read. With
    `clock` and `reset`, they name the signals of a VCD file. `top` names a module of a Verilog or
    BLIF file, and `sheet` a sheet of a workbook.
    """
    path = Path(path)
    suffix = path.suffix.lower()
    inputs, outputs = (n.split(",") if isinstance(n, str) else n for n in (inputs, outputs))
    with reading(path):
        require_unlisted(unlisted)
        if suffix == ".json":
            return read_stored(path)
        if suffix not in SUFFIXES:
            raise InputError(f"a spec's file name must end in one of {', '.join(SUFFIXES)}.")
        if suffix != ".vcd" and (clock or reset):
            raise InputError("--clock and --reset are for a VCD file.")
        if suffix not in (".vcd", *GRID_SUFFIXES) and inputs:
            raise InputError("--inputs is for a VCD file, or a table with a header.")
        if suffix != ".xlsx" and sheet is not None:
            raise InputError("--sheet is for an xlsx workbook.")
        if suffix not in HDL_SUFFIXES and top:
            raise InputError("--top is for a Verilog or BLIF file.")
        if suffix in (*HDL_SUFFIXES, *_KISS_SUFFIXES, ".png") and (outputs or unlisted == "zero"):
            raise InputError("this file sets its own outputs, and says what it leaves free.")
        if suffix == ".toml":
            return read_toml(path, unlisted, outputs)
        if suffix == ".png":
            from hwgp.spec.readers.png import read_png  # Pillow takes a while to load.

            return read_png(path)
        if suffix == ".fdf":
            return read_fdf(path)
        if suffix == ".vcd":
            return read_vcd(path, clock, reset, inputs, outputs)
        if suffix in _KISS_SUFFIXES:
            return read_kiss(path)
        if suffix in HDL_SUFFIXES:
            return read_hdl(path, top)
        rows = read_rows(path, outputs, inputs=inputs, sheet=sheet)
        return rows.table(path.stem, unlisted) if isinstance(rows, Listing) else rows.traces()
