"""The kinds of spec."""

from typing import TypeAlias

from hwgp.spec.machine import Machine
from hwgp.spec.reference import Reference
from hwgp.spec.table import Table
from hwgp.spec.traces import Traces

Cases: TypeAlias = Table | Traces  # Those that list what is to be simulated.
Spec: TypeAlias = Cases | Machine | Reference


def simplest(spec: Spec) -> Spec:
    """A reference without registers as the table that it is."""
    return spec.table if isinstance(spec, Reference) and not spec.circuit.registers else spec
