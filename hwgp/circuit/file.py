"""`circuit.json`."""

from dataclasses import asdict
from pathlib import Path

from hwgp.circuit.circuit import Circuit, ClockDomain, Lut, Register
from hwgp.circuit.ports import Port
from hwgp.circuit.timing import Timing
from hwgp.circuit.vector_file import read_vector
from hwgp.errors import InputError
from hwgp.files import Document, Format, PathLike, read_text

FILE_NAME = "circuit.json"
FORMAT = Format("circuit", 2)


def load_circuit(path: PathLike) -> Circuit:
    """Read a circuit from its file, from a run folder, or from a vector file."""
    path = Path(path)
    if path.is_dir():
        if not (path / FILE_NAME).exists():
            raise InputError(
                f"this folder has no {FILE_NAME}. If its run was cut short or missed its spec, "
                "go on with evolve --resume, or with make.",
                path,
            )
        path /= FILE_NAME
    if read_text(path).lstrip().startswith("{"):
        return FORMAT.read(path, decode)
    return read_vector(path)


def save_circuit(circuit: Circuit, path: PathLike) -> None:
    FORMAT.write(Path(path), encode(circuit))


def encode(circuit: Circuit) -> Document:
    return {
        "name": circuit.name,
        "inputs": [asdict(port) for port in circuit.inputs],
        "outputs": [asdict(port) for port in circuit.outputs],
        "domain": asdict(circuit.domain),
        "timing": circuit.timing and asdict(circuit.timing),
        "registers": [register._asdict() for register in circuit.registers],
        "luts": [lut._asdict() for lut in circuit.luts],
        "drivers": circuit.drivers,
        "order": circuit.order,
        "register_names": circuit.register_names,
        "states": dict(circuit.states),
    }


def decode(document: Document) -> Circuit:
    return Circuit(
        name=document["name"],
        inputs=tuple(Port(**port) for port in document["inputs"]),
        outputs=tuple(Port(**port) for port in document["outputs"]),
        luts=tuple(Lut(tuple(lut["fanin"]), lut["table"]) for lut in document["luts"]),
        drivers=tuple(document["drivers"]),
        registers=tuple(Register(**register) for register in document["registers"]),
        domain=ClockDomain(**document["domain"]),
        timing=document["timing"] and Timing(**document["timing"]),
        # Version 1 has none of these.
        order=tuple(document.get("order", ())),
        register_names=tuple(document.get("register_names", ())),
        states=tuple(dict(document.get("states", {})).items()),
    )
