"""The component in Amaranth's simulator."""

from collections.abc import Iterator

from hwgp.circuit.circuit import Circuit
from hwgp.circuit.ports import packed, unpacked, width
from hwgp.hardware.simulation import simulate
from hwgp.spec.kinds import Spec
from hwgp.verify.script import Miss, Script, script_of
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
    return len(script.rows), next(iter(script.failures(misses(script), 1)), None)


def misses(script: Script) -> Iterator[Miss]:
    cases = list(script.cases())
    stimuli = ([unpacked(script.inputs, beat.stimulus) for beat in case] for case in cases)
    results = simulate(script.circuit, stimuli, script.resets, script.power_cycles)
    for case, cycles in zip(cases, results, strict=True):
        for beat, values in zip(case, cycles, strict=True):
            actual = packed(script.outputs, values)
            if (actual ^ beat.wanted) & beat.cared:
                bits = [actual >> bit & 1 for bit in range(width(script.outputs))]
                yield Miss(beat.row, beat.cycle, bits)
