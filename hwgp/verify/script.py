"""Any kind of spec as one sequence of cycles, for a simulator that takes a cycle at a time."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from random import Random
from typing import NamedTuple

import numpy as np

from hwgp.circuit.circuit import Circuit
from hwgp.circuit.ports import Port, packed, unpacked, width
from hwgp.spec.kinds import Cases, Spec, is_large, simplest
from hwgp.spec.planes import joined, unpack
from hwgp.spec.reference import Reference
from hwgp.spec.table import Frame
from hwgp.spec.traces import Traces
from hwgp.verify.accuracy import as_met
from hwgp.verify.judge import compare, wanted_bits
from hwgp.verify.proof import prove
from hwgp.verify.sampling import random_tour
from hwgp.verify.tour import tour
from hwgp.verify.trial import Trial
from hwgp.verify.verdict import Bits, Failure

_FEWEST_CASES = 8


class Beat(NamedTuple):
    """One cycle. The numbers have a bit for each bit of the ports, the first lowest."""

    row: int
    cycle: int
    stimulus: int
    wanted: int
    cared: int


class Miss(NamedTuple):
    row: int
    cycle: int
    outputs: Bits


class Script(NamedTuple):
    circuit: Circuit
    """As it was given."""
    trial: Trial
    """Its ports may be in another order, and include a design's reset."""
    rows: list[int]
    cycles: int
    """The most of any row."""
    complete: bool
    resets: bool
    """Whether each row begins with a cycle of reset."""
    power_cycles: bool
    """Whether each row needs a fresh copy of the circuit."""

    @property
    def inputs(self) -> tuple[Port, ...]:
        return self.trial.spec.inputs

    @property
    def outputs(self) -> tuple[Port, ...]:
        return self.trial.spec.outputs

    def cases(self) -> Iterator[list[Beat]]:
        spec, frames = self.trial.spec, self.trial.frames[: self.cycles]
        lengths = spec.samples.running.sum(axis=0).tolist() if isinstance(spec, Traces) else None
        numbers = {
            id(frame): [joined(side, spec.rows)[self.rows].tolist() for side in frame]
            for frame in {id(frame): frame for frame in frames}.values()
        }
        sides = [numbers[id(frame)] for frame in frames]
        for index, row in enumerate(self.rows):
            own = enumerate(sides[: max(lengths[row], 1)] if lengths else sides)
            yield [Beat(row, cycle, x[index], y[index], c[index]) for cycle, (x, y, c) in own]

    def misses(self, player: Callable[..., list[list[dict[str, int]]]]) -> Iterator[Miss]:
        """`player` is `simulation.simulate`, or one like it."""
        cases = list(self.cases())
        stimuli = ([unpacked(self.inputs, beat.stimulus) for beat in case] for case in cases)
        results = player(self.circuit, stimuli, self.resets, self.power_cycles)
        for case, cycles in zip(cases, results, strict=True):
            for beat, values in zip(case, cycles, strict=True):
                actual = packed(self.outputs, values)
                if (actual ^ beat.wanted) & beat.cared:
                    bits = [actual >> bit & 1 for bit in range(width(self.outputs))]
                    yield Miss(beat.row, beat.cycle, bits)

    def contradicts(self, miss: Miss) -> bool:
        """Whether it is more than an x, which a simulator may spread over a whole word."""
        wanted = wanted_bits(self.trial.frames[miss.cycle], miss.row)
        return any(pair in ((0, 1), (1, 0)) for pair in zip(wanted, miss.outputs, strict=True))

    def failures(self, misses: Iterable[Miss], most: int) -> list[Failure]:
        """The first of each row. The earliest come first, and have the shortest sequences."""
        firsts: dict[int, Miss] = {}
        for miss in misses:
            firsts.setdefault(miss.row, miss)
        chosen = sorted(firsts.values(), key=lambda miss: (miss.cycle, miss.row))[:most]
        found = (compare(self.trial, m.cycle, m.row, m.outputs, m is chosen[0]) for m in chosen)
        return list(filter(None, found))


def script_of(
    circuit: Circuit,
    spec: Spec,
    most_cycles: int,
    settle: int | None = None,
    hold: int | None = None,
    reset_each_case: bool = False,
    toured: int | None = None,
    foreign: bool = False,
) -> Script:
    """Every case, or a random choice that fits `most_cycles`. `toured` limits a tour further.

    A `foreign` circuit is no export of hwgp's, so a simulator may start it at anything.
    """
    spec, complete = as_met(circuit, simplest(spec)), True
    if isinstance(spec, Cases):
        filled = _filled(spec) if isinstance(spec, Traces) else spec
        trial = Trial(circuit, filled, settle, hold, reset_each_case)
    else:
        most = toured or most_cycles
        unfolded, traces, complete = (
            random_tour(circuit, spec, most, not foreign)
            if is_large(spec)
            else tour(prove(circuit, spec), most)
        )
        trial = Trial(unfolded, traces)
    shown = np.flatnonzero(unpack(trial.spec.shown, trial.spec.rows)).tolist()
    cycles = len(trial.frames) if trial.timing else min(len(trial.frames), max(most_cycles, 1))
    count = max(most_cycles // cycles, _FEWEST_CASES if cycles < 100 else 1)
    rows = shown
    if count < len(shown) and isinstance(spec, Cases):
        rows = sorted(Random(0).sample(shown, count))
    restarts = bool(circuit.registers) and not trial.from_any_state
    has_reset = [register.reset is not None for register in circuit.registers]
    design = isinstance(spec, Reference)
    # A cycle of reset also clocks the registers that have none, so a fresh copy avoids it.
    needed = all(has_reset) or any(r.power_up != r.after_reset for r in circuit.registers)
    return Script(
        circuit,
        trial,
        rows,
        cycles,
        complete=complete and (len(rows), cycles) == (len(shown), len(trial.frames)),
        resets=restarts and needed and not design,
        power_cycles=restarts and (design or not all(has_reset)),
    )


def _filled(traces: Traces) -> Traces:
    """With random values for the free inputs."""
    if not traces.free:
        return traces
    random, cycles = Random(0), []
    for (stimulus, wanted, cared), free in zip(traces.cycles, traces.free, strict=True):
        noise = (plane & random.getrandbits(traces.rows) for plane in free)
        cycles.append(
            Frame(tuple(a | b for a, b in zip(stimulus, noise, strict=True)), wanted, cared)
        )
    return replace(traces, cycles=tuple(cycles), free=())
