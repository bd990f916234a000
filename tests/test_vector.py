"""The cellular fabric: its step, its files, its check and its views."""

import re
import struct
from dataclasses import replace
from itertools import product
from random import Random

import numpy as np
import pytest
from helpers import ROOT, SPECS, column, hwgp_cli, random_vector, tool

import hwgp
from hwgp import InputError, Lut, Port, Simulator, Timing, Traces
from hwgp.circuit.vector import Cell, from_cells, from_word, to_cells, to_word
from hwgp.export.cell_kinds import describe_cell
from hwgp.spec.file import store

THESIS = ROOT / "hdl/thesis"
EXPERIMENTS = {"decoder": 704, "seven_segment": 770, "times_three": 5632, "ascii_classes": 4608}
COPY = "a,,y\n0,,0\n1,,1\n"


def cycles(name, count):
    simulator = Simulator(hwgp.load_circuit(THESIS / f"{name}.vector"))
    return [simulator.step({}) for _ in range(count)]


def one_cell(table, timing=None):
    return from_cells(
        "t", (Port("a"),), (Port("y"),), [Cell(0, 0, 0), Cell(-1, -1, table)], [1], timing
    )


def test_the_counter():
    assert cycles("counter", 20) == [{"count": cycle % 8} for cycle in range(20)]


@pytest.mark.parametrize("stops", [False, True])
def test_the_shift_registers(stops):
    shift = 0
    for cycle, outputs in enumerate(cycles("stopping_" * stops + "shift_register", 40)):
        assert outputs == {"count": cycle % 8, "shift": shift}
        if not (stops and shift >> 7):
            shift = (shift << 1 | cycle >> 2 & 1) & 255


@pytest.mark.parametrize("seed", range(20))
def test_the_step_equals_the_matrix_form(seed):
    random = Random(seed)
    cells, circuit = random_vector(random, inputs=2, outputs=2, length=random.randint(4, 40))
    links = np.zeros((len(cells), len(cells)), int)
    for n, (a, b, _) in enumerate(cells):
        for offset, weight in ((a, 1), (b, 2), (0, 4)):
            links[(n + offset) % len(cells), n] += weight
    state, simulator = np.zeros(len(cells), int), Simulator(circuit)
    for x in random.choices(range(4), k=30):
        state[:2] = x & 1, x >> 1
        assert simulator.step({"x": x}) == {"y": state[-1] + 2 * state[-2]}
        state = np.array([cell.table for cell in cells]) >> state @ links & 1
        assert simulator.state == state[2:].tolist()


def test_the_word_layout():
    assert to_word(1, 0, 0) == 1 << 21
    assert to_word(0, -1, 0) == 0x7FF << 5
    assert to_word(0, 0, 0x81) == 1 << 20 | 1 << 1
    assert from_word(to_word(-1024, 1023, 226) | 1 | 1 << 16) == (-1024, 1023, 226)


@pytest.mark.parametrize("to", ["vector", "words"])
@pytest.mark.parametrize("length", [5, 64, 2048])
def test_vector_files_round_trip(to, length, tmp_path):
    _, circuit = random_vector(Random(length), 3, 2, length, Timing(8, 10, reset_each_case=True))
    circuit = replace(circuit, name='a "b" ü')
    (tmp_path / "v.vector").write_text(hwgp.to_text(circuit, to), "utf-8")
    assert hwgp.load_circuit(tmp_path / "v.vector") == circuit
    hwgp.save_circuit(circuit, tmp_path / "circuit.json")
    assert hwgp.load_circuit(tmp_path) == circuit


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ("[-1, -2, 120]", "[-1, -2, 256]", 10, "is no cell"),
        ("[-1, -1, 120]", "[-1, 120]", 9, "is no cell"),
        ("[-1, -1, 120]", "[-1 -1, 120]", 9, "not valid TOML"),
        ("[0, 1, 2]", "[0, 1, 3]", 4, "from 0 to 2"),
        ("version = 1", "version = 2", None, "Upgrade"),
        ("version = 1", "version = 1\nsettle = 3", 4, "not a key"),
        ("msb", "width", 4, "perhaps msb"),
        ("[-1, -1, 120]", "1, 1, 120", 9, "brackets"),
        ("outputs = [", "inputs = [", 4, "expected"),
    ],
)
def test_a_damaged_vector_says_why(old, new, line, words, tmp_path):
    (tmp_path / "v.vector").write_text((THESIS / "counter.vector").read_text().replace(old, new))
    with pytest.raises(InputError, match=words) as caught:
        hwgp.load_circuit(tmp_path / "v.vector")
    assert caught.value.line == line


