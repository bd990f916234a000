"""Compositions: their files, their flat circuits and their Verilog."""

import json
from dataclasses import replace
from random import Random

import pytest
from helpers import ROOT, SPECS, every_case, hwgp_cli, random_circuit, tool

import hwgp
from hwgp import InputError
from hwgp.circuit.ports import bit_names

HALF = (
    'inputs = { a = 1, b = 1 }\noutputs = { s = 1, c = 1 }\nformula = { s = "a ^ b", c = "a & b" }'
)
PAIR = """inputs = { x = 2 }
outputs = { y = 2 }
[parts]
half = "half.toml"
[wires]
half.a = "x[0]"
half.b = "x[1]"
y = "{half.c, half.s}"
"""


@pytest.fixture
def make(tmp_path):
    """Save the files, and make the first with the least search."""

    def make(*texts, time=0, **files):
        for name, text in ({"top.toml": texts[0], "half.toml": HALF} | files).items():
            (tmp_path / name.replace("__", ".")).write_text(text)
        return hwgp.make(tmp_path / "top.toml", time=time, out=tmp_path / "out")[0]

    return make


def assert_verilog_is_the_circuit(made, tmp_path):
    """By a bench of what the flat circuit does on random inputs."""
    random, simulator, circuit = Random(0), hwgp.Simulator(made.circuit), made.circuit
    rows = [",".join(["cycle", *map(str, circuit.inputs), "|", *map(str, circuit.outputs)])]
    for cycle in range(100):
        inputs = {port.name: random.choice(port.values) for port in circuit.inputs}
        sides = (",".join(map(hex, side.values())) for side in (inputs, simulator.step(inputs)))
        rows.append(f"{cycle}," + ",|,".join(sides))
    (tmp_path / "seen.csv").write_text("\n".join(rows))
    (tmp_path / "tb.v").write_text(
        hwgp.to_text(circuit, "testbench", spec=hwgp.load_spec(tmp_path / "seen.csv"))
    )
    (tmp_path / "dut.v").write_text(made.verilog)
    tool("iverilog", "tb.v", "dut.v", cwd=tmp_path)
    assert "PASS" in tool("vvp", "-n", "a.out", cwd=tmp_path)


