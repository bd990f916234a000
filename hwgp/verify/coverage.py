"""The transitions of a circuit that traces never take, and so say nothing about."""

from collections import defaultdict
from itertools import islice, product

import numpy as np

from hwgp.circuit.ports import by_port, width
from hwgp.spec.planes import unpack
from hwgp.spec.traces import Traces
from hwgp.verify.trial import Trial
from hwgp.verify.verdict import Unseen

_EXAMPLES = 8


def unseen(trial: Trial, traces: Traces) -> Unseen:
    """A don't-care input counts as both of its values, in the state that 0 leads to."""
    samples, inputs = traces.samples, width(traces.inputs)
    planes = [[bit.high for bit in step.state] for step in trial.steps()]
    size = traces.rows
    flat = [unpack(plane, size) for cycle in planes for plane in cycle]
    states = np.array(flat, np.bool_).reshape(len(planes), len(planes[0]), size)
    symbols = np.concatenate([states, samples.stimulus + 2 * samples.free.astype(np.uint8)], axis=1)
    rows = {row.tobytes() for row in symbols.swapaxes(1, 2)[samples.running]}
    seen: dict[bytes, set[tuple[int, ...]]] = defaultdict(set)
    for row in rows:
        state, cube = row[: len(row) - inputs], row[len(row) - inputs :]
        seen[state].update(product(*((0, 1) if bit == 2 else (bit,) for bit in cube)))
    examples = (
        (
            "".join(map(str, state[::-1])),
            {port.name: port.value(bits) for port, bits in by_port(traces.inputs, letter)},
        )
        for state in sorted(seen)
        for letter in product((0, 1), repeat=inputs)
        if letter not in seen[state]
    )
    total = len(seen) << inputs
    return Unseen(total - sum(map(len, seen.values())), total, tuple(islice(examples, _EXAMPLES)))
