import re
import shutil
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import pytest
from amaranth.hdl import Fragment
from helpers import ROOT, require_tool, tool

import hwgp
from hwgp import Circuit, ClockDomain, InputError, Lut, Port, Register
from hwgp.hardware.simulation import simulate
from hwgp.verify.simulators import simulated

AWKWARD = [
    "input", "table", "logic", "bool", "int", "this", "process", "1~Q", "a b", "a_b", "größe",
    "信号", 'q"', "a`b", "#", "a\\", "$true", ".end", "*/", "clk", "rst", "n0", "A", "a", "odd",
    "y[0]", "signature", "elaborate", "members", "class", "_hidden",
]  # fmt: skip


def parity(names):
    luts = [Lut((2, 3), 0b0110)]
    luts += [Lut((pin, len(names) + pin - 2), 0b0110) for pin in range(4, len(names) + 2)]
    last = len(names) + 1 + len(luts)
    return Circuit("odd", tuple(map(Port, names)), (Port("y", 1),), tuple(luts), (last, last))


def test_awkward_names_give_valid_verilog(tmp_path):
    text = hwgp.to_text(parity(AWKWARD))
    (tmp_path / "odd.v").write_text(text, "utf-8")
    for standard in ("-g2005", "-g2012"):
        tool("iverilog", standard, "odd.v", cwd=tmp_path)
    tool("verilator", "--lint-only", "-Wall", "odd.v", cwd=tmp_path)
    assert all(f"wire {name}," in text for name in ("\\input ", "\\1~Q ", "clk", "a_b", "n0"))
    assert "// Port 'a b' is named a_b_ here." in text


@pytest.mark.parametrize("to", ["blif", "rtlil", "verilog"])
def test_awkward_names_stay_distinct_ports(to, tmp_path):
    (tmp_path / "odd").write_text(hwgp.to_text(parity(AWKWARD), to), "utf-8")
    script = f"read_{to} odd; hierarchy -top odd_top; flatten; check -assert"
    tool(
        "yosys",
        "-q",
        "-p",
        f"{script}; select -assert-count {len(AWKWARD)} odd_top/i:*",
        cwd=tmp_path,
    )


def test_awkward_names_in_amaranth():
    circuit = parity(AWKWARD)
    component = hwgp.Component(circuit)
    Fragment.get(component, platform=None)
    assert component.members["class"] is component.class_
    assert component.members["a_b"] is component.a_b
    cases = [{name: int(name == high) for name in AWKWARD} for high in (None, *AWKWARD)]
    assert simulate(circuit, [cases]) == [[{"y": 0}] + [{"y": 3}] * len(AWKWARD)]


def test_a_name_cannot_leave_its_folder_or_break_the_module():
    text = hwgp.to_text(replace(parity(["a", "b"]), name="../my table"))
    assert "module ___my_table (" in text


def test_verilog_has_one_line_for_each_lut():
    circuit = parity(list("abcde"))
    assert len(re.findall(r"^  (wire|assign) \S+ = \S+ \^ \S+;$", hwgp.to_text(circuit), re.M)) == 4


def clocked(circuit):
    """With a register, so that the clock and the reset must make room for ports of their names."""
    last = circuit.first_lut + circuit.size
    luts = tuple(Lut(tuple(s + (s >= circuit.first_lut) for s in f), t) for f, t in circuit.luts)
    domain = ClockDomain.beside(circuit.inputs)
    return replace(
        circuit,
        luts=luts,
        drivers=(last, circuit.first_lut),
        registers=(Register(last),),
        domain=domain,
    )


def test_awkward_names_give_valid_vhdl(tmp_path):
    text = hwgp.to_text(clocked(parity([*AWKWARD, "N0", "signal", "x__y", "rising_edge"])), "vhdl")
    (tmp_path / "odd.vhd").write_text(text, "ascii")
    for standard in ("93", "08"):
        tool("ghdl", "-a", f"--std={standard}", "odd.vhd", cwd=tmp_path)
    assert all(
        f"    {name} : in" in text for name in ("A", "\\a\\", "\\a b\\", "\\signal\\", "clk")
    )
    assert "is named gr__e here" in text


@pytest.mark.parametrize("simulator", ["icarus", "yosys"])
def test_awkward_names_in_a_bench_and_a_waveform(simulator, tmp_path):
    require_tool("iverilog")
    circuit = clocked(parity(AWKWARD[8:22:2]))
    circuit = replace(circuit, outputs=(Port('%d "\\ größe'), Port("`x")))
    assert simulated(simulator, circuit, None, hwgp.Reference(circuit)).met
    (tmp_path / "all.v").write_text(
        hwgp.to_text(circuit) + hwgp.to_text(circuit, "testbench"), "utf-8"
    )
    tool("iverilog", "all.v", cwd=tmp_path)
    assert tool("vvp", "a.out", cwd=tmp_path).startswith("PASS")
    assert "is named gr__e here" in hwgp.waveform(circuit, hwgp.Reference(circuit), case=0)


def test_awkward_names_in_a_drawing_and_in_latex():
    circuit = parity(AWKWARD)
    texts = {
        text.text
        for text in ElementTree.fromstring(hwgp.to_text(circuit, "svg")).findall("{*}text")
    }
    assert texts >= set(AWKWARD)
    latex = hwgp.explain(circuit, notation="latex")
    assert all(name in latex for name in (r"{\#}", r"{\$true}", r"{a\textbackslash{}}"))


@pytest.mark.parametrize(("chip", "cell"), [("ice40", "SB_LUT4"), ("ecp5", "LUT4")])
def test_synthesis_keeps_the_primitives_and_they_do_the_same(chip, cell, tmp_path):
    circuit = hwgp.load_circuit(ROOT / "hdl/uart_controller")
    spec = hwgp.load_spec(ROOT / "specs/uart_controller.toml")
    text = hwgp.to_text(circuit, chip)
    (tmp_path / "chip.v").write_text(text)
    counted = f"select -assert-count {text.count(f'{cell} #')} t:{cell}"
    tool("yosys", "-q", "-p", f"read_verilog chip.v; synth_{chip}; {counted}", cwd=tmp_path)
    assert text.count(f"{cell} #") <= circuit.size + 1
    models = Path(shutil.which("yosys")).parent.parent / "share/yosys" / chip
    (tmp_path / "tb.v").write_text(hwgp.to_text(circuit, "testbench", spec=spec))
    flags = "-g2012", "-DNO_ICE40_DEFAULT_ASSIGNMENTS", "-s", "uart_controller_tb", "-I", models
    tool("iverilog", *flags, "tb.v", "chip.v", models / "cells_sim.v", cwd=tmp_path)
    assert tool("vvp", "a.out", cwd=tmp_path).startswith("PASS")


def test_blif_refuses_a_reset_that_it_would_change():
    domain = ClockDomain(synchronous=False)
    circuit = Circuit("delay", (Port("d"),), (Port("q"),), (), (3,), (Register(2),), domain)
    with pytest.raises(InputError, match="asynchronous"):
        hwgp.to_text(circuit, "blif")
