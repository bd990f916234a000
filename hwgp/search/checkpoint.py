"""`checkpoint.json`: all that a run needs to go on exactly as if it had not stopped."""

from base64 import b64decode, b64encode
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from hwgp.circuit import file as circuit_file
from hwgp.errors import InputError
from hwgp.files import Document, Format, digest
from hwgp.search.front import Genome, Individual
from hwgp.search.genome import individual
from hwgp.search.guided.island import Island, Life
from hwgp.search.settings import Limits, Settings
from hwgp.search.state import Improvement, Moment, State

_FORMAT = Format("checkpoint", 1)


def save(state: State, fingerprint: str, path: Path) -> None:
    start = state.settings.start
    body = vars(state) | {
        "spec": fingerprint,
        "settings": vars(state.settings) | {"start": start and circuit_file.encode(start)},
        "limits": asdict(state.limits),
        "front": [_encode_individual(one) for one in state.front],
        "islands": [_encode_island(island) for island in state.islands],
    }
    _FORMAT.write(path, body | {"checksum": digest(body)})


def load(path: Path) -> tuple[State, str]:
    """The state, and the fingerprint of its spec."""
    return _FORMAT.read(path, _decode)


def _decode(document: Document) -> tuple[State, str]:
    body = {k: v for k, v in document.items() if k not in ("format", "version", "checksum")}
    # Kernels trust their genomes, so damage must be caught before they see one.
    if document["checksum"] != digest(body):
        raise InputError("this checkpoint is damaged. Start a new run --from its circuit.")
    start = body["settings"]["start"]
    state = State(
        settings=Settings(**body["settings"] | {"start": start and circuit_file.decode(start)}),
        islands=tuple(map(_decode_island, body["islands"])),
        front=tuple(map(_decode_individual, body["front"])),
        history=tuple(Improvement(*step) for step in body["history"]),
        epochs=body["epochs"],
        moves=body["moves"],
        seconds=body["seconds"],
        limits=Limits(**body["limits"]),
        limited_at=Moment(*body["limited_at"]),
    )
    return state, body["spec"]


def _encode_genome(genome: Genome) -> str:
    return b64encode(genome.astype("<i8").tobytes()).decode()


def _decode_genome(text: str) -> Genome:
    return np.frombuffer(b64decode(text), "<i8").astype(np.int64).reshape(-1, 2)


def _encode_individual(one: Individual) -> list[Any]:
    return [one.luts, one.depth, _encode_genome(one.genome)]


def _decode_individual(fields: list[Any]) -> Individual:
    luts, depth, genome = fields
    return individual(_decode_genome(genome), luts, depth)


def _encode_island(island: Island) -> Document:
    if (life := island.life) is None:
        return vars(island)
    individuals = {"now": _encode_individual(life.now), "best": _encode_individual(life.best)}
    return vars(island) | {"life": vars(life) | individuals}


def _decode_island(fields: Document) -> Island:
    if life := fields["life"]:
        life = Life(**life | {key: _decode_individual(life[key]) for key in ("now", "best")})
    return Island(**fields | {"life": life})
