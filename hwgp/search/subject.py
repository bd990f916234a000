"""What a run searches for: which method takes its spec, and how an individual becomes a circuit."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from hwgp.circuit.circuit import Circuit
from hwgp.search.fabric import realise
from hwgp.search.front import Individual
from hwgp.search.job import Method
from hwgp.search.sequential.core import Core, core_of_design
from hwgp.search.sequential.machine_core import MachineCore
from hwgp.search.sequential.replay import core_of_traces
from hwgp.search.settings import Settings
from hwgp.spec.independence import isolated
from hwgp.spec.kinds import Cases, Spec, simplest
from hwgp.spec.machine import Machine
from hwgp.spec.reference import Reference
from hwgp.spec.table import Table
from hwgp.spec.traces import Traces


class Subject(NamedTuple):
    method: Callable[[], Method]
    """Loading numba takes a while, so that waits until there is something to search."""
    realise: Callable[[Individual], Circuit]


def subject_of(spec: Spec, settings: Settings, model: Circuit | None) -> Subject:
    """`model` is a circuit that explains the spec's traces, if it has any."""
    match simplest(spec):
        case Machine() as machine:
            return of_core(MachineCore(machine, settings.recover, settings.start), settings)
        case Reference() as design:
            return of_core(core_of_design(design, settings.start), settings)
        case Traces() as traces if model:
            method, close = of_core(core_of_traces(traces, model), settings)
            return Subject(method, lambda one: replace(close(one), states=()))
        case cases:
            return _of_cases(cases, spec, settings)


def of_core(core: Core | MachineCore, settings: Settings, room: int | None = None) -> Subject:
    """A search whose first circuit would have more than `room` LUTs is refused."""

    def method() -> Method:
        from hwgp.search.guided.method import Guided
        from hwgp.search.guided.problem import Problem
        from hwgp.search.sequential.method import CodedGuided

        if isinstance(core, MachineCore):
            return CodedGuided(core, settings, room)
        return Guided(Problem(core.table, settings, core.barred, core.starts, room), cellular=False)

    return Subject(method, core.close)


def _of_cases(cases: Cases, spec: Spec, settings: Settings) -> Subject:
    if isinstance(cases, Table):
        cases = replace(cases, timing=settings.timing, scheme=settings.scheme)

    def method() -> Method:
        if isinstance(cases, Table) and settings.method == "guided":
            from hwgp.search.guided.method import Guided
            from hwgp.search.guided.problem import Problem

            if cases.bound:
                from hwgp.search.guided.approximate import Approximate

                return Approximate(Problem(cases, settings))
            guarded = settings.isolated and not settings.cellular
            table, barred = isolated(cases) if guarded else (cases, ())
            return Guided(Problem(table, settings, barred), settings.cellular)
        from hwgp.search.genetic.method import Genetic

        return Genetic(cases, settings)

    def circuit(one: Individual) -> Circuit:
        found = realise(one.genome, cases, settings)
        if isinstance(spec, Reference) and not found.registers:
            return replace(found, order=spec.circuit.order)
        return replace(found, domain=cases.clocking) if isinstance(cases, Traces) else found

    return Subject(method, circuit)
