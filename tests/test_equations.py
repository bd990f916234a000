"""The printed equations are parsed back, and must be the circuit."""

import json
import re
from functools import reduce
from itertools import product
from operator import and_, or_, xor
from random import Random

import pytest
from helpers import ROOT, random_circuit, random_vector

import hwgp
from hwgp import Circuit, InputError, Lut, Port, Register
from hwgp.circuit.ports import bit_names
from hwgp.circuit.reference import counter_bit, evaluate
from hwgp.export.expression import expression, leaves

TOKEN = re.compile(r'(?:"(?:\\.|[^"\\])*"|\w+)(?:\[-?\d+\])*|#.*|\S')
GATES = {"&": and_, "|": or_, "^": xor}
EXAMPLES = sorted([*ROOT.glob("hdl/*/circuit.json"), *ROOT.glob("hdl/thesis/*.vector")])


def plain(text, notation):
    if notation == "unicode":
        return text.translate(str.maketrans("¬∧∨⊕", "~&|^"))  # noqa: RUF001
    if notation == "latex":
        text = re.sub(r"&&.*|\\\\\n|^%.*|\\(begin|end).*", "\n", text, flags=re.M)
        text = re.sub(
            r"\\textit\{(.*?)\}(?:_\{(.*?)\})?", lambda m: m[1] + f"[{m[2]}]" * bool(m[2]), text
        )
        text = re.sub(r"(\S+)\^\{\+\}", r"next \1", text).replace("\\_", "_")
        words = {r"\operatorname{maj}": "maj", r"\operatorname{mux}": "mux", r"\overline{": "~("}
        words |= {"}": ")", "&=": "=", r"\cdot": "&", "+": "|", r"\oplus": "^"}
        for word, meaning in words.items():
            text = text.replace(word, meaning)
    return text


def parse(tokens, known, every):
    """No precedence is assumed: different gates must not meet without brackets."""

    def atom():
        token = tokens.pop(0)
        if token == "~":
            return atom() ^ every
        if token in ("(", "maj", "mux"):
            assert token == "(" or tokens.pop(0) == "("
            parts = [whole()]
            while tokens.pop(0) == ",":
                parts.append(whole())
            a, b, c = (parts * 3)[:3]
            return a & b | ~a & c if token == "mux" else a & b | a & c | b & c
        return known[token]

    def whole():
        values, gate = [atom()], tokens[0] if tokens else None
        if gate == "?":
            _, high, _, low = tokens.pop(0), atom(), tokens.pop(0), atom()
            return values[0] & high | ~values[0] & low
        while gate in GATES and tokens[:1] == [gate]:
            tokens.pop(0)
            values.append(atom())
        return reduce(GATES.get(gate), values)

    value = whole()
    assert not tokens
    return value


def require_equal(circuit, text):
    """On every value of the inputs and registers; or on 4,096 random ones, if they are too many."""
    sources = circuit.first_lut - 2
    rows = 1 << sources if sources <= 20 else 4096
    random, every = Random(0), (1 << rows) - 1
    planes = [
        counter_bit(i, rows) if sources <= 20 else random.getrandbits(rows) for i in range(sources)
    ]
    lines = [[t for t in TOKEN.findall(line) if t[0] != "#"] for line in text.splitlines()]
    lines = [
        [re.sub(r'^".*"', lambda m: json.loads(m[0]), t) if t[0] == '"' else t for t in line]
        for line in lines
        if line
    ]
    registers = [line[1] for line in lines if line[0] == "next" and line[2] == "="]
    known = dict(
        zip(["0", "1", *bit_names(circuit.inputs), *registers], [0, every, *planes], strict=True)
    )
    nexts = []
    for line in lines:
        left, value = line[: line.index("=")], parse(line[line.index("=") + 1 :], known, every)
        if len(left) == 2:
            nexts.append(value)
        else:
            assert left[0] not in known
            known[left[0]] = value
    assert [known[bit] for bit in bit_names(circuit.outputs)] + nexts == evaluate(
        circuit, planes, rows
    )


@pytest.mark.parametrize("notation", ["plain", "unicode", "latex"])
@pytest.mark.parametrize("seed", range(30))
def test_random_circuits(seed, notation):
    random = Random(seed)
    circuit = random_circuit(random, registers=seed % 4, lut_size=2 + seed % 3)
    if seed % 10 == 0:
        circuit = random_vector(random, 2, 2, 9)[1]
    for sop in (False, True):
        require_equal(circuit, plain(hwgp.explain(circuit, notation=notation, sop=sop), notation))


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_the_examples(path):
    circuit = hwgp.load_circuit(path)
    require_equal(circuit, hwgp.explain(circuit))


