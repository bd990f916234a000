"""The verdict of the reference simulator, on every case that a spec lists."""

from hwgp.spec.table import Frame, first_row, row_values, union
from hwgp.spec.traces import Traces
from hwgp.verify.trial import Trial
from hwgp.verify.verdict import Bits, Failure, Holdout, Verdict, wrong_port

_MOST_FAILURES = 8


def judge(trial: Trial) -> Verdict:
    spec = trial.spec
    differ = lost = max_score = 0
    failures: dict[int, Failure | None] = {}
    for cycle, step in enumerate(trial.steps()):
        misses = step.misses
        max_score += sum((plane & spec.shown).bit_count() for plane in step.frame.cared)
        lost += sum((plane & spec.shown).bit_count() for plane in misses)
        fresh = union(misses) & spec.shown & ~differ
        differ |= union(misses)
        while fresh and len(failures) < _MOST_FAILURES:
            row = first_row(fresh)
            fresh ^= 1 << row
            outputs = [bit.at(row) for bit in step.outputs]
            failures[row] = compare(trial, cycle, row, outputs, with_sequence=not failures)
    hidden = spec.hidden.bit_count()
    evidence = spec.evidence
    if trial.circuit.registers:
        evidence += ", from any state" if trial.from_any_state else ", with a reset before each"
    order = failures if isinstance(spec, Traces) else sorted(failures)
    return Verdict(
        evidence=evidence,
        rows=spec.shown.bit_count(),
        wrong_rows=(differ & spec.shown).bit_count(),
        failures=tuple(filter(None, (failures[row] for row in order))),
        holdout=Holdout((spec.hidden & ~differ).bit_count(), hidden) if hidden else None,
        score=max_score - lost,
        max_score=max_score,
        timing=trial.timing,
        unit="trace" if isinstance(spec, Traces) else "row",
    )


def wanted_bits(frame: Frame, row: int) -> list[int | None]:
    mask, pairs = 1 << row, zip(frame.wanted, frame.cared, strict=True)
    return [int(wanted & mask > 0) if cared & mask else None for wanted, cared in pairs]


def compare(
    trial: Trial, cycle: int, row: int, outputs: Bits, with_sequence: bool = True
) -> Failure | None:
    spec, frames = trial.spec, trial.frames
    if not (wrong := wrong_port(spec.outputs, wanted_bits(frames[cycle], row), outputs)):
        return None
    traced = isinstance(spec, Traces)
    shown = max(cycle - 1, 0) if isinstance(spec, Traces) and spec.registered else cycle
    history = frames[: cycle + 1] if traced and with_sequence else ()
    return Failure(
        row_values(spec.inputs, frames[shown].stimulus, row),
        *wrong,
        cycle=cycle if traced or len(frames) > 1 else None,
        trace=row if traced else None,
        sequence=tuple(row_values(spec.inputs, frame.stimulus, row) for frame in history),
    )
