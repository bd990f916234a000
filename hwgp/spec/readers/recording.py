"""What every reader of traces produces: a row of symbols for each cycle, as it was written."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from hwgp.circuit.circuit import ClockDomain
from hwgp.circuit.ports import Port, bit_names
from hwgp.errors import InputError
from hwgp.spec.readers.listing import ANY, ONE, Symbols
from hwgp.spec.table import first_row, require_ports
from hwgp.spec.traces import Samples, Traces, from_samples, require_size

_MOST_TRACES = 10_000
_MOST_FREE_BITS = 16  # Among the inputs of one cycle.


class Recording(NamedTuple):
    path: Path
    inputs: tuple[Port, ...]
    outputs: tuple[Port, ...]
    conditions: Symbols
    results: Symbols
    lines: Sequence[int]
    cycles: Sequence[int]
    """Of each row. A 0 begins a trace."""

    def traces(self, domain: ClockDomain | None = None) -> Traces:
        require_ports(self.inputs, self.outputs, clocked=True)
        cycle = np.array(self.cycles)
        trace = np.cumsum(cycle == 0) - 1
        length, count = int(cycle.max()) + 1, int(trace[-1]) + 1
        require_size(length, count)
        if count > _MOST_TRACES:
            raise InputError(f"too many traces: {count:,}, and the limit is {_MOST_TRACES:,}.")
        if (too_free := (self.conditions == ANY).sum(axis=0) > _MOST_FREE_BITS).any():
            reason = f"at most {_MOST_FREE_BITS} input bits of a cycle may be don't-cares."
            raise InputError(reason, self.path, self.lines[int(too_free.argmax())])
        if (self.results == ANY).all():
            raise InputError("every output of every cycle is a don't-care.")

        def spread(flags: np.ndarray) -> np.ndarray:
            whole = np.zeros((length, len(flags), count), flags.dtype)
            whole[cycle, :, trace] = flags.T
            return whole

        sides = self.conditions == ONE, self.conditions == ANY, self.results == ONE
        samples = Samples(*map(spread, (*sides, self.results != ANY)))
        traces = from_samples(self.path.stem, self.inputs, self.outputs, samples, domain)
        self._require_consistent(traces, spread(np.array([self.lines]))[:, 0])
        return traces

    def _require_consistent(self, traces: Traces, lines: np.ndarray) -> None:
        """Two traces that may have had the same inputs so far must want the same outputs."""
        for trace in range(1, traces.rows):
            alike = (1 << trace) - 1
            for cycle, (stimulus, wanted, cared) in enumerate(traces.cycles):
                free = traces.free[cycle] if traces.free else (0,) * len(stimulus)
                for plane, either in zip(stimulus, free, strict=True):
                    if not either >> trace & 1:
                        alike &= either | (plane if plane >> trace & 1 else ~plane)
                if not alike or not lines[cycle, trace]:
                    break
                for bit, (plane, care) in enumerate(zip(wanted, cared, strict=True)):
                    value = plane >> trace & 1
                    if care >> trace & 1 and (clash := alike & care & (plane ^ -value)):
                        raise InputError(
                            f"this gives {bit_names(self.outputs)[bit]} = {value} in cycle "
                            f"{cycle}, but line {lines[cycle, first_row(clash)]} gives "
                            f"{1 - value} after the same inputs since reset. Is an input missing?",
                            self.path,
                            int(lines[cycle, trace]),
                        )
