"""A formula's value in every row of a table."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from hwgp.circuit.ports import Port, by_port
from hwgp.spec.formula import MAX_BITS, OPERATORS, Term
from hwgp.spec.planes import Flags, Numbers, numbers


def evaluate(
    formula: Term, inputs: Sequence[Port], stimulus: Sequence[int], rows: int
) -> tuple[Numbers, Flags]:
    """The values, and the rows that have none: they divide by zero, or shift by less than 0."""
    parts = list(formula.parts())
    kind = np.int64 if all(term.width < 63 for term in parts) else object
    planes = {port.name: (port, bits) for port, bits in by_port(inputs, stimulus)}
    ports = {
        name: numbers(*planes[name], rows).astype(kind)
        for name in {term.name for term in parts if term.operator == "port"}
    }
    uses = Counter(operand for term in parts for operand in term.operands)
    results: dict[Term, tuple[Numbers, Flags]] = {}
    for term in parts:
        if term.operands:
            value, undefined = _operate(term.operator, [results[part] for part in term.operands])
        else:
            value = ports[term.name] if term.name else np.array([term.low], kind)
            undefined = np.zeros(1, np.bool_)
        if value.dtype == np.bool_:
            value = value.astype(np.int64)
        results[term] = value.astype(kind, copy=False), undefined
        for operand in term.operands:  # A column is large: free it after its last use.
            uses[operand] -= 1
            if not uses[operand]:
                del results[operand]
    value, undefined = results[formula]
    return np.broadcast_to(value, rows), np.broadcast_to(undefined, rows)


def _operate(symbol: str, operands: list[tuple[Numbers, Flags]]) -> tuple[Numbers, Flags]:
    if symbol == "if":
        (test, no_test), (yes, no_yes), (no, no_no) = operands
        return np.where(test != 0, yes, no), no_test | np.where(test != 0, no_yes, no_no)
    (left, no_left), (right, no_right) = operands
    undefined = no_left | no_right
    if symbol in ("//", "%"):
        undefined, right = undefined | (right == 0), np.where(right == 0, 1, right)
    elif symbol in ("<<", ">>"):
        undefined, right = undefined | (right < 0), np.clip(right, 0, MAX_BITS + 1)
    return OPERATORS[symbol](left, right), undefined
