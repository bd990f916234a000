"""Specs, verdicts and results, put into words."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from hwgp.words import count

if TYPE_CHECKING:
    from hwgp import Table, Verdict


def spec_line(table: "Table") -> str:
    inputs, outputs = (", ".join(map(str, side)) for side in (table.inputs, table.outputs))
    hidden = f", {table.hidden.bit_count():,} more held out" if table.hidden else ""
    return f"{table.name}: {inputs} -> {outputs}; {count(table.shown.bit_count(), 'row')}{hidden}"


def verdict_lines(verdict: "Verdict") -> Iterator[str]:
    rows = count(verdict.rows, "row")
    if verdict.met:
        yield f"Correct on {verdict.evidence}: {rows} checked."
    else:
        yield f"Wrong on {verdict.wrong_rows:,} of {rows}. The first: {verdict.failure}."
    if verdict.holdout:
        yield f"Held out: {verdict.holdout.right:,} of {count(verdict.holdout.rows, 'row')} right."
