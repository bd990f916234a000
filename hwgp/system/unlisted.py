"""The inputs that a stimulus brings to a system's incomplete tables, and that those do not list."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from hwgp.circuit import file as circuit_file
from hwgp.circuit.align import align
from hwgp.circuit.circuit import Circuit
from hwgp.circuit.ports import by_port, unpacked, width
from hwgp.circuit.reference import Ternary
from hwgp.circuit.registers import with_reset_as_logic
from hwgp.files import Document, Format
from hwgp.spec import file as spec_file
from hwgp.spec.kinds import Spec
from hwgp.spec.planes import joined, pack, unpack
from hwgp.spec.table import Table, union
from hwgp.spec.traces import Traces
from hwgp.verify.cycle_table import first_cases
from hwgp.verify.trial import Trial

FILE_NAME = "probes.json"
_FORMAT = Format("probes", 1)


def encode(probed: Circuit, tables: Sequence[Table]) -> Document:
    """The circuit's last outputs are the inputs of the `tables`."""
    distinct = {id(table): table for table in tables}
    places = {key: place for place, key in enumerate(distinct)}
    return _FORMAT.stamped(
        {
            "circuit": circuit_file.encode(probed),
            "tables": [spec_file.encode(replace(t, structure=None)) for t in distinct.values()],
            "probes": [places[id(table)] for table in tables],
        }
    )


def _decode(document: Document) -> tuple[Circuit, list[Any]]:
    tables = list(map(spec_file.decode, document["tables"]))
    return circuit_file.decode(document["circuit"]), [tables[n] for n in document["probes"]]


def unlisted_inputs(
    folder: Path, stimulus: Spec, **timing: Any
) -> dict[str, list[tuple[dict[str, int], int]]]:
    """For the path of each part that met some: the inputs, and in how many cycles."""
    if not (folder / FILE_NAME).is_file():
        return {}
    probed, tables = _FORMAT.read(folder / FILE_NAME, _decode)
    own, probes = probed.outputs[: -len(tables)], probed.outputs[-len(tables) :]
    whole = replace(probed, outputs=own, drivers=probed.drivers[: width(own)])
    trial = first_cases(whole, stimulus, None, 1, timing)[0].trial
    spec, watched = (
        trial.spec,
        replace(probed, outputs=probes, drivers=probed.drivers[width(own) :]),
    )
    if resets := spec.inputs[len(probed.inputs) :]:  # The tour of a design drives its reset too.
        watched = with_reset_as_logic(watched, resets)
    trial.circuit = align(watched, spec.inputs, probes)

    seen: list[Counter[int]] = [Counter() for _ in tables]
    for rows, bits in _moments(trial):
        for counter, (_, signal) in zip(seen, by_port(probes, bits), strict=True):
            known = unpack(rows & ~union(bit.low & bit.high for bit in signal), spec.rows)
            counter.update(joined([bit.high for bit in signal], spec.rows)[known].tolist())
    found = {}
    for probe, table, counter in zip(probes, tables, seen, strict=True):
        listed = joined(table.stimulus, table.rows)[unpack(table.shown | table.hidden, table.rows)]
        fresh = counter.keys() - set(listed.tolist())
        met = [
            (unpacked(table.inputs, n), times) for n, times in counter.most_common() if n in fresh
        ]
        if met:
            found[probed.name + probe.name[:-1]] = met
    return found


def _moments(trial: Trial) -> Iterator[tuple[int, Sequence[Ternary]]]:
    """The rows that run in each cycle, and the outputs. Of a table, only the last cycle counts."""
    spec = trial.spec
    running = spec.samples.running if isinstance(spec, Traces) else None
    for cycle, step in enumerate(trial.steps()):
        if running is not None:
            yield pack(running[cycle]), step.outputs
        elif cycle == len(trial.frames) - 1:
            yield spec.shown, step.outputs
