"""The kernel, the reference, Amaranth and every export give the same outputs."""

import re
from random import Random

import pytest
from amaranth.hdl import ClockDomain, Module
from amaranth.sim import Simulator as AmaranthSimulator
from helpers import every_case, random_circuit, tool
from rig import kernel_outputs

import hwgp
from hwgp import Lut, Simulator
from hwgp.circuit.ports import by_port
from hwgp.export.syntax import render
from hwgp.hardware.simulation import simulate


def reference(circuit, cycles):
    simulator = Simulator(circuit, [register.power_up for register in circuit.registers])
    return [simulator.step(case, reset=reset) for case, reset in cycles]


def amaranth(circuit, cycles):
    m, results = Module(), []
    m.domains.sync = sync = ClockDomain()
    m.submodules.circuit = component = hwgp.Component(circuit)

    async def bench(context):
        for case, reset in cycles:
            context.set(sync.rst, reset)
            for name, value in case.items():
                context.set(getattr(component, name), value)
            results.append(
                {p.name: context.get(getattr(component, p.name)) for p in circuit.outputs}
            )
            context.set(sync.clk, 1)
            context.set(sync.clk, 0)

    simulator = AmaranthSimulator(m)
    simulator.add_testbench(bench)
    simulator.run()
    return results


def icarus(circuit, cycles, folder, standard="-g2005"):
    """Simulate `random.v` in `folder`."""
    domain, ports = circuit.domain, circuit.inputs + circuit.outputs
    idle = int(not domain.active_high)
    lines = ["module bench;", f"reg clock = 0, reset = {idle};"]
    for kind, side in (("reg", circuit.inputs), ("wire", circuit.outputs)):
        lines += [f"{kind} [{port.width - 1}:0] {port.name};" for port in side]
    pins = [*zip(circuit.clock_pins, ("clock", "reset"), strict=False)]
    pins += [(port.name, port.name) for port in ports]
    lines += [f"random dut({', '.join(f'.{pin}({net})' for pin, net in pins)});", "initial begin"]
    shown = ", ".join(port.name for port in reversed(circuit.outputs))
    for case, reset in cycles:
        lines += [f"{name} = {value};" for name, value in case.items()]
        lines.append(f'reset = {idle ^ reset}; #1 $display("%b", {{{shown}}});')
        lines.append("clock = 1; #1 clock = 0; #1;")
    (folder / "bench.v").write_text("\n".join([*lines, "end", "endmodule", ""]))
    tool("iverilog", standard, "-o", "bench", "bench.v", "random.v", cwd=folder)
    return [
        {
            port.name: port.value(bits)
            for port, bits in by_port(circuit.outputs, map(int, row[::-1]))
        }
        for row in tool("vvp", "bench", cwd=folder).split()
    ]


def blif(circuit, cycles):
    """A reader of just the BLIF that the export uses."""
    text = hwgp.to_text(circuit, "blif")
    covers = {}
    for header, rows in re.findall(r"^\.names (.*)\n((?:[01-].*\n)*)", text, re.MULTILINE):
        *fanin, name = header.split()
        assert name not in covers
        covers[name] = fanin, [row[:-1].strip() for row in rows.splitlines() if row[-1] == "1"]
    latches = re.findall(r"^\.latch (\S+) (\S+) re clock (\d)", text, re.MULTILINE)
    state, results = {name: int(start) for _, name, start in latches}, []

    def value(name):
        if name not in known:
            fanin, ones = covers[name]
            known[name] = int("".join(str(value(source)) for source in fanin) in ones)
        return known[name]

    for case, reset in cycles:
        known = state | {circuit.domain.reset: int(reset == circuit.domain.active_high)}
        for port in circuit.inputs:
            known |= zip(port.bit_names(), port.bits(case[port.name]), strict=True)
        results.append({p.name: p.value(map(value, p.bit_names())) for p in circuit.outputs})
        state = {name: value(source) for source, name, _ in latches}
    return results


def example(seed):
    """Odd seeds have registers."""
    random = Random(seed)
    circuit = random_circuit(random, registers=seed % 2 * random.randint(1, 4))
    cases = every_case(circuit.inputs)
    if circuit.registers:
        return circuit, [(case, random.random() < 0.1) for case in random.choices(cases, k=80)]
    return circuit, [(case, False) for case in cases]


