"""A LUT as a short expression tree, and that tree as text."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations
from typing import NamedTuple, TypeAlias

from hwgp.circuit.circuit import Lut

_PIN_TABLES = (0xAAAA, 0xCCCC, 0xF0F0, 0xFF00)
_ALL = 0xFFFF


class Operation(NamedTuple):
    """`~`, `&`, `|`, `^`, or `?` of (select, if high, if low). `0` and `1` have no operands."""

    operator: str
    operands: tuple["Expression", ...] = ()


Expression: TypeAlias = Operation | int  # A number is a pin.


def render(lut: Lut, names: Sequence[str]) -> str:
    """The LUT in Verilog's syntax, given every signal's name, the constants' included."""

    def text(node: Expression, nested: bool) -> str:
        if isinstance(node, int):
            return names[lut.fanin[node]]
        if not node.operands:
            return names[int(node.operator)]
        parts = [text(operand, nested=True) for operand in node.operands]
        if node.operator == "~":
            return f"~{parts[0]}"
        if node.operator == "?":
            whole = f"{parts[0]} ? {parts[1]} : {parts[2]}"
        else:
            whole = f" {node.operator} ".join(parts)
        return f"({whole})" if nested else whole

    return text(_express(lut.merged().widened), nested=False)


def _pins(table: int) -> list[int]:
    return [pin for pin in range(4) if len(set(_cofactors(table, pin))) == 2]


@cache
def _express(table: int) -> Expression:
    """The cheapest of the usual decompositions of a four-pin table."""
    if table in (0, _ALL):
        return Operation(str(table & 1))
    if table in _PIN_TABLES:
        return _PIN_TABLES.index(table)
    if table ^ _ALL in _PIN_TABLES:
        return Operation("~", (_express(table ^ _ALL),))
    inverses = (Operation("~", (inverse,)) for inverse in _decompositions(table ^ _ALL))
    return min([*_decompositions(table), *inverses], key=_cost)


def _decompositions(table: int) -> Iterator[Expression]:
    pins = _pins(table)
    for size in range(1, len(pins) // 2 + 1):
        for group in combinations(pins, size):
            yield from _disjoint(table, group, [pin for pin in pins if pin not in group])
    for pin in pins:
        low, high = _cofactors(table, pin)
        if {low, high} & {0, _ALL}:
            continue
        yield Operation("?", (pin, _express(high), _express(low)))
        for select, on, off in (
            (_PIN_TABLES[pin], high, low),
            (_PIN_TABLES[pin] ^ _ALL, low, high),
        ):
            if not off & ~on:
                yield _join("|", _express(off), _join("&", _express(select), _express(on)))
            yield _join("^", _express(off), _join("&", _express(select), _express(on ^ off)))


def _disjoint(table: int, group: Sequence[int], others: Sequence[int]) -> Iterator[Expression]:
    """The table as one gate between a function of `group` and a function of `others`."""
    lefts, rights = _restrictions(table, others), _restrictions(table, group)
    if len(lefts) <= 2 and len(rights) <= 2:
        for left in lefts:
            for right in (*rights, *(right ^ _ALL for right in rights)):
                for operator, result in (
                    ("&", left & right),
                    ("|", left | right),
                    ("^", left ^ right),
                ):
                    if result == table:
                        yield _join(operator, _express(left), _express(right))


def _restrictions(table: int, pins: Sequence[int]) -> list[int]:
    """The different functions that remain when `pins` are held at any values."""
    tables = [table]
    for pin in pins:
        tables = sorted({half for whole in tables for half in _cofactors(whole, pin)})
    return tables


def _cofactors(table: int, pin: int) -> tuple[int, int]:
    high, low = table & _PIN_TABLES[pin], table & ~_PIN_TABLES[pin]
    return low | low << (1 << pin), high | high >> (1 << pin)


def _join(operator: str, *operands: Expression) -> Expression:
    flat: list[Expression] = []
    for operand in operands:
        if isinstance(operand, Operation) and operand.operator == operator:
            flat += operand.operands
        else:
            flat.append(operand)
    return Operation(operator, tuple(flat))


@cache
def _cost(node: Expression) -> int:
    """Names first; then and and or read more easily than xor, a choice or an inversion."""
    if isinstance(node, int):
        return 10
    return {"~": 3, "^": 2, "?": 2}.get(node.operator, 0) + sum(map(_cost, node.operands))
