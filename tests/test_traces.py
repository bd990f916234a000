"""Traces: their readers, the models that explain them, and their check."""

from random import Random

import pytest
from helpers import ROOT, SPECS, input_paths, tool
from systems import SYSTEMS, bcd_counter, detector, random_machine, traces

import hwgp
from hwgp import Circuit, InputError, Lut, Port, Register

BENCH = """
module counter(input clock, input rst_n, input en, output reg [3:0] q);
  always @(posedge clock or negedge rst_n) if (!rst_n) q <= 0; else if (en) q <= q == 9 ? 0 : q + 1;
endmodule
module bench;
  reg clock = 0, rst_n = 1, en = 0;
  wire [3:0] q;
  genvar g;
  generate for (g = 0; g < 1; g = g + 1) begin : lane
    counter dut(clock, rst_n, en, q);
  end endgenerate
  always #5 clock = ~clock;
  always @(posedge clock) en <= $random;
  initial begin
    $dumpfile("dump.vcd"); $dumpvars;
    #22 rst_n = 0; #10 rst_n = 1; #1004 rst_n = 0; #2 rst_n = 1; #900 $finish;
  end
endmodule
"""


@pytest.mark.parametrize("make", SYSTEMS, ids=lambda make: make.__name__)
def test_the_rule_is_found(make, read):
    random = Random(7)
    system = make(random)
    result = hwgp.evolve(read("seen.csv", traces(system, random, 64, 60)), epochs=4)
    assert result.verdict.evidence.startswith("the listed examples only")
    assert result.held_back == ((8, 8), (16, 16))
    assert hwgp.check(result.circuit, read("fresh.csv", traces(system, random, 16, 600))).met
    assert len(result.circuit.registers) <= 16


def test_a_moore_machine_stays_one(read):
    spec = read("seen.csv", traces(detector(None), Random(0), 32, 40))
    assert input_paths(hwgp.evolve(spec, epochs=8).circuit) == [set()]


def test_registers_count_as_size_so_a_shift_chain_does_not_win(read):
    """A ring of 16 registers replays this with no LUTs."""
    rows = "".join(f"{cycle},{int(cycle % 16 == 15)}\n" for cycle in range(96))
    circuit = hwgp.evolve(read("pulse.csv", "cycle,y\n" + rows), epochs=10).circuit
    assert circuit.size > 0
    assert circuit.size + len(circuit.registers) <= 10


def test_too_few_traces_are_all_met_and_said_to_be_too_few(read):
    spec = read("few.csv", traces(random_machine(Random(3), states=40), Random(0), 8, 20))
    result = hwgp.evolve(spec, epochs=2)
    assert hwgp.check(result.circuit, spec).met
    assert result.held_back.traces == (0, 1)


def test_transitions_never_seen_are_named(read):
    circuit = Circuit("t", (Port("a"),), (Port("y"),), (Lut((2, 3), 6),), (3,), (Register(4),))
    verdict = hwgp.check(circuit, read("t.csv", "cycle,a,,y\n0,0,,0\n1,1,,0\n2,0,,1\n"))
    assert verdict.unseen == (1, 4, (("1", {"a": 1}),))


def test_dont_cares_in_outputs_and_inputs(read):
    """`data` matters only while `load` is high, and the traces say so."""
    random, lines = Random(0), ["cycle,load,data[1:0],,q[1:0]"]
    for _ in range(16):
        q = 0
        for cycle in range(20):
            load, data = random.randrange(2), random.randrange(4)
            shown = "x" if random.random() < 0.1 else q
            lines.append(f"{cycle},{load},{data if load else 'x'},,{shown}")
            q = data if load else q
    spec = read("latch.csv", "\n".join(lines))
    circuit = hwgp.evolve(spec, epochs=8).circuit
    assert (circuit.size, len(circuit.registers)) == (2, 2)