def test_a_vector_also_gets_what_it_settles_to():
    vector = hwgp.load_circuit(ROOT / "hdl/thesis/decoder.vector")
    text = hwgp.explain(vector).partition("Once it has settled:")[2].replace("\n#", "\n")
    require_equal(hwgp.load_circuit(ROOT / "hdl/decoder"), text)


def test_every_table_of_three_pins_has_the_fewest_names():
    sizes = {1: {0xAA, 0xCC, 0xF0, 0x55, 0x33, 0x0F}}
    least = dict.fromkeys(sizes[1], 1) | {0: 0, 255: 0}
    for size in range(2, 6):
        found = set()
        for parts in (2, 3):
            for split in (s for s in product(sizes, repeat=parts) if sum(s) == size):
                for a, b, *rest in product(*(sizes[part] for part in split)):
                    found |= {a & b | ~a & c for c in rest} | {a & b | c & (a | b) for c in rest}
                    found |= set() if rest else {a & b, a | b, a ^ b}
        sizes[size] = (found | {table ^ 255 for table in found}) - least.keys()
        least |= dict.fromkeys(sizes[size], size)
    assert {t: len(leaves(expression(Lut((2, 3, 4), t)))) for t in range(256)} == least


@pytest.mark.parametrize("lut_size", [2, 3])
def test_the_full_adder_reads_as_in_a_textbook(lut_size):
    circuit = hwgp.evolve(ROOT / "specs/full_adder.pla", lut_size=lut_size, epochs=3).circuit
    assert hwgp.explain(circuit).splitlines()[1:] == [
        "carry_out = maj(a, b, carry_in)  # full adder 1: carry",
        "sum       = a ^ b ^ carry_in     # full adder 1: sum",
    ]


def test_a_ripple_adder_is_a_half_adder_and_full_ones(read):
    spec = read("a.toml", 'inputs = {a = 3, b = 3}\noutputs = {y = 4}\nformula = {y = "a + b"}')
    notes = re.findall(r"# (.* adder \d): sum", hwgp.explain(spec.structure))
    assert notes == ["half adder 1", "full adder 1", "full adder 2"]


def test_inverters_are_pushed_away_and_single_uses_inlined():
    ports = tuple(map(Port, "abcd")), (Port("y"), Port("z"))
    luts = Lut((2, 3), 0b0111), Lut((4, 6), 0b0010), Lut((5, 6), 0b1011), Lut((2, 8), 0b0110)
    text = hwgp.explain(Circuit("m", *ports, luts, (7, 9)))
    assert [line for line in text.splitlines() if "=" in line] == [
        "n0_n = a & b",
        "y    = c & n0_n",
        "z    = a ^ (d | n0_n)",
    ]


def test_registers_toggles_multiplexers_and_shift_chains():
    inputs = Port("d"), Port("go on")
    luts = Lut((3, 6), 0b0110), Lut((6, 2, 5), 0xD8)
    registers = Register(2), Register(4, 1, 1), Register(7, None, None)
    text = hwgp.explain(Circuit("m", inputs, (Port("y"),), luts, (8,), registers))
    assert text.splitlines()[1:] == [
        "# Shift chain: d -> r0 -> r1",
        "",
        "# y",
        "y = r2 ? d : r1  # multiplexer",
        "",
        "# Registers",
        "next r0 = d             # reset 0",
        "next r1 = r0            # reset 1",
        'next r2 = "go on" ^ r2  # toggle; no reset, power-up unknown',
    ]


def test_a_sum_of_products_is_minimal_or_refused():
    adder = hwgp.explain(hwgp.load_circuit(ROOT / "hdl/full_adder"), sop=True)
    assert "carry_out = (a & b) | (a & carry_in) | (b & carry_in)\n" in adder
    luts = tuple(Lut((2 + i, 17 + i if i else 17), 0b0110) for i in range(15))
    with pytest.raises(InputError, match="y is too long"):
        hwgp.explain(Circuit("m", (Port("x", 15),), (Port("y"),), luts, (32,)), sop=True)
