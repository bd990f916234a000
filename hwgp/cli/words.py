"""Specs, verdicts and results, put into words."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import hwgp
from hwgp.words import count, describe

if TYPE_CHECKING:
    from hwgp import Verdict
    from hwgp.search.state import HeldBack
    from hwgp.spec.kinds import Spec
    from hwgp.verify.verdict import Failure, Lockup, Unseen

_LONGEST_SEQUENCE = 40
_UNSEEN_SHOWN = 3


def spec_line(spec: "Spec") -> str:
    inputs, outputs = (", ".join(map(str, side)) for side in (spec.inputs, spec.outputs))
    return f"{spec.name}: {inputs or 'no inputs'} -> {outputs}; {_extent(spec)}"


def _extent(spec: "Spec") -> str:
    if isinstance(spec, hwgp.Machine):
        idle = len(spec.states) - len(spec.reachable)
        unreachable = f", {idle:,} of them unreachable" * bool(idle)
        return f"{count(len(spec.states), 'state')}{unreachable}, from {spec.states[0].name}"
    if isinstance(spec, hwgp.Reference):
        pins = " and ".join(spec.circuit.clock_pins)
        return count(len(spec.circuit.registers), "register") + f" on {pins}" * bool(pins)
    if isinstance(spec, hwgp.Traces):
        longest = "up to " * (spec.rows > 1) + count(len(spec.cycles), "cycle")
        return f"{count(spec.rows, 'trace')} of {longest}"
    hidden = f", {spec.hidden.bit_count():,} more held out" if spec.hidden else ""
    return count(spec.shown.bit_count(), "row") + hidden


def verdict_lines(verdict: "Verdict") -> Iterator[str]:
    rows, score = (
        count(verdict.rows, verdict.unit),
        f"Score: {verdict.score} / {verdict.max_score}.",
    )
    if verdict.undecided:
        yield f"Not proved: {verdict.undecided}"
    elif verdict.met and verdict.states:
        yield f"Proved on {verdict.evidence}: {count(verdict.states, 'state')} of the circuit."
    elif verdict.met:
        yield f"Correct on {verdict.evidence}: {rows} checked." + f" {score}" * bool(verdict.timing)
    else:
        yield "Wrong:" if verdict.states else f"Wrong on {verdict.wrong_rows:,} of {rows}. {score}"
        yield from (f"  {failure}" for failure in verdict.failures)
        yield from _sequence_lines(verdict.failures[0])
        if verdict.timing and any("x" in str(failure.actual) for failure in verdict.failures):
            yield "An x depends on the earlier state. With a reset first, pass --reset-each-case."
    if verdict.holdout:
        yield f"Held out: {verdict.holdout.right:,} of {count(verdict.holdout.rows, 'row')} right."
    if verdict.lockup:
        yield _lockup_line(verdict.lockup)
    if verdict.unseen:
        yield from _unseen_lines(verdict.unseen)


def _sequence_lines(failure: "Failure") -> Iterator[str]:
    if failure.power_up:
        yield f"The registers, last first, may power up as {failure.power_up}."
    if any(failure.sequence):
        yield "The shortest sequence of inputs that shows it:"
        for cycle, inputs in enumerate(failure.sequence[:_LONGEST_SEQUENCE]):
            yield f"  cycle {cycle}: {describe(inputs)}"
        if len(failure.sequence) > _LONGEST_SEQUENCE:
            yield f"  and {len(failure.sequence) - _LONGEST_SEQUENCE:,} more, which --json lists."


def _lockup_line(lockup: "Lockup") -> str:
    if lockup.lost:
        return (
            f"It can lock up: from {lockup.lost:,} of {count(lockup.unused, 'unused code')}, such "
            f"as {lockup.example}, it may never come back. evolve --recover prevents that."
        )
    if lockup.unused:
        return f"It cannot lock up: {count(lockup.unused, 'unused code')}, and each leads back."
    return "It cannot lock up: no code is unused."


def _unseen_lines(unseen: "Unseen") -> Iterator[str]:
    if not unseen.transitions:
        yield f"The traces take all {unseen.of:,} transitions out of the states that they reach."
        return
    yield f"Never seen: {unseen.transitions:,} of the {unseen.of:,} transitions from its states."
    for state, inputs in unseen.examples[:_UNSEEN_SHOWN]:
        yield f"  {describe(inputs)}" + f" with the registers at {state}" * bool(state)


def held_back_lines(held_back: "HeldBack") -> Iterator[str]:
    parts = zip(held_back, ("trace", "tail"), strict=True)
    scores = [f"{right:,} of {count(rows, noun)}" for (right, rows), noun in parts if rows]
    if scores:
        yield f"Held back from a first circuit: it got {' and '.join(scores)} right."
    else:
        yield "The traces are too short to hold any back."
    if not scores or any(right < rows for right, rows in held_back):
        yield "So the rule is in doubt. More traces, or longer ones, would settle it."
