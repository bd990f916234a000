"""How one circuit's logic became another's, window by window. `proof.json` holds one."""

from base64 import b64decode, b64encode
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import NamedTuple
from zlib import compress, decompress
from zlib import error as ZlibError  # noqa: N812

import numpy as np
from numpy.typing import NDArray

from hwgp.circuit import file as circuit_file
from hwgp.circuit.circuit import MAX_LUT_SIZE, Circuit, Derivation, Lut
from hwgp.errors import InputError
from hwgp.files import Document, Format

PROOF = "proof.json"
FORMAT = Format("proof", 1)
MAX_LEAVES = 16


class Patch(NamedTuple):
    """New logic that gives the signals `roots` from the signals `leaves`.

    `luts` and `drivers` number their signals as a circuit would whose inputs are the leaves. In the
    whole, the LUTs take the next unused signals, and each root becomes a wire from its driver.
    """

    leaves: tuple[int, ...]
    roots: tuple[int, ...]
    luts: tuple[Lut, ...]
    drivers: tuple[int, ...]

    def packed(self) -> bytes:
        """There are thousands of patches, so they are kept as 32-bit numbers."""
        numbers = [len(self.leaves), len(self.roots), len(self.luts)]
        numbers += [*self.leaves, *self.roots, *self.drivers]
        for fanin, table in self.luts:
            numbers += [table * (MAX_LUT_SIZE + 1) + len(fanin), *fanin]
        return np.array(numbers, "<u4").tobytes()


def step_of(patches: Iterable[Patch]) -> str:
    return b64encode(compress(b"".join(map(Patch.packed, patches)))).decode()


def patches_of(derivation: Derivation) -> Iterator[Patch]:
    for step in derivation.steps:
        try:
            yield from _unpacked(np.frombuffer(decompress(b64decode(step)), "<u4"))
        except (ZlibError, RuntimeError):  # The latter is a patch that ends too early.
            raise ValueError("a step cannot be unpacked") from None


def _unpacked(data: NDArray[np.uint32]) -> Iterator[Patch]:
    numbers: Iterator[int] = iter(data.tolist())

    def lut() -> Lut:
        table, pins = divmod(next(numbers), MAX_LUT_SIZE + 1)
        return Lut(tuple(islice(numbers, pins)), table)

    for leaf_count in numbers:
        root_count, size = next(numbers), next(numbers)
        counts = leaf_count, root_count, root_count
        leaves, roots, drivers = [tuple(islice(numbers, count)) for count in counts]
        yield Patch(leaves, roots, tuple([lut() for _ in range(size)]), drivers)


def save_derivation(derivation: Derivation, path: Path) -> None:
    FORMAT.write(
        path, {"start": circuit_file.encode(derivation.start), "steps": list(derivation.steps)}
    )


def with_derivation(circuit: Circuit, path: Path) -> Circuit:
    """With the one that is kept beside `path`, or in it. A proof can do without."""

    def decode(document: Document) -> Derivation:
        return Derivation(
            circuit_file.decode(document["start"]), tuple(map(str, document["steps"]))
        )

    with suppress(InputError):
        folder = path if path.is_dir() else path.parent
        return replace(circuit, derivation=FORMAT.read(folder / PROOF, decode))
    return circuit
