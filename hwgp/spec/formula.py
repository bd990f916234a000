"""Formulas: integer expressions in Python's syntax, parsed and never run as code.

Parsing reduces a formula to a few operators, and bounds the value of every term.
"""

import ast
import operator
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any, TypeVar
from unicodedata import normalize

from hwgp.circuit.ports import Port
from hwgp.errors import InputError

T = TypeVar("T")

MAX_BITS = 512
MAX_LENGTH = 20_000

OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "//": operator.floordiv,
    "%": operator.mod,
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "<<": operator.lshift,
    ">>": operator.rshift,
    "<": operator.lt,
    "==": operator.eq,
}
_BITWISE = {ast.BitAnd: "&", ast.BitOr: "|", ast.BitXor: "^"}
_ARITHMETIC = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.FloorDiv: "//", ast.Mod: "%"}
_SHIFTS = {ast.LShift: "<<", ast.RShift: ">>"}


@dataclass(frozen=True, eq=False)
class Term:
    """A `number`, a `port`, one of `OPERATORS`, or `if` of (condition, if so, if not)."""

    operator: str
    low: int
    high: int
    operands: tuple["Term", ...] = ()
    name: str = ""

    @property
    def width(self) -> int:
        """The bits that hold every value, in two's complement if some are negative."""
        return max(max(self.high, 0).bit_length(), max(~self.low, 0).bit_length()) + (self.low < 0)

    def parts(self) -> Iterator["Term"]:
        """Each distinct term under this one, after its operands."""
        seen: set[Term] = set()
        stack = [self]
        while stack:
            if waiting := [term for term in stack[-1].operands if term not in seen]:
                stack.append(waiting[0])
            else:
                seen.add(stack[-1])
                yield stack.pop()


def parse(text: str, inputs: Sequence[Port], bits: int | None = None) -> Term:
    """`bits` is the width of the unsigned output that takes the value, if one does."""
    return interpreted(text, lambda tree: _Parser(inputs).term(tree, bits))


def interpreted(text: str, meaning: Callable[[ast.expr], T]) -> T:
    if len(text) > MAX_LENGTH:
        raise InputError(f"this formula is longer than {MAX_LENGTH:,} characters.")
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(f"[{text}\n]", mode="eval").body  # In brackets it may span lines.
        if not isinstance(tree, ast.List) or len(tree.elts) != 1:
            raise SyntaxError("it must be one expression")
        return meaning(tree.elts[0])
    except SyntaxError as error:
        raise InputError(f"cannot read the formula {text!r}: {error.msg}.") from None
    except (RecursionError, MemoryError):
        raise InputError("this formula is nested too deeply.") from None


def find_input(inputs: Sequence[Port], name: str) -> Port:
    """Python's parser normalises names, so they are compared in that form."""
    matches = [p for p in inputs if normalize("NFKC", p.name) == normalize("NFKC", name)]
    if len(matches) != 1:
        names = ", ".join(candidate.name for candidate in inputs)
        raise InputError(f"{name} is not an input. The inputs are {names}.")
    return matches[0]


def number(value: int) -> Term:
    return _bounded("number", [value])


def port(source: Port) -> Term:
    return Term("port", source.values.start, source.values.stop - 1, name=source.name)


def combine(symbol: str, left: Term, right: Term) -> Term:
    operands = left, right
    if symbol in ("<", "=="):
        ends = [0, 1]
    elif symbol == "&" and max(left.low, right.low) >= 0:
        ends = [0, min(term.high for term in operands if term.low >= 0)]
    elif symbol in _BITWISE.values():
        bound = 1 << max(left.width, right.width)
        ends = [-bound if min(left.low, right.low) < 0 else 0, bound - 1]
    elif symbol == "%":
        ends = [min(right.low + 1, 0), max(right.high - 1, 0)]
    else:
        seconds = {right.low, right.high}
        if symbol == "//":
            seconds = (seconds | {n for n in (-1, 1) if right.low <= n <= right.high}) - {0} or {1}
        elif symbol in _SHIFTS.values():
            seconds = {min(max(n, 0), MAX_BITS + 1) for n in seconds}
        ends = [OPERATORS[symbol](a, b) for a in (left.low, left.high) for b in seconds]
    return _bounded(symbol, ends, operands)


