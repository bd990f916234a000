"""Formulas over real numbers, parsed and never run as code."""

import ast
import math
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any
from unicodedata import normalize

import numpy as np

from hwgp.errors import InputError
from hwgp.spec.formula import interpreted
from hwgp.spec.planes import Numbers

_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: np.add, ast.Sub: np.subtract, ast.Mult: np.multiply, ast.Div: np.divide,
    ast.FloorDiv: np.floor_divide, ast.Mod: np.mod, ast.Pow: np.power, ast.USub: np.negative,
    ast.UAdd: np.positive, ast.Not: np.logical_not,
    ast.And: lambda a, b: np.where(a, b, a), ast.Or: lambda a, b: np.where(a, a, b),
    ast.Lt: np.less, ast.LtE: np.less_equal, ast.Gt: np.greater, ast.GtE: np.greater_equal,
    ast.Eq: np.equal, ast.NotEq: np.not_equal,
}  # fmt: skip
_FUNCTIONS: dict[str, np.ufunc] = {
    name: getattr(np, name)
    for name in "sin cos tan asin acos atan atan2 sinh cosh tanh exp log log2 log10 sqrt hypot abs floor ceil".split()  # noqa: E501, SIM905
} | {"min": np.minimum, "max": np.maximum}


def real_values(text: str, inputs: Mapping[str, Numbers]) -> Numbers:
    """Its value in each row. Where it has none, that is not finite."""
    names = {"pi": math.pi, "e": math.e} | {normalize("NFKC", k): v for k, v in inputs.items()}
    with np.errstate(all="ignore"):
        values = interpreted(text, partial(_value, names))
    return np.broadcast_to(values, next(iter(inputs.values())).shape)


def _value(names: Mapping[str, Any], node: ast.expr) -> Numbers:
    def applied(function: Callable[..., Any], *operands: ast.expr) -> Numbers:
        return np.asarray(function(*(_value(names, one) for one in operands)), np.float64)

    match node:
        case ast.Constant(int(number) | float(number)) if abs(number) < 1e300:
            return np.asarray(number, np.float64)
        case ast.Name(name) if name in names:
            return np.asarray(names[name], np.float64)
        case ast.Name(name):
            raise InputError(f"{name} is not an input. The names are {', '.join(names)}.")
        case ast.BinOp(left, operator, right) if type(operator) in _OPERATORS:
            return applied(_OPERATORS[type(operator)], left, right)
        case ast.UnaryOp(operator, operand) if type(operator) in _OPERATORS:
            return applied(_OPERATORS[type(operator)], operand)
        case ast.BoolOp(operator, [first, *rest]):
            others = rest[0] if len(rest) == 1 else ast.BoolOp(operator, rest)
            return applied(_OPERATORS[type(operator)], first, others)
        case ast.Compare(left, [operator], [right]) if type(operator) in _OPERATORS:
            return applied(_OPERATORS[type(operator)], left, right)
        case ast.Compare(left, [operator, _, *_] as operators, [middle, *rest]):
            pair = ast.Compare(left, [operator], [middle]), ast.Compare(middle, operators[1:], rest)
            return applied(np.logical_and, *pair)
        case ast.IfExp(condition, yes, no):
            return applied(np.where, condition, yes, no)
        case ast.Call(ast.Name(name), operands, []) if (
            name in _FUNCTIONS and len(operands) == _FUNCTIONS[name].nin
        ):
            return applied(_FUNCTIONS[name], *operands)
    raise InputError(
        f"{ast.unparse(node)} cannot be in a curve. That takes + - * / // % **, comparisons, if, "
        f"and {', '.join(_FUNCTIONS)}."
    )
