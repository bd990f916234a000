"""Icarus Verilog and Verilator, run on a circuit's Verilog or on a user's own."""

import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from hwgp.circuit.ports import unused_name
from hwgp.errors import InputError
from hwgp.spec.readers.hdl import Verilog
from hwgp.tools import ToolError, run, work_folder
from hwgp.verify.script import Miss, Script
from hwgp.verify.testbench import beats_file, runner
from hwgp.verify.tour import MOST_POWER_UPS

_VERILATOR = (
    "--binary", "-j", "2", "-Wno-fatal", "-Wno-lint", "-Wno-style",
    "-MAKEFLAGS", "OPT_FAST=-O0 OPT_GLOBAL=-O0",
    # Without this, Verilator 5.006 silently gets some networks of xors wrong.
    "-fno-const-bit-op-tree",
)  # fmt: skip


def _icarus(folder: Path, source: Verilog, bench: str) -> list[str]:
    standard = "-g2012" if source.system_verilog else "-g2005"
    run(["iverilog", standard, "-s", bench, "-o", "simulation", "bench.v", source.main], folder)
    return ["vvp", "-n", "simulation"]


def _verilator(folder: Path, source: Verilog, bench: str) -> list[str]:
    standard = ["--default-language", "1800-2017" if source.system_verilog else "1364-2005"]
    files = ["--top-module", bench, "-o", "simulation", "bench.v", source.main]
    run(["verilator", *_VERILATOR, *standard, *files], folder)
    # It has no x, so registers without an initial value get random ones.
    return [str(folder / "obj_dir/simulation"), "+verilator+rand+reset+2", "+verilator+seed+1"]


def misses(simulator: str, script: Script, source: Verilog) -> Iterator[Miss]:
    bench, cases = unused_name("hwgp_bench", [source.module]), script.cases()
    with work_folder() as folder:
        source.sources.write(folder)
        (folder / "bench.v").write_text(runner(script, bench, source.module, source.pins), "utf-8")
        try:
            command = {"icarus": _icarus, "verilator": _verilator}[simulator](folder, source, bench)
            while batch := list(islice(cases, MOST_POWER_UPS if script.power_cycles else None)):
                (folder / "beats").write_bytes(beats_file(batch).encode())
                yield from _parsed(run(command, folder), sum(map(len, batch)))
        except ToolError as error:
            raise source.sources.placed(str(error), simulator.capitalize()) from None


def _parsed(output: str, cycles: int) -> Iterator[Miss]:
    if not re.search(rf"done {cycles}$", output, re.MULTILINE):
        raise InputError("the simulation stopped early. Does the design call $finish or $stop?")
    for row, cycle, bits in re.findall(r"miss (\d+) (\d+) ([01xz]+)$", output, re.MULTILINE):
        yield Miss(int(row), int(cycle), [int(b) if b in "01" else None for b in reversed(bits)])
