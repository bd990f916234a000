"""The proof that a circuit is a large design: a solver compares the logic between the registers.

Registers of one name and one power-up value are paired. If the outputs and the pairs' next values
agree whenever the pairs do, whatever other registers hold, then the two agree in every cycle.
"""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

from hwgp.circuit.builder import AND, FALSE, XOR, Literal
from hwgp.circuit.circuit import Circuit
from hwgp.circuit.ports import by_port, width
from hwgp.circuit.registers import sweep_registers
from hwgp.errors import InputError
from hwgp.export.names import register_identifier
from hwgp.spec.reference import Reference
from hwgp.verify.judge import judge
from hwgp.verify.miter import Miter, by_sweeping
from hwgp.verify.proof import unfolded
from hwgp.verify.replay import replay
from hwgp.verify.sampling import random_tour
from hwgp.verify.trial import Trial
from hwgp.verify.verdict import Failure, TooLargeError, Verdict, wrong_port

SECONDS = 60  # For the solver.
_SIMULATED_CYCLES = 1 << 15
_GAVE_UP = f"no mismatch was found, and the solver gave up after {SECONDS} s."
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
    own, traces, _ = random_tour(circuit, spec, _SIMULATED_CYCLES)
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
    if {*_names(circuit)} != {*_names(spec.circuit)}:
        circuit, spec = (
            sweep_registers(circuit),
            replace(spec, circuit=sweep_registers(spec.circuit)),
        )
    own, design, free = unfolded(circuit, spec)
    miter, outputs = Miter(), len(design.drivers)
    inputs, state = miter.variables(width(design.inputs)), miter.variables(len(design.registers))

    def sinks(one: Circuit, pairs: dict[int, int]) -> list[Literal]:
        held = [state[pairs[r]] if r in pairs else miter.variables(1)[0] for r in _indices(one)]
        signals = miter.copy(one, inputs + held)
        return [signals[sink] for sink in one.sinks]

    pairs = _pairs(own, design)
    actual, wanted = sinks(own, pairs), sinks(design, {r: r for r in _indices(design)})
    loose = sinks(free, _pairs(free, design))[:outputs] if free else [FALSE] * outputs
    sides = zip(actual, wanted, loose, strict=False)
    bad = [miter.lut(AND, miter.lut(XOR, a, b), idle ^ 1) for a, b, idle in sides]
    bad += [miter.lut(XOR, actual[outputs + a], wanted[outputs + b]) for a, b in pairs.items()]
    watched = [*bad, *actual[:outputs], *wanted[:outputs], *loose, *inputs]
    if (values := miter.witness(bad, watched, partial(by_sweeping, seconds=seconds))) is None:
        return None
    bits = iter(values)
    wrong, ours, theirs, idle = ([next(bits) for _ in range(n)] for n in (len(bad), *[outputs] * 3))
    cared = [None if skip else bit for bit, skip in zip(theirs, idle, strict=True)]
    if not (port := wrong_port(design.outputs, cared, ours)):
        register = list(pairs.values())[wrong.index(1) - outputs]
        return _Difference(f"the next value of {_names(design)[register]}", None)
    given = {one.name: one.value(own) for one, own in by_port(design.inputs, bits)}
    return _Difference(port[0], None if own.registers or state else Failure(given, *port))


def _indices(circuit: Circuit) -> range:
    return range(len(circuit.registers))


def _names(circuit: Circuit) -> list[str]:
    return list(map(register_identifier, circuit.register_names or map(str, _indices(circuit))))


def _pairs(circuit: Circuit, design: Circuit) -> dict[int, int]:
    """For each of the circuit's registers that has one, its twin in the design. None has two."""
    theirs: dict[str, list[int]] = {}
    for index, name in enumerate(_names(design)):
        theirs.setdefault(name, []).append(index)
    named = {i: theirs[name].pop(0) for i, name in enumerate(_names(circuit)) if theirs.get(name)}
    return {
        own: twin
        for own, twin in named.items()
        if design.registers[twin].power_up in (None, circuit.registers[own].power_up)
    }
