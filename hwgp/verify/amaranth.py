"""A second opinion: the component in Amaranth's simulator, on as much as there is time for."""

import random

import numpy as np

from hwgp.circuit.circuit import Circuit
from hwgp.hardware.simulation import Restart, simulate
from hwgp.spec.kinds import Cases, Spec
from hwgp.spec.planes import unpack
from hwgp.spec.reference import Reference
from hwgp.spec.table import row_values
from hwgp.verify.judge import compare
from hwgp.verify.proof import prove
from hwgp.verify.tour import tour
from hwgp.verify.trial import Trial
from hwgp.verify.verdict import Failure

_EFFORT = 3_000_000  # LUT evaluations: about a second.
_FEWEST_ROWS = 8
_HURRIED_LUTS = 300  # Past this, merely building the simulation would delay a Ctrl-C.


def second_opinion(circuit: Circuit, spec: Spec, hurried: bool) -> tuple[int, Failure | None]:
    """The rows or traces that were run, and the first failure."""
    if hurried and circuit.size > _HURRIED_LUTS:
        return 0, None
    # The simulator goes over every LUT once for each level of logic.
    pins = circuit.first_lut + len(circuit.drivers)
    cycle = circuit.size * (circuit.depth + 1) + 200
    cycle += pins * (20 + getattr(spec, "rows", 0) // 20_000)
    cycles = _EFFORT // (10 if hurried else 1) // cycle
    if isinstance(spec, Cases):
        trial = Trial(circuit, spec)
    else:
        trial = Trial(*tour(prove(circuit, spec), cycles)[:2])
    rows = np.flatnonzero(unpack(trial.spec.shown, trial.spec.rows)).tolist()
    length = len(trial.frames) if trial.timing else min(len(trial.frames), max(cycles, 1))
    count = max(cycles // length, 0 if hurried else 1 if length > 100 else _FEWEST_ROWS)
    rows = sorted(random.Random(0).sample(rows, min(count, len(rows))))
    restart: Restart = "power-up" if isinstance(spec, Reference) else "reset"
    stimuli = (
        [row_values(trial.spec.inputs, f.stimulus, row) for f in trial.frames[:length]]
        for row in rows
    )
    results = simulate(circuit, stimuli, None if trial.from_any_state else restart) if rows else []
    for row, outputs in zip(rows, results, strict=True):
        for cycle, values in enumerate(outputs):
            bits = [bit for port in trial.spec.outputs for bit in port.bits(values[port.name])]
            if failure := compare(trial, cycle, row, bits):
                return len(rows), failure
    return len(rows), None