def test_the_clock_keeps_time_and_works_with_every_command(tmp_path):
    (made,) = hwgp.make(SPECS / "digital_clock/clock.toml", time=0, out=tmp_path / "clock")
    assert made.verdicts["clock.second"].evidence == "every reachable state"
    segments = hwgp.Simulator(hwgp.load_circuit(ROOT / "hdl/seven_segment"))
    digits = [int("".join(map(str, segments.step({"digit": n}).values())), 2) for n in range(10)]
    clock = hwgp.Simulator(made.circuit)
    for second in range(3700):
        shown = clock.step({"tick": 1}).values()
        wanted = second // 3600, second // 60 % 60, second % 60
        assert list(shown) == [digits[n // 10] << 7 | digits[n % 10] for n in wanted]
    assert_verilog_is_the_circuit(made, tmp_path)
    assert made.verilog.count("\nmodule ") == 7
    tool("verilator", "--lint-only", "-Wall", "dut.v", cwd=tmp_path)
    assert "clock.second.low" in hwgp.write_report(made.folder).read_text()
    assert "second.low.digit" in hwgp_cli("explain", made.folder).stdout
    built = hwgp.build(made.folder, "ulx3s-25f", out=tmp_path / "board", rate=1)
    assert built.circuit.luts == made.circuit.size


def processor_model(program, port):
    """The address and the output in each cycle."""
    address = a = b = out = zero = carry = 0
    while True:
        yield address, out
        operation, number = divmod(program[address], 16)
        address = (address + 1) % 16
        if operation < 11:
            x = number if operation < 4 else b
            results = [x, a + x, a - x, a & x] * 2 + [a | x, a ^ x, port]
            carry, a = results[operation] not in range(16), results[operation] % 16
            zero = a == 0
        elif operation < 13:
            b, out = (a, out) if operation == 11 else (b, a)
        elif [True, zero, not carry][operation - 13]:
            address = number


def test_the_processor_runs_programs_as_its_model_does(tmp_path):
    (made,) = hwgp.make(SPECS / "processor/processor.toml", time=0)
    multiples = [0xA0, 0xB0, 0xC0, 0x50, 0xF2, 0xD5] + [0] * 10
    random, shown = Random(0), []
    for program in [multiples, *([random.randrange(256) for _ in range(16)] for _ in range(30))]:
        chip, model = hwgp.Simulator(made.circuit), processor_model(program, 3)
        for _, (address, out) in zip(range(60), model, strict=False):
            assert chip.step({"instruction": program[address], "in": 3}) == {
                "address": address,
                "out": out,
            }
            shown.append(out)
    assert list(dict.fromkeys(shown[:60])) == [0, 3, 6, 9, 12, 15]
    assert_verilog_is_the_circuit(made, tmp_path)


@pytest.mark.parametrize("seed", range(12))
def test_a_random_chain_of_fixed_circuits_does_what_its_parts_do(seed, make, tmp_path):
    random, parts, wires, sources = Random(seed), {}, {}, [f"x[{bit}]" for bit in range(3)]
    for name in ("p", "wire", "q-2"):
        part = random_circuit(random, registers=random.choice([0, 3]))
        registers = tuple(
            r if r.reset is None else r._replace(power_up=r.reset) for r in part.registers
        )
        parts[name] = part = replace(
            part, registers=registers, domain=replace(part.domain, synchronous=True)
        )
        hwgp.save_circuit(part, tmp_path / f"{name}.json")
        for port in part.inputs:
            wires |= {bit: random.choice(sources) for bit in port.bit_names(f"{name}.{port.name}")}
        sources += [f"{name}.{bit}" for bit in bit_names(part.outputs)]
    shown = random.sample(sources, 4)
    made = make(
        "inputs = { x = 3 }\noutputs = { y = 4 }\n[parts]\n"
        + "".join(f'{name} = {{ circuit = "{name}.json" }}\n' for name in parts)
        + f"[wires]\ny = {json.dumps(shown[::-1])}\n"
        + "".join(f'"{sink}" = "{source}"\n' for sink, source in wires.items())
    )
    whole, simulators = (
        hwgp.Simulator(made.circuit),
        {n: hwgp.Simulator(c) for n, c in parts.items()},
    )
    for x in random.choices(range(8), k=30):
        values = {f"x[{bit}]": x >> bit & 1 for bit in range(3)}
        for name, part in parts.items():
            inputs = {
                p.name: p.value(values[wires[bit]] for bit in p.bit_names(f"{name}.{p.name}"))
                for p in part.inputs
            }
            for p, value in zip(part.outputs, simulators[name].step(inputs).values(), strict=True):
                values |= zip(p.bit_names(f"{name}.{p.name}"), p.bits(value), strict=True)
        assert whole.step({"x": x}) == {"y": sum(values[bit] << n for n, bit in enumerate(shown))}
    assert_verilog_is_the_circuit(made, tmp_path)


def test_a_level_that_misses_its_spec_leaves_no_circuit(make, tmp_path):
    spec = 'inputs = { x = 2 }\noutputs = { y = 2 }\nformula = { y = "x[0] + x[1]" }'
    assert make('spec = "sum.toml"\n' + PAIR, sum__toml=spec).summary()["evidence"] == "every input"
    assert hwgp_cli("check", tmp_path / "out", tmp_path / "sum.toml").returncode == 0
    (tmp_path / "out/top.v").write_text("my notes")
    wrong = make('spec = "sum.toml"\n' + PAIR.replace("half.c, half.s", "half.s, half.c"))
    assert (wrong.met, wrong.verdicts["top"].failure.port) == (False, "y")
    assert {path.name for path in tmp_path.glob("out/[!.]*")} == {"result.json", "top.v.edited"}


def test_settling_times_add_up(make):
    top = """inputs = { x = 3 }
    outputs = { y = 1 }
    spec = "parity.toml"
    [parts]
    first = { spec = "half.toml", settle = 2 }
    second = { spec = "half.toml", settle = 3 }
    [wires]
    first = { a = "x[0]", b = "x[1]" }
    second = { a = "first.s", b = "x[2]" }
    y = "second.s"
    """
    parity = 'inputs = { x = 3 }\noutputs = { y = 1 }\nformula = { y = "x[0] ^ x[1] ^ x[2]" }\n'
    made = make(top, parity__toml=parity)
    assert (made.met, made.circuit.timing.settle) == (True, 5)
    assert made.verdicts["top"].evidence == "every input, from any state"
    assert not make(top, parity__toml=parity + "timing = { settle = 1 }").met


def test_a_part_has_no_path_that_its_spec_lacks_so_feedback_through_it_is_no_loop(make):
    both = """inputs = { a = 3, b = 3 }
    outputs = { p = 1, q = 1, r = 1 }
    where = "a < 7"
    formula = { r = "a[0] ^ a[1] ^ a[2] ^ b[0] ^ b[1]", p = "a[0] ^ a[1] ^ a[2]", q = "b == 5" }"""
    top = """inputs = { x = 2 }
    outputs = { y = 1 }
    parts = { both = "both.toml" }
    wires = { both.a = "{1'b0, x}", both.b = "{both.p, 2'd1}", y = "both.q" }"""
    circuit = make(top, both__toml=both, time=0.5).circuit
    assert [hwgp.Simulator(circuit).step(case)["y"] for case in every_case(circuit.inputs)] == [
        0,
        1,
        1,
        0,
    ]


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ('half.b = "x[1]"', "", 4, "nothing drives half.b"),
        ('y = "{half.c, half.s}"', '"y[0]" = "half.s"', 2, r"nothing drives y\[1\]"),
        ('half.s}"', 'half.s}"\n"y[1]" = 0', 9, r"y\[1\] is driven twice"),
        ('"x[1]"', '"x"', 7, "half.b has 1 bit, but x has 2"),
        ('"x[1]"', '"x[2]"', 7, "no slice"),
        ('"x[1]"', "2", 7, "2 does not fit 1 bit"),
        ('"x[1]"', '"half.t"', 7, "not an input.*Try half."),
        ('"x[1]"', "1.5", 7, "a wire takes text"),
        ('"x[1]"', '"half.c"', 7, "loop without a register: half.b -> half.b"),
        ("half.b =", "half.clk =", 7, "clocks and resets are wired for you"),
        ('"half.toml"', '"top.toml"', 4, "top.toml includes itself"),
        ('"half.toml"', '"whole.toml"', 4, "there is no file"),
        ('"half.toml"', '{ spec = "half.toml", votes = 3 }', 4, "leaves some inputs out"),
        ('"half.toml"', '{ spec = "half.toml", vote = 3 }', 4, "Try votes"),
        ('"half.toml"', '{ spec = "half.toml", lut_size = 9 }', 4, "from 2 to 4"),
        ("inputs =", 'spec = "half.toml"\ninputs =', 1, "the spec's inputs are a, b"),
    ],
)
def test_errors_name_the_place(make, old, new, line, words):
    with pytest.raises(InputError, match=words) as error:
        make(PAIR.replace(old, new))
    assert (error.value.path.name, error.value.line) == ("top.toml", line)


