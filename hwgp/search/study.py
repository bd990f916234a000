"""Finding a first circuit that explains some traces, and how well it foretells others.

Each kind of model is fitted without some of the traces and the tails of the rest, and briefly
evolved. The one that does best on what it has not seen is kept, or fitted again on everything.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from random import Random
from typing import NamedTuple

import numpy as np

from hwgp.circuit.circuit import Circuit, Register
from hwgp.circuit.ports import width
from hwgp.circuit.reference import evaluate
from hwgp.circuit.registers import sources
from hwgp.errors import InputError
from hwgp.search.islands import Threads, run_epochs
from hwgp.search.sequential.core import Core
from hwgp.search.sequential.history import history_cores
from hwgp.search.sequential.linear import linear_models
from hwgp.search.sequential.machine_core import MachineCore
from hwgp.search.sequential.prefix_tree import learn_machine
from hwgp.search.settings import Limits, Settings
from hwgp.search.state import State
from hwgp.search.subject import of_core
from hwgp.spec.table import MAX_INPUTS, MAX_OUTPUTS, union
from hwgp.spec.traces import MAX_SAMPLES, Samples, Traces, from_samples
from hwgp.verify.check import check
from hwgp.verify.trial import Trial
from hwgp.verify.verdict import Failure, HeldBack, Holdout

_WHOLE, _TAILS = 8, 4  # One trace in so many is held back; and of one in so many, that share.
_LEAST_TAIL = 4
_EPOCHS = 10
_LINEAR_FAVOUR, _FORECAST = 1.5, 1024  # The size that a linear model may have, and cycles.
_FILLINGS, _ROUNDS = 4, 6  # Of free inputs: random ones at first, and then rounds of failing ones.


class Study(NamedTuple):
    model: Circuit
    held_back: HeldBack


def study(traces: Traces, settings: Settings, jobs: int, on_compile: Callable[[], None]) -> Study:
    fitter = _Fitter(traces, Settings(settings.seed, 2, settings.lut_size), jobs, on_compile)
    shown, *hidden = _split(traces)
    model = next(iter(fitter.models(_filled(shown))), None)
    right = traces.shown & ~_wrong(model, traces) if model else 0
    held_back = HeldBack(*(Holdout((h & right).bit_count(), h.bit_count()) for h in hidden))
    start, examples = settings.start, _filled(traces)
    own = [c for c in [start and _dressed(start, traces)] if c and _fits(c) and check(c, traces)]
    candidates = [model, *own] if model else own
    for refits_left in range(_ROUNDS if traces.free else 1, -1, -1):
        verdicts = {candidate: check(candidate, traces) for candidate in candidates}
        if model := next((c for c, verdict in verdicts.items() if verdict.met), None):
            return Study(min([model, *own], key=_rank), held_back)
        if refits_left:
            examples = _extended(examples, traces, [v.failure for v in verdicts.values()])
            candidates = fitter.models(examples)
    raise InputError(
        "no small circuit was found that explains these traces. Is an input missing from them? "
        "Otherwise give more traces, or fewer don't-cares among their inputs."
    )


class _Fitter(NamedTuple):
    traces: Traces
    settings: Settings
    jobs: int
    on_compile: Callable[[], None]

    def models(self, examples: Traces) -> list[Circuit]:
        """Circuits that explain the examples. First those that get the most traces right."""
        linear = [m for m in linear_models(examples) if _fits(m) and not _wrong(m, examples)]
        found = list(linear)
        kinds = (True, False) if examples.inputs else (True,)
        for moore in kinds:
            # A path from an input is a last resort.
            if moore or not any(self.order(model)[:2] == (0, False) for model in found):
                cores = [*history_cores(examples, moore), *_machine_cores(examples, moore, False)]
                for core in sorted(cores, key=lambda core: core.table.rows):
                    found += self.evolved(core, found)
        for moore in reversed(kinds):
            if all(_wrong(model, self.traces) for model in found):
                for core in _machine_cores(examples, moore, True):
                    found += self.evolved(core, found)
        found.sort(key=self.order)
        # A small machine can replay the start of an LFSR's sequence, but cannot go on with it.
        for model in sorted(linear, key=self.order)[:1]:
            (*merits, size), (*best, least) = self.order(model), self.order(found[0])
            if merits == best and size <= _LINEAR_FAVOUR * least and _differ(model, found[0]):
                return [model, *found]
        return found

    def order(self, model: Circuit) -> tuple[int, int, int]:
        return _wrong(model, self.traces).bit_count(), *_rank(model)

    def evolved(self, core: Core | MachineCore, rivals: list[Circuit]) -> list[Circuit]:
        sizes = [_rank(model)[1] for model in rivals if not _wrong(model, self.traces)]
        # One that begins far larger than a right one ends is only memorising.
        subject = of_core(core, self.settings, 100 + 10 * min(sizes) if sizes else None)
        method = subject.method()
        method.prepare(self.on_compile)
        state = State(self.settings, (None, None), (None, None), limits=Limits(epochs=_EPOCHS))
        with suppress(InputError):  # It has no first circuit within the room.
            *_, state = run_epochs(method, state, Threads(method, state, self.jobs))
            return [subject.realise(state.best)]
        return []


def _machine_cores(traces: Traces, moore: bool, thorough: bool) -> list[Core | MachineCore]:
    machine = learn_machine(traces, moore, thorough)
    return [MachineCore(machine, learnt=True, domain=traces.clocking)] if machine else []


def _split(traces: Traces) -> tuple[Traces, int, int]:
    """The traces to learn from; and those that were held back, and that lost their tails."""
    samples = traces.samples
    cared, whole, tails = samples.cared.copy(), 0, 0
    for trace, length in enumerate(samples.running.sum(axis=0).tolist()):
        if trace % _WHOLE == _WHOLE - 1:
            cared[:, :, trace], whole = False, whole | 1 << trace
        elif trace % _TAILS == 0 and length >= _TAILS * _LEAST_TAIL:
            cared[length - length // _TAILS :, :, trace], tails = False, tails | 1 << trace
    return (
        (_with(traces, samples._replace(cared=cared)), whole, tails)
        if cared.any()
        else (traces, 0, 0)
    )


def _with(traces: Traces, samples: Samples) -> Traces:
    return from_samples(traces.name, traces.inputs, traces.outputs, samples, traces.domain)


def _filled(traces: Traces) -> Traces:
    """Several copies of each trace, with random values for its free inputs."""
    if not traces.free:
        return traces
    copies = max(1, min(_FILLINGS, MAX_SAMPLES // 2 // (traces.rows * len(traces.cycles))))
    stimulus, free, wanted, cared = (np.tile(side, copies) for side in traces.samples)
    noise = np.frombuffer(Random(0).randbytes(free.size), np.uint8).reshape(free.shape) < 128
    return _with(traces, Samples(stimulus | free & noise, free & False, wanted, cared))


def _extended(examples: Traces, traces: Traces, failures: list[Failure | None]) -> Traces:
    """With the values of free inputs that circuits failed on."""
    parts = [examples.samples]
    for failure in failures if traces.free else ():
        if failure:
            stimulus, free, wanted, cared = (s[:, :, [failure.trace or 0]] for s in traces.samples)
            for cycle, values in enumerate(failure.sequence):
                stimulus[cycle, :, 0] = [b for p in traces.inputs for b in p.bits(values[p.name])]
            parts.append(Samples(stimulus, free & False, wanted, cared))
    return _with(
        traces, Samples(*(np.concatenate(side, axis=2) for side in zip(*parts, strict=True)))
    )


@lru_cache(maxsize=32)
def _wrong(circuit: Circuit, traces: Traces) -> int:
    return union(miss for step in Trial(circuit, traces).steps() for miss in step.misses)


def _differ(one: Circuit, other: Circuit) -> bool:
    """On random inputs, for longer than traces usually are."""
    random, cases, outputs = Random(0), 64, len(one.drivers)
    states = [[(r.after_reset or 0) * (2**cases - 1) for r in c.registers] for c in (one, other)]
    for _ in range(_FORECAST):
        stimulus = [random.getrandbits(cases) for _ in range(width(one.inputs))]
        ours, theirs = (
            evaluate(c, stimulus + s, cases) for c, s in zip((one, other), states, strict=True)
        )
        if ours[:outputs] != theirs[:outputs]:
            return True
        states = [ours[outputs:], theirs[outputs:]]
    return False


def _fits(circuit: Circuit) -> bool:
    inputs, registers = width(circuit.inputs), len(circuit.registers)
    return inputs + registers <= MAX_INPUTS and len(circuit.drivers) + registers <= MAX_OUTPUTS


def _dressed(start: Circuit, traces: Traces) -> Circuit:
    """With the clock and reset of a circuit for traces."""
    values = [(r.source, r.after_reset or 0, r.after_reset or 0) for r in start.registers]
    registers = tuple(Register(*fields) for fields in values)
    logic = start.luts, start.drivers, registers
    return Circuit(traces.name, start.inputs, start.outputs, *logic, traces.clocking)


def _rank(circuit: Circuit) -> tuple[int, int]:
    """No path from an input to an output, if the traces can be explained without; then size."""
    paths, inputs = sources(circuit), (1 << width(circuit.inputs)) - 1
    direct = any(paths[driver] & inputs for driver in circuit.drivers)
    return direct, circuit.size + len(circuit.registers)
