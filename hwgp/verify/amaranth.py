"""A second opinion: the component in Amaranth's simulator, on as many rows as there is time for."""

import random

import numpy as np

from hwgp.circuit.circuit import Circuit
from hwgp.hardware.simulation import simulate
from hwgp.spec.planes import unpack
from hwgp.spec.table import Table
from hwgp.verify.verdict import Failure, compare

_EFFORT = 3_000_000  # LUT evaluations: about a second.
_FEWEST_ROWS = 8
_HURRIED_LUTS = 300  # Past this, merely building the simulation would delay a Ctrl-C.


def sample(circuit: Circuit, spec: Table, hurried: bool = False) -> list[int]:
    """Every row that matters, or a random choice of them if they would take too long."""
    rows = np.flatnonzero(unpack(spec.shown, spec.rows))
    # The simulator goes over every LUT once for each level of logic.
    bits = len(spec.stimulus) + len(spec.wanted)
    cost = circuit.size * (circuit.depth + 1) + bits * (20 + spec.rows // 20_000) + 200
    if hurried:
        count = _EFFORT // 10 // cost if circuit.size <= _HURRIED_LUTS else 0
    else:
        count = max(_EFFORT // cost, _FEWEST_ROWS)
    return sorted(rows[random.Random(0).sample(range(len(rows)), min(count, len(rows)))].tolist())


def first_failure(circuit: Circuit, spec: Table, rows: list[int]) -> Failure | None:
    results = simulate(circuit, map(spec.case, rows)) if rows else []
    failures = (compare(spec, row, outputs) for row, outputs in zip(rows, results, strict=True))
    return next(filter(None, failures), None)
