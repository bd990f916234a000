"""Traces whose state is plain history: the outputs as they are now, and the last few inputs."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from hwgp.circuit.circuit import FIRST_INPUT, Circuit, Register
from hwgp.circuit.ports import by_port, width
from hwgp.search.sequential.core import Core
from hwgp.search.sequential.replay import Rows
from hwgp.spec.table import MAX_INPUTS, MAX_OUTPUTS, MAX_ROWS
from hwgp.spec.traces import Traces


def history_cores(traces: Traces, moore: bool) -> Iterator[Core]:
    """For each choice of outputs to keep, the one with the fewest past inputs that suffice.

    With `moore`, the outputs follow from the state alone.
    """
    outputs, inputs = width(traces.outputs), width(traces.inputs)
    ports = [tuple(bits) for _, bits in by_port(traces.outputs, range(outputs))]
    samples = traces.samples
    known = [p for p in ports if (samples.cared[:, p].all(axis=1) == samples.running).all()]
    steady = [
        p for p in known if len(np.unique(samples.wanted[0, p].T[samples.running[0]], axis=0)) == 1
    ]
    widest = max(steady, key=len, default=())
    for kept in dict.fromkeys([sum(steady, ()), widest, ()]):
        room = min(MAX_INPUTS - inputs, MAX_OUTPUTS - outputs) - len(kept)
        depths = range(room // inputs + 1 if inputs else room >= 0)
        if moore or len(kept) < outputs:
            yield from islice(filter(None, (_core(traces, kept, d, moore) for d in depths)), 1)


def _core(traces: Traces, kept: Sequence[int], depth: int, moore: bool) -> Core | None:
    samples, inputs, outputs = traces.samples, width(traces.inputs), width(traces.outputs)
    cycles, running = len(samples.running), samples.running
    padded = np.pad(samples.stimulus, ((depth, 0), (0, 0), (0, 0)))
    past = [padded[depth - age : depth - age + cycles] for age in range(1, depth + 1)]
    state = np.concatenate([samples.wanted[:, list(kept)], *past], axis=1)
    goes_on = np.broadcast_to(np.roll(running, -1, axis=0)[:, None], state.shape).copy()
    goes_on[-1] = False
    sides = (
        (samples.stimulus, state),
        (samples.wanted, np.roll(state, -1, axis=0)),
        (samples.cared, goes_on),
    )
    rows = Rows(
        *(np.concatenate(side, axis=1).swapaxes(1, 2)[running] for side in sides)
    ).distinct()
    if not rows or not rows.sources.size > 0 or len(rows.sources) > MAX_ROWS:
        return None
    blind = Rows(rows.sources[:, inputs:], rows.wanted[:, :outputs], rows.cared[:, :outputs])
    if moore and not blind.distinct():
        return None
    first = state[0, :, np.argmax(running[0])].astype(int).tolist()
    direct = {bit: FIRST_INPUT + inputs + place for place, bit in enumerate(kept)}
    shell = Circuit(
        traces.name, traces.inputs, traces.outputs, (),
        drivers=tuple(direct.get(bit, 0) for bit in range(outputs)),
        registers=tuple(Register(0, value, value) for value in first),
        domain=traces.clocking,
    )  # fmt: skip
    barred = tuple(((1 << inputs) - 1) * (moore or bit in kept) for bit in range(outputs))
    return Core(rows.table(shell), shell, barred)