def choose(condition: Term, yes: Term, no: Term) -> Term:
    return _bounded("if", [yes.low, yes.high, no.low, no.high], (condition, yes, no))


def among(term: Term, members: Iterable[Term]) -> Term:
    equal = (combine("==", term, member) for member in members)
    return reduce(lambda a, b: combine("|", a, b), equal, number(0))


def _bounded(symbol: str, ends: Sequence[int], operands: tuple[Term, ...] = ()) -> Term:
    term = Term(symbol, min(ends), max(ends), operands)
    if term.width > MAX_BITS:
        raise InputError(f"a value in this formula could need more than {MAX_BITS} bits.")
    return term


def _not(term: Term) -> Term:
    return combine("==", term, number(0))


def _field(term: Term, place: int, bits: int) -> Term:
    return combine("&", combine(">>", term, number(place)), number((1 << bits) - 1))


def _power(base: Term, exponent: Term) -> Term:
    if base.low == base.high == 2:
        return combine("<<", number(1), exponent)
    if not 0 <= exponent.low == exponent.high <= MAX_BITS:
        raise InputError(f"a power needs the base 2, or a fixed exponent of 0 to {MAX_BITS}.")
    return reduce(lambda a, b: combine("*", a, b), [base] * exponent.low, number(1))


def _popcount(term: Term) -> Term:
    bits = [_field(term, place, 1) for place in range(term.width)]
    return reduce(lambda a, b: combine("+", a, b), bits, number(0))


def _square_root(term: Term) -> Term:
    """Digit by digit, as by hand."""
    if term.low < 0:
        raise InputError("isqrt needs a value that cannot be negative. Use abs or max inside it.")
    root, rest = number(0), term
    for place in range(term.width + 1 & ~1, 0, -2):
        trial = combine("|", combine("<<", root, number(place)), number(1 << place - 2))
        fits = _not(combine("<", rest, trial))
        rest = _field(choose(fits, combine("-", rest, trial), rest), 0, term.width)
        root = combine("|", combine("<<", root, number(1)), fits)
    return root


def _extreme(terms: Sequence[Term], pick: Callable[[int, int], int]) -> Term:
    def one(a: Term, b: Term) -> Term:
        operands = (combine("<", a, b), *((a, b) if pick is min else (b, a)))
        return _bounded("if", [pick(a.low, b.low), pick(a.high, b.high)], operands)

    return reduce(one, terms)


def _absolute(term: Term) -> Term:
    largest = _extreme([term, combine("-", number(0), term)], max)
    return _bounded("if", [0, largest.high], largest.operands)


