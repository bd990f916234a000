import re
from dataclasses import replace

import pytest
from amaranth.hdl import Fragment
from helpers import tool

import hwgp
from hwgp import Circuit, ClockDomain, InputError, Lut, Port, Register
from hwgp.hardware.simulation import simulate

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


def test_equations():
    circuit = Circuit(
        "demo",
        (Port("a"), Port("b"), Port("carry in")),
        (Port("sum"), Port("y", 2)),
        (Lut((2, 3, 4), 0x96), Lut((2, 3, 5), 0xD8), Lut((6, 7), 0b0010)),
        (6, 8, 1, 6),
        (Register(7, None, 1),),
    )
    assert hwgp.explain(circuit).splitlines() == [
        "# demo: 3 LUTs, 1 register, depth 2",
        'sum     = a ^ b ^ "carry in"',
        "n0      = a ? b : r0",
        "y[0]    = sum & ~n0",
        "y[1]    = 1",
        "y[2]    = sum",
        "next r0 = n0  # power-up unknown, reset 1",
    ]


def test_blif_refuses_a_reset_that_it_would_change():
    domain = ClockDomain(synchronous=False)
    circuit = Circuit("delay", (Port("d"),), (Port("q"),), (), (3,), (Register(2),), domain)
    with pytest.raises(InputError, match="asynchronous"):
        hwgp.to_text(circuit, "blif")