def test_a_tree_that_doubles_at_each_level_is_refused(make):
    def level(inner):
        return f'outputs.y = 1\nparts = {{ a = "{inner}", b = "{inner}" }}\nwires.y = "a.y"'

    files = {f"l{n}__toml": level(f"l{n + 1}.toml") for n in range(40)}
    with pytest.raises(InputError, match="more than 20,000 parts"):
        make(
            level("l0.toml"),
            **files,
            l40__toml="outputs = { y = 1 }\nparts = {}\nwires = { y = 0 }",
        )


def test_a_folder_of_other_files_is_left_alone(make, tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/circuit.json").write_text("mine")
    with pytest.raises(InputError, match="in use"):
        make(PAIR)


def test_a_part_in_the_systems_own_folder_is_not_overwritten(make):
    make(PAIR)
    with pytest.raises(InputError, match="holds one of the parts"):
        make('inputs.x = 2\noutputs.y = 2\nparts.p.circuit = "out"\nwires = { p.x = "x", y = 0 }')


def test_votes_report_disputes_and_simulate_lists_unlisted_inputs(make, tmp_path):
    random = Random(1)
    listed = {x: random.randrange(4) for x in random.sample(range(64), 24)}
    table = "x[5:0],|,y[1:0]\n" + "".join(f"{x},,{y}\n" for x, y in listed.items())
    top = """inputs = { x = 6 }
    outputs = { y = 2 }
    parts = { guess = { spec = "some.csv", votes = 5, unlisted = "free" } }
    wires = { guess.x = "x", y = "guess.y" }"""
    made = make(top, some__csv=table)
    poll, whole = made.polls["top.guess"], hwgp.Simulator(made.circuit)
    assert (made.met, poll.different, poll.unlisted) == (True, 5, 40)
    assert len(poll.closest) == 20 <= poll.disputed
    for inputs, answers in poll.closest:
        majority = sum((sum(a["y"] >> bit & 1 for a in answers) > 2) << bit for bit in range(2))
        assert (inputs["x"] in listed, whole.step(inputs)["y"]) == (False, majority)
    assert_verilog_is_the_circuit(made, tmp_path)

    known, fresh = next(iter(listed)), poll.closest[0].inputs["x"]
    (tmp_path / "use.csv").write_text(f"cycle,x\n0,{fresh:#x}\n1,{known:#x}\n2,{fresh:#x}\n")
    shown = hwgp_cli("simulate", made.folder, tmp_path / "use.csv").stdout
    assert shown.endswith(
        f"top.guess met 1 input that its table does not list:\n  x = {fresh}  (2 times)\n"
    )
