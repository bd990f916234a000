"""A circuit run on all the cases of a spec at once, cycle by cycle, in the reference simulator."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hwgp.circuit.align import align
from hwgp.circuit.circuit import Circuit
from hwgp.circuit.reference import Ternary, evaluate, evaluate_ternary
from hwgp.circuit.timing import Timing, overridden
from hwgp.errors import InputError
from hwgp.spec.kinds import Cases
from hwgp.spec.table import Frame
from hwgp.spec.traces import OWN_CYCLES, Traces


class Step(NamedTuple):
    frame: Frame
    state: Sequence[Ternary]
    outputs: Sequence[Ternary]

    @property
    def misses(self) -> list[int]:
        """For each output bit, the rows that care for it and in which it may be wrong."""
        sides = zip(self.outputs, self.frame.wanted, self.frame.cared, strict=True)
        return [(bit.low & wanted | bit.high & ~wanted) & cared for bit, wanted, cared in sides]


class Trial:
    """The options override the spec's timing, and that overrides the circuit's.

    The circuit's own header cannot excuse it from settling from any state.
    """

    def __init__(
        self,
        circuit: Circuit,
        spec: Cases,
        settle: int | None = None,
        hold: int | None = None,
        reset_each_case: bool = False,
    ) -> None:
        self.circuit, self.spec = align(circuit, spec.inputs, spec.outputs), spec
        self.timing: Timing | None = None
        if isinstance(spec, Traces):
            if settle is not None or hold is not None:
                raise InputError(OWN_CYCLES)
            if spec.registered and not all(map(circuit.is_steady, circuit.drivers)):
                raise InputError(
                    "these traces are compared after a clock: outputs must be registers."
                )
            self.frames = spec.cycles
        elif circuit.registers:
            own = circuit.timing and circuit.timing.from_any_state()
            self.timing = overridden(spec.timing or own, settle, hold, reset_each_case)
            if self.timing is None:
                raise InputError("this circuit has registers. Say when it must be right: --settle.")
            self.frames = spec.unrolled(self.timing)
        else:
            self.frames = spec.unrolled(Timing(0))

    @property
    def from_any_state(self) -> bool:
        return self.timing is not None and not self.timing.reset_each_case

    def steps(self) -> Iterator[Step]:
        circuit, rows = self.circuit, self.spec.rows
        every, outputs = (1 << rows) - 1, len(circuit.drivers)
        first = (None if self.from_any_state else r.after_reset for r in circuit.registers)
        state = [Ternary.filled(bit, every) for bit in first]
        for frame in self.frames:
            if circuit.registers:
                inputs = [Ternary(plane ^ every, plane) for plane in frame.stimulus]
                sinks = evaluate_ternary(circuit, inputs + state, rows)
            else:
                sinks = [Ternary(p ^ every, p) for p in evaluate(circuit, frame.stimulus, rows)]
            yield Step(frame, state, sinks[:outputs])
            state = sinks[outputs:]
