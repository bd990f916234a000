"""A stimulus: traces that give a circuit's inputs, and want nothing of it."""

from dataclasses import replace
from pathlib import Path

from hwgp.circuit.circuit import Circuit
from hwgp.errors import InputError
from hwgp.files import reading
from hwgp.spec.readers.csv import read_inputs
from hwgp.spec.table import Frame
from hwgp.spec.traces import Traces
from hwgp.verify.trial import Trial


def load_stimulus(path: Path, circuit: Circuit) -> Traces | None:
    """Traces of what the circuit does, or None if the file is not a CSV of its inputs alone."""
    with reading(path):
        if path.suffix.lower() not in (".csv", ".tsv"):
            return None
        if not (recording := read_inputs(path, circuit.inputs, circuit.outputs)):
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
