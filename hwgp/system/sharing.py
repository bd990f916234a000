"""Library entries in a file that people can pass on."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from hwgp.circuit import file as circuit_file
from hwgp.circuit.align import align
from hwgp.circuit.circuit import Circuit
from hwgp.errors import InputError
from hwgp.files import Document, Format, reading
from hwgp.search import checkpoint
from hwgp.search.folder import CHECKPOINT, SPEC
from hwgp.spec import file as spec_file
from hwgp.system.goal import Constraints, Goal
from hwgp.system.library import Entry, Library
from hwgp.system.voting import MAX_VOTES

_FORMAT = Format("library", 1)


def export_entries(library: Library, entries: Sequence[Entry], path: Path) -> None:
    documents = [
        {
            "spec": spec_file.encode(goal.spec),
            "constraints": goal.constraints.chosen(),
            "circuits": [
                circuit_file.FORMAT.stamped(circuit_file.encode(circuit)) | {"ballot": ballot}
                for ballot, circuit in circuits
            ],
        }
        for goal, circuits in map(library.contents, entries)
    ]
    if path.exists():  # Only an earlier export may be replaced.
        _FORMAT.read(path, dict)
    _FORMAT.write(path, {"entries": documents})


def import_entries(library: Library, path: Path) -> tuple[int, int]:
    """From an export or a run folder. All are checked first. Returns how many are new, of all."""

    def decode(document: Document) -> list[tuple[Goal, Circuit]]:
        found = []
        for entry in document["entries"]:
            spec = spec_file.FORMAT.decode(path, entry["spec"], spec_file.decode)
            goal = Goal(spec, Constraints(**entry["constraints"]))
            goal.settings()
            for one in entry["circuits"]:
                circuit = circuit_file.FORMAT.decode(path, one, circuit_file.decode)
                ballot = range(MAX_VOTES).index(one["ballot"])
                found.append((replace(goal, ballot=ballot) if ballot else goal, circuit))
        return found

    pairs = [_of_run(path)] if path.is_dir() else _FORMAT.read(path, decode)
    with reading(path):
        pairs = [(goal, align(circuit, goal.inputs, goal.outputs)) for goal, circuit in pairs]
        for goal, circuit in pairs:
            if not (goal.is_met_by(circuit) and goal.allows(circuit)):
                raise InputError(f"a circuit for {goal.name} fails its check. Nothing is imported.")
    with library.transaction():
        return sum(library.add(goal, circuit) for goal, circuit in pairs), len(pairs)


def _of_run(folder: Path) -> tuple[Goal, Circuit]:
    if not (folder / CHECKPOINT).exists():
        raise InputError("this is not a run folder of evolve: it has no checkpoint.", folder)
    circuit = circuit_file.load_circuit(folder)
    settings = checkpoint.load(folder / CHECKPOINT)[0].settings
    settle = settings.timing.settle if settings.timing else None
    limits = Constraints(settings.lut_size, settings.max_depth, settle, settings.recover)
    return Goal(spec_file.read_stored(folder / SPEC), limits), circuit
