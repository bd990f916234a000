"""`spec.json`: a spec as it was read, which a run folder keeps."""

from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path

from hwgp.circuit import file as circuit_file
from hwgp.circuit.ports import Port, width
from hwgp.circuit.timing import Timing
from hwgp.files import Document, Format, digest
from hwgp.spec.scheme import Scheme
from hwgp.spec.table import MAX_ENUMERATED_INPUTS, Frame, Table, enumeration
from hwgp.spec.traces import Spec, Traces

_FORMAT = Format("spec", 1)


def read_stored(path: Path) -> Spec:
    return _FORMAT.read(path, _decode)


def store(spec: Spec, path: Path) -> None:
    document = {"name": spec.name, **_behaviour(spec)}
    if isinstance(spec, Table):
        document["timing"] = spec.timing and asdict(spec.timing)
        document["scheme"] = spec.scheme and asdict(spec.scheme)
        document["structure"] = spec.structure and circuit_file.encode(spec.structure)
    _FORMAT.write(path, document)


def fingerprint(spec: Spec) -> str:
    """Equal for specs that ask for the same outputs, whatever file they came from."""
    return digest(_behaviour(spec))


def _hex(planes: Iterable[int]) -> list[str]:
    return [f"{plane:x}" for plane in planes]


def _planes(texts: Iterable[str]) -> tuple[int, ...]:
    return tuple(int(text, 16) for text in texts)


def _behaviour(spec: Spec) -> Document:
    common = {
        "inputs": [asdict(port) for port in spec.inputs],
        "outputs": [asdict(port) for port in spec.outputs],
        "rows": spec.rows,
    }
    if isinstance(spec, Traces):
        return {"kind": "traces", **common, "cycles": [list(map(_hex, f)) for f in spec.cycles]}
    return {
        "kind": "table",
        **common,
        "exhaustive": spec.exhaustive,
        "stimulus": _hex(spec.stimulus) if width(spec.inputs) > MAX_ENUMERATED_INPUTS else None,
        "wanted": _hex(w & c for w, c in zip(spec.wanted, spec.cared, strict=True)),
        "cared": _hex(spec.cared),
        "hidden": f"{spec.hidden:x}",
    }


def _decode(document: Document) -> Spec:
    inputs, outputs = (tuple(Port(**p) for p in document[side]) for side in ("inputs", "outputs"))
    common = document["name"], inputs, outputs, document["rows"]
    if document["kind"] == "traces":
        return Traces(*common, tuple(Frame(*map(_planes, frame)) for frame in document["cycles"]))
    return Table(
        *common,
        stimulus=_planes(document["stimulus"]) if document["stimulus"] else enumeration(inputs),
        wanted=_planes(document["wanted"]),
        cared=_planes(document["cared"]),
        exhaustive=document["exhaustive"],
        hidden=int(document["hidden"], 16),
        structure=document["structure"] and circuit_file.decode(document["structure"]),
        timing=document["timing"] and Timing(**document["timing"]),
        scheme=document["scheme"] and Scheme(**document["scheme"]),
    )
