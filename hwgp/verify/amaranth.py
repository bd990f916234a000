"""The component in Amaranth's simulator."""

from hwgp.circuit.circuit import Circuit
from hwgp.hardware.simulation import simulate
from hwgp.spec.kinds import Spec
from hwgp.verify.script import script_of
from hwgp.verify.verdict import Failure

_SECOND = 3_000_000  # In LUT evaluations.
_HURRIED_LUTS = 300  # Past this, merely building the simulation would delay a Ctrl-C.


def cycles_per_second(circuit: Circuit) -> int:
    """Roughly. The simulator goes over every LUT once for each level of logic."""
    pins = circuit.first_lut + len(circuit.drivers)
    return _SECOND // (circuit.size * (circuit.depth + 1) + 20 * pins + 200)


def second_opinion(circuit: Circuit, spec: Spec, hurried: bool) -> tuple[int, Failure | None]:
    """The rows or traces that there was time for, and the first failure."""
    if hurried and circuit.size > _HURRIED_LUTS:
        return 0, None
    script = script_of(circuit, spec, cycles_per_second(circuit) // (10 if hurried else 1))
    return len(script.rows), next(iter(script.failures(script.misses(simulate), 1)), None)
