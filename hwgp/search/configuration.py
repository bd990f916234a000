"""From a user's options and a spec to a run's settings."""

from dataclasses import replace
from typing import Any

from hwgp.circuit.ports import width
from hwgp.circuit.timing import TIMING_KEYS, Timing, overridden
from hwgp.errors import InputError
from hwgp.search.settings import Settings
from hwgp.search.state import State
from hwgp.spec.scheme import THESIS, Scheme
from hwgp.spec.traces import OWN_CYCLES, Spec, Traces


def configure(spec: Spec, given: dict[str, Any]) -> Settings:
    """`given` holds only the options that the user set. They override the spec's."""
    options = dict(given)
    scheme = options.setdefault("scheme", spec.scheme)
    if preset := options.pop("preset", None):
        if preset != "thesis":
            raise InputError(f"the only preset is thesis, not {preset!r}.")
        population = scheme.population if scheme and scheme.population > 1 else THESIS.population
        if scheme and scheme not in (
            Scheme(scheme.population),
            replace(THESIS, population=population),
        ):
            raise InputError("--preset thesis fixes every genetic choice but the population.")
        options["scheme"] = scheme = replace(THESIS, population=population)
        options = {"islands": 8, "reset_each_case": True} | options

    traces, start = isinstance(spec, Traces), options.get("start")
    clocked = (
        traces
        or bool(spec.timing and spec.timing.reset_each_case)
        or bool(start and start.registers)
    )
    asks = [name for name in (*TIMING_KEYS, "cells") if name in options]
    options.setdefault("fabric", "cellular" if clocked or asks else "lut")
    options.setdefault("method", "genetic" if traces or scheme else "guided")
    timing = [options.pop(name, None) for name in TIMING_KEYS]
    if options["method"] == "genetic":
        options["scheme"] = scheme or Scheme()
    elif preset or "scheme" in given or traces:
        raise InputError("a preset, a scheme and traces all need --method genetic.")
    else:
        options["scheme"] = None

    if options["fabric"] != "cellular":
        if asks or traces or (options["scheme"] and options["scheme"].selection == "thesis"):
            what = f"{_flag(asks[0])} needs" if asks and not preset else "this search needs"
            raise InputError(f"{what} --fabric cellular.")
        return Settings(**options)
    for name in options.keys() & {"lut_size", "max_depth"}:
        raise InputError(
            f"{_flag(name)} is for the LUT fabric. Cells are LUT3s, timed by --settle."
        )
    if traces and set(given) & {"settle", "hold"}:
        raise InputError(OWN_CYCLES)
    if not traces:
        own = start and start.timing and Timing(start.timing.settle, start.timing.hold)
        options["timing"] = overridden(spec.timing or own, timing[0], timing[1], bool(timing[2]))
    settings = Settings(**options)
    _require_room(spec, settings)
    return settings


def _require_room(spec: Spec, settings: Settings) -> None:
    inputs, outputs = width(spec.inputs), width(spec.outputs)
    if settings.timing is None and not isinstance(spec, Traces):
        raise InputError("the cellular fabric needs a settling time. Pass --settle, such as 12.")
    if settings.timing and settings.timing.settle < 1:
        raise InputError("--settle 0 cannot work: every output is a register, and takes a cycle.")
    if settings.cells is not None and settings.cells < inputs + outputs:
        raise InputError(
            f"--cells {settings.cells} cannot work: the {inputs} inputs and the {outputs} outputs "
            "each take a cell."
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
    kept["preset"] = "thesis" if settings.scheme and settings.scheme.selection == "thesis" else None
    for name, value in given.items():
        if value != kept.get(name):
            raise InputError(
                f"a resumed run keeps its own {_flag(name)}. To change it, start a new run --from "
                "this one."
            )


def _flag(name: str) -> str:
    return "--from" if name == "start" else f"--{name.replace('_', '-')}"
