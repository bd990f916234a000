"""`checkpoint.json`: all that a run needs to go on exactly as if it had not stopped.

A value that JSON lacks is an object with one key, which names its type.
"""

from base64 import b64decode, b64encode
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any

import numpy as np

from hwgp.circuit import file as circuit_file
from hwgp.circuit.circuit import Circuit
from hwgp.circuit.timing import Timing
from hwgp.errors import InputError
from hwgp.files import Document, Format, digest
from hwgp.search.front import Encoding, Individual
from hwgp.search.genetic.colony import Colony, Task
from hwgp.search.guided.island import Island, Life
from hwgp.search.settings import Limits, Settings
from hwgp.search.state import Census, Event, Improvement, Moment, Patchwork, State
from hwgp.spec.scheme import Scheme
from hwgp.verify.verdict import HeldBack, Holdout

FORMAT = Format("checkpoint", 3)
_RECORDS = {
    kind.__name__: kind
    for kind in (
        *(Settings, Timing, Scheme, Limits, Moment, Improvement, Event, Individual),
        *(Island, Life, Colony, Task, Encoding, Census, HeldBack, Holdout, Patchwork),
    )
}


def save(state: State, fingerprint: str, path: Path) -> None:
    FORMAT.write(path, encode(state, fingerprint))


def encode(state: State, fingerprint: str) -> Document:
    body = {"spec": fingerprint, **_encode(state)["State"]}
    return body | {"checksum": digest(body)}


def load(path: Path) -> tuple[State, str]:
    """The state, and the fingerprint of its spec."""
    return FORMAT.read(path, decode)


def decode(document: Document) -> tuple[State, str]:
    body = {k: v for k, v in document.items() if k not in ("format", "version", "checksum")}
    # Kernels trust their genomes, so damage must be caught before they see one.
    if document["checksum"] != digest(body):
        raise InputError("this checkpoint is damaged. Start a new run --from its circuit.")
    fingerprint = body.pop("spec")
    return State(**{name: _decode(value) for name, value in body.items()}), fingerprint


def _encode(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return {"array": [value.shape, b64encode(value.astype("<i8").tobytes()).decode()]}
    if isinstance(value, Circuit):
        return {"circuit": circuit_file.encode(value)}
    if isinstance(value, dict):
        return {"dict": value}
    names = (
        [f.name for f in fields(value)] if is_dataclass(value) else getattr(value, "_fields", ())
    )
    if names:
        return {type(value).__name__: {name: _encode(getattr(value, name)) for name in names}}
    return list(map(_encode, value)) if isinstance(value, tuple | list) else value


def _decode(value: Any) -> Any:
    if isinstance(value, list):
        return tuple(map(_decode, value))
    if not isinstance(value, dict):
        return value
    ((kind, content),) = value.items()
    match kind:
        case "array":
            return np.frombuffer(b64decode(content[1]), "<i8").astype(np.int64).reshape(content[0])
        case "circuit":
            return circuit_file.decode(content)
        case "dict":
            return content
    return _RECORDS[kind](**{name: _decode(field) for name, field in content.items()})
