"""Verilog and BLIF as the spec."""

import re
from dataclasses import replace
from random import Random

import pytest
from helpers import ROOT, SPECS, every_case, input_paths, naive_outputs, random_circuit, tool

import hwgp
from hwgp import InputError

DESIGNS = {
    "port order, ranges and signs": """
        module top(output signed [4:0] top, input signed [1:3] a, input signed [4:2] b, input idle);
          assign top = a * b;
        endmodule""",
    "asynchronous reset of some registers": """
        module top(input en, output reg [2:0] q = 5, input rst_n,
                   output reg [1:0] late = 1, input c);
          always @(posedge c or negedge rst_n) if (!rst_n) q <= 5; else if (en) q <= q + 3;
          always @(posedge c) late <= late + (q > 4);
        endmodule""",
    "reset to other than the initial value": """
        module top(input clk, input reset, input up, output reg [2:0] q = 7);
          always @(posedge clk) q <= reset ? 0 : q == 4 ? 1 : q + up;
        endmodule""",
    "reset that logic reads": """
        module top(input clk, input rst, input d, output reg a = 0, output reg b = 0, output y);
          always @(posedge clk) if (rst) a <= 0; else begin a <= a ^ d; b <= a; end
          assign y = b & d & ~rst;
        endmodule""",
    "registers that all go": """
        module top(input clk, input rst, input d, output y);
          reg a = 0, b = 1;
          always @(posedge clk) if (rst) {a, b} <= 1; else {a, b} <= {d, ~d};
          assign y = a ^ b ^ d;
        endmodule""",
}
BENCH = """
module bench;
  reg clock = 0; reg [31:0] noise = 0; wire [15:0] old, new_;
  top one({}); evolved two({});
  initial begin
    repeat (3000) begin
      #1 noise = $random; noise[0] = {} ^ (noise[31:28] == 0);
      #1 if (old !== new_) $display("differ");
      #1 clock = 1; #1 clock = 0;
    end
    $display("done");
  end
endmodule
"""
COUNTER = """module digit(input clk, input rst, output y);
  reg [3:0] q{};
  always @(posedge clk) q <= rst || q == 9 ? 0 : q + 1;
  assign y = q > 9;
endmodule"""


@pytest.mark.parametrize("name", DESIGNS)
def test_the_result_drops_in(name, read, tmp_path):
    """Icarus runs both, connected by position."""
    spec = read("top.v", DESIGNS[name])
    result = hwgp.evolve(spec, epochs=3)
    assert result.met
    text = hwgp.to_text(result.circuit)
    assert "module top (" in text
    widths = {port.name: port.width for port in spec.inputs + spec.outputs}

    def connections(wire):
        places = {"noise": 1, wire: 0}
        for pin in re.findall(r"(\w+)(?: = \d)?[,)]", DESIGNS[name].partition(";")[0]):
            bus = wire if pin in [port.name for port in spec.outputs] else "noise"
            if pin in ("c", "clk") or re.match("rst|reset", pin):
                yield "clock" if pin[0] == "c" else "noise[0]"
            else:
                yield f"{bus}[{places[bus]} +: {widths[pin]}]"
                places[bus] += widths[pin]

    bench = BENCH.format(
        *(", ".join(connections(w)) for w in ("old", "new_")), int("rst_n" in text)
    )
    (tmp_path / "bench.v").write_text(text.replace("module top", "module evolved") + bench)
    tool("iverilog", "top.v", "bench.v", cwd=tmp_path)
    assert tool("vvp", "a.out", cwd=tmp_path) == "done\n"


def test_unknown_stays_unknown(read):
    """Only an initial value makes the codes above 9 unreachable."""
    known, unknown = read("known.v", COUNTER.format(" = 0")), read("unknown.v", COUNTER.format(""))
    constant, whole = (hwgp.evolve(spec, epochs=3).circuit for spec in (known, unknown))
    assert (constant.size, constant.clock_pins) == (0, ["clk", "rst"])
    assert [register.power_up for register in whole.registers] == [None] * 4
    assert hwgp.check(constant, unknown).met  # As if it had powered up at 0.
    failure = hwgp.check(whole, known).failure
    assert (failure.cycle, int(failure.power_up, 2) > 9) == (0, True)
    assert hwgp.check(replace(whole, register_names=("a", "b", "c", "d")), unknown).met
    assert hwgp.check(replace(whole, drivers=(1,)), unknown).failure.cycle == 1


def test_no_new_paths_and_never_larger_than_yosys():
    spec = hwgp.load_spec(SPECS / "crc8.v")
    circuit = hwgp.evolve(spec, epochs=1).circuit
    assert circuit.size <= spec.mapped(3).mapping.size
    assert all(circuit.first_register <= d < circuit.first_lut for d in circuit.drivers)
    assert (circuit.clock_pins, circuit.domain.synchronous) == (["clk", "rst_n"], False)


def test_an_output_has_no_path_from_an_input_that_it_ignores(read):
    """(a ^ d) ^ (b ^ d) would give y from the two LUTs that feed the registers."""
    text = """module m(input clk, input d, output y, output reg [3:0] q);
      always @(posedge clk) q <= {q[1:0], q[0] ^ q[1] ^ d, q[2] ^ q[3] ^ d};
      assign y = ^q;
    endmodule"""
    circuit = hwgp.evolve(read("m.v", text), epochs=5).circuit
    assert (circuit.size, input_paths(circuit)[0]) == (4, set())


