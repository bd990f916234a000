"""Designs too large for a table: the search by windows, and the proofs of its results."""

import json
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest

import hwgp
from hwgp import Circuit, InputError, Lut, Port, Reference, Register
from hwgp.circuit.builder import AND, TRUE, XOR, Builder, literals, tidy
from hwgp.circuit.circuit import Derivation
from hwgp.circuit.derivation import Patch, patches_of, step_of, with_derivation
from hwgp.circuit.reference import evaluate
from hwgp.circuit.registers import sources
from hwgp.search import checkpoint
from hwgp.search.windows.cutting import cut
from hwgp.search.windows.mesh import Mesh
from hwgp.verify.equivalence import derived, is_proved
from hwgp.verify.replay import replay

STORED = Path(__file__).parent / "stored" / "windows-1"
ACCUMULATOR = """
module accumulator (input clk, rst, input [11:0] a, b, input [1:0] op, output [11:0] y, output z);
  reg [11:0] total, bank [0:1];
  always @(posedge clk) begin
    if (op[1]) bank[op[0]] <= a ^ total;
    total <= rst ? 12'd5 : op[0] ? total + a : total - (b & bank[a[0]]);
  end
  assign y = total, z = op == 3 ? 1'bx : a < b;
endmodule
"""
QUEUE = """
module queue (input clk, rst, put, input [2:0] at, input [7:0] d, output reg [7:0] q,
              output reg done_reg, output reg valid);
  reg [7:0] store [0:4];
  reg [1:0] head;
  reg done, valid_reg;
  always @(posedge clk) begin
    if (put) store[head] <= d;
    q <= store[at];
    {head, done, done_reg} <= rst ? 4'd0 : {head + put, head == 3, done};
    {valid_reg, valid} <= rst ? 2'd0 : {put, valid_reg ^ d[0]};
  end
endmodule
"""
RARE = "module m(input [31:0] a, b, output [31:0] y);\nassign y = {};\nendmodule\n"


