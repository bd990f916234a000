"""Every simulator, on its own, reports exactly the flips of a table bit that break the spec."""

import subprocess
import sys
from dataclasses import replace
from random import Random

import pytest
from helpers import ROOT, SPECS, flips, hwgp_cli, require_tool, tool

import hwgp
from hwgp import InputError
from hwgp.verify.simulators import simulated

PAIRS = {
    "table": ("seven_segment", "seven_segment.csv"),
    "vector": ("thesis/decoder.vector", "decoder.toml"),
    "traces": ("stopping_shift_register", "stopping_shift_register.csv"),
    "machine": ("uart_controller", "uart_controller.toml"),
    "design": ("bcd_counter", "bcd_counter.v"),
}
# How many flips of each outcome. Verilator takes ten seconds to build each.
SAMPLES = {"amaranth": 6, "icarus": 6, "yosys": 1, "verilator": 1}
PROGRAMS = {"icarus": "iverilog", "verilator": "verilator"}


def example(kind):
    circuit, spec = PAIRS[kind]
    return hwgp.load_circuit(ROOT / "hdl" / circuit), hwgp.load_spec(SPECS / spec)


@pytest.mark.parametrize(
    ("simulator", "kind"),
    [(s, k) for s in SAMPLES for k in PAIRS if s != "verilator" or k == "machine"],
)
def test_flips(simulator, kind):
    require_tool(PROGRAMS.get(simulator, sys.executable))
    circuit, spec = example(kind)
    timing = {"reset_each_case": True} if kind == "vector" else {}
    outcomes = {True: [], False: []}
    for flipped in Random(0).sample(every := list(flips(circuit)), len(every)):
        outcomes[hwgp.check(flipped, spec, **timing).met].append(flipped)
    for met, circuits in outcomes.items():
        for flipped in (circuits or [circuit])[: SAMPLES[simulator]]:
            assert simulated(simulator, flipped, None, spec, **timing).met == met


@pytest.mark.parametrize("simulator", ["amaranth", "icarus", "yosys"])
def test_a_failure_names_the_cycle_port_and_values(simulator):
    require_tool(PROGRAMS.get(simulator, sys.executable))
    circuit, spec = example("design")
    mute = replace(circuit, drivers=(*circuit.drivers[:4], 0))
    verdict = hwgp.check(mute, spec, simulator=simulator)
    failure = verdict.failure
    assert (verdict.simulator, failure.cycle) == (simulator, 9)
    assert (failure.port, failure.wanted, failure.actual) == ("carry", 1, 0)


@pytest.mark.parametrize("simulator", ["amaranth", "icarus", "yosys"])
def test_an_asynchronous_reset_and_unknown_initial_values(simulator, read):
    require_tool(PROGRAMS.get(simulator, sys.executable))
    text = """module m(input clk, rst_n, d, output reg [1:0] crc = 0, output reg late);
      always @(posedge clk or negedge rst_n) if (!rst_n) crc <= 0; else crc <= {crc[0], ^crc ^ d};
      always @(posedge clk) late <= crc[1];
    endmodule"""
    spec = read("m.v", text)
    circuit = spec.circuit
    assert not simulated(
        simulator, replace(circuit, domain=replace(circuit.domain, synchronous=True)), None, spec
    )
    assert simulated(simulator, circuit, None, spec).met


@pytest.mark.parametrize("simulator", ["reference", "icarus", "yosys"])
def test_a_users_own_verilog(simulator, tmp_path):
    require_tool(PROGRAMS.get(simulator, sys.executable))
    text = """module mine(output found, input serial, rst, clk);
      reg [2:0] past;
      always @(posedge clk) past <= rst ? 0 : {past, serial};
      assign found = {past, serial} == 4'b%s;
    endmodule"""
    for pattern, status in (("1011", 0), ("1010", 1)):
        (tmp_path / "my design.v").write_text(text % pattern)
        done = hwgp_cli(
            "check", tmp_path / "my design.v", SPECS / "detector.kiss2", "--simulator", simulator
        )
        assert (done.returncode, done.stderr) == (status, "")


def test_an_x_in_a_users_verilog_is_not_taken_for_0(read, tmp_path):
    (tmp_path / "m.v").write_text("module m(input a, output y); assign y = a ? 1 : 1'bx; endmodule")
    assert not hwgp.check(tmp_path / "m.v", read("t.csv", "a,y\n0,0\n1,1\n")).met


