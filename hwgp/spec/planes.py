"""Between planes (an integer with a bit for each row) and numpy columns."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from hwgp.circuit.ports import Port
from hwgp.spec.table import Table, significance

Flags: TypeAlias = NDArray[np.bool_]
Numbers: TypeAlias = NDArray[Any]  # int64, or Python integers where that could overflow.

_LIMB = 62


def pack(flags: Flags) -> int:
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")


def unpack(plane: int, rows: int) -> Flags:
    octets = np.frombuffer(plane.to_bytes(-(-rows // 8), "little"), np.uint8)
    return np.unpackbits(octets, count=rows, bitorder="little").view(np.bool_)


def flags_at(planes: Sequence[int], rows: int, chosen: Sequence[int]) -> Flags:
    """Indexed [plane, chosen row]."""
    size, places = -(-rows // 8), np.array(chosen)
    data = b"".join(plane.to_bytes(size, "little") for plane in planes)
    octets = np.frombuffer(data, np.uint8).reshape(len(planes), size)
    flags: Flags = octets[:, places // 8] >> places % 8 & 1 == 1
    return flags


def planes_of(values: Numbers, bits: int) -> list[int]:
    """The planes of the lowest `bits` of each value."""
    planes = []
    for lowest in range(0, bits, _LIMB):
        limb = (values >> lowest & (1 << _LIMB) - 1).astype(np.int64)
        planes += [pack(limb >> place & 1 != 0) for place in range(min(_LIMB, bits - lowest))]
    return planes


def joined(planes: Sequence[int], rows: int) -> Numbers:
    """The unsigned number in each row, from the planes of its bits, which may be none."""
    return numbers(Port("_", max(len(planes), 1) - 1), planes, rows)


def numbers(port: Port, planes: Sequence[int], rows: int) -> Numbers:
    """The port's value in each row, from the planes of its bits."""
    kind = np.int64 if port.width < 63 else object
    total = np.zeros(rows, kind)
    for place, plane in enumerate(planes):
        weight = port.value(bit == place for bit in range(port.width))
        total += unpack(plane, rows).astype(np.int64).astype(kind, copy=False) * weight
    return total


def flips(table: Table) -> NDArray[np.int64]:
    """[output, input]: the pairs of rows that differ in that input alone, and in that output."""
    counts = np.zeros((len(table.wanted), len(table.stimulus)), np.int64)
    if table.enumerated:
        for output, (wanted, cared) in enumerate(zip(table.wanted, table.cared, strict=True)):
            cared &= table.shown
            for bit, place in enumerate(significance(table.inputs)):
                pairs = cared & cared << (1 << place) & table.stimulus[bit]
                counts[output, bit] = ((wanted ^ wanted << (1 << place)) & pairs).bit_count()
    return counts
