"""A circuit against any kind of spec."""

from dataclasses import replace

from hwgp.circuit.circuit import Circuit
from hwgp.errors import InputError
from hwgp.spec.kinds import Spec, simplest
from hwgp.spec.table import Table
from hwgp.spec.traces import OWN_CYCLES, Traces
from hwgp.verify.coverage import unseen
from hwgp.verify.fillings import TooManyStatesError, failing_fillings
from hwgp.verify.judge import judge
from hwgp.verify.proof import prove
from hwgp.verify.trial import Trial
from hwgp.verify.verdict import UNDECIDED, Verdict


def check(
    circuit: Circuit,
    spec: Spec,
    *,
    settle: int | None = None,
    hold: int | None = None,
    reset_each_case: bool = False,
) -> Verdict:
    """Simulate every row or trace, or go through every reachable state of a machine or a design.

    Rows held out are scored, and do not decide whether the spec is met. The options time a circuit
    with registers against a table.
    """
    spec = simplest(spec)
    if isinstance(spec, Table):
        return judge(Trial(circuit, spec, settle, hold, reset_each_case))
    if settle is not None or hold is not None:
        raise InputError(OWN_CYCLES)
    if not isinstance(spec, Traces):
        return prove(circuit, spec).verdict()
    trial = Trial(circuit, spec)
    verdict = judge(trial)
    if spec.free:
        verdict = _with_fillings(verdict, trial.circuit, spec)
    return replace(verdict, unseen=unseen(trial, spec)) if verdict.met else verdict


def _with_fillings(verdict: Verdict, circuit: Circuit, traces: Traces) -> Verdict:
    try:
        failures = sorted(failing_fillings(circuit, traces), key=lambda one: one.cycle or 0)
    except TooManyStatesError:
        return (
            verdict
            if verdict.failures
            else replace(verdict, evidence="not proved", undecided=UNDECIDED)
        )
    if not failures:
        return verdict
    rest = (failure._replace(sequence=()) for failure in failures[1:8])
    return replace(verdict, wrong_rows=len(failures), failures=(failures[0], *rest))
