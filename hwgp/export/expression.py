"""A LUT as a short expression tree."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import combinations, product
from operator import and_, or_, xor
from typing import NamedTuple, TypeAlias

from hwgp.circuit.circuit import Lut

_PIN_TABLES = (0xAAAA, 0xCCCC, 0xF0F0, 0xFF00)
_ALL = 0xFFFF
_GATES = {"&": and_, "|": or_, "^": xor}


class Operation(NamedTuple):
    """`~`, `&`, `|`, `^`, `maj`, or `?` of (select, if high, if low). `0` and `1` take nothing."""

    operator: str
    operands: tuple["Expression", ...] = ()


Expression: TypeAlias = Operation | int  # A number is a signal; within this module, a pin.


def expression(lut: Lut) -> Expression:
    return substituted(_express(lut.merged().widened), dict(enumerate(lut.fanin)))


def cost(lut: Lut) -> int:
    return _cost(_express(lut.merged().widened))


def substituted(node: Expression, values: Mapping[int, Expression]) -> Expression:
    if isinstance(node, int):
        return values.get(node, node)
    operands = [substituted(operand, values) for operand in node.operands]
    if node.operator == "~":
        return inverse(operands[0])
    if node.operator in "&|^":
        return _join(node.operator, *operands)
    return Operation(
        node.operator, tuple(sorted(operands, key=leaves) if node.operator == "maj" else operands)
    )


def inverse(node: Expression) -> Expression:
    match node:
        case Operation("~", (operand,)):
            return operand
    return Operation("~", (node,))


def leaves(node: Expression) -> list[int]:
    if isinstance(node, int):
        return [node]
    return [leaf for operand in node.operands for leaf in leaves(operand)]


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
    return min(_shortest(table), inverse(_shortest(table ^ _ALL)), key=_cost)


@cache
def _shortest(table: int) -> Expression:
    return _MAJORITIES.get(table) or min(_decompositions(table), key=_cost)


def _decompositions(table: int) -> Iterator[Expression]:
    pins = _pins(table)
    for size in range(1, len(pins) // 2 + 1):
        for group in combinations(pins, size):
            if disjoint := list(_disjoint(table, group, [p for p in pins if p not in group])):
                yield from disjoint
                return
    if len(pins) == 3:
        yield from _overlapping(table, pins)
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


def _overlapping(table: int, pins: Sequence[int]) -> Iterator[Expression]:
    """The table as one gate between two functions of two pins, such as "all are equal"."""
    gates = {
        _GATES[operator](_PIN_TABLES[a] ^ flip_a, _PIN_TABLES[b] ^ flip_b)
        for a, b in combinations(pins, 2)
        for flip_a, flip_b, operator in product((0, _ALL), (0, _ALL), _GATES)
    }
    yield from _gates(table, product(sorted(gates), repeat=2))


def _gates(table: int, pairs: Iterable[tuple[int, int]]) -> Iterator[Expression]:
    for left, right in pairs:
        for operator, gate in _GATES.items():
            if gate(left, right) == table:
                yield _join(operator, _express(left), _express(right))


def _disjoint(table: int, group: Sequence[int], others: Sequence[int]) -> Iterator[Expression]:
    """The table as one gate between a function of `group` and a function of `others`."""
    lefts, rights = _restrictions(table, others), _restrictions(table, group)
    if len(lefts) <= 2 and len(rights) <= 2:
        yield from _gates(table, product(lefts, [*rights, *(right ^ _ALL for right in rights)]))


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
    flat.sort(key=lambda operand: (len(found := leaves(operand)), found))
    if operator == "^":  # Inversions cancel in pairs.
        bare = [inverse(o) if _is_inverted(o) else o for o in flat]
        flat = [inverse(bare[0]) if sum(map(_is_inverted, flat)) % 2 else bare[0], *bare[1:]]
    return Operation(operator, tuple(flat))


def _is_inverted(node: Expression) -> bool:
    return isinstance(node, Operation) and node.operator == "~"


@cache
def _cost(node: Expression) -> int:
    """Names first; then and and or read more easily than xor, a choice or an inversion."""
    if isinstance(node, int):
        return 10
    return {"~": 3, "^": 2, "?": 2, "maj": 2}.get(node.operator, 0) + sum(map(_cost, node.operands))


def _majorities() -> Iterator[tuple[int, Expression]]:
    for pins, flips in product(combinations(range(4), 3), product((0, _ALL), repeat=3)):
        a, b, c = (_PIN_TABLES[pin] ^ flip for pin, flip in zip(pins, flips, strict=True))
        yield a & b | c & (a | b), Operation("maj", tuple(map(_express, (a, b, c))))


_MAJORITIES = dict(_majorities())
