"""`spec.json`: a spec as it was read, which a run folder keeps."""

from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path

from hwgp.circuit import file as circuit_file
from hwgp.circuit.circuit import MAX_ENUMERATED_INPUTS, Circuit, ClockDomain
from hwgp.circuit.ports import Port, width
from hwgp.circuit.timing import Timing
from hwgp.files import Document, Format, digest, dumps, write_text
from hwgp.spec.bound import Bound, Fit, Scale
from hwgp.spec.kinds import Spec
from hwgp.spec.machine import Machine, State
from hwgp.spec.reference import Reference
from hwgp.spec.scheme import Scheme
from hwgp.spec.table import Frame, Table, enumeration
from hwgp.spec.traces import Traces

FORMAT = Format("spec", 2)


def read_stored(path: Path) -> Spec:
    return FORMAT.read(path, decode)


def store(spec: Spec, path: Path) -> None:
    write_text(path, dumps(encode(spec)))


def encode(spec: Spec) -> Document:
    document = {"name": spec.name, **_behaviour(spec)}
    if isinstance(spec, Table):
        document["timing"] = spec.timing and asdict(spec.timing)
        document["scheme"] = spec.scheme and asdict(spec.scheme)
        document["picture"] = spec.picture
        document["structure"] = _stored(spec.structure)
    elif isinstance(spec, Reference):
        document["mapping"] = _stored(spec.mapping)
    return FORMAT.stamped(document)


def fingerprint(spec: Spec) -> str:
    """Equal for specs that ask for the same outputs, whatever file they came from."""
    return digest(_behaviour(spec))


def _hex(planes: Iterable[int]) -> list[str]:
    return [f"{plane:x}" for plane in planes]


def _planes(texts: Iterable[str]) -> tuple[int, ...]:
    return tuple(int(text, 16) for text in texts)


def _stored(circuit: Circuit | None) -> Document | None:
    return circuit_file.encode(circuit) if circuit else None


def _circuit(document: Document | None) -> Circuit | None:
    return circuit_file.decode(document) if document else None


def _behaviour(spec: Spec) -> Document:
    if isinstance(spec, Reference):
        circuits = {"circuit": _stored(spec.circuit), "free": _stored(spec.free)}
        return {"kind": "reference", **circuits, **_tolerance(spec)}
    ports = {
        "inputs": [asdict(port) for port in spec.inputs],
        "outputs": [asdict(port) for port in spec.outputs],
    }
    if isinstance(spec, Machine):
        states = [
            [name, _hex(wanted), _hex(cared), [[target, f"{on:x}"] for target, on in leads]]
            for name, wanted, cared, leads in spec.states
        ]
        return {"kind": "machine", **ports, "states": states, "registered": spec.registered}
    if isinstance(spec, Traces):
        cycles = [list(map(_hex, frame)) for frame in spec.cycles]
        traces = {"kind": "traces", **ports, "rows": spec.rows, "cycles": cycles}
        if spec.registered:  # The only traces of version 1, whose fingerprints must stay.
            return traces
        domain = spec.domain and asdict(spec.domain)
        return traces | {"registered": False, "free": list(map(_hex, spec.free)), "domain": domain}
    return {
        "kind": "table",
        **ports,
        "rows": spec.rows,
        "exhaustive": spec.exhaustive,
        "stimulus": _hex(spec.stimulus) if width(spec.inputs) > MAX_ENUMERATED_INPUTS else None,
        "wanted": _hex(w & c for w, c in zip(spec.wanted, spec.cared, strict=True)),
        "cared": _hex(spec.cared),
        "hidden": f"{spec.hidden:x}",
        **_tolerance(spec),
    }


def _tolerance(spec: Table | Reference) -> Document:
    """Only what is set, so that the fingerprints of version 1 stay."""
    fit = spec.fit if isinstance(spec, Table) else None
    parts = {"bound": spec.bound and spec.bound.limits, "fit": fit and vars(fit)}
    return {name: part for name, part in parts.items() if part}


def _fit(document: Document) -> Fit:
    inputs, outputs = (tuple(Scale(*s) for s in document[side]) for side in ("inputs", "outputs"))
    return Fit(inputs, outputs, tuple(map(tuple, document["ideals"])))


def decode(document: Document) -> Spec:
    bound = Bound(**document["bound"]) if "bound" in document else None
    if document["kind"] == "reference":
        circuit = circuit_file.decode(document["circuit"])
        return Reference(
            circuit, _circuit(document["free"]), _circuit(document["mapping"]), bound=bound
        )
    inputs, outputs = (tuple(Port(**p) for p in document[side]) for side in ("inputs", "outputs"))
    head = document["name"], inputs, outputs
    if document["kind"] == "machine":
        states = (
            State(name, _planes(wanted), _planes(cared), tuple((t, int(on, 16)) for t, on in leads))
            for name, wanted, cared, leads in document["states"]
        )
        return Machine(*head, tuple(states), tuple(document["registered"]))
    if document["kind"] == "traces":
        return Traces(
            *head,
            rows=document["rows"],
            cycles=tuple(Frame(*map(_planes, frame)) for frame in document["cycles"]),
            free=tuple(map(_planes, document.get("free", ()))),
            domain=ClockDomain(**document["domain"]) if document.get("domain") else None,
            registered=document.get("registered", True),
        )
    return Table(
        *head,
        rows=document["rows"],
        stimulus=_planes(document["stimulus"]) if document["stimulus"] else enumeration(inputs),
        wanted=_planes(document["wanted"]),
        cared=_planes(document["cared"]),
        exhaustive=document["exhaustive"],
        hidden=int(document["hidden"], 16),
        structure=_circuit(document["structure"]),
        timing=document["timing"] and Timing(**document["timing"]),
        scheme=document["scheme"] and Scheme(**document["scheme"]),
        bound=bound,
        fit=_fit(document["fit"]) if "fit" in document else None,
        picture=tuple(document.get("picture") or ()) or None,
    )
