"""The verdict of the reference simulator, on every row that a table cares for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from hwgp.circuit.align import align
from hwgp.circuit.circuit import Circuit
from hwgp.circuit.ports import by_port
from hwgp.circuit.reference import evaluate
from hwgp.files import Document
from hwgp.spec.table import Table, describe, first_row, row_values, union


class Failure(NamedTuple):
    """A row that a circuit gets wrong. `wanted` is a bit pattern if some bits are free."""

    inputs: dict[str, int]
    port: str
    wanted: int | str
    actual: int | str

    def __str__(self) -> str:
        return (
            f"at {describe(self.inputs)}, {self.port} is {self.actual} but should be {self.wanted}"
        )


class Holdout(NamedTuple):
    """How a circuit fares on the rows that were hidden from the search."""

    right: int
    rows: int


@dataclass(frozen=True)
class Verdict:
    evidence: str
    """How far the claim goes: "every input", or "the listed examples only"."""
    rows: int
    wrong_rows: int
    failure: Failure | None
    """The first wrong row."""
    holdout: Holdout | None

    @property
    def met(self) -> bool:
        return self.failure is None

    def __bool__(self) -> bool:
        return self.met

    def summary(self) -> Document:
        return {
            "met": self.met,
            "evidence": self.evidence,
            "rows": self.rows,
            "wrong_rows": self.wrong_rows,
            "failure": self.failure and self.failure._asdict(),
            "holdout": self.holdout and self.holdout._asdict(),
        }


def check(circuit: Circuit, spec: Table) -> Verdict:
    """Simulate every row. Rows held out are scored, and do not decide whether the spec is met."""
    actual = evaluate(align(circuit, spec.inputs, spec.outputs), spec.stimulus, spec.rows)
    differ = union((a ^ w) & c for a, w, c in zip(actual, spec.wanted, spec.cared, strict=True))
    wrong, hidden = differ & spec.shown, spec.hidden.bit_count()
    row = first_row(wrong)
    return Verdict(
        evidence="every input" if spec.exhaustive and not hidden else "the listed examples only",
        rows=spec.shown.bit_count(),
        wrong_rows=wrong.bit_count(),
        failure=compare(spec, row, row_values(spec.outputs, actual, row)) if wrong else None,
        holdout=Holdout((spec.hidden & ~differ).bit_count(), hidden) if hidden else None,
    )


def compare(spec: Table, row: int, outputs: Mapping[str, int]) -> Failure | None:
    """The first port of `outputs` that is not as one row of the spec wants it."""
    mask = 1 << row
    bits = (
        int(w & mask > 0) if c & mask else None
        for w, c in zip(spec.wanted, spec.cared, strict=True)
    )
    for port, wanted in by_port(spec.outputs, bits):
        value = outputs[port.name]
        actual = port.bits(value)
        if any(want not in (None, bit) for want, bit in zip(wanted, actual, strict=True)):
            known = [bit for bit in wanted if bit is not None]
            if len(known) == port.width:
                return Failure(spec.case(row), port.name, port.value(known), value)
            return Failure(spec.case(row), port.name, _pattern(wanted), _pattern(actual))
    return None


def _pattern(bits: Sequence[int | None]) -> str:
    return "0b" + "".join("x" if bit is None else str(bit) for bit in reversed(bits))