def tangle(seed, inputs=30, luts=160, registers=0):
    """LUTs that mostly read near neighbours, as real logic does."""
    random, first = Random(seed), 2 + inputs + registers
    cells = [
        Lut(tuple(random.sample(range(max(2, s - first), s), 3)), random.randrange(256))
        for s in range(first, first + luts)
    ]
    sinks = random.sample(range(first + luts // 2, first + luts), 16 + registers)
    state = tuple(Register(source) for source in sinks[16:])
    ports = (Port("x", inputs - 1),), (Port("y", 15),)
    return tidy(Circuit("tangle", *ports, tuple(cells), tuple(sinks[:16]), state))


def agree(one, other):
    random = Random(1)
    planes = [random.getrandbits(1 << 14) for _ in range(one.first_lut - 2)]
    return evaluate(one, planes, 1 << 14) == evaluate(other, planes, 1 << 14)


@pytest.fixture(scope="module")
def accumulator(tmp_path_factory):
    folder = tmp_path_factory.mktemp("large")
    (folder / "design.v").write_text(ACCUMULATOR)
    spec = hwgp.load_spec(folder / "design.v")
    return spec, hwgp.evolve(spec, out=folder / "run", epochs=6), folder


@pytest.mark.parametrize("lut_size", [2, 3, 4])
def test_a_large_circuit_shrinks_and_stays_the_same(lut_size):
    design = tangle(lut_size)
    result = hwgp.evolve(Reference(design), epochs=5, lut_size=lut_size)
    assert result.verdict.evidence == "every input"
    assert result.circuit.size < result.history[0].luts
    assert max(len(lut.fanin) for lut in result.circuit.luts) <= lut_size
    assert agree(result.circuit, design)


def test_jobs_and_a_resume_change_nothing(tmp_path):
    spec = Reference(tangle(5))
    hwgp.evolve(spec, out=tmp_path, epochs=3, jobs=2)
    resumed = hwgp.evolve(spec, out=tmp_path, resume=True, epochs=6, jobs=3)
    assert resumed.circuit == hwgp.evolve(spec, epochs=6, jobs=1).circuit


@pytest.mark.parametrize("slack", [0, -2])
def test_max_depth_holds(slack):
    design = tangle(6)
    result = hwgp.evolve(Reference(design), epochs=12, max_depth=design.depth + slack)
    assert result.met
    assert result.circuit.depth <= design.depth + slack


def test_no_output_gains_a_path_from_an_input():
    design = tangle(7, registers=6)
    found = hwgp.evolve(Reference(design), epochs=10).circuit
    for before, after in zip(design.drivers, found.drivers, strict=True):
        assert not sources(found)[after] & ~sources(design)[before] & (1 << 30) - 1


@pytest.mark.parametrize("seed", range(4))
def test_windows_share_nothing_and_list_their_borders(seed):
    mesh, taken = Mesh(Derivation(tangle(seed))), set()
    for leaves, luts, roots in cut(mesh, range(6, 11), Random(seed)):
        assert taken.isdisjoint(luts)
        taken.update(luts)
        assert len(leaves) <= 10
        assert {s for lut in luts for s in mesh.luts[lut].fanin} - {*luts} == {*leaves}
        outside = {s for lut in mesh.luts.keys() - {*luts} for s in mesh.luts[lut].fanin}
        assert {*roots} == {*luts} & (outside | mesh.exits)
    assert taken


def test_a_replay_takes_only_true_patches():
    ports = (Port("x", 1),), (Port("y"), Port("z"))
    start = Circuit("c", *ports, (Lut((2, 3), XOR), Lut((4, 3), XOR)), (4, 5))

    def end(*patches):
        return replay(Derivation(start, (step_of(patches),)))

    assert end(Patch((2, 3), (5,), (), (2,))).drivers[1] == 2
    assert end(Patch((2, 3), (5,), (), (3,))) is None
    assert end(Patch((2, 3), (4,), (Lut((2, 3), AND),), (4,))) is None
    assert end(Patch((2,), (5,), (), (2,))) is None  # Its leaves do not cut it off.
    assert end(Patch((4,), (4,), (), (2,))) is None  # True, and a loop.
    assert replay(Derivation(start, ("junk",))) is None


def test_a_false_derivation_proves_nothing():
    design = tangle(8)
    found = hwgp.evolve(Reference(design), epochs=3).circuit
    assert any(patches_of(found.derivation))
    broken = replace(found, drivers=(found.drivers[1], found.drivers[0], *found.drivers[2:]))
    for derivation in (found.derivation, Derivation(broken)):
        assert hwgp.check(replace(broken, derivation=derivation), Reference(design)).failure


def test_one_wrong_input_in_billions_is_found(tmp_path):
    (tmp_path / "spec.v").write_text(RARE.format("a + b"))
    (tmp_path / "own.v").write_text(RARE.format("a + b + (a == 123456789)"))
    failure = hwgp.check(tmp_path / "own.v", hwgp.load_spec(tmp_path / "spec.v")).failure
    assert failure.inputs["a"] == 123456789
    assert (failure.actual - failure.wanted) % 2**32 == 1


@pytest.mark.parametrize("seed", range(6))
def test_a_rare_fault_is_found_at_any_output_or_register(seed):
    design, random = tangle(seed, registers=4), Random(seed)
    builder, secret = Builder(design.first_lut), random.getrandbits(30)
    signals = builder.copy(design, literals(range(2, design.first_lut)))
    needle, sinks = TRUE, [signals[sink] for sink in design.sinks]
    for bit in range(30):
        needle = builder.lut(AND, needle, signals[2 + bit] ^ secret >> bit & 1)
    place = (0, 1, 9, 15, 16, 19)[seed]
    sinks[place] = builder.lut(XOR, sinks[place], needle)
    assert not is_proved(
        replace(design, **builder.logic(sinks, design.registers)), Reference(design)
    )


def test_a_solver_that_runs_out_of_time_proves_nothing(read):
    text = "module m(input [15:0] a, b, output [31:0] y); assign y = {}; endmodule"
    spec = read("spec.v", text.format("a * b"))
    other = read("other.v", text.format("a * b[7:0] + (a * b[15:8] << 8)"))
    assert not is_proved(other.circuit, spec, seconds=1)


def test_yosyss_own_tree_of_adders_is_a_start(read):
    spec = read(
        "m.v", "module m(input [11:0] a, b, c, output [23:0] y); assign y = a * b + c; endmodule"
    )
    mapping = spec.mapper(3, False)
    result = hwgp.evolve(spec, epochs=1, max_depth=mapping.depth)
    assert result.met
    assert result.circuit.size <= mapping.size


def test_an_export_with_namesakes_and_a_short_memory_is_proved_and_clears_its_x(read, tmp_path):
    spec = read("queue.v", QUEUE)
    hwgp.evolve(spec, out=tmp_path / "run", epochs=3)
    assert hwgp.check(tmp_path / "run" / "queue.v", spec)
    assert hwgp.check(tmp_path / "run", spec, simulator="icarus")


def test_an_x_frees_only_what_its_own_register_says(read, tmp_path):
    text = """module m(input clk, input [23:0] d, output y, z);
      reg a = 0, a_reg = 0;
      always @(posedge clk) {{a, a_reg}} <= {{d[0], ^d}};
      assign z = a_reg, y = {};
    endmodule"""
    spec = read("spec.v", text.format("a ? 1'bx : 1'b0"))
    assert not is_proved(read("own.v", text.format("a_reg")).circuit, spec)


def test_a_clock_that_the_design_lacks_is_refused():
    with pytest.raises(InputError, match="has none"):
        hwgp.check(tangle(1, registers=2), Reference(tangle(1)))


def test_a_design_with_registers_is_replaced(accumulator):
    spec, result, folder = accumulator
    assert result.verdict.evidence == "every reachable state"
    assert result.circuit.size < spec.mapper(3, False).size
    assert result.circuit.order == spec.circuit.order
    assert hwgp.check(folder / "run" / "accumulator.v", spec, simulator="icarus")
    assert "Proved equivalent" in hwgp.write_report(folder / "run").read_text("utf-8")


@pytest.mark.parametrize("simulator", ["icarus", "yosys"])
def test_other_judges_agree(accumulator, simulator):
    spec, _, folder = accumulator
    assert hwgp.check(folder / "run", spec, simulator=simulator).simulator == simulator


def test_other_registers_are_wrong_or_not_proved(accumulator):
    spec, result, _ = accumulator
    circuit, names = result.circuit, result.circuit.register_names
    renamed = hwgp.check(replace(circuit, register_names=names[::-1]), spec)
    assert renamed.undecided
    assert not renamed.met
    registers = [r._replace(reset=r.reset and 0) for r in circuit.registers]
    failure = hwgp.check(replace(circuit, registers=tuple(registers)), spec).failure
    assert (failure.cycle, failure.port, failure.wanted, failure.actual) == (1, "y", 5, 0)


def test_a_power_up_value_counts():
    design = tangle(9, registers=4)
    flipped = tuple(register._replace(power_up=1) for register in design.registers)
    assert not hwgp.check(replace(design, registers=flipped), Reference(design))


def test_a_new_run_goes_on_from_an_old_one(accumulator):
    spec, result, folder = accumulator
    again = hwgp.evolve(spec, start=folder / "run", epochs=2, seed=1)
    assert again.history[0].luts == result.circuit.size


def test_what_needs_a_table_is_refused(accumulator, tmp_path):
    spec, _, folder = accumulator
    for options in ({"islands": 2}, {"max_error": "wce=1"}, {"fabric": "cellular"}):
        with pytest.raises(InputError):
            hwgp.evolve(spec, **options)
    with pytest.raises(InputError, match="too large for a part"):
        hwgp.make(folder / "design.v", out=tmp_path / "made")


def test_a_stored_run_opens():
    assert json.loads((STORED / "checkpoint.json").read_text())["version"] == 3
    spec, circuit = hwgp.load_spec(STORED / "spec.json"), hwgp.load_circuit(STORED)
    proved = with_derivation(circuit, STORED)
    assert derived(proved, spec).size == circuit.size
    assert checkpoint.load(STORED / "checkpoint.json")[0].patched().size == circuit.size
