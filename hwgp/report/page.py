"""`report.html`. The circuit is checked afresh, so the page speaks of the files as they are."""

from importlib import resources
from pathlib import Path
from typing import Any

import numpy as np
from jinja2 import Environment

from hwgp.circuit.circuit import Circuit
from hwgp.circuit.derivation import with_derivation
from hwgp.circuit.file import load_circuit
from hwgp.circuit.timing import Timing
from hwgp.circuit.vector import is_vector
from hwgp.errors import InputError
from hwgp.export import schematic
from hwgp.export.equations import explain
from hwgp.export.names import summary
from hwgp.files import Document, PathLike, write_text
from hwgp.report import diagrams, pictures, plots
from hwgp.report.command import command_of
from hwgp.search import checkpoint
from hwgp.search.fabric import realise
from hwgp.search.folder import CHECKPOINT, RESULT, SPEC, SYSTEM_RESULT, best_circuit
from hwgp.search.state import MIXED
from hwgp.spec.file import read_stored
from hwgp.spec.kinds import Spec, is_large
from hwgp.spec.planes import unpack
from hwgp.spec.table import MAX_ROWS, Table, union
from hwgp.spec.words import spec_line
from hwgp.verify.check import check
from hwgp.verify.cycle_table import first_cases
from hwgp.verify.waves import moments
from hwgp.verify.words import held_back_lines, verdict_lines

_CYCLES = 48  # In the waveform.
_VECTOR_CASES, _MOST_SQUARES = 4, 20_000


def write_report(run: PathLike) -> Path:
    """Write the page about a run's or a system's folder into it, and return its path."""
    folder = Path(run)
    if (folder / CHECKPOINT).is_file():
        facts = _of_run(folder)
    elif (folder / RESULT).is_file():
        facts = _of_system(folder)
    else:
        raise InputError("this is not a run folder: it has no checkpoint.", folder)
    template = resources.files(__package__).joinpath("page.html").read_text("utf-8")
    page = Environment(autoescape=True).from_string(template).render(facts)
    write_text(folder / "report.html", page)
    return folder / "report.html"


def _of_run(folder: Path) -> Document:
    state, _ = checkpoint.load(folder / CHECKPOINT)
    if not (folder / SPEC).exists():
        raise InputError(
            "this run has no spec to report on. A world has its own animation.", folder
        )
    if not state.front:
        raise InputError("this run has no circuit yet. Go on with evolve --resume.", folder)
    spec, circuit, settings = read_stored(folder / SPEC), best_circuit(folder), state.settings
    if is_large(spec) and not circuit.derivation:
        circuit = with_derivation(circuit, folder)
    facts = _of_circuit(circuit) | _checked(circuit, spec, settings.timing)
    if not settings.allows(circuit):
        facts["outcome"] = "Not met"
        facts["verdict"].append("It is deeper, or has more cells, than the run allows.")
    facts["verdict"] += held_back_lines(state.held_back) if state.held_back else ()
    if isinstance(spec, Table) and spec.fit and not circuit.registers:
        facts["fit"] = plots.fit(spec, circuit)
    if isinstance(spec, Table) and spec.picture and not circuit.registers:
        earlier = [realise(one.genome, spec, settings) for _, one in state.snapshots]
        facts["pictures"] = pictures.gallery(spec, circuit, earlier)
    unit = "Cells" if settings.cellular else f"LUT{settings.lut_size}s"
    front = sorted(map(load_circuit, folder.glob("front/depth-*.json")), key=lambda c: c.depth)
    return facts | {
        "state": state,
        "misses": state.history[0].misses and plots.progress(state, "misses", "Points short"),
        "progress": not state.history[-1].misses and plots.progress(state, "luts", unit),
        "trade_off": not settings.cellular and plots.trade_off(front or [circuit], circuit, unit),
        "command": state.accelerator != MIXED and command_of(spec, state),
    }


def _of_system(folder: Path) -> Document:
    parts = SYSTEM_RESULT.read(folder / RESULT, lambda document: document["parts"])
    circuit = load_circuit(folder)
    facts = _of_circuit(circuit) | {"parts": parts}
    if (folder / SPEC).exists():
        return facts | _checked(circuit, read_stored(folder / SPEC), None)
    note = "The whole has no spec. Each part was checked against its own when this was made."
    return facts | {"outcome": "Assembled", "verdict": [note]}


def _of_circuit(circuit: Circuit) -> Document:
    return {
        "name": circuit.name,
        "size": summary(circuit),
        "schematic": schematic.for_notebook(circuit),
        "equations": explain(circuit),
    }


def _checked(circuit: Circuit, spec: Spec, timing: Timing | None) -> Document:
    options = vars(timing) if timing else {}
    verdict = check(circuit, spec, **options)
    return {
        "spec": spec_line(spec),
        "outcome": "Not proved" if verdict.undecided else "Met" if verdict.met else "Not met",
        "evidence": verdict.met and verdict.evidence,
        "verdict": list(verdict_lines(verdict)),
        **_diagrams(circuit, spec, options),
    }


def _diagrams(circuit: Circuit, spec: Spec, timing: dict[str, Any]) -> dict[str, str | None]:
    script, _ = first_cases(circuit, spec, None, MAX_ROWS, timing)
    cycles = min(script.cycles, _CYCLES)
    count = _VECTOR_CASES if is_vector(circuit) and script.trial.timing else _CYCLES // cycles
    # Cases that go wrong come first. The rest are spread over the spec.
    wrong = union(miss for step in script.trial.steps() for miss in step.misses)
    failing = np.flatnonzero(unpack(wrong & script.trial.spec.shown, script.trial.spec.rows))
    spread = script.rows[:: max(len(script.rows) // count, 1)]
    rows = sorted(list(dict.fromkeys([*failing[:count].tolist(), *spread]))[:count])
    script = script._replace(rows=rows, cycles=cycles)
    cases = list(moments(script, inner=bool(circuit.registers)))
    drawable = is_vector(circuit) and circuit.size * cycles * len(cases) <= _MOST_SQUARES
    return {
        "waveform": diagrams.waveform(script, cases),
        "cells": diagrams.cells_by_steps(script, cases) if drawable else None,
    }
