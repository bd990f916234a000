"""Folders of things that are slow to make, kept by a digest of all that goes into them."""

import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from platformdirs import user_cache_path

from hwgp.files import Document, digest
from hwgp.tools import work_folder


@contextmanager
def cached(kind: str, key: Document, make: Callable[[Path], None]) -> Iterator[Path]:
    """The folder that `make` fills, for reading. Without a cache to write to, it is made anew."""
    home = Path(os.environ.get("HWGP_CACHE") or user_cache_path("hwgp", appauthor=False)) / kind
    entry = home / digest(key)[:32]
    if os.path.isdir(entry):  # noqa: PTH112  # Unlike Path's, this takes a closed folder for none.
        yield entry
        return
    with work_folder() as folder:
        make(folder)
        with suppress(OSError):
            home.mkdir(parents=True, exist_ok=True)
            with TemporaryDirectory(dir=home) as draft:
                folder = shutil.copytree(folder, Path(draft, "entry")).rename(entry)
        yield folder
