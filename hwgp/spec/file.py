"""`spec.json`: a spec as it was read, which a run folder keeps."""

from dataclasses import asdict
from pathlib import Path

from hwgp.circuit import file as circuit_file
from hwgp.circuit.ports import Port, width
from hwgp.files import Document, Format, digest
from hwgp.spec.table import MAX_ENUMERATED_INPUTS, Table, enumeration

_FORMAT = Format("spec", 1)


def read_stored(path: Path) -> Table:
    return _FORMAT.read(path, _decode)


def store(table: Table, path: Path) -> None:
    structure = table.structure and circuit_file.encode(table.structure)
    _FORMAT.write(path, {"name": table.name, **_behaviour(table), "structure": structure})


def fingerprint(table: Table) -> str:
    """Equal for tables that ask the same, whatever file they came from."""
    return digest(_behaviour(table))


def _behaviour(table: Table) -> Document:
    listed = width(table.inputs) > MAX_ENUMERATED_INPUTS
    pairs = zip(table.wanted, table.cared, strict=True)
    return {
        "kind": "table",
        "inputs": [asdict(port) for port in table.inputs],
        "outputs": [asdict(port) for port in table.outputs],
        "rows": table.rows,
        "exhaustive": table.exhaustive,
        "stimulus": [f"{plane:x}" for plane in table.stimulus] if listed else None,
        "wanted": [f"{wanted & cared:x}" for wanted, cared in pairs],
        "cared": [f"{plane:x}" for plane in table.cared],
        "hidden": f"{table.hidden:x}",
    }


def _decode(document: Document) -> Table:
    def planes(key: str) -> tuple[int, ...]:
        return tuple(int(plane, 16) for plane in document[key])

    inputs = tuple(Port(**port) for port in document["inputs"])
    return Table(
        name=document["name"],
        inputs=inputs,
        outputs=tuple(Port(**port) for port in document["outputs"]),
        rows=document["rows"],
        stimulus=planes("stimulus") if document["stimulus"] else enumeration(inputs),
        wanted=planes("wanted"),
        cared=planes("cared"),
        exhaustive=document["exhaustive"],
        hidden=int(document["hidden"], 16),
        structure=document["structure"] and circuit_file.decode(document["structure"]),
    )
