import math
import operator

import pytest
from helpers import column, naive_outputs
from hypothesis import given, settings
from hypothesis import strategies as st

from hwgp import InputError, Port
from hwgp.spec.evaluation import evaluate
from hwgp.spec.formula import parse
from hwgp.spec.structure import structure
from hwgp.spec.table import enumeration, row_values

INPUTS = (Port("a", 2), Port("b", 1), Port("s", 2, signed=True))
STIMULUS, ROWS = enumeration(INPUTS), 256
CASES = [row_values(INPUTS, STIMULUS, row) for row in range(ROWS)]

BINARY = {
    "({} + {})": operator.add,
    "({} - {})": operator.sub,
    "({} * {})": operator.mul,
    "({} // {})": operator.floordiv,
    "({} % {})": operator.mod,
    "({} & {})": operator.and_,
    "({} | {})": operator.or_,
    "({} ^ {})": operator.xor,
    "({} >> {})": operator.rshift,
    "({} << {} % 5)": lambda a, b: a << b % 5,
    "({} < {})": operator.lt,
    "({} <= {})": operator.le,
    "({} > {})": operator.gt,
    "({} != {})": operator.ne,
    "min({}, {})": min,
    "max({}, {})": max,
    "({} not in (1, {}))": lambda a, b: a not in (1, b),
}
UNARY = {
    "(-{})": operator.neg,
    "(not {})": operator.not_,
    "abs({})": abs,
    "({} + 0)[2:1]": lambda a: a >> 1 & 3,
    "isqrt(abs({}))": lambda a: math.isqrt(abs(a)),
    "popcount(abs({}))": lambda a: abs(a).bit_count(),
    "({} * 0x8000000000000001)": lambda a: a * 0x8000000000000001,
}


def apply(text, function, *operands):
    """A formula is a pair: its text, and a function that computes it in plain Python."""
    texts, functions = zip(*operands, strict=True)
    return text.format(*texts), lambda case: int(function(*(f(case) for f in functions)))


def conditional(yes, test, no):
    return f"({yes[0]} if {test[0]} else {no[0]})", lambda c: (yes if test[1](c) else no)[1](c)


formulas = st.recursive(
    st.sampled_from("abs").map(lambda name: (name, operator.itemgetter(name)))
    | st.integers(0, 9).map(lambda value: (str(value), lambda _: value)),
    lambda inner: (
        st.builds(
            lambda rule, *ab: apply(*rule, *ab), st.sampled_from([*BINARY.items()]), inner, inner
        )
        | st.builds(lambda rule, a: apply(*rule, a), st.sampled_from([*UNARY.items()]), inner)
        | st.builds(conditional, inner, inner, inner)
    ),
    max_leaves=5,
)


@settings(max_examples=400)
@given(formulas)
def test_values_bounds_and_structure_follow_python(formula):
    text, function = formula
    try:
        term = parse(text, INPUTS)
    except InputError as error:
        assert "512 bits" in str(error)
        return
    values, undefined = evaluate(term, INPUTS, STIMULUS, ROWS)
    output = Port("y", term.width, signed=True)
    circuit = structure("f", INPUTS, (output,), {"y": term})
    for row, case in enumerate(CASES):
        try:
            wanted = function(case)
        except (ZeroDivisionError, ValueError):
            assert undefined[row]
            continue
        assert (values[row], undefined[row]) == (wanted, False)
        assert term.low <= wanted <= term.high
        if circuit and row % 7 == 0:
            assert naive_outputs(circuit, case) == {"y": wanted}


@pytest.mark.parametrize(
    ("text", "function"),
    [
        ("~a", lambda a, b, s: 15 - a),
        ("~(a >> 1) if b else a", lambda a, b, s: 15 - a // 2 if b else a),
        ("(~a & 7) + 1", lambda a, b, s: 8 - a),
        ("a & ~b", lambda a, b, s: a & ~b),
        ("~(a[0] & b[1])", lambda a, b, s: 1 - (a & 1 & b >> 1)),
        ("5 if ~b[0] else 2", lambda a, b, s: 2 if b & 1 else 5),
        ("~s", lambda a, b, s: ~s),
        ("1 < a <= 2 ** b", lambda a, b, s: 1 < a <= 2**b),
        ("b and a // b or s ** 3", lambda a, b, s: (b and a // b) or s**3),
        ("popcount(s)", lambda a, b, s: (s & 7).bit_count()),
        ("a +\n b", lambda a, b, s: a + b),
    ],
)
def test_meaning(text, function):
    values, undefined = evaluate(parse(text, INPUTS, bits=4), INPUTS, STIMULUS, ROWS)
    assert values.tolist() == [function(**case) for case in CASES]
    assert not undefined.any()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("__import__('os')", "cannot be part"),
        ("open(1)", "no function open"),
        ("a.real", "cannot be part"),
        ("1.5", "cannot be part"),
        ("a / 2", "Divide with //"),
        ("9 ** 9 ** 9", "fixed exponent"),
        ("1 << 10 ** 30", "512 bits"),
        ("a[0:2]", "most significant bit first"),
        ("a + ~b", "how many bits ~b"),
        ("a & (~0 << b)", "how many bits ~0"),
        ("a[3]", "not a part"),
        ("a +", "cannot read"),
        ("a) + (b", "cannot read"),
        ("-" * 5000 + "a", "too deeply"),
    ],
)
def test_refusals(text, words):
    with pytest.raises(InputError, match=words):
        parse(text, INPUTS)


def test_signed_ports(read):
    ports = (
        "inputs = { a = { width = 2, signed = true } }\noutputs.y = { width = 3, signed = true }"
    )
    assert column(read("t.toml", ports + '\nformula.y = "-a"')) == "000,111,010,001"
