"""A stimulus: traces that give a circuit's inputs, and want nothing of it."""

from dataclasses import replace
from pathlib import Path

from hwgp.circuit.circuit import Circuit
from hwgp.errors import InputError
from hwgp.files import reading
from hwgp.spec.readers.columns import read_inputs
from hwgp.spec.readers.grid import GRID_SUFFIXES, read_grid
from hwgp.spec.table import Frame
from hwgp.spec.traces import Traces
from hwgp.verify.trial import Trial


def load_stimulus(path: Path, circuit: Circuit, sheet: str | None = None) -> Traces | None:
    """Traces of what the circuit does, or None if the file is not a sheet of its inputs alone."""
    with reading(path):
        if path.suffix.lower() not in GRID_SUFFIXES:
            return None
        if not (recording := read_inputs(read_grid(path, sheet), circuit.inputs, circuit.outputs)):
            return None
        traces = recording.traces()
        if traces.free:
            raise InputError("a stimulus needs a value for every input.")
        frames = []
        for (stimulus, _, running), _, outputs in Trial(circuit, traces).steps():
            known = (
                rows & (bit.low ^ bit.high) for rows, bit in zip(running, outputs, strict=True)
            )
            frames.append(Frame(stimulus, tuple(bit.high for bit in outputs), tuple(known)))
    return replace(traces, cycles=tuple(frames))
