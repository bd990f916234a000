"""State machines: their readers, the search for their codes, and the proof."""

from dataclasses import replace
from itertools import product
from random import Random

import pytest
from helpers import ROOT, SPECS, every_case, flips, hwgp_cli, input_paths

import hwgp
from hwgp import InputError, Simulator
from hwgp.verify import product as product_module
from hwgp.verify.proof import prove

TOGGLE = """inputs = { go = 1 }
outputs = { y = 1 }
[states.a]
outputs = { y = 0 }
next = [
  { when = "go", to = "b" },
  { to = "a" },
]
[states.b]
outputs = { y = 1 }
next = "a"
"""


def random_rows(random, states, inputs=2, outputs=2, free=0.2):
    """{(state, input): (next state or None, output pattern)}, with some left out."""
    return {
        (state, x): (
            None if random.random() < free / 3 else random.randrange(states),
            "".join("-" if random.random() < free else random.choice("01") for _ in range(outputs)),
        )
        for state, x in product(range(states), range(1 << inputs))
        if random.random() >= free or not state
    }


def kiss(rows, inputs=2):
    lines = [
        f"{x:0{inputs}b} s{state} {'*' if target is None else f's{target}'} {pattern}"
        for (state, x), (target, pattern) in rows.items()
    ]
    return f".i {inputs}\n.o {len(next(iter(rows.values()))[1])}\n" + "\n".join(lines) + "\n"


def naive_shortest_failure(circuit, rows):
    """The number of its cycles, or None."""
    level = {(0, tuple(Simulator(circuit).state))}
    seen, cycles = set(level), 0
    while level:
        cycles, after = cycles + 1, set()
        for (state, bits), ((source, x), (target, pattern)) in product(level, rows.items()):
            if source == state:
                simulator = Simulator(circuit, bits)
                actual = f"{simulator.step({'x': x})['y']:0{len(pattern)}b}"
                if any(want not in ("-", bit) for want, bit in zip(pattern, actual, strict=True)):
                    return cycles
                after |= set() if target is None else {(target, tuple(simulator.state))}
        level = after - seen
        seen |= level
    return None


@pytest.mark.parametrize("seed", range(12))
def test_random_machines_are_met_and_flips_get_the_shortest_failure(seed, read):
    random = Random(seed)
    rows = random_rows(random, random.randint(1, 7), free=random.choice([0, 0.3]))
    spec = read("random.kiss2", kiss(rows))
    circuit = hwgp.evolve(spec, epochs=7, lut_size=2 + seed % 3, seed=seed).circuit
    assert naive_shortest_failure(circuit, rows) is None
    assert all(len(lut.fanin) <= 2 + seed % 3 for lut in circuit.luts)
    for flipped in list(flips(circuit))[::5]:
        failure = hwgp.check(flipped, spec).failure
        assert (failure and len(failure.sequence)) == naive_shortest_failure(flipped, rows)
        if failure:
            simulator = Simulator(flipped)
            *_, last = (simulator.step(inputs) for inputs in failure.sequence)
            assert last["y"] == int(str(failure.actual), 0)


def test_equivalent_states_merge_and_the_equations_give_the_codes(read):
    rows = {(s, x): ((s + x) % 6, str(int(s % 2 == 1))) for s in range(6) for x in (0, 1)}
    result = hwgp.evolve(read("six.kiss2", kiss(rows, 1)), epochs=4)
    assert (result.circuit.size, len(result.circuit.registers)) == (1, 1)
    assert result.verdict.evidence == "every reachable state"
    assert "s0, s2, s4" in hwgp.explain(result.circuit)
    assert result.summary()["codes"]["s1"] != result.summary()["codes"]["s0"]


def test_codes_evolve(read):
    """A shift register needs no LUTs, but only under 48 of the 40,320 encodings."""
    names = Random(1).sample(range(1, 8), 7)
    names.insert(0, 0)
    rows = {(names[s], x): (names[(2 * s + x) % 8], str(s >> 2)) for s in range(8) for x in (0, 1)}
    spec = read("shift.kiss2", kiss(dict(sorted(rows.items())), 1))
    assert hwgp.evolve(spec, epochs=60, islands=2).circuit.size == 0


@pytest.mark.parametrize("seed", range(6))
def test_a_moore_output_gets_no_path_from_an_input(seed, read):
    random = Random(seed)
    rows = random_rows(random, 6, free=0)
    moore = [random.choice("01") for _ in range(6)]
    rows = {key: (target, moore[key[0]] + mealy[1]) for key, (target, mealy) in rows.items()}
    for circuit in hwgp.evolve(read("moore.kiss2", kiss(rows)), epochs=8).front:
        assert not input_paths(circuit)[1]


def test_a_registered_output_stays_registered():
    circuit = hwgp.evolve(SPECS / "debouncer.toml", epochs=10).circuit
    assert circuit.first_register <= circuit.drivers[0] < circuit.first_lut


