"""From the search's genomes to checked circuits."""

from pathlib import Path

from hwgp.circuit.circuit import Circuit
from hwgp.search.fabric import realise
from hwgp.search.result import Result
from hwgp.search.state import State
from hwgp.spec.traces import Spec
from hwgp.verify import amaranth
from hwgp.verify.trial import Trial
from hwgp.verify.verdict import Failure, judge

_QUICK_FRONT = 1500  # LUTs in all.


def conclude(spec: Spec, state: State, folder: Path | None, interrupted: bool) -> Result:
    """An interrupted run has a second to do this in, so it leaves a large front for the resume."""
    settings, individuals = state.settings, state.front
    hurried = interrupted and sum(one.luts for one in individuals) > _QUICK_FRONT
    if hurried or settings.cellular:  # Every vector has the depth 1.
        individuals = (state.best,)
    # Tidying may still remove a LUT or a level, so the circuits are ranked afresh.
    front: list[Circuit] = []
    circuits = (realise(one.genome, spec, settings) for one in individuals)
    for other in sorted(circuits, key=lambda circuit: (circuit.depth, circuit.size)):
        if not front or other.size < front[-1].size:
            front.append(other)
    circuit = next(filter(settings.allows, reversed(front)), front[0])

    # A circuit that is merely too deep computes the table, but a vector that is too slow does not.
    claimed = not (state.shortfall if settings.cellular else state.best.misses)
    verdicts = {other: judge(Trial(other, spec)) for other in front}
    for other, verdict in verdicts.items() if claimed else ():
        _require_correct(other, verdict.failure, "the reference simulator")
    trial = Trial(circuit, spec)
    rows = amaranth.sample(trial, hurried=interrupted) if verdicts[circuit].met else []
    _require_correct(circuit, amaranth.first_failure(trial, rows), "Amaranth's simulator")
    return Result(
        circuit=circuit,
        front=tuple(other for other in front if verdicts[other].met),
        verdict=verdicts[circuit],
        amaranth_rows=len(rows),
        settings=settings,
        epochs=state.epochs,
        moves=state.moves,
        generations=getattr(state.islands[0], "generation", 0) or None,
        search_seconds=state.seconds,
        history=state.history,
        events=state.events,
        folder=folder,
        interrupted=interrupted,
    )


def _require_correct(circuit: Circuit, failure: Failure | None, judge: str) -> None:
    if failure:
        raise RuntimeError(
            f"A fault in hwgp: the search's {circuit.name} fails in {judge}: {failure}. "
            "No circuit was written. Please report this, with the run folder."
        )
