"""The kinds of spec."""

from typing import TypeAlias, TypeGuard

from hwgp.spec.machine import Machine
from hwgp.spec.reference import Reference
from hwgp.spec.table import Table
from hwgp.spec.traces import Traces

Cases: TypeAlias = Table | Traces  # Those that list what is to be simulated.
Spec: TypeAlias = Cases | Machine | Reference


def simplest(spec: Spec) -> Spec:
    """A small reference without registers as the table that it is."""
    if isinstance(spec, Reference) and not (spec.circuit.registers or spec.large):
        return spec.table
    return spec


def is_large(spec: Spec) -> TypeGuard[Reference]:
    return isinstance(spec, Reference) and spec.large