@pytest.mark.parametrize("seed", range(40))
def test_in_process(seed):
    circuit, cycles = example(seed)
    wanted = reference(circuit, cycles)
    assert amaranth(circuit, cycles) == wanted
    if circuit.domain.synchronous:
        assert blif(circuit, cycles) == wanted
    if not circuit.registers:
        cases = [case for case, _ in cycles]
        assert simulate(circuit, [cases]) == [wanted]
        assert kernel_outputs(circuit, cases) == wanted


@pytest.mark.parametrize("seed", range(40))
def test_verilog(seed, tmp_path):
    circuit, cycles = example(seed)
    (tmp_path / "random.v").write_text(hwgp.to_text(circuit))
    for standard in ("-g2005", "-g2012"):
        assert icarus(circuit, cycles, tmp_path, standard) == reference(circuit, cycles)
    tool("verilator", "--lint-only", "-Wall", "random.v", cwd=tmp_path)


@pytest.mark.parametrize("seed", range(12))
def test_vhdl(seed, tmp_path):
    circuit, cycles = example(seed)
    idle, ports = int(not circuit.domain.active_high), circuit.inputs + circuit.outputs

    def literal(port, value):
        bits = "".join(map(str, reversed(port.bits(value))))
        return f'"{bits}"' if port.is_bus else f"'{bits}'"

    text = hwgp.to_text(circuit, "vhdl")
    types = dict(re.findall(r"(\w+) : (?:in |out) (.*?);?\n", text))
    lines = ["library ieee; use ieee.std_logic_1164.all; use ieee.numeric_std.all;"]
    lines += ["entity bench is end; architecture a of bench is"]
    lines += [f"signal {port.name} : {types[port.name]};" for port in ports]
    lines += [f"signal clock : std_logic := '0'; signal reset : std_logic := '{idle}'; begin"]
    pins = [
        *zip(circuit.clock_pins, ("clock", "reset"), strict=False),
        *((p.name,) * 2 for p in ports),
    ]
    lines += [
        f"dut : entity work.random port map ({', '.join(map(' => '.join, pins))}); process begin"
    ]
    for (case, reset), wanted in zip(cycles[:80], reference(circuit, cycles), strict=False):
        lines += [f"{port.name} <= {literal(port, case[port.name])};" for port in circuit.inputs]
        lines += [f"reset <= '{idle ^ reset}'; wait for 1 ns;"]
        lines += [
            f"assert {p.name} = {literal(p, wanted[p.name])} severity failure;"
            for p in circuit.outputs
        ]
        lines += ["clock <= '1'; wait for 1 ns; clock <= '0'; wait for 1 ns;"]
    lines += ['report "done"; wait; end process; end;']
    (tmp_path / "all.vhd").write_text(text + "\n".join(lines))
    assert "done" in tool("ghdl", "-c", "all.vhd", "-r", "bench", cwd=tmp_path)


@pytest.mark.parametrize("seed", range(12))
def test_rtlil(seed, tmp_path):
    circuit, cycles = example(seed)
    text = hwgp.to_text(circuit, "rtlil")
    assert ".py" not in text
    (tmp_path / "random.il").write_text(text)
    script = "read_rtlil random.il; proc; flatten; opt_clean; write_verilog -noattr random.v"
    tool("yosys", "-q", "-p", script, cwd=tmp_path)
    assert icarus(circuit, cycles, tmp_path) == reference(circuit, cycles)


def test_the_expression_of_every_small_table(tmp_path):
    tables = [table * 0x101 for table in range(256)] + Random(0).sample(range(1 << 16), 500)
    lines = [
        "module bench; reg a, b, c, d; integer i; initial for (i = 0; i < 16; i = i + 1) begin"
    ]
    lines.append("{d, c, b, a} = i;")
    names = ["1'b0", "1'b1", *"abcd"]
    lines += [f'$write("%b", {render(Lut((2, 3, 4, 5), table), names)});' for table in tables]
    (tmp_path / "bench.v").write_text("\n".join([*lines, "$display; end endmodule"]))
    tool("iverilog", "-o", "bench", "bench.v", cwd=tmp_path)
    rows = ["".join(str(table >> entry & 1) for table in tables) for entry in range(16)]
    assert tool("vvp", "bench", cwd=tmp_path).split() == rows
