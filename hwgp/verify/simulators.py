"""A verdict from another judge than the reference simulator."""

from dataclasses import replace
from functools import partial
from typing import Any

from hwgp.circuit.circuit import Circuit
from hwgp.export.verilog import to_verilog
from hwgp.export.verilog_names import module_name, pin_names
from hwgp.spec.kinds import Cases, Spec, is_large, simplest
from hwgp.spec.readers.hdl import Verilog, as_circuit, exported
from hwgp.spec.traces import Traces
from hwgp.verify import formal, outside
from hwgp.verify.accuracy import as_met
from hwgp.verify.equivalence import equivalence
from hwgp.verify.proof import prove
from hwgp.verify.script import script_of
from hwgp.verify.trial import Trial
from hwgp.verify.verdict import TooLargeError, Verdict

_AMARANTH_SECONDS = 60
_MOST_CYCLES, _MOST_BOARD_CYCLES = 1 << 21, 1 << 19
_MOST_FAILURES = 8


def simulated(
    simulator: str,
    circuit: Circuit,
    source: Verilog | None,
    spec: Spec,
    port: str | None = None,
    **timing: Any,
) -> Verdict:
    """What the simulator alone finds. `source` is the user's file, if the circuit came from one."""
    spec = as_met(circuit, simplest(spec))
    own = source or exported(to_verilog(circuit), module_name(circuit), pin_names(circuit))
    if simulator == "yosys":
        read = circuit if source else as_circuit(own, circuit)
        return _proved(replace(read, derivation=circuit.derivation), simplest(spec), timing)
    if port is not None:
        from hwgp.hardware.board.serial import run_on  # Amaranth takes a while to load.

        script = script_of(circuit, spec, _MOST_BOARD_CYCLES, **timing)
        misses = list(script.misses(partial(run_on, port)))
    elif simulator == "amaranth":
        from hwgp.hardware.simulation import simulate
        from hwgp.verify import amaranth

        most = _AMARANTH_SECONDS * amaranth.cycles_per_second(circuit)
        script = script_of(circuit, spec, most, **timing)
        misses = list(script.misses(simulate))
    else:
        script = script_of(circuit, spec, _MOST_CYCLES, foreign=bool(source), **timing)
        misses = list(outside.misses(simulator, script, own))
        if source and is_large(spec) and any(r.power_up is None for r in circuit.registers):
            misses = [miss for miss in misses if script.contradicts(miss)]
    return Verdict(
        evidence="a simulation" if port is None else "a run on the board",
        rows=len(script.rows),
        wrong_rows=len({miss.row for miss in misses}),
        failures=tuple(script.failures(misses, _MOST_FAILURES)),
        timing=script.trial.timing,
        unit="row"
        if script.trial.spec is simplest(spec) and not isinstance(spec, Traces)
        else "trace",
        simulator=simulator,
        sampled=not script.complete,
    )


def _proved(circuit: Circuit, spec: Spec, timing: dict[str, Any]) -> Verdict:
    verdict = Verdict("a formal proof", 1, 0, (), unit="proof", simulator="yosys")
    if is_large(spec):
        return replace(equivalence(circuit, spec), simulator="yosys")
    try:
        if isinstance(spec, Cases):
            failure = formal.refute_cases(Trial(circuit, spec, **timing))
        else:
            failure = formal.refute_proof(prove(circuit, spec))
    except TooLargeError:
        undecided = "this is too large for Yosys's solver. Another simulator can still check it."
        return replace(verdict, evidence="not proved", undecided=undecided)
    return replace(verdict, wrong_rows=1, failures=(failure,)) if failure else verdict
