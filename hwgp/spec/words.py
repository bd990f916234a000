"""A spec, put into words."""

from hwgp.spec.kinds import Spec
from hwgp.spec.machine import Machine
from hwgp.spec.reference import Reference
from hwgp.spec.traces import Traces
from hwgp.words import count


def spec_line(spec: Spec) -> str:
    inputs, outputs = (", ".join(map(str, side)) for side in (spec.inputs, spec.outputs))
    return f"{spec.name}: {inputs or 'no inputs'} -> {outputs}; {_extent(spec)}"


def _extent(spec: Spec) -> str:
    if isinstance(spec, Machine):
        idle = len(spec.states) - len(spec.reachable)
        unreachable = f", {idle:,} of them unreachable" * bool(idle)
        return f"{count(len(spec.states), 'state')}{unreachable}, from {spec.states[0].name}"
    if isinstance(spec, Reference):
        pins = " and ".join(spec.circuit.clock_pins)
        return count(len(spec.circuit.registers), "register") + f" on {pins}" * bool(pins)
    if isinstance(spec, Traces):
        longest = "up to " * (spec.rows > 1) + count(len(spec.cycles), "cycle")
        return f"{count(spec.rows, 'trace')} of {longest}"
    hidden = f", {spec.hidden.bit_count():,} more held out" if spec.hidden else ""
    return count(spec.shown.bit_count(), "row") + hidden
