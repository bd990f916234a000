"""The command that repeats a run."""

import shlex

from hwgp.search.folder import SPEC, START
from hwgp.search.state import State
from hwgp.spec.kinds import Spec
from hwgp.spec.table import Table


def command_of(spec: Spec, state: State) -> str:
    """To be run in the folder, so that the page holds no path of this machine."""
    settings, timing = state.settings, state.settings.timing
    options: dict[str, object] = {"seed": settings.seed, "islands": settings.islands}
    options |= {"epochs": state.epochs, "max-depth": settings.max_depth, "cells": settings.cells}
    options |= {"from": settings.start and START, "recover": settings.recover or None}
    if state.accelerator:
        options["accelerator"] = "sim" if state.accelerator == "simulation" else "PORT"
    if settings.cellular:
        options["fabric"] = "cellular"
    elif settings.lut_size != 3:
        options["lut-size"] = settings.lut_size
    if settings.method != "guided":
        options["method"] = settings.method
    if not isinstance(spec, Table):  # A table's own file has the timing and the scheme.
        options |= {k.replace("_", "-"): v for k, v in vars(timing).items() if v} if timing else {}
        options["preset"] = settings.preset
    words = ["hwgp", "evolve", SPEC]
    for name, value in options.items():
        words += [] if value is None else [f"--{name}", *[str(value)] * (value is not True)]
    return shlex.join([*words, "-o", "again"])
