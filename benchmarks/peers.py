"""ABC and Yosys as rivals, and the one rule by which every tool's result is judged."""

import re
import subprocess
import sys
from pathlib import Path

from netlist import Netlist

import hwgp
from hwgp.spec.table import significance
from hwgp.tools import yosys


def verified(netlist: Netlist, table: hwgp.Table, lut_size: int, ports: list[list[str]]) -> Netlist:
    inputs, outputs = ports
    planes = netlist.simulate(dict(zip(inputs, table.stimulus, strict=True)), table.rows)
    for name, wanted, cared in zip(outputs, table.wanted, table.cared, strict=True):
        if (planes[name] ^ wanted) & cared & table.shown:
            sys.exit(f"{table.name}: a result is wrong on output {name}")
    if netlist.widest > lut_size:
        sys.exit(f"{table.name}: a result has a LUT of {netlist.widest} inputs")
    return netlist


def run_abc(abc: Path, script: str, folder: Path) -> str:
    return subprocess.run(
        [abc, "-q", script], cwd=folder, capture_output=True, text=True, check=False
    ).stdout


def remappings(lut_size: int, name: str, rounds: int = 8) -> str:
    """A script that maps for area again and again, and keeps each result."""
    remap = f"strash; dch; if -K {lut_size} -a; mfs2 -a"
    return "; ".join(f"{remap}; write_blif {name}{turn}.blif" for turn in range(rounds))


def smallest(folder: Path, pattern: str = "*.blif") -> Path:
    return min(sorted(folder.glob(pattern)), key=lambda path: Netlist(path.read_text()).luts)


def truth_of(table: hwgp.Table) -> str:
    """ABC uses no don't-cares here, so it gets each as the value that the table holds."""
    return "".join(f"{plane:0{table.rows}b}\n" for plane in table.wanted)


def abc_on_table(abc: Path, table: hwgp.Table, seconds: float, folder: Path, k: int = 3) -> Netlist:
    """The best of a plain script, half the time in &deepsyn, and half in the SAT-based elslim."""
    (folder / "in.truth").write_text(truth_of(table))
    read, half = "read_truth -xf in.truth", max(1, round(seconds / 2))
    run_abc(abc, f"{read}; strash; dc2; dc2; {remappings(k, 'plain', 1)}", folder)
    deep = f"collapse; strash; dc2; &get -n; &deepsyn -T {half}; &put"
    run_abc(abc, f"{read}; {deep}; {remappings(k, 'deep')}", folder)
    slim = f"elslim -G {k} -T {half} -Z 1; write_blif slim.blif"
    run_abc(abc, f"read_blif {smallest(folder).name}; {slim}", folder)
    netlist = Netlist(smallest(folder).read_text())
    inputs = [netlist.inputs[place] for place in significance(table.inputs)]
    return verified(netlist, table, k, [inputs, netlist.outputs])


def yosys_mapping(read: str, folder: Path, k: int = 3, flatten_resets: bool = False) -> Netlist:
    """The logic between the registers, which is left in `yosys.txt` as BLIF.

    Without `flatten_resets`, a register's synchronous reset is free, as it is for hwgp.
    """
    unmap = "dffunmap" if flatten_resets else "dffunmap -ce-only"
    script = f"{read}; synth -flatten -noabc -auto-top; {unmap}; abc -lut {k}; opt_clean"
    yosys(f"{script}; opt_clean -purge; write_blif cells.txt", folder)
    text = (folder / "cells.txt").read_text()
    text = re.sub(r"(?m)^\.latch (\S+) (\S+).*", r".subckt register D=\1 Q=\2", text)
    text = re.sub(r"(?m)^\.subckt \S+ (.*)", _as_ports, text)
    (folder / "yosys.txt").write_text(text)
    return Netlist(text)


def _as_ports(register: re.Match[str]) -> str:
    pins, lines = dict(pin.split("=", 1) for pin in register[1].split()), []
    for pin, net in pins.items():
        port = f"{pins['Q']}.{pin}"
        side, ends = ("inputs", f"{port} {net}") if pin == "Q" else ("outputs", f"{net} {port}")
        lines += [f".{side} {port}", f".names {ends}", "1 1"]
    return "\n".join(lines)