def test_only_a_vector_exports_as_one():
    with pytest.raises(InputError, match="not a vector"):
        to_cells(hwgp.load_circuit(ROOT / "hdl/decoder"))


def test_a_latch_passes_only_with_a_reset_before_each_case(read):
    latch, spec = one_cell(0b11111000, Timing(1, 2, reset_each_case=True)), read("t.csv", COPY)
    strict, weak = hwgp.check(latch, spec), hwgp.check(latch, spec, reset_each_case=True)
    assert (strict.met, strict.score, strict.max_score) == (False, 3, 6)
    assert str(strict.failure) == "at a = 0 in cycle 1, y is 0bx but should be 0b0"
    assert (weak.met, weak.evidence) == (True, "every input, with a reset before each")


@pytest.mark.parametrize("seed", range(40))
def test_what_is_known_from_an_unknown_state_holds_from_every_state(seed, read):
    _, circuit = random_vector(Random(seed), 1, 1, 5, Timing(3))
    for x, y in product((0, 1), repeat=2):
        finals = set()
        for state in product((0, 1), repeat=4):
            simulator = Simulator(circuit, state)
            finals.add([simulator.step({"x": x})["y"] for _ in range(4)][-1])
        verdict = hwgp.check(circuit, read("t.csv", f"x,,y\n{x},,{y}\n", unlisted="free"))
        assert verdict.met <= (finals == {y})
        assert verdict.met or verdict.failure.actual == "0bx" or finals == {1 - y}


@pytest.mark.parametrize(("name", "score"), EXPERIMENTS.items())
def test_the_experiments(name, score, tmp_path):
    circuit, spec = (
        hwgp.load_circuit(THESIS / f"{name}.vector"),
        hwgp.load_spec(SPECS / f"{name}.toml"),
    )
    verdict = hwgp.check(circuit, spec)
    assert (verdict.score, verdict.max_score) == (score, score)
    assert verdict.evidence.endswith("from any state")
    assert (THESIS / f"{name}.v").read_text() == hwgp.to_text(circuit)
    tool("verilator", "--lint-only", "-Wall", THESIS / f"{name}.v", cwd=tmp_path)


def test_the_step_view(read):
    assert hwgp.step_view(
        one_cell(0b01111000), read("t.csv", COPY), case=1, settle=1, hold=2, reset_each_case=True
    ).splitlines()[2:] == [
        "Case 1: a = 1",
        "                     0  1  2  3",
        "  0               a  1  1  1  1",
        "  1 [-1, -1, 120] y  0  1. 0X 1.",
        "",
        "Score: 5 / 6",
    ]


def test_simulate_on_the_command_line():
    for circuit, drawn, score in (("hdl/thesis/decoder.vector", 8, 704), ("hdl/decoder", 0, 64)):
        done = hwgp_cli("simulate", ROOT / circuit, SPECS / "decoder.toml")
        assert (done.returncode, done.stdout.count("Case ")) == (0, drawn)
        assert done.stdout.endswith(f"Score: {score} / {score}\n")


@pytest.mark.parametrize(
    ("table", "words"),
    [
        (0, "constant"),
        (85, "inverter"),
        (15, "toggle, every cycle"),
        (136, "gate"),
        (120, "toggle: toggles when a & b"),
        (178, "set/reset latch: set when a & ~b; reset when ~a & b"),
        (184, "load-enable register: loads a when b"),
        (226, "load-enable register: loads a when ~b"),
    ],
)
def test_the_thesis_names_its_tables_alike(table, words):
    assert describe_cell(Lut((2, 3, 4), table), "01aby") == words


