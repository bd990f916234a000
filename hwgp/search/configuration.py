"""From a user's options and a spec to a run's settings."""

from dataclasses import replace
from typing import Any

from hwgp.circuit.ports import width
from hwgp.circuit.timing import TIMING_KEYS, overridden
from hwgp.errors import InputError
from hwgp.search.settings import Settings
from hwgp.search.state import State
from hwgp.spec.kinds import Cases, Spec, is_large, simplest
from hwgp.spec.machine import Machine
from hwgp.spec.scheme import PAINTER, THESIS, Scheme
from hwgp.spec.table import Table
from hwgp.spec.traces import OWN_CYCLES, Traces
from hwgp.verify.accuracy import require_attainable


def configure(spec: Spec, given: dict[str, Any]) -> Settings:
    """`given` holds only the options that the user set. They override the spec's."""
    spec = simplest(spec)
    if given.get("recover") and not isinstance(spec, Machine):
        raise InputError("--recover is for a state machine, in KISS2 or TOML.")
    if is_large(spec):
        if given.get("islands", 1) != 1:
            raise InputError("a large design has no islands: all --jobs work on one circuit.")
        return _for_registers(given | {"islands": 1})
    if not isinstance(spec, Cases) or (isinstance(spec, Traces) and not _on_cells(spec, given)):
        return _for_registers(given)
    if isinstance(spec, Table) and spec.bound:
        return _for_bound(spec, given)
    options = _with_method(spec, _with_preset(spec, given))
    start = options.get("start")
    asks = [name for name in (*TIMING_KEYS, "cells") if name in options]
    genalg = options["scheme"] is not None and options["scheme"].selection == "thesis"
    needs_cells = bool(asks) or genalg or isinstance(spec, Traces)
    suggested = (spec.timing and spec.timing.reset_each_case) or (start and start.registers)
    if (
        options.setdefault("fabric", "cellular" if needs_cells or suggested else "lut")
        != "cellular"
    ):
        if needs_cells:
            what = _flag(asks[0]) if asks and not genalg else "this search"
            raise InputError(f"{what} needs --fabric cellular.")
        return Settings(**options)

    for name in options.keys() & {"lut_size", "max_depth"}:
        raise InputError(f"{_flag(name)} is for the LUT fabric. Cells are timed by --settle.")
    settle, hold, reset_each_case = (options.pop(name, None) for name in TIMING_KEYS)
    if not isinstance(spec, Traces):
        own = start and start.timing and start.timing.from_any_state()
        options["timing"] = overridden(spec.timing or own, settle, hold, bool(reset_each_case))
    elif settle is not None or hold is not None:
        raise InputError(OWN_CYCLES)
    settings = Settings(**options)
    _require_room(spec, settings)
    return settings


def _on_cells(traces: Traces, given: dict[str, Any]) -> bool:
    asks = given.keys() & {"cells", "scheme", "preset"} or given.get("method") == "genetic"
    return traces.registered or bool(asks) or given.get("fabric") == "cellular"


def _for_bound(table: Table, given: dict[str, Any]) -> Settings:
    require_attainable(table)
    other = given.keys() & {*TIMING_KEYS, "cells", "scheme", "preset"}
    if other or given.get("fabric") == "cellular" or given.get("method") == "genetic":
        raise InputError("an error bound needs the LUT fabric and the guided method.")
    return Settings(**given)


def _for_registers(given: dict[str, Any]) -> Settings:
    if given.keys() & {"settle", "hold"}:
        raise InputError(OWN_CYCLES)
    settings = Settings(
        **{k: v for k, v in given.items() if k not in ("preset", "reset_each_case")}
    )
    if (
        settings.cellular
        or settings.method != "guided"
        or given.keys() & {"cells", "scheme", "preset"}
    ):
        raise InputError(
            "the cellular fabric and the genetic method take tables and traces, and this spec "
            "is neither."
        )
    return settings


def _with_preset(spec: Cases, given: dict[str, Any]) -> dict[str, Any]:
    options = dict(given)
    if not (preset := options.pop("preset", None)):
        return options
    if preset == "painter":
        return {"scheme": PAINTER} | options
    if preset != "thesis":
        raise InputError(f"the presets are thesis and painter, not {preset!r}.")
    asked = options.get("scheme") or spec.scheme or Scheme()
    scheme = replace(THESIS, population=asked.population) if asked.population > 1 else THESIS
    if asked not in (scheme, Scheme(asked.population)):
        raise InputError("--preset thesis fixes every genetic choice but the population.")
    return {"islands": 8, "reset_each_case": True} | options | {"scheme": scheme}


def _with_method(spec: Cases, options: dict[str, Any]) -> dict[str, Any]:
    needs_genetic = "scheme" in options or isinstance(spec, Traces)
    method = options.get("method", "genetic" if needs_genetic or spec.scheme else "guided")
    if method != "genetic" and needs_genetic:
        raise InputError("a preset, a scheme and traces all need --method genetic.")
    scheme = options.get("scheme") or spec.scheme or Scheme()
    return options | {"method": method, "scheme": scheme if method == "genetic" else None}


def _require_room(spec: Cases, settings: Settings) -> None:
    inputs, outputs = width(spec.inputs), width(spec.outputs)
    if isinstance(spec, Traces) and (spec.free or any(spec.samples.wanted[0].flat)):
        raise InputError(
            "on the cellular fabric, traces need a value for every input, and outputs of 0 in "
            "cycle 0: each is a register that begins at 0."
        )
    if settings.timing is None and not isinstance(spec, Traces):
        raise InputError("the cellular fabric needs a settling time. Pass --settle, such as 12.")
    if settings.timing and settings.timing.settle < 1:
        raise InputError("--settle 0 cannot work: every output is a register, and takes a cycle.")
    if settings.cells is not None and settings.cells < inputs + outputs:
        raise InputError(
            f"--cells {settings.cells} cannot work: the {inputs} inputs and the {outputs} outputs "
            "each take a cell."
        )


def require_for_accelerator(settings: Settings) -> None:
    scheme = settings.scheme or Scheme()
    if not settings.cellular or settings.method != "genetic":
        raise InputError("the accelerator runs only --method genetic with --fabric cellular.")
    if scheme.feedback not in (None, 0, 1) or replace(scheme, feedback=None) != Scheme():
        raise InputError(
            "the accelerator has its own mutation and selection. Of the genetic choices, keep "
            "only feedback = 0 or 1, or leave out --accelerator."
        )


def require_unchanged(spec: Spec, given: dict[str, Any], state: State) -> None:
    """A resumed run keeps its settings, so the options and the spec may only repeat them."""
    settings = state.settings
    # The run's own spec.json holds the settings, and the user's spec what it held at first.
    if (spec.timing, spec.scheme) not in (state.spec_options, (settings.timing, settings.scheme)):
        raise InputError(
            "the spec's timing or genetic choices have changed. Start a new run --from this one."
        )
    kept = vars(settings) | (vars(settings.timing) if settings.timing else {})
    kept["preset"] = settings.preset
    for name, value in given.items():
        if value != kept.get(name):
            raise InputError(
                f"a resumed run keeps its own {_flag(name)}. To change it, start a new run --from "
                "this one."
            )


def _flag(name: str) -> str:
    return "--from" if name == "start" else f"--{name.replace('_', '-')}"