def test_a_wrong_reset_is_found():
    circuit, spec = hwgp.load_circuit(ROOT / "hdl/crc8"), hwgp.load_spec(SPECS / "crc8.v")
    late = replace(circuit, domain=replace(circuit.domain, synchronous=True))
    assert len(hwgp.check(late, spec).failure.sequence) == 1
    inverted = replace(circuit, domain=replace(circuit.domain, active_high=True))
    assert hwgp.check(inverted, spec).failure


def test_x_is_a_dont_care_and_includes_are_found(read, tmp_path):
    (tmp_path / "my part.vh").write_bytes(b"// \xb5\r\n`define FREE 1'bx\r\n")
    text = (
        '`include "my part.vh"\nmodule m(input a, b, output y); assign y = a ? b : `FREE; endmodule'
    )
    assert hwgp.evolve(read("a [1].v", text), epochs=1).circuit.size == 0


@pytest.mark.parametrize("seed", range(2))
def test_our_own_blif_reads_back(seed, read):
    circuit = random_circuit(Random(seed), registers=3)
    circuit = replace(
        circuit,
        inputs=tuple(hwgp.Port(p.name, p.width - 1) for p in circuit.inputs),
        outputs=tuple(hwgp.Port(p.name, p.width - 1) for p in circuit.outputs),
        registers=tuple(r._replace(reset=1) for r in circuit.registers),
        drivers=(circuit.first_register, *circuit.drivers[1:]),
        domain=hwgp.ClockDomain(),
    )
    assert hwgp.check(circuit, read("own.blif", hwgp.to_text(circuit, "blif"))).met


def test_blif_off_sets_constants_continuations_and_dont_cares(read):
    text = (
        ".model m\n.inputs 1GAT(0) \\\n b\n.inputs c\n.outputs nand zero one\n.wire_load_slope 0\n"
        ".names 1GAT(0) b nand\n11 0\n.names zero\n.names one\n1\n"
        ".exdc\n.inputs c\n.outputs one\n.names c one\n1 1\n.end\n"
    )
    spec = read("m.blif", text)
    for case in every_case(spec.inputs):
        wanted = {"nand": 1 - case["1GAT(0)"] * case["b"], "zero": 0, "one": 1}
        assert naive_outputs(spec.circuit, case) == wanted
    assert spec.table.cared == (0xFF, 0xFF, 0x55)


def module(body, ports="input c, d, e, r, output reg q"):
    return f"module m({ports});\n{body}\nendmodule\n"


@pytest.mark.parametrize(
    ("suffix", "text", "line", "words"),
    [
        ("v", module("always @(posedge c) q <= d\n"), 4, "syntax error"),
        (
            "v",
            module("reg p; always @(posedge c) p <= d; always @(posedge e) q <= p;"),
            2,
            "clock of .* unlike",
        ),
        ("v", module("always @(negedge c) q <= d;"), 2, "falling edge"),
        ("v", module("always @* if (e) q = d;"), 2, "latch"),
        ("v", module("always @* q = e ? d : 1'bz;"), 2, "tri-state"),
        ("v", module("wire g = c & e; always @(posedge g) q <= d;"), 2, "clock of q"),
        (
            "v",
            module("initial q = 1; always @(posedge c, posedge r) if (r) q <= 0; else q <= d;"),
            2,
            "starts at 1",
        ),
        (
            "v",
            module("assign y = a;\nassign y = b;", "input a, b, output y"),
            1,
            "y has more than one driver",
        ),
        ("v", module("assign y = a;\nassign y = 0;", "input a, output y"), 1, "more than one"),
        ("v", module("assign y = a & typo;", "input a, output y"), 2, "nothing drives typo"),
        ("v", module("assign y = a * a;", "input [511:0] a, output [511:0] y"), None, "too large"),
        ("v", module("") + module("").replace(" m(", " n("), None, "--top"),
        ("blif", ".inputs a\n.outputs y\n.names a y\n1 1\n0 0\n", 5, "either"),
        ("blif", ".inputs a\n.outputs y\n.names a b y\n11 1\n", 3, "nothing drives b"),
        ("blif", ".inputs a c\n.outputs y\n.latch a y fe c 0\n", 3, "falling edge"),
        ("blif", ".inputs a\n.outputs y\ngarbage\n", 3, "keyword"),
    ],
)
def test_what_cannot_be_kept_is_refused(suffix, text, line, words, read):
    with pytest.raises(InputError, match=words) as error:
        read(f"bad.{suffix}", text)
    assert (error.value.path.name, error.value.line) == (f"bad.{suffix}", line)


def test_an_x_that_would_never_clear_is_settled_for_simulation_only(tmp_path):
    """q ^ (q ^ d) is d, but not to a four-state simulator."""
    luts, register = (hwgp.Lut((2, 3), 6), hwgp.Lut((3, 4), 6)), hwgp.Register(5, None, None)
    circuit = hwgp.Circuit("m", (hwgp.Port("d"),), (hwgp.Port("q"),), luts, (3,), (register,))
    (tmp_path / "m.v").write_text(hwgp.to_text(circuit))
    assert "initial r0" in hwgp.to_text(circuit)
    assert hwgp.load_spec(tmp_path / "m.v").circuit.registers[0].power_up is None
    assert "initial" not in hwgp.to_text(replace(circuit, registers=(register._replace(source=2),)))


def test_simulate_shows_a_failure_that_needs_one_power_up_state(read):
    known, unknown = read("known.v", COUNTER.format(" = 0")), read("unknown.v", COUNTER.format(""))
    assert hwgp.step_view(unknown.circuit, known).endswith("Score: 0 / 1\n")
