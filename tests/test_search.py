from dataclasses import replace
from itertools import pairwise
from random import Random

import pytest
from helpers import SPECS, every_case, naive_outputs, random_circuit, random_table

import hwgp
from hwgp import InputError
from hwgp.circuit.builder import tidy
from hwgp.search import subject
from hwgp.search.front import Individual
from hwgp.search.guided import policy, problem
from hwgp.search.guided.shortcut import shortcut

ADDER = 'inputs = { a = 6, b = 6 }\noutputs = { s = 7 }\nformula = { s = "a + b" }'


def bare(spec):
    return replace(spec, structure=None)


@pytest.mark.parametrize(("lut_size", "fewest"), [(2, 5), (3, 2), (4, 2)])
def test_each_lut_size_finds_the_known_full_adder(lut_size, fewest):
    result = hwgp.evolve(SPECS / "full_adder.pla", lut_size=lut_size, epochs=5, islands=2)
    assert result.circuit.size == fewest
    assert max(len(lut.fanin) for lut in result.circuit.luts) <= lut_size
    assert (result.met, result.amaranth_rows) == (True, 8)


def test_an_adder_emerges_from_its_bare_table(read):
    result = hwgp.evolve(bare(read("t.toml", ADDER)), stop_at=12, epochs=50, islands=2)
    assert result.circuit.size == 12
    assert result.epochs < 50


def test_a_formula_gives_its_structure(read):
    spec = read("t.toml", 'inputs = { a = 8, b = 8 }\noutputs.p = 16\nformula.p = "a * b"')
    assert hwgp.evolve(spec, epochs=1, islands=1).circuit.size < 180


@pytest.mark.parametrize("lut_size", [2, 3, 4])
def test_trivial_outputs_cost_nothing(read, lut_size):
    formulas = {"zero": "0", "one": "1", "wire": "a", "inverse": "~a", "same_inverse": "~a"}
    formulas |= {"both": "a & b", "same": "b & a", "opposite": "~(a & b)"}
    lines = [f'outputs.{name} = 1\nformula.{name} = "{text}"' for name, text in formulas.items()]
    spec = bare(read("t.toml", "inputs = { a = 1, unused = 2, b = 1 }\n" + "\n".join(lines)))
    circuit = hwgp.evolve(spec, epochs=3, lut_size=lut_size).circuit
    assert (circuit.size, circuit.depth) == (3, 1)


@pytest.mark.parametrize("text", ["a,,y\n0,,0\n1,,1\n", "a,,y\nx,,1\n", "a,,y\nx,,x\n"])
def test_a_circuit_of_no_luts_ends_the_search(read, text):
    result = hwgp.evolve(read("t.csv", text), time=1000)
    assert (result.circuit.size, result.epochs, result.met) == (0, 1, True)


def test_a_rule_is_found_in_a_wide_listed_table(read):
    random = Random(0)
    values = [random.getrandbits(64) for _ in range(3000)]
    rows = "".join(f"{x},,{(x >> 63 ^ x) & 1},{x >> 40 & x >> 62 & 1}\n" for x in values)
    result = hwgp.evolve(read("t.csv", "x[63:0],,y,z\n" + rows, unlisted="free"), epochs=4)
    assert (result.circuit.size, result.verdict.evidence) == (2, "the listed examples only")


def test_hidden_rows_cannot_steer_the_search():
    spec = hwgp.load_spec(SPECS / "times_three.toml")
    spoiled = replace(spec, wanted=tuple(plane ^ spec.hidden for plane in spec.wanted))
    honest, other = (hwgp.evolve(table, epochs=10, islands=2) for table in (spec, spoiled))
    assert honest.circuit == other.circuit
    assert (honest.verdict.holdout, other.verdict.holdout) == ((22, 22), (0, 22))


def test_a_depth_limit_is_reached_from_a_deeper_start(read):
    spec = read("t.toml", ADDER)
    assert spec.structure.depth == 6
    result = hwgp.evolve(spec, max_depth=4, epochs=25, islands=2)
    assert result.met
    assert result.circuit.depth <= 4


def test_the_front_trades_size_for_depth():
    result = hwgp.evolve(SPECS / "multiplier.toml", epochs=15, islands=2)
    assert len(result.front) > 1
    assert result.front[-1] == result.circuit
    assert all(a.depth < b.depth and a.size > b.size for a, b in pairwise(result.front))


def test_an_impossible_depth_is_refused(read):
    with pytest.raises(InputError, match=r"12 inputs.*at least 3"):
        hwgp.evolve(read("t.toml", ADDER), max_depth=2)


@pytest.mark.parametrize("lut_size", [2, 3])
def test_a_shortcut_keeps_behaviour_and_never_deepens(lut_size):
    found = 0
    for seed in range(400):
        circuit = tidy(random_circuit(Random(seed)), lut_size)
        if shorter := shortcut(circuit, lut_size, Random(seed)):
            found += 1
            assert shorter.depth <= circuit.depth
            for case in every_case(circuit.inputs)[::5]:
                assert naive_outputs(shorter, case) == naive_outputs(circuit, case)
    assert found


def test_from_keeps_a_good_circuit_and_mends_a_wrong_one():
    spec = bare(hwgp.load_spec(SPECS / "multiplier.toml"))
    good = hwgp.evolve(spec, epochs=15, islands=2).circuit
    assert hwgp.evolve(spec, start=good, epochs=1, seed=5).circuit.size <= good.size
    changed = replace(spec, wanted=(spec.wanted[0] ^ 1, *spec.wanted[1:]))
    mended = hwgp.evolve(changed, start=good, epochs=1)
    assert mended.met
    assert mended.circuit.size <= good.size + 8


def test_growth_adapts_from_either_side():
    life = policy.Life("explore", *[Individual(50, 9, None, 0)] * 2, None)
    frozen, melted = (policy.adapted_growth(0.02, life, mean, 10**6) for mean in (50, 70))
    assert melted < 0.02 < frozen


def test_a_table_past_the_memory_budget_is_refused(monkeypatch, tmp_path):
    monkeypatch.setattr(problem, "_MEMORY", 50_000)
    with pytest.raises(InputError, match="too large"):
        hwgp.evolve(random_table(Random(0), 12, 2), out=tmp_path / "new" / "run")
    assert not list(tmp_path.iterdir())


def test_a_wrong_circuit_is_never_published(monkeypatch, tmp_path):
    honest = subject.realise
    monkeypatch.setattr(subject, "realise", lambda *a: replace(honest(*a), drivers=(0, 0)))
    with pytest.raises(RuntimeError, match="fails in the reference simulator"):
        hwgp.evolve(SPECS / "full_adder.pla", epochs=1, out=tmp_path)
    assert not [*tmp_path.glob("circuit.json"), *tmp_path.glob("*.v")]
