"""A table's outputs as numbers, for measuring errors against."""

from dataclasses import replace
from typing import NamedTuple, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from hwgp.circuit.circuit import MAX_ENUMERATED_INPUTS
from hwgp.circuit.ports import Port, by_port
from hwgp.errors import InputError
from hwgp.spec.bound import MAX_BITS, Bound, Scale
from hwgp.spec.kinds import Spec, simplest
from hwgp.spec.planes import numbers
from hwgp.spec.reference import Reference
from hwgp.spec.table import Table

S = TypeVar("S", bound=Spec)


class Ideal(NamedTuple):
    port: Port
    scale: Scale
    values: NDArray[np.float64]
    """In each row, in the port's units. A free bit counts as 0."""
    cared: list[int]


def ideals(table: Table) -> list[Ideal]:
    found = []
    for index, (port, pairs) in enumerate(
        by_port(table.outputs, zip(table.wanted, table.cared, strict=True))
    ):
        if table.fit:
            scale, values = table.fit.outputs[index], np.array(table.fit.ideals[index])
        else:
            scale, values = Scale(), numbers(port, [w & c for w, c in pairs], table.rows)
        found.append(Ideal(port, scale, values.astype(np.float64), [cared for _, cared in pairs]))
    return found


def bounded(spec: S, bound: Bound) -> S:
    if not isinstance(spec, Table | Reference) or not isinstance(simplest(spec), Table):
        raise InputError(
            "an error bound is for a table, a formula, or a design with no registers and at most "
            f"{MAX_ENUMERATED_INPUTS} input bits."
        )
    for port in spec.outputs:
        if port.width > MAX_BITS:
            raise InputError(
                f"{port} is too wide for an error bound: the limit is {MAX_BITS} bits."
            )
    return cast(S, replace(spec, bound=bound))
