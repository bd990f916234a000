"""Verdicts, put into words."""

from collections.abc import Iterator

from hwgp.verify.verdict import Accuracy, Failure, HeldBack, Lockup, Unseen, Verdict
from hwgp.words import count, describe, error_text

_LONGEST_SEQUENCE = 40
_UNSEEN_SHOWN = 3
_JUDGES = {
    "reference": "The reference simulator", "amaranth": "Amaranth's simulator",
    "icarus": "Icarus Verilog", "verilator": "Verilator", "yosys": "Yosys", "board": "The board",
}  # fmt: skip


def verdict_lines(verdict: Verdict) -> Iterator[str]:
    rows, score = (
        count(verdict.rows, verdict.unit),
        f"Score: {verdict.score} / {verdict.max_score}.",
    )
    if verdict.undecided:
        yield f"Not proved: {verdict.undecided}"
    elif verdict.accuracy:
        yield from _accuracy_lines(verdict, verdict.accuracy)
    elif verdict.met and verdict.unit == "proof":
        yield f"Proved equivalent to the design, on {verdict.evidence}."
    elif verdict.met and verdict.states:
        yield f"Proved on {verdict.evidence}: {count(verdict.states, 'state')} of the circuit."
    elif verdict.met:
        yield f"Correct on {verdict.evidence}: {rows} checked." + f" {score}" * bool(verdict.timing)
    else:
        judge = f" in {_JUDGES[verdict.simulator]}" * (verdict.simulator != "reference")
        judge = " on the board," if verdict.simulator == "board" else judge
        tally = f" on {verdict.wrong_rows:,} of {rows}." + f" {score}" * bool(verdict.max_score)
        yield f"Wrong{judge}" + (tally if verdict.unit in ("row", "trace") else ":")
        yield from (f"  {failure}" for failure in verdict.failures)
        yield from _sequence_lines(verdict.failures[0], verdict.unit == "proof" or verdict.sampled)
        if verdict.timing and any("x" in str(failure.actual) for failure in verdict.failures):
            yield "An x depends on the earlier state. With a reset first, pass --reset-each-case."
    if verdict.met and verdict.simulator != "reference":
        extent = "by a formal proof" if verdict.simulator == "yosys" else "cycle by cycle"
        yield f"{_JUDGES[verdict.simulator]} agrees, {extent}{', on a sample' * verdict.sampled}."
    if verdict.holdout:
        yield f"Held out: {verdict.holdout.right:,} of {count(verdict.holdout.rows, 'row')} right."
    if verdict.lockup:
        yield _lockup_line(verdict.lockup)
    if verdict.unseen:
        yield from _unseen_lines(verdict.unseen)


def _accuracy_lines(verdict: Verdict, accuracy: Accuracy) -> Iterator[str]:
    def listed(errors: dict[str, float]) -> str:
        return ", ".join(error_text(*pair) for pair in errors.items())

    if verdict.met:
        rows = count(verdict.rows, "row")
        yield f"Within {listed(accuracy.limits)} on {verdict.evidence}: {rows} checked."
    else:
        passed = listed({metric: accuracy.limits[metric] for metric in accuracy.exceeded})
        yield f"Not within {passed}. The worst row: {verdict.failure}"
    yield f"Errors: {listed(accuracy.errors)}."
    if accuracy.held_out:
        yield f"On the rows held out: {listed(accuracy.held_out)}."


def _sequence_lines(failure: Failure, by_chance: bool) -> Iterator[str]:
    if failure.power_up:
        yield f"The registers, last first, may power up as {failure.power_up}."
    if any(failure.sequence):
        yield f"{'A' if by_chance else 'The shortest'} sequence of inputs that shows it:"
        for cycle, inputs in enumerate(failure.sequence[:_LONGEST_SEQUENCE]):
            yield f"  cycle {cycle}: {describe(inputs)}"
        if len(failure.sequence) > _LONGEST_SEQUENCE:
            yield f"  and {len(failure.sequence) - _LONGEST_SEQUENCE:,} more, which --json lists."


def _lockup_line(lockup: Lockup) -> str:
    if lockup.lost:
        return (
            f"It can lock up: from {lockup.lost:,} of {count(lockup.unused, 'unused code')}, such "
            f"as {lockup.example}, it may never come back. evolve --recover prevents that."
        )
    if lockup.unused:
        return f"It cannot lock up: {count(lockup.unused, 'unused code')}, and each leads back."
    return "It cannot lock up: no code is unused."


def _unseen_lines(unseen: Unseen) -> Iterator[str]:
    if not unseen.transitions:
        yield f"The traces take all {unseen.of:,} transitions out of the states that they reach."
        return
    yield f"Never seen: {unseen.transitions:,} of the {unseen.of:,} transitions from its states."
    for state, inputs in unseen.examples[:_UNSEEN_SHOWN]:
        yield f"  {describe(inputs)}" + f" with the registers at {state}" * bool(state)


def held_back_lines(held_back: HeldBack) -> Iterator[str]:
    parts = zip(held_back, ("trace", "tail"), strict=True)
    scores = [f"{right:,} of {count(rows, noun)}" for (right, rows), noun in parts if rows]
    if scores:
        yield f"Held back from a first circuit: it got {' and '.join(scores)} right."
    else:
        yield "The traces are too short to hold any back."
    if not scores or any(right < rows for right, rows in held_back):
        yield "So the rule is in doubt. More traces, or longer ones, would settle it."
