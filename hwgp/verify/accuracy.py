"""A circuit's errors against a table, over every row, by the reference simulator."""

from dataclasses import replace

import numpy as np

from hwgp.circuit.align import align
from hwgp.circuit.circuit import Circuit
from hwgp.circuit.ports import by_port
from hwgp.circuit.reference import evaluate
from hwgp.errors import InputError
from hwgp.spec.bound import METRICS, NOISE
from hwgp.spec.ideals import ideals
from hwgp.spec.kinds import Spec
from hwgp.spec.planes import numbers, pack, unpack
from hwgp.spec.table import Table, first_row, union
from hwgp.verify.verdict import Accuracy, Failure, Holdout, Verdict
from hwgp.words import error_text

_ROUNDING = 1 + 1e-9


class Errors:
    """`planes` are the outputs that are measured."""

    def __init__(self, table: Table, planes: list[int]) -> None:
        self.table, self.ports = table, ideals(table)
        sides = zip(planes, table.wanted, table.cared, strict=True)
        self.wrong = union((plane ^ wanted) & cared for plane, wanted, cared in sides)
        self.actual, self.distances = [], []
        for ideal, (port, own) in zip(self.ports, by_port(table.outputs, planes), strict=True):
            kept = [plane & cared for plane, cared in zip(own, ideal.cared, strict=True)]
            self.actual.append(ideal.scale.real(numbers(port, kept, table.rows)))
            gaps = np.abs(self.actual[-1] - ideal.values)
            counted = unpack(union(ideal.cared), table.rows) & (gaps > NOISE * ideal.scale.step)
            self.distances.append(gaps * counted)

    @classmethod
    def of(cls, circuit: Circuit, table: Table) -> "Errors":
        if circuit.registers:
            raise InputError("an error bound is for a circuit without registers.")
        aligned = align(circuit, table.inputs, table.outputs)
        return cls(table, evaluate(aligned, table.stimulus, table.rows))

    def over(self, rows: int) -> dict[str, float]:
        """Each metric, of the port that is worst in it."""
        worst = dict.fromkeys(METRICS, 0.0)
        for ideal, distances in zip(self.ports, self.distances, strict=True):
            chosen = unpack(rows & union(ideal.cared), self.table.rows)
            if chosen.any():
                own, size = (
                    distances[chosen],
                    np.maximum(np.abs(ideal.values[chosen]), ideal.scale.step),
                )
                values = own.max(), own.mean(), (own**2).mean(), (own / size).mean()
                worst |= {m: max(worst[m], float(v)) for m, v in zip(METRICS, values, strict=False)}
        return worst | {"rate": (self.wrong & rows).bit_count() / max(rows.bit_count(), 1)}

    def exceeded(self) -> list[str]:
        errors, limits = (
            self.over(self.table.shown),
            self.table.bound.limits if self.table.bound else {},
        )
        return [metric for metric, limit in limits.items() if errors[metric] > limit * _ROUNDING]

    def verdict(self) -> Verdict:
        table, exceeded = self.table, self.exceeded()
        assert table.bound
        astray = self.wrong
        if table.bound.wce is not None:
            astray = pack(np.max(self.distances, axis=0) > table.bound.wce * _ROUNDING)
        hidden = table.hidden.bit_count()
        return Verdict(
            evidence=table.evidence,
            rows=table.shown.bit_count(),
            wrong_rows=((astray or self.wrong) & table.shown).bit_count() * bool(exceeded),
            failures=(self._worst(),) if exceeded else (),
            holdout=Holdout((table.hidden & ~astray).bit_count(), hidden) if hidden else None,
            accuracy=Accuracy(
                table.bound.limits,
                self.over(table.shown),
                exceeded,
                self.over(table.hidden) if hidden else None,
            ),
        )

    def _worst(self) -> Failure:
        table = self.table
        shown = np.array(self.distances) * unpack(table.shown, table.rows)
        port, row = np.unravel_index(shown.argmax(), shown.shape)
        row = int(row) if shown.any() else first_row(self.wrong & table.shown)
        values = self.ports[port].values[row], self.actual[port][row]
        wanted, actual = (f"{value:g}" if table.fit else int(value) for value in values)
        return Failure(table.case(row), table.outputs[port].name, wanted, actual)


def require_attainable(table: Table) -> None:
    """A curve's nearest numbers are the best that any circuit can give."""
    errors = Errors(table, list(table.wanted))
    for metric in errors.exceeded():
        raise InputError(
            f"no circuit can meet this bound: rounding to the outputs' steps alone gives "
            f"{error_text(metric, errors.over(table.shown)[metric])}. Allow that, or finer steps."
        )


def as_met(circuit: Circuit, spec: Spec) -> Spec:
    """If a circuit is within a table's bound, the table of what it gives, for other simulators."""
    if not (isinstance(spec, Table) and spec.bound) or Errors.of(circuit, spec).exceeded():
        return spec
    planes = evaluate(align(circuit, spec.inputs, spec.outputs), spec.stimulus, spec.rows)
    return replace(spec, wanted=tuple(planes), bound=None, fit=None)