def test_a_free_input_is_checked_at_both_values(read):
    delay = Circuit("t", (Port("a"),), (Port("y"),), (), (3,), (Register(2),))
    failure = hwgp.check(delay, read("t.csv", "cycle,a,,y\n0,0,,0\n1,x,,0\n2,0,,0\n")).failure
    assert [inputs["a"] for inputs in failure.sequence] == [0, 1, 0]
    assert hwgp.check(delay, read("t.csv", "cycle,a,,y\n0,x,,0\n1,1,,x\n2,0,,1\n")).met


def test_a_run_resumes_from_its_model(read, tmp_path):
    spec = read("seen.csv", traces(bcd_counter(None), Random(0), 16, 40))
    hwgp.evolve(spec, epochs=2, islands=2, out=tmp_path / "run")
    resumed = hwgp.evolve(tmp_path / "run/spec.json", epochs=5, out=tmp_path / "run", resume=True)
    whole = hwgp.evolve(spec, epochs=5, islands=2, jobs=1)
    assert (resumed.circuit, resumed.held_back) == (whole.circuit, whole.held_back)


def test_on_the_cellular_fabric_traces_go_to_the_genetic_method():
    result = hwgp.evolve(SPECS / "counter.csv", fabric="cellular", stop_at=8, epochs=200, islands=2)
    assert (result.settings.method, result.met) == ("genetic", True)


@pytest.mark.parametrize("name", ["counter", "stopping_shift_register"])
def test_the_examples_are_the_traces_of_the_thesis_vectors(name):
    vector = hwgp.load_circuit(ROOT / f"hdl/thesis/{name}.vector")
    assert hwgp.check(vector, hwgp.load_spec(SPECS / f"{name}.csv")).met


def test_a_dump_from_icarus(tmp_path):
    (tmp_path / "bench.v").write_text(BENCH)
    tool("iverilog", "bench.v", cwd=tmp_path)
    tool("vvp", "a.out", cwd=tmp_path)
    names = {"clock": "clock", "inputs": ["en"], "outputs": ["dut.q"]}
    spec = hwgp.load_spec(tmp_path / "dump.vcd", reset="rst_n=0", **names)
    circuit = hwgp.evolve(spec, epochs=2).circuit
    assert (spec.rows, circuit.clock_pins, circuit.domain.active_high) == (
        2,
        ["clock", "rst_n"],
        False,
    )
    simulator = hwgp.Simulator(circuit)
    assert [simulator.step({"en": 1})["q"] for _ in range(12)] == [*range(10), 0, 1]
    with pytest.raises(InputError, match="rst_n=0"):
        hwgp.load_spec(tmp_path / "dump.vcd", reset="rst_n", **names)
    with pytest.raises(InputError, match=r"--clock.*bench\.en"):
        hwgp.load_spec(tmp_path / "dump.vcd")


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("cycle,a,,y\n0,1,,0\n1,0,,1\n0,1,,0\n1,0,,0\n", 5, "y = 0 in cycle 1, but line 3 gives 1"),
        ("cycle,a,,y\n0,x,,0\n1,0,,1\n0,1,,0\n1,0,,0\n", 5, "line 3"),
        ("cycle,a,,y\n1,1,,0\n", 2, "must be 0"),
        ("cycle,a,,y\n0,1,,0\n2,1,,0\n", 3, "must be 1"),
        ("cycle,a,y\n0,0,0\n1,1,0\n", 1, "--outputs"),
    ],
)
def test_bad_traces_are_refused_at_their_line(text, line, words, read):
    with pytest.raises(InputError, match=words) as error:
        read("bad.csv", text)
    assert error.value.line == line


def test_a_dump_with_vhdl_values_and_a_bus_bit_by_bit(read):
    text = (
        "$var reg 1 ! clk $end $var reg 2 a q[1:0] $end $var reg 1 # d [0] $end "
        "$var reg 1 $ d [1] $end $enddefinitions $end #0 0! bUU a 1# L$ #1 1! bH a #2 0! #3 1!"
    )
    spec = read("d.vcd", text, clock="clk", inputs="d", outputs="q[1:0]")
    assert spec.cycles == (((1, 0), (0, 0), (0, 0)), ((1, 0), (1, 0), (1, 1)))
