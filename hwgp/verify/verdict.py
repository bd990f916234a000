"""The verdict of the reference simulator, on every case that a spec cares for."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from hwgp.circuit.circuit import Circuit
from hwgp.circuit.ports import Port, by_port
from hwgp.circuit.timing import Timing
from hwgp.files import Document
from hwgp.spec.table import Frame, describe, first_row, row_values, union
from hwgp.spec.traces import Spec, Traces
from hwgp.verify.trial import Trial

_MOST_FAILURES = 8

Bits = Sequence[int | None]


class Failure(NamedTuple):
    """A case that a circuit gets wrong. Values are bit patterns if some bit is free or unknown."""

    inputs: dict[str, int]
    """In a trace, those that were last clocked in."""
    port: str
    wanted: int | str
    actual: int | str
    cycle: int | None = None
    trace: int | None = None

    def __str__(self) -> str:
        trace = "" if self.trace is None else f" of trace {self.trace}"
        cycle = "" if self.cycle is None else f" in cycle {self.cycle}{trace}"
        return (
            f"at {describe(self.inputs)}{cycle}, {self.port} is {self.actual} but should be "
            f"{self.wanted}"
        )


class Holdout(NamedTuple):
    """How a circuit fares on the rows that were hidden from the search."""

    right: int
    rows: int


@dataclass(frozen=True)
class Verdict:
    evidence: str
    """How far the claim goes: "every input" or "the listed examples only", and from what state."""
    rows: int
    wrong_rows: int
    failures: tuple[Failure, ...]
    """The first few wrong rows."""
    holdout: Holdout | None
    score: int
    """A point for each output bit that is right, in each cycle of each case that cares for it."""
    max_score: int
    timing: Timing | None
    """Of a circuit with registers, against a table."""

    @property
    def met(self) -> bool:
        return not self.failures

    @property
    def failure(self) -> Failure | None:
        return self.failures[0] if self.failures else None

    def __bool__(self) -> bool:
        return self.met

    def summary(self) -> Document:
        return {
            "met": self.met,
            "evidence": self.evidence,
            "rows": self.rows,
            "wrong_rows": self.wrong_rows,
            "score": self.score,
            "max_score": self.max_score,
            "failures": [failure._asdict() for failure in self.failures],
            "holdout": self.holdout and self.holdout._asdict(),
        }


def check(
    circuit: Circuit,
    spec: Spec,
    *,
    settle: int | None = None,
    hold: int | None = None,
    reset_each_case: bool = False,
) -> Verdict:
    """Simulate every row. Rows held out are scored, and do not decide whether the spec is met.

    The options time a circuit with registers against a table.
    """
    return judge(Trial(circuit, spec, settle, hold, reset_each_case))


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
            failures[row] = compare(trial, cycle, row, [bit.at(row) for bit in step.outputs])
    hidden = spec.hidden.bit_count()
    evidence = "every input" if spec.exhaustive and not hidden else "the listed examples only"
    if trial.circuit.registers:
        evidence += ", from any state" if trial.from_any_state else ", with a reset before each"
    return Verdict(
        evidence=evidence,
        rows=spec.shown.bit_count(),
        wrong_rows=(differ & spec.shown).bit_count(),
        failures=tuple(filter(None, (failures[row] for row in sorted(failures)))),
        holdout=Holdout((spec.hidden & ~differ).bit_count(), hidden) if hidden else None,
        score=max_score - lost,
        max_score=max_score,
        timing=trial.timing,
    )


def wanted_bits(frame: Frame, row: int) -> list[int | None]:
    mask, pairs = 1 << row, zip(frame.wanted, frame.cared, strict=True)
    return [int(wanted & mask > 0) if cared & mask else None for wanted, cared in pairs]


def compare(trial: Trial, cycle: int, row: int, outputs: Bits) -> Failure | None:
    """The first port whose bits, None where unknown, are not as the spec wants them."""
    spec, frame = trial.spec, trial.frames[cycle]
    for port, pairs in by_port(spec.outputs, zip(wanted_bits(frame, row), outputs, strict=True)):
        if any(want not in (None, bit) for want, bit in pairs):
            return Failure(
                row_values(spec.inputs, trial.frames[max(cycle - 1, 0)].stimulus, row),
                port.name,
                *_values(port, *zip(*pairs, strict=True)),
                cycle=cycle if len(trial.frames) > 1 else None,
                trace=row if isinstance(spec, Traces) else None,
            )
    return None


def _values(port: Port, wanted: Bits, actual: Bits) -> tuple[int | str, int | str]:
    def value(bits: Bits) -> int | str:
        if None not in (*wanted, *actual):
            return port.value(bit or 0 for bit in bits)
        return "0b" + "".join("x" if bit is None else str(bit) for bit in reversed(bits))

    return value(wanted), value(actual)
