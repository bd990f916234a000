"""Evolve the smallest circuit of LUTs that meets a spec, check it, and export it."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from hwgp.circuit.circuit import Circuit, ClockDomain, Lut, Register
    from hwgp.circuit.file import load_circuit, save_circuit
    from hwgp.circuit.ports import Port
    from hwgp.circuit.reference import Simulator
    from hwgp.circuit.timing import Timing
    from hwgp.errors import InputError
    from hwgp.export.equations import explain
    from hwgp.formats import to_text
    from hwgp.hardware.board.build import Build, build
    from hwgp.hardware.component import Component
    from hwgp.report.page import write_report
    from hwgp.search.controller import Trained, evolve_controller
    from hwgp.search.evolve import evolve
    from hwgp.search.result import Interrupted, Progress, Result
    from hwgp.search.sweep import Point, sweep
    from hwgp.spec.machine import Machine
    from hwgp.spec.readers import load_spec
    from hwgp.spec.reference import Reference
    from hwgp.spec.scheme import Scheme
    from hwgp.spec.table import Table
    from hwgp.spec.traces import Traces
    from hwgp.spec.world import World
    from hwgp.system.make import make
    from hwgp.system.outcome import Made
    from hwgp.verify.check import check
    from hwgp.verify.cycle_table import step_view, waveform
    from hwgp.verify.verdict import Verdict

__version__ = "0.3.0"

__all__ = [
    "Build",
    "Circuit",
    "ClockDomain",
    "Component",
    "InputError",
    "Interrupted",
    "Lut",
    "Machine",
    "Made",
    "Point",
    "Port",
    "Progress",
    "Reference",
    "Register",
    "Result",
    "Scheme",
    "Simulator",
    "Table",
    "Timing",
    "Traces",
    "Trained",
    "Verdict",
    "World",
    "build",
    "check",
    "evolve",
    "evolve_controller",
    "explain",
    "load_circuit",
    "load_spec",
    "make",
    "save_circuit",
    "step_view",
    "sweep",
    "to_text",
    "waveform",
    "write_report",
]

# Imported on first use: most jobs need neither numba nor Amaranth.
_HOMES = {
    "circuit.circuit": ("Circuit", "ClockDomain", "Lut", "Register"),
    "circuit.file": ("load_circuit", "save_circuit"),
    "circuit.ports": ("Port",),
    "circuit.reference": ("Simulator",),
    "circuit.timing": ("Timing",),
    "errors": ("InputError",),
    "export.equations": ("explain",),
    "formats": ("to_text",),
    "hardware.board.build": ("Build", "build"),
    "hardware.component": ("Component",),
    "report.page": ("write_report",),
    "search.controller": ("Trained", "evolve_controller"),
    "spec.world": ("World",),
    "search.evolve": ("evolve",),
    "search.result": ("Interrupted", "Progress", "Result"),
    "search.sweep": ("Point", "sweep"),
    "spec.machine": ("Machine",),
    "spec.readers": ("load_spec",),
    "spec.reference": ("Reference",),
    "spec.scheme": ("Scheme",),
    "spec.table": ("Table",),
    "spec.traces": ("Traces",),
    "system.make": ("make",),
    "system.outcome": ("Made",),
    "verify.check": ("check",),
    "verify.cycle_table": ("step_view", "waveform"),
    "verify.verdict": ("Verdict",),
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for home, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"hwgp.{home}"), name)
        raise AttributeError(f"module 'hwgp' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
