"""Flat sums of products: prime and irredundant, by the method of Minato and Morreale."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import TypeAlias

from hwgp.circuit.circuit import FIRST_INPUT, Circuit
from hwgp.circuit.reference import counter_bit, evaluate
from hwgp.circuit.registers import sources
from hwgp.errors import InputError
from hwgp.export.expression import Expression, Operation, inverse

_MOST_SIGNALS, _MOST_TERMS = 20, 5000
_REORDERED = 10  # With at most this many signals, several orders of them are tried.

_Cover: TypeAlias = tuple[tuple[tuple[int, bool], ...], ...]  # Terms, of places and their values.


def sum_of_products(circuit: Circuit, signal: int, name: str) -> Expression:
    """Over the inputs and the registers."""
    mask = sources(circuit)[signal]
    support = [bit for bit in range(mask.bit_length()) if mask >> bit & 1]
    if len(support) > _MOST_SIGNALS:
        raise InputError(f"{name} is too wide to flatten: it has over {_MOST_SIGNALS} inputs.")
    turns = range(max(len(support), 1) if len(support) <= _REORDERED else 1)
    orders = [order[turn:] + order[:turn] for turn in turns for order in (support, support[::-1])]
    covers = (_terms(circuit, signal, order, name) for order in orders[: 2 * len(turns) - 1])
    terms = min(covers, key=lambda terms: (len(terms), sum(map(len, terms))))
    products = [
        _joined(
            "&",
            [FIRST_INPUT + bit if high else inverse(FIRST_INPUT + bit) for bit, high in term],
            "1",
        )
        for term in sorted(terms, key=lambda term: (len(term), term))
    ]
    return _joined("|", products, "0")


def _joined(operator: str, operands: Sequence[Expression], empty: str) -> Expression:
    if len(operands) == 1:
        return operands[0]
    return Operation(operator if operands else empty, tuple(operands))


def _terms(
    circuit: Circuit, signal: int, order: list[int], name: str
) -> list[list[tuple[int, bool]]]:
    rows = 1 << len(order)
    planes = {bit: counter_bit(place, rows) for place, bit in enumerate(order)}
    stimulus = [planes.get(bit, 0) for bit in range(circuit.first_lut - FIRST_INPUT)]
    one = replace(circuit, drivers=(signal, *circuit.drivers[1:]))
    table = evaluate(one, stimulus, rows)[0]

    @cache
    def cover(must: int, may: int, places: int) -> tuple[_Cover, int]:
        """Terms over the lowest `places`, and the rows that they cover."""
        every = (1 << (1 << places)) - 1
        if not must:
            return (), 0
        if may == every:
            return ((),), every
        half = 1 << places - 1
        (must1, must0), (may1, may0) = _halves(must, half), _halves(may, half)
        low, rows0 = cover(must0 & ~may1, may0, places - 1)
        high, rows1 = cover(must1 & ~may0, may1, places - 1)
        both, rows2 = cover(must0 & ~rows0 | must1 & ~rows1, may0 & may1, places - 1)
        terms = (
            *((*term, (places - 1, False)) for term in low),
            *((*term, (places - 1, True)) for term in high),
            *both,
        )
        if len(terms) > _MOST_TERMS:
            raise InputError(f"{name} is too long to flatten: it has over {_MOST_TERMS:,} terms.")
        return terms, (rows1 | rows2) << half | rows0 | rows2

    terms, _ = cover(table, table, len(order))
    return [sorted((order[place], high) for place, high in term) for term in terms]


def _halves(plane: int, half: int) -> tuple[int, int]:
    return plane >> half, plane & (1 << half) - 1
