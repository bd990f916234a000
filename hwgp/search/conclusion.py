"""From the search's genomes to checked circuits."""

from pathlib import Path

from hwgp.circuit.circuit import Circuit
from hwgp.search.front import best, merge
from hwgp.search.genome import to_circuit, to_individual
from hwgp.search.result import Result
from hwgp.search.state import State
from hwgp.spec.table import Table
from hwgp.verify import amaranth
from hwgp.verify.verdict import Failure, check

_QUICK_FRONT = 1500  # LUTs in all.


def conclude(table: Table, state: State, folder: Path | None, interrupted: bool) -> Result:
    """An interrupted run has a second to do this in, so it leaves a large front for the resume."""
    settings, individuals = state.settings, state.front
    if interrupted and sum(one.luts for one in individuals) > _QUICK_FRONT:
        individuals = (state.best,)
    # Tidying may still remove a LUT or a level, so the circuits are ranked afresh.
    tidied = [to_circuit(one.genome, table) for one in individuals]
    circuits = {circuit.depth: circuit for circuit in sorted(tidied, key=lambda c: -c.size)}
    front = merge(map(to_individual, circuits.values()))
    circuit = circuits[best(front, settings.max_depth).depth]

    verdicts = {other: check(other, table) for other in circuits.values()}
    for other, verdict in verdicts.items():
        _require_correct(other, verdict.failure, "the reference simulator")
    rows = amaranth.sample(circuit, table, hurried=interrupted)
    _require_correct(circuit, amaranth.first_failure(circuit, table, rows), "Amaranth's simulator")
    return Result(
        circuit=circuit,
        front=tuple(circuits[one.depth] for one in front),
        verdict=verdicts[circuit],
        amaranth_rows=len(rows),
        settings=settings,
        epochs=state.epochs,
        moves=state.moves,
        search_seconds=state.seconds,
        history=state.history,
        folder=folder,
        interrupted=interrupted,
    )


def _require_correct(circuit: Circuit, failure: Failure | None, judge: str) -> None:
    if failure:
        raise RuntimeError(
            f"A fault in hwgp: the search's {circuit.name} fails in {judge}: {failure}. "
            "No circuit was written. Please report this, with the run folder."
        )
