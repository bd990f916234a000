"""One reader for each format. Nothing else in hwgp knows a spec's file format."""

from collections.abc import Sequence
from pathlib import Path

from hwgp.errors import InputError
from hwgp.files import PathLike, reading
from hwgp.spec.file import read_stored
from hwgp.spec.readers.fdf import read_fdf
from hwgp.spec.readers.listing import Unlisted, require_unlisted
from hwgp.spec.readers.table_file import TABLE_SUFFIXES, read_listing
from hwgp.spec.readers.toml import read_toml
from hwgp.spec.traces import Spec


def load_spec(
    path: PathLike, *, unlisted: Unlisted | None = None, outputs: Sequence[str] = ()
) -> Spec:
    """Read a spec, in the format that its suffix names.

    `unlisted` says whether the inputs that a table leaves out are "free" or give "zero".
    `outputs` names the output columns of a CSV table.
    """
    path = Path(path)
    suffix = path.suffix.lower()
    if isinstance(outputs, str):
        outputs = outputs.split(",")
    with reading(path):
        require_unlisted(unlisted)
        if suffix == ".toml":
            return read_toml(path, unlisted, outputs)
        if suffix == ".json":
            return read_stored(path)
        if suffix == ".fdf":
            return read_fdf(path)
        if suffix in TABLE_SUFFIXES:
            return read_listing(path, outputs).table(path.stem, unlisted)
        known = ", ".join([".toml", *TABLE_SUFFIXES, ".fdf"])
        raise InputError(f"a spec's file name must end in one of {known}.")
