"""From a user's options and a spec to a run's settings."""

from dataclasses import replace
from typing import Any

from hwgp.circuit.ports import width
from hwgp.circuit.timing import Timing, overridden
from hwgp.errors import InputError
from hwgp.search.settings import Settings
from hwgp.spec.scheme import THESIS, Scheme
from hwgp.spec.traces import Spec, Traces

_TIMING = ("settle", "hold", "reset_each_case")


def configure(spec: Spec, given: dict[str, Any]) -> Settings:
    """`given` holds only the options that the user set. They override the spec's."""
    options = dict(given)
    scheme = options.setdefault("scheme", spec.scheme)
    if preset := options.pop("preset", None):
        if preset != "thesis":
            raise InputError(f"the only preset is thesis, not {preset!r}.")
        population = scheme.population if scheme and scheme.population > 1 else THESIS.population
        options["scheme"] = scheme = replace(THESIS, population=population)
        options = {"islands": 8, "reset_each_case": True} | options

    traces, start = isinstance(spec, Traces), options.get("start")
    clocked = (
        traces
        or bool(spec.timing and spec.timing.reset_each_case)
        or bool(start and start.registers)
    )
    asks = [name for name in (*_TIMING, "cells") if name in options]
    options.setdefault("fabric", "cellular" if clocked or asks else "lut")
    options.setdefault("method", "genetic" if traces or scheme else "guided")
    timing = [options.pop(name, None) for name in _TIMING]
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
        raise InputError("traces set their own cycles, so --settle and --hold do not apply.")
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


def require_unchanged(spec: Spec, given: dict[str, Any], settings: Settings) -> None:
    """A resumed run keeps its settings, so the options and the spec may only repeat them."""
    kept = vars(settings) | (vars(settings.timing) if settings.timing else {})
    kept["preset"] = "thesis" if settings.scheme and settings.scheme.selection == "thesis" else None
    asked = dict(given)
    if spec.timing and settings.timing:
        asked = {"settle": spec.timing.settle, "hold": spec.timing.hold} | asked
    for name, value in asked.items():
        if value != kept.get(name):
            raise InputError(
                f"a resumed run keeps its own {_flag(name)}. To change it, start a new run --from "
                "this one."
            )


def _flag(name: str) -> str:
    return "--from" if name == "start" else f"--{name.replace('_', '-')}"