class _Parser:
    def __init__(self, inputs: Sequence[Port]) -> None:
        self.inputs = inputs

    def term(self, node: ast.expr, bits: int | None = None) -> Term:
        match node:
            case ast.Constant(value=int(value)):
                return number(int(value))
            case ast.Name(id=name):
                return port(find_input(self.inputs, name))
            case ast.UnaryOp() | ast.BinOp() if type(node.op) in (ast.Invert, *_BITWISE):
                return self.bitwise(node, bits)
            case ast.UnaryOp(op=ast.USub()):
                return combine("-", number(0), self.term(node.operand))
            case ast.UnaryOp(op=ast.Not()):
                return _not(self.term(node.operand))
            case ast.BinOp(op=ast.Pow()):
                return _power(self.term(node.left), self.term(node.right))
            case ast.BinOp(op=ast.Div()):
                raise InputError("formulas hold whole numbers only. Divide with //.")
            case ast.BinOp() if symbol := (_ARITHMETIC | _SHIFTS).get(type(node.op)):
                return combine(symbol, self.term(node.left), self.term(node.right))
            case ast.BoolOp(op=ast.And()):
                return reduce(lambda a, b: choose(a, b, a), map(self.term, node.values))
            case ast.BoolOp(op=ast.Or()):
                return reduce(lambda a, b: choose(a, a, b), map(self.term, node.values))
            case ast.Compare():
                sides = [node.left, *node.comparators]
                tests = map(self.comparison, sides, node.ops, node.comparators)
                return reduce(lambda a, b: choose(a, b, a), tests)
            case ast.IfExp():
                yes, no = self.term(node.body, bits), self.term(node.orelse, bits)
                return choose(self.term(node.test), yes, no)
            case ast.Subscript():
                return self.bits(node)
            case ast.Call(func=ast.Name(id=name), keywords=[]):
                return self.call(name, [self.term(argument) for argument in node.args])
        raise _refusal(node)

    def bitwise(self, root: ast.expr, bits: int | None) -> Term:
        """A run of `& | ^ ~`. Inverting an unsigned value sets endless high bits, unless masked."""
        leaves: list[Term] = []

        def endless(node: ast.expr) -> Term:
            if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Invert):
                return combine("^", endless(node.operand), number(-1))
            if isinstance(node, ast.BinOp) and (symbol := _BITWISE.get(type(node.op))):
                return combine(symbol, endless(node.left), endless(node.right))
            leaves.append(self.term(node))
            return leaves[-1]

        term = endless(root)
        if term.low >= 0 or any(leaf.low < 0 for leaf in leaves):
            return term
        if all(leaf.high <= 1 for leaf in leaves) and any(leaf.low < leaf.high for leaf in leaves):
            return _field(term, 0, 1)
        if bits is None:
            raise InputError(
                f"it is not clear how many bits {ast.unparse(root)} inverts. Mask it: ~x & 15."
            )
        return _field(term, 0, bits)

    def comparison(self, left: ast.expr, test: ast.cmpop, right: ast.expr) -> Term:
        a = self.term(left)
        match test, right:
            case ast.In() | ast.NotIn(), ast.Tuple() | ast.List() | ast.Set() as members:
                holds = among(a, map(self.term, members.elts))
            case ast.Eq() | ast.NotEq(), _:
                holds = combine("==", a, self.term(right))
            case ast.Lt() | ast.GtE(), _:
                holds = combine("<", a, self.term(right))
            case ast.Gt() | ast.LtE(), _:
                holds = combine("<", self.term(right), a)
            case _:
                raise _refusal(ast.Compare(left, [test], [right]))
        return _not(holds) if isinstance(test, ast.NotIn | ast.NotEq | ast.GtE | ast.LtE) else holds

    def bits(self, node: ast.Subscript) -> Term:
        """`x[3]` or `x[7:4]`, numbered as the port is, and inclusive as in Verilog."""
        named = isinstance(node.value, ast.Name)
        source = (
            find_input(self.inputs, ast.unparse(node.value))
            if named
            else Port("a value", MAX_BITS - 1)
        )
        match node.slice:
            case ast.Constant(value=int(top)):
                bottom = top
            case ast.Slice(ast.Constant(value=int(top)), ast.Constant(value=int(bottom)), None):
                pass
            case _:
                raise InputError(f"{ast.unparse(node)}: select bits by number, as x[3] or x[7:4].")
        order = source.indices
        if top not in order or bottom not in order or order.index(top) < order.index(bottom):
            raise InputError(
                f"{ast.unparse(node)} is not a part of {source}. Give the most significant bit "
                "first, and include both ends."
            )
        return _field(self.term(node.value), order.index(bottom), abs(top - bottom) + 1)

    def call(self, name: str, arguments: list[Term]) -> Term:
        match name, arguments:
            case "min" | "max", [_, _, *_]:
                return _extreme(arguments, min if name == "min" else max)
            case "abs", [term]:
                return _absolute(term)
            case "popcount", [term]:
                return _popcount(term)
            case "isqrt", [term]:
                return _square_root(term)
        raise InputError(
            f"there is no function {name} of {len(arguments)} arguments. A formula can use "
            "min(a, b), max(a, b), abs(a), popcount(a) and isqrt(a)."
        )


def _refusal(node: ast.expr) -> InputError:
    return InputError(f"{ast.unparse(node)} cannot be part of a formula.")
