"""A second opinion: the component in Amaranth's simulator, on as many rows as there is time for."""

import random

import numpy as np

from hwgp.hardware.simulation import simulate
from hwgp.spec.planes import unpack
from hwgp.spec.table import row_values
from hwgp.verify.trial import Trial
from hwgp.verify.verdict import Failure, compare

_EFFORT = 3_000_000  # LUT evaluations: about a second.
_FEWEST_ROWS = 8
_HURRIED_LUTS = 300  # Past this, merely building the simulation would delay a Ctrl-C.


def sample(trial: Trial, hurried: bool = False) -> list[int]:
    """Every row that matters, or a random choice of them if they would take too long."""
    circuit, spec = trial.circuit, trial.spec
    rows = np.flatnonzero(unpack(spec.shown, spec.rows))
    # The simulator goes over every LUT once for each level of logic.
    bits = circuit.first_lut + len(circuit.drivers)
    cycle = circuit.size * (circuit.depth + 1) + bits * (20 + spec.rows // 20_000) + 200
    cost = cycle * len(trial.frames)
    if hurried:
        count = _EFFORT // 10 // cost if circuit.size <= _HURRIED_LUTS else 0
    else:
        count = max(_EFFORT // cost, _FEWEST_ROWS)
    return [int(rows[i]) for i in random.Random(0).sample(range(len(rows)), min(count, len(rows)))]


def first_failure(trial: Trial, rows: list[int]) -> Failure | None:
    """A circuit that must settle from any state gets the rows one after another, with no reset."""
    circuit = trial.circuit
    cases = ([row_values(circuit.inputs, f.stimulus, row) for f in trial.frames] for row in rows)
    results = simulate(circuit, cases, reset=not trial.from_any_state) if rows else []
    for row, cycles in zip(rows, results, strict=True):
        for cycle, outputs in enumerate(cycles):
            bits = [bit for port in circuit.outputs for bit in port.bits(outputs[port.name])]
            if failure := compare(trial, cycle, row, bits):
                return failure
    return None