def test_each_x_is_unknown_on_its_own(read, tmp_path):
    (tmp_path / "m.v").write_text("""module m(input a, b, output y);
      wire p = a ? b : 1'bx, q = a ? 1'b0 : 1'bx;
      assign y = p ^ q;
    endmodule""")
    assert not hwgp.check(
        tmp_path / "m.v", read("t.csv", "a,b,|,y\n0,0,,0\n1,1,,1\n", unlisted="free")
    ).met
    assert hwgp.check(
        tmp_path / "m.v", read("t.csv", "a,b,|,y\n1,0,,0\n1,1,,1\n", unlisted="free")
    ).met


@pytest.mark.parametrize(("after_two", "met"), [("0", True), ("3", False)])
def test_an_x_in_a_register_matters_only_if_it_is_reached(after_two, met, read, tmp_path):
    text = """module m(input clk, rst, output y);
      reg [1:0] n = 0;
      always @(posedge clk) n <= rst ? 0 : n == 0 ? 1 : n == 1 ? 2 : n == 2 ? %s : %s;
      assign y = n == 1;
    endmodule"""
    (tmp_path / "mine.v").write_text(text % (after_two, "2'bxx"))
    assert hwgp.check(tmp_path / "mine.v", read("m.v", text % (after_two, "0"))).met == met


def test_delays_in_a_users_verilog_are_waited_for(read, tmp_path):
    require_tool("iverilog")
    (tmp_path / "m.v").write_text("module m(input a, output y); assign #20 y = !a; endmodule")
    assert hwgp.check(tmp_path / "m.v", read("t.csv", "a,y\n0,1\n1,0\n"), simulator="icarus").met


def test_a_register_with_an_asynchronous_reset_may_read_one_with_none(read):
    spec = read(
        "m.v",
        """module m(input clk, rst, d, output reg q = 0);
      reg s = 0;
      always @(posedge clk) s <= d;
      always @(posedge clk or posedge rst) if (rst) q <= 0; else q <= s;
    endmodule""",
    )
    assert simulated("amaranth", spec.circuit, None, spec).met


def test_a_missing_simulator_says_how_to_get_it(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(InputError, match="apt install iverilog"):
        hwgp.check(*example("table"), simulator="icarus")


def test_the_exported_bench_fails_a_wrong_circuit(tmp_path):
    circuit, spec = example("machine")
    (tmp_path / "tb.v").write_text(hwgp.to_text(circuit, "testbench", spec=spec))
    (tmp_path / "dut.v").write_text(
        hwgp.to_text(replace(circuit, drivers=(1, *circuit.drivers[1:])))
    )
    tool("iverilog", "tb.v", "dut.v", cwd=tmp_path)
    done = subprocess.run(
        ["vvp", "-n", "a.out"], cwd=tmp_path, capture_output=True, text=True, check=False
    )
    assert done.returncode
    assert "line is 1 but should be 0" in done.stdout


def test_the_benches_of_sim_pass(tmp_path):
    require_tool("make", "iverilog")
    programs = [f"HWGP={sys.executable} -m hwgp", f"PYTHON={sys.executable}", f"BUILD={tmp_path}"]
    output = tool("make", "-s", "-j2", "--output-sync", *programs, cwd=ROOT / "sim")
    assert output.count("PASS: ") == len({path.stem for path in SPECS.glob("*.*")}) + 1
    assert "PASS=1 FAIL=0" in output


@pytest.mark.parametrize("kind", ["traces", "machine", "design"])
def test_a_waveform_reads_back_as_traces_that_the_circuit_meets(kind, read):
    circuit, spec = example(kind)
    text = hwgp.waveform(circuit, spec)
    inputs, outputs = ([port.name for port in side] for side in (circuit.inputs, circuit.outputs))
    traces = read("w.vcd", text, clock="clk", reset="rst=1", inputs=inputs, outputs=outputs)
    assert hwgp.check(circuit, traces).score > 50
    assert hwgp.check(circuit, traces).met
    assert text.count("$var") == 2 + len(inputs) + 2 * len(outputs) + 1 + circuit.size + len(
        circuit.registers
    )


def test_simulate_prints_cycles_with_state_names_and_misses():
    circuit = hwgp.load_circuit(ROOT / "hdl/detector")
    lines = hwgp.step_view(replace(circuit, drivers=(0,)), hwgp.load_spec(SPECS / "detector.kiss2"))
    assert lines.splitlines()[4].split() == "0 3 1 | 0 | seen101 X found should be 1".split()  # noqa: SIM905
