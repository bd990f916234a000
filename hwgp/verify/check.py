"""A circuit against any kind of spec."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from hwgp.circuit.circuit import Circuit
from hwgp.circuit.derivation import with_derivation
from hwgp.errors import InputError
from hwgp.files import PathLike
from hwgp.spec.bound import Bound
from hwgp.spec.ideals import bounded
from hwgp.spec.kinds import Spec, is_large, simplest
from hwgp.spec.readers.hdl import read_circuits
from hwgp.spec.table import Table
from hwgp.spec.traces import OWN_CYCLES, Traces
from hwgp.verify.accuracy import Errors
from hwgp.verify.coverage import unseen
from hwgp.verify.fillings import failing_fillings
from hwgp.verify.judge import judge
from hwgp.verify.proof import prove
from hwgp.verify.trial import Trial
from hwgp.verify.verdict import SIMULATORS, UNDECIDED, TooLargeError, Verdict


def check(
    circuit: Circuit | PathLike,
    spec: Spec,
    *,
    simulator: str = "reference",
    port: str | None = None,
    top: str | None = None,
    max_error: str | Mapping[str, float] | None = None,
    settle: int | None = None,
    hold: int | None = None,
    reset_each_case: bool = False,
) -> Verdict:
    """Simulate every row or trace, or go through every reachable state of a machine or a design.

    The circuit may be a path, also of a Verilog file with the module `top`. Another `simulator`,
    or the board at a serial `port`, must agree with the reference. Rows held out are scored, and do
    not decide whether the spec is met. The last options time a circuit with registers against a
    table.
    """
    if simulator not in SIMULATORS:
        raise InputError(f"the simulators are {', '.join(SIMULATORS)}, not {simulator!r}.")
    if max_error is not None:
        spec = bounded(spec, Bound.of(max_error))
    if port is not None:
        if simulator != "reference":
            raise InputError("--port and --simulator each name the second judge. Pass only one.")
        simulator = "board"
    circuits, source = (
        ([circuit], None) if isinstance(circuit, Circuit) else read_circuits(Path(circuit), top)
    )
    if port is not None and source:
        raise InputError("--port needs the circuit that was built, such as a run folder.")
    if is_large(spec) and not isinstance(circuit, Circuit):
        circuits = [with_derivation(one, Path(circuit)) for one in circuits]
    verdicts = [_by_reference(one, spec, settle, hold, reset_each_case) for one in circuits]
    verdict = min(verdicts, key=lambda verdict: verdict.met)
    if simulator == "reference" or (verdict.accuracy and not verdict.met):
        return verdict
    from hwgp.verify.simulators import simulated  # Most checks need none of what it loads.

    timing = {"settle": settle, "hold": hold, "reset_each_case": reset_each_case}
    other = simulated(simulator, circuits[0], source, spec, port, **timing)
    if other.failures or (other.undecided and not verdict.failures):
        return other
    return replace(verdict, simulator=simulator, sampled=other.sampled) if verdict.met else verdict


def _by_reference(
    circuit: Circuit, spec: Spec, settle: int | None, hold: int | None, reset_each_case: bool
) -> Verdict:
    spec = simplest(spec)
    if isinstance(spec, Table) and spec.bound:
        return Errors.of(circuit, spec).verdict()
    if isinstance(spec, Table):
        return judge(Trial(circuit, spec, settle, hold, reset_each_case))
    if settle is not None or hold is not None:
        raise InputError(OWN_CYCLES)
    if is_large(spec):
        from hwgp.verify.equivalence import equivalence  # Few checks need a solver.

        return equivalence(circuit, spec)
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
    except TooLargeError:
        return (
            verdict
            if verdict.failures
            else replace(verdict, evidence="not proved", undecided=UNDECIDED)
        )
    if not failures:
        return verdict
    rest = (failure._replace(sequence=()) for failure in failures[1:8])
    return replace(verdict, wrong_rows=len(failures), failures=(failures[0], *rest))
