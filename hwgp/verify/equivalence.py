"""The proof that a circuit is a large design: a solver compares the logic between the registers.

The claim is that each of the circuit's registers equals its twin in the design, or else keeps its
power-up value. If that implies equal outputs, and the same claim a cycle later, it always holds.
"""

from collections.abc import Iterable, Sized
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from typing import NamedTuple

from hwgp.circuit.builder import AND, FALSE, XOR, Literal
from hwgp.circuit.circuit import Circuit
from hwgp.circuit.ports import by_port, width
from hwgp.circuit.registers import sweep_registers
from hwgp.errors import InputError
from hwgp.spec.reference import Reference
from hwgp.verify.judge import judge
from hwgp.verify.miter import Miter, by_sweeping
from hwgp.verify.pairing import identifiers, pairs
from hwgp.verify.proof import unfolded
from hwgp.verify.replay import replay
from hwgp.verify.sampling import random_tour
from hwgp.verify.trial import Trial
from hwgp.verify.verdict import Failure, TooLargeError, Verdict, wrong_port

SECONDS = 60  # For the solver.
_SIMULATED_CYCLES, _SIMULATED_TRACES = 1 << 18, 1024
_GAVE_UP = f"no mismatch was found, and the solver had no answer within {SECONDS} s."
_IN_SOME_STATE = (
    "{} differs in some state, though in none that a simulation reached. This proof needs the "
    "registers to have the design's names, power-up values and meanings."
)


class _Difference(NamedTuple):
    where: str
    failure: Failure | None
    """If no registers are in play, so that it is sure to happen."""


def equivalence(circuit: Circuit, spec: Reference) -> Verdict:
    evidence = "every reachable state" if spec.circuit.registers else "every input"
    verdict = Verdict(evidence, 1, 0, (), unit="proof")
    try:
        if derived(circuit, spec) or not (found := _difference(circuit, spec, SECONDS)):
            return verdict
        if found.failure:
            return replace(verdict, wrong_rows=1, failures=(found.failure,))
        undecided = _IN_SOME_STATE.format(found.where)
    except TooLargeError:
        undecided = _GAVE_UP
    own, traces, _ = random_tour(circuit, spec, _SIMULATED_CYCLES, False, _SIMULATED_TRACES)
    if failure := judge(Trial(own, traces)).failure:
        return replace(verdict, wrong_rows=1, failures=(failure._replace(trace=None),))
    return replace(verdict, evidence="not proved", undecided=undecided)


def is_proved(circuit: Circuit, spec: Reference, seconds: int = SECONDS) -> bool:
    try:
        return not _difference(circuit, spec, seconds)
    except (TooLargeError, InputError):
        return False


def derived(circuit: Circuit, spec: Reference) -> Circuit | None:
    """The end of its derivation, if that is proved to be both the circuit and the design.

    An evolved circuit may share too little with the design for a solver, but its start does not.
    """
    if not (circuit.derivation and is_proved(circuit.derivation.start, spec)):
        return None
    end = replay(circuit.derivation)
    return end if end and is_proved(circuit, Reference(end)) else None


def _difference(circuit: Circuit, spec: Reference, seconds: int) -> _Difference | None:
    if sorted(identifiers(circuit)) != sorted(identifiers(spec.circuit)):
        circuit, spec = (
            sweep_registers(circuit),
            replace(spec, circuit=sweep_registers(spec.circuit)),
        )
    own, design, free = unfolded(circuit, spec)
    miter, outputs = Miter(), len(design.drivers)
    inputs, state = miter.variables(width(design.inputs)), miter.variables(len(design.registers))

    def sinks(one: Circuit, known: dict[int, Literal]) -> list[Literal]:
        values = [
            known[r] if r in known else miter.variables(1)[0] for r in range(len(one.registers))
        ]
        signals = miter.copy(one, inputs + values)
        return [signals[sink] for sink in one.sinks]

    def twins(one: Circuit, values: list[Literal]) -> dict[int, Literal]:
        return {index: values[twin] for index, twin in pairs(one, design).items()}

    constants = {i: r.power_up for i, r in enumerate(own.registers) if r.power_up is not None}
    wanted = sinks(design, dict(enumerate(state)))
    actual, after = sinks(own, constants | twins(own, state)), twins(own, wanted[outputs:])
    loose = [FALSE] * outputs
    if free:  # It keeps the registers that the design may have lost.
        held = dict(zip(design.register_names, state, strict=False))
        shared = {r: held[name] for r, name in enumerate(free.register_names) if name in held}
        loose = sinks(free, shared)[:outputs]
    sides = zip(actual, wanted, loose, strict=False)
    bad = [miter.lut(AND, miter.lut(XOR, a, b), idle ^ 1) for a, b, idle in sides]
    claims = constants | after
    broken = [miter.lut(XOR, actual[outputs + r], value) for r, value in claims.items()]
    groups = actual[:outputs], wanted[:outputs], loose, broken, inputs
    solver = partial(by_sweeping, seconds=seconds)
    if (values := miter.witness(miter.any(bad + broken), [*chain(*groups)], solver)) is None:
        return None
    ours, theirs, idle, wrong, bits = _regrouped(values, groups)
    cared = [None if skip else bit for bit, skip in zip(theirs, idle, strict=True)]
    if not (port := wrong_port(design.outputs, cared, ours)):
        register = list(claims)[wrong.index(1)]
        return _Difference(f"the next value of {identifiers(own)[register]}", None)
    given = {one.name: one.value(own) for one, own in by_port(design.inputs, bits)}
    return _Difference(port[0], None if own.registers or state else Failure(given, *port))


def _regrouped(values: list[int], groups: Iterable[Sized]) -> list[list[int]]:
    rest = iter(values)
    return [list(islice(rest, len(group))) for group in groups]
