"""From the search's genomes to checked circuits."""

from dataclasses import replace
from pathlib import Path

from hwgp.circuit.circuit import Circuit
from hwgp.export.polarity import push_inverters
from hwgp.search.front import Front
from hwgp.search.result import Result
from hwgp.search.state import State
from hwgp.spec.kinds import Spec, is_large, simplest
from hwgp.spec.reference import Reference
from hwgp.spec.table import Table
from hwgp.spec.traces import Traces
from hwgp.verify.amaranth import second_opinion
from hwgp.verify.check import check
from hwgp.verify.verdict import Failure

_QUICK_FRONT = 1500  # LUTs in all.
_QUICK_PROOF = 1 << 17  # Transitions.


def finalists(spec: Spec, state: State, interrupted: bool) -> Front:
    """An interrupted run has a second to end in, so it leaves a large front for the resume."""
    hurried = interrupted and sum(one.luts for one in state.front) > _QUICK_FRONT
    slow = isinstance(spec, Reference) and spec.circuit.registers and spec.table.rows > _QUICK_PROOF
    alike = state.settings.cellular  # Every vector has the depth 1.
    return (state.best,) if hurried or slow or alike else state.front


def conclude(
    spec: Spec, found: list[Circuit], state: State, folder: Path | None, interrupted: bool
) -> Result:
    settings = state.settings

    # Tidying may still remove a LUT or a level, so the circuits are ranked afresh.
    def cost(circuit: Circuit) -> tuple[int, int]:
        registers = len(circuit.registers)
        return circuit.size + registers * isinstance(spec, Traces), registers

    front: list[Circuit] = []
    circuits = (push_inverters(one)[0] for one in found)
    for other in sorted(circuits, key=lambda c: (c.depth, cost(c))):
        if not front or cost(other) < cost(front[-1]):
            front.append(other)
    circuit = next(filter(settings.allows, reversed(front)), front[0])

    # A circuit that is merely too deep computes the table, but a vector that is too slow does not.
    claimed = not (state.shortfall if settings.cellular else state.best.misses)
    spec = simplest(spec)
    if isinstance(spec, Table):
        spec = replace(spec, timing=settings.timing)
    verdicts = {other: check(other, spec) for other in front}
    for other, verdict in verdicts.items() if claimed else ():
        _require_correct(other, verdict.failure, "the reference simulator")
        if is_large(spec):
            _require_correct(other, verdict.undecided, "its proof")
        if settings.recover and verdict.lockup:
            _require_correct(other, verdict.lockup.example, "recovering from an unused code")
    rows, failure = 0, None
    if verdicts[circuit].met:
        rows, failure = second_opinion(circuit, spec, hurried=interrupted)
    _require_correct(circuit, failure, "Amaranth's simulator")
    return Result(
        circuit=circuit,
        front=tuple(other for other in front if verdicts[other].met),
        verdict=verdicts[circuit],
        amaranth_rows=rows,
        settings=settings,
        epochs=state.epochs,
        moves=state.moves,
        generations=getattr(state.islands[0], "generation", 0) or None,
        search_seconds=state.seconds,
        history=state.history,
        events=state.events,
        folder=folder,
        interrupted=interrupted,
        held_back=state.held_back,
        accelerator=state.accelerator,
    )


def _require_correct(circuit: Circuit, failure: Failure | str | None, judge: str) -> None:
    if failure:
        raise RuntimeError(
            f"A fault in hwgp: the search's {circuit.name} fails in {judge}: {failure}. "
            "No circuit was written. Please report this, with the run folder."
        )
