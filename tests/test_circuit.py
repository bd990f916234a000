import json
from dataclasses import replace
from random import Random

import pytest
from helpers import ROOT, every_case, naive_outputs, random_circuit

import hwgp
from hwgp import Circuit, ClockDomain, InputError, Lut, Port, Register, Simulator
from hwgp.circuit.align import align
from hwgp.circuit.builder import tidy

AND = Circuit("gate", (Port("a"), Port("b")), (Port("y"),), (Lut((2, 3), 0b1000),), (4,))
TOGGLE = Circuit("toggle", (Port("t"),), (Port("q"),), (Lut((2, 3), 0b0110),), (3,), (Register(4),))


@pytest.mark.parametrize(
    ("circuit", "change", "words"),
    [
        (AND, {"luts": (Lut((2, 4), 8),)}, "earlier signals"),
        (AND, {"luts": (Lut((2,) * 5, 8),)}, "at most 4"),
        (AND, {"luts": (Lut((2, 3), 16),)}, "no table"),
        (AND, {"drivers": (5,)}, "no signal 5"),
        (AND, {"drivers": (4, 4)}, "one driver"),
        (AND, {"outputs": (Port("a"),)}, "two ports are named a"),
        (AND, {"name": "two\nlines"}, "cannot be a name"),
        (TOGGLE, {"inputs": (Port("clk"),)}, "two ports are named clk"),
        (TOGGLE, {"registers": (Register(9),)}, "no signal 9"),
        (TOGGLE, {"registers": (Register(4, 2),)}, "0, 1 or absent"),
        (TOGGLE, {"domain": ClockDomain(reset=None)}, "has no reset"),
        (
            TOGGLE,
            {"registers": (Register(4, 0, 1),), "domain": ClockDomain(synchronous=False)},
            "asynchronous",
        ),
    ],
)
def test_a_circuit_validates_itself(circuit, change, words):
    with pytest.raises(InputError, match=words):
        replace(circuit, **change)


@pytest.mark.parametrize("seed", range(20))
def test_reference_equals_the_naive_model(seed):
    circuit = random_circuit(Random(seed))
    for case in every_case(circuit.inputs):
        assert Simulator(circuit).step(case) == naive_outputs(circuit, case)


def test_outputs_are_sampled_before_the_clock_rises():
    simulator = Simulator(TOGGLE)
    assert [simulator.step({"t": t})["q"] for t in (1, 0, 1, 1, 0)] == [0, 1, 1, 0, 1]
    assert [simulator.step({"t": 0}, reset=reset)["q"] for reset in (True, False)] == [1, 0]


def test_an_unknown_state_is_not_guessed():
    circuit = replace(TOGGLE, registers=(Register(4, None, None),))
    with pytest.raises(InputError, match="not known"):
        Simulator(circuit)
    assert Simulator(circuit, [1]).step({"t": 0}) == {"q": 1}


@pytest.mark.parametrize("lut_size", [2, 3, 4])
@pytest.mark.parametrize("seed", range(40))
def test_tidy_keeps_behaviour_and_leaves_nothing_trivial(seed, lut_size):
    random = Random(seed)
    circuit = random_circuit(random, registers=seed % 3)
    clean = tidy(circuit, lut_size)
    before, after = Simulator(circuit), Simulator(clean)
    for case in random.choices(every_case(circuit.inputs), k=100):
        assert before.step(case) == after.step(case)
    read = {*clean.sinks, *(signal for lut in clean.luts for signal in lut.fanin)}
    assert read >= set(range(clean.first_lut, clean.first_lut + clean.size))
    for fanin, table in clean.luts:
        assert 2 <= len(set(fanin) - {0, 1}) == len(fanin) <= lut_size or table == 0b01
    if lut_size == 4:
        assert clean.size <= circuit.size
        assert clean.depth <= circuit.depth


@pytest.mark.parametrize("seed", range(10))
def test_align_reorders_ports(seed):
    circuit = random_circuit(Random(seed))
    aligned = align(circuit, circuit.inputs[::-1], circuit.outputs[::-1])
    assert aligned.inputs == circuit.inputs[::-1]
    for case in every_case(circuit.inputs):
        assert naive_outputs(aligned, case) == naive_outputs(circuit, case)


@pytest.mark.parametrize("seed", range(10))
def test_file_round_trip(seed, tmp_path):
    circuit = random_circuit(Random(seed), registers=seed % 4)
    hwgp.save_circuit(circuit, tmp_path / "circuit.json")
    assert hwgp.load_circuit(tmp_path) == circuit


def test_version_1_opens_whole():
    assert hwgp.load_circuit(ROOT / "tests/stored/circuit-1.json") == Circuit(
        "sample",
        (Port("step", 4, 3, signed=True),),
        (Port("größe", 0, 1),),
        (Lut((2, 3, 4), 0x96),),
        (5, 1),
        (Register(6, 1, 1), Register(4, None, None)),
        ClockDomain("clock", "reset_n", active_high=False, synchronous=False),
        hwgp.Timing(3, 1),
    )


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"version": 9}, "version 9.*Upgrade"),
        ({"format": "other"}, "not an hwgp circuit"),
        ({"luts": [{"fanin": [2, 3]}]}, "'table' is missing"),
        ({"luts": 7}, "damaged"),
        ({"drivers": [4.0]}, "no signal"),
    ],
)
def test_a_bad_file_is_refused_by_name(change, words, tmp_path):
    path = tmp_path / "bad.json"
    hwgp.save_circuit(AND, path)
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    with pytest.raises(InputError, match=rf"bad\.json: .*{words}"):
        hwgp.load_circuit(path)