def naive_lost(circuit):
    def successors(bits):
        simulators = [(Simulator(circuit, bits), case) for case in every_case(circuit.inputs)]
        return {tuple(s.state) for s, case in simulators if s.step(case)}

    used = {
        tuple(code >> bit & 1 for bit in range(len(circuit.registers)))
        for _, code in circuit.states
    }
    lost = set(product((0, 1), repeat=len(circuit.registers))) - used
    while (still := {bits for bits in lost if successors(bits) & lost}) != lost:
        lost = still
    return len(lost)


@pytest.mark.parametrize("recover", [False, True])
@pytest.mark.parametrize("seed", range(4))
def test_lock_up_is_reported_and_recover_prevents_it(seed, recover, read):
    rows = random_rows(Random(seed), 5 + seed, free=0)
    result = hwgp.evolve(read("m.kiss2", kiss(rows)), epochs=8, recover=recover)
    assert result.verdict.lockup.lost == naive_lost(result.circuit)
    assert not (recover and result.verdict.lockup.lost)


def test_a_run_repeats_resumes_and_starts_another(tmp_path):
    spec = SPECS / "uart_controller.toml"
    whole = hwgp.evolve(spec, epochs=12, islands=2, jobs=1)
    hwgp.evolve(spec, epochs=7, islands=2, out=tmp_path / "run")
    resumed = hwgp.evolve(tmp_path / "run/spec.json", epochs=12, out=tmp_path / "run", resume=True)
    assert resumed.circuit == whole.circuit == hwgp.load_circuit(tmp_path / "run")
    assert hwgp.evolve(spec, epochs=1, start=tmp_path / "run").circuit.size <= whole.circuit.size


def test_not_proved_is_neither_met_nor_a_mismatch(monkeypatch):
    monkeypatch.setattr(product_module, "MAX_EFFORT", 40)
    monkeypatch.setattr("hwgp.verify.check.prove", prove.__wrapped__)
    circuit = hwgp.load_circuit(ROOT / "hdl/uart_controller")
    verdict = hwgp.check(circuit, hwgp.load_spec(SPECS / "uart_controller.toml"))
    assert (verdict.met, verdict.failures, verdict.evidence) == (False, (), "not proved")


def test_the_command_prints_the_failing_sequence(tmp_path):
    circuit = hwgp.load_circuit(ROOT / "hdl/detector")
    hwgp.save_circuit(replace(circuit, drivers=(0,)), tmp_path / "mute.json")
    done = hwgp_cli("check", tmp_path / "mute.json", SPECS / "detector.kiss2")
    assert done.returncode == 1
    assert [line[-1] for line in done.stdout.splitlines()[-4:]] == list("1011")


def test_kiss_stars_overlaps_and_states_without_rows(read):
    spec = read("m.kiss2", ".i 2\n.o 1\n1- * 000 -\n0- a b 1\n00 a b -\n01 000 * 0\n.e\n")
    assert [state.name for state in spec.states] == ["a", "000", "b"]
    assert [state.leads for state in spec.states] == [((1, 12), (2, 3)), ((1, 12),), ((1, 12),)]
    assert [(s.wanted, s.cared) for s in spec.states] == [((3,), (3,)), ((0,), (2,)), ((0,), (0,))]


def test_ports_may_have_the_names_of_the_clock_and_reset(read):
    spec = read("m.toml", TOGGLE.replace("go", "rst").replace("y =", "clk ="))
    assert hwgp.evolve(spec, epochs=2).circuit.clock_pins == ["clk_", "rst_"]


@pytest.mark.parametrize(
    ("suffix", "text", "line", "words"),
    [
        ("kiss2", ".i 1\n.o 1\n- a a 0\n\n1 a b 0\n", 5, "x = 1.*leads to b.*line 3 leads to a"),
        ("kiss2", ".i 1\n.o 1\n1 * a 1\n1 a a 0\n", 4, "y = 0.*line 3 gives y = 1"),
        ("kiss2", ".i 1\n.o 1\n.r z\n1 a a 0\n", 3, "reset state 'z'"),
        ("kiss2", ".i 2\n.o 1\n1 a a 0\n", 3, "2 input values"),
        ("kiss2", ".i 1\n.o 1\n.foo\n", 3, "keyword"),
        ("kiss2", f".i 20\n.o 1\n{'-' * 20} a b 0\n", None, "too large"),
        ("toml", TOGGLE.replace('{ to = "a"', '{ when = "1", to = "a"'), 7, "line 6 leads to b"),
        ("toml", TOGGLE.replace('  { to = "a" },\n', ""), 3, "no next state at go = 0"),
        ("toml", TOGGLE.replace('to = "b"', 'to = "bb"'), 6, "Try b"),
        ("toml", TOGGLE.replace("outputs = { y = 1 }\nnext", "next"), 10, "y has no value"),
        ("toml", TOGGLE.replace("{ y = 0 }", "{ y = 2 }"), 6, "does not fit"),
        (
            "toml",
            'registered = ["y"]\n' + TOGGLE.replace("{ y = 0 }", '{ y = "go" }'),
            1,
            "at once",
        ),
    ],
)
def test_a_bad_machine_is_refused_at_its_line(suffix, text, line, words, read):
    with pytest.raises(InputError, match=words) as error:
        read(f"bad.{suffix}", text)
    assert error.value.line == line
