"""Specs, verdicts and results, put into words."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from hwgp.words import count

if TYPE_CHECKING:
    from hwgp import Table, Traces, Verdict


def spec_line(table: "Table | Traces") -> str:
    inputs, outputs = (", ".join(map(str, side)) for side in (table.inputs, table.outputs))
    hidden = f", {table.hidden.bit_count():,} more held out" if table.hidden else ""
    noun = "trace" if hasattr(table, "cycles") else "row"
    return f"{table.name}: {inputs} -> {outputs}; {count(table.shown.bit_count(), noun)}{hidden}"


def verdict_lines(verdict: "Verdict") -> Iterator[str]:
    rows, score = count(verdict.rows, "row"), f"Score: {verdict.score} / {verdict.max_score}."
    if verdict.met:
        yield f"Correct on {verdict.evidence}: {rows} checked." + f" {score}" * bool(verdict.timing)
    else:
        yield f"Wrong on {verdict.wrong_rows:,} of {rows}. {score}"
        yield from (f"  {failure}" for failure in verdict.failures)
        if verdict.timing and any("x" in str(failure.actual) for failure in verdict.failures):
            yield "An x depends on the earlier state. With a reset first, pass --reset-each-case."
    if verdict.holdout:
        yield f"Held out: {verdict.holdout.right:,} of {count(verdict.holdout.rows, 'row')} right."