@pytest.mark.parametrize("fanin", [(2, 3, 4), (2, 2, 4), (4, 3, 4), (4, 4, 4)])
def test_every_description_is_true(fanin):
    for table, (a, b, own) in product(range(256), product((0, 1), repeat=3)):
        text = describe_cell(Lut(fanin, table), "01aby")
        signals = [0, 1, a, b, own]
        wanted = table >> sum(signals[s] << pin for pin, s in enumerate(fanin)) & 1

        def holds(expression, a=a, b=b):
            return eval(expression, {"a": a, "b": b}) & 1

        if ":" not in text:
            signals[4] ^= 1
            other = table >> sum(signals[s] << pin for pin, s in enumerate(fanin)) & 1
            named = {"keeps its reset value": (own, 1 - own), "toggle, every cycle": (1 - own, own)}
            assert (wanted, other) == named.get(text, (wanted, wanted))
            continue
        value = own
        for verb, condition in re.findall(r"[:;] (.+?) when ([^;]+)", text):
            if holds(condition):
                fixed = {"set": 1, "reset": 0, "toggles": 1 - own}
                value = fixed[verb] if verb in fixed else holds(verb.removeprefix("loads "))
        assert value == wanted


def fdf(*records, promised=None):
    """A record is (reset, repeats, input mask, inputs, clocks, output mask, outputs)."""
    count = len(records) if promised is None else promised
    body = (struct.pack("<3BH2x2B", 2 * r[1] + r[0], *r[2:]) for r in records)
    return struct.pack("<I4x28sHHH30xI", 76, b"any signature", count, 1, 1, 0) + b"".join(body)


def test_an_fdf_of_held_cases_is_a_table(read):
    pairs = [((1, 1, 7, x, 8, 255, 1 << x), (0, 10, 7, x, 1, 255, 1 << x)) for x in range(8)]
    table = read("decoder.fdf", fdf(*(record for pair in pairs for record in pair)))
    assert table.timing == Timing(8, 10, reset_each_case=True)
    assert column(table) == column(hwgp.load_spec(SPECS / "decoder.toml"))
    result = hwgp.evolve(table, epochs=2)
    assert (result.verdict.score, result.verdict.evidence) == (
        704,
        "every input, with a reset before each",
    )


def test_an_fdf_without_resets_is_a_trace(read, tmp_path):
    enables, total, records = Random(0).choices((0, 1), k=40), 0, []
    for enable in enables:
        total += enable
        records.append((not records, 1, 1, enable, 1, 3, total % 4))
    spec = read("counter.fdf", fdf(*records))
    assert isinstance(spec, Traces)
    store(spec, tmp_path / "spec.json")
    assert hwgp.load_spec(tmp_path / "spec.json") == spec

    result = hwgp.evolve(spec, stop_at=2, epochs=400, islands=2)
    assert (result.met, result.verdict.max_score, result.amaranth_rows) == (True, 80, 1)
    wire = hwgp.Circuit("wire", spec.inputs, spec.outputs, (), (2, 2))
    with pytest.raises(InputError, match="must be registers"):
        hwgp.check(wire, spec)
    simulator = Simulator(result.circuit)
    assert [simulator.step({"x": 1})["y"] for _ in range(9)] == [n % 4 for n in range(9)]


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"hello", "no .fdf file"),
        (fdf((1, 1, 1, 0, 1, 1, 0), promised=2), "promises 2 records"),
        (fdf((1, 1, 1, 0, 1, 0, 0)), "any bit of y"),
        (fdf((1, 0, 1, 0, 1, 1, 0)), "any bit of y"),
        (fdf((1, 2, 1, 0, 2, 1, 0), (1, 1, 1, 0, 2, 1, 1)), "records 1 and 2 want different"),
        (fdf((1, 2, 1, 0, 0, 1, 1)), "no clock since"),
        (fdf((1, 1, 1, 0, 2, 1, 0), (1, 1, 1, 0, 2, 1, 1)), "record 2 gives y = 1, but record 1"),
        (fdf((1, 127, 1, 0, 65535, 1, 0)), "too long"),
    ],
)
def test_a_damaged_fdf_says_why(read, data, words):
    with pytest.raises(InputError, match=rf"bad\.fdf: .*{words}"):
        read("bad.fdf", data)
