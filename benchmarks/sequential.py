"""Circuits with state, and designs. Prints Markdown tables.

python benchmarks/sequential.py machines FILE... --abc PATH   beside ABC and Yosys
python benchmarks/sequential.py proved FILE... --seconds 20   with time and memory
python benchmarks/sequential.py designs FILE... --seconds 30  beside Yosys
python benchmarks/sequential.py traces                        judged on fresh traces
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path
from random import Random

import systems
from compare import run_abc
from netlist import Netlist

import hwgp
from hwgp.circuit.ports import Port, width
from hwgp.spec.readers.blif import normalised_blif
from hwgp.spec.table import enumeration
from hwgp.tools import work_folder, yosys


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def header(*titles: str) -> None:
    row(*titles)
    print("|---" * len(titles) + "|")


def evolved(path: Path, folder: Path, *options: object) -> dict | None:
    """The result, with the seconds and megabytes of the whole command; None if it is refused."""
    command = [sys.executable, "-m", "hwgp", "evolve", path, "-o", folder / "run", *options]
    start = time.perf_counter()
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    _, status, usage = os.wait4(subprocess.Popen(list(map(str, command)), **quiet).pid, 0)
    if os.waitstatus_to_exitcode(status) == 2:
        return None
    result = json.loads((folder / "run/result.json").read_text())
    if not result["met"]:
        sys.exit(f"{path.name} was not met")
    return result | {"seconds": time.perf_counter() - start, "megabytes": usage.ru_maxrss >> 10}


def yosys_luts(read: str, folder: Path, flatten_resets: bool) -> int:
    """Without `flatten_resets`, a register's synchronous reset is free, as it is for hwgp."""
    unmap = "dffunmap" if flatten_resets else "dffunmap -ce-only"
    script = f"{read}; synth -flatten -noabc -auto-top; {unmap}; abc -lut 3; opt_clean"
    yosys(f"{script}; write_blif out.blif", folder)
    return Netlist((folder / "out.blif").read_text()).luts


def binary_table(machine: hwgp.Machine) -> hwgp.Table:
    """The logic with the states numbered in the file's order, and 0 for every don't-care."""
    bits = max(len(machine.states) - 1, 1).bit_length()
    planes = [0] * (width(machine.outputs) + bits)
    for number, state in enumerate(machine.states):
        after = [sum(on for target, on in state.leads if target >> bit & 1) for bit in range(bits)]
        for index, plane in enumerate([*state.wanted, *after]):
            planes[index] |= plane << number * machine.letters
    inputs = Port("state", bits - 1), *machine.inputs
    outputs, rows = (*machine.outputs, Port("next", bits - 1)), machine.letters << bits
    cared = ((1 << rows) - 1,) * len(planes)
    return hwgp.Table("fsm", inputs, outputs, rows, enumeration(inputs), tuple(planes), cared, True)


def as_verilog(machine: hwgp.Machine) -> str:
    """A case statement, with x for every don't-care."""
    inputs, outputs = width(machine.inputs), width(machine.outputs)
    bits, cases = max(len(machine.states) - 1, 1).bit_length(), []
    for number, state in enumerate(machine.states):
        for x in range(machine.letters):
            pairs = reversed(list(zip(state.wanted, state.cared, strict=True)))
            y = "".join(str(wanted >> x & 1) if cared >> x & 1 else "x" for wanted, cared in pairs)
            after = next((target for target, on in state.leads if on >> x & 1), "'bx")
            label = f"{{{bits}'d{number}, {inputs}'d{x}}}"
            cases.append(f"{label}: begin y = 'b{y}; after = {after}; end")
    return f"""module fsm(input clk, rst, input [{inputs - 1}:0] x, output reg [{outputs - 1}:0] y);
      reg [{bits - 1}:0] state, after;
      always @(posedge clk) state <= rst ? 0 : after;
      always @* case ({{state, x}}) {" ".join(cases)}
        default: begin y = 'bx; after = 'bx; end endcase
    endmodule"""


def machines(options: argparse.Namespace) -> None:
    header("Machine", "States", "hwgp, LUTs", "hwgp, registers", "ABC", "Yosys", "Ratio to ABC")
    ratios = []
    for path in options.files:
        machine = hwgp.load_spec(path)
        with work_folder() as folder:
            result = evolved(path, folder, "--time", options.seconds)
            abc = run_abc(binary_table(machine), options, folder).luts
            (folder / "fsm.v").write_text(as_verilog(machine))
            mapped = yosys_luts("read_verilog fsm.v", folder, flatten_resets=False)
        ratios.append(result["luts"] / abc)
        sizes = result["luts"], result["registers"], abc, mapped
        row(path.stem, len(machine.states), *sizes, f"{ratios[-1]:.2f}")
    print(f"\nGeometric mean of the ratios: {statistics.geometric_mean(ratios):.3f}.")


def proved(options: argparse.Namespace) -> None:
    header("Machine", "In, out", "States", "LUTs", "Registers", "Depth", "Seconds in all", "MB")
    refused = []
    for path in options.files:
        with work_folder() as folder:
            result = evolved(path, folder, "--time", options.seconds)
        if result is None:
            refused.append(path.stem)
            continue
        machine = hwgp.load_spec(path)
        ports = f"{width(machine.inputs)}, {width(machine.outputs)}"
        sizes = (result[key] for key in ("luts", "registers", "depth"))
        row(
            path.stem,
            ports,
            len(machine.states),
            *sizes,
            f"{result['seconds']:.1f}",
            result["megabytes"],
        )
    print(f"\nPast the limit, and refused: {', '.join(refused) or 'none'}.")


def designs(options: argparse.Namespace) -> None:
    header("Design", "Registers", "hwgp, LUTs", "hwgp, depth", "Yosys, LUTs", "Ratio")
    ratios = []
    for path in options.files:
        with work_folder() as folder:
            result = evolved(path, folder, "--time", options.seconds)
            blif = path.suffix == ".blif"
            (folder / "design").write_text(normalised_blif(path).text if blif else path.read_text())
            read = f"read_{'blif' if blif else 'verilog'} design"
            mapped = yosys_luts(read, folder, flatten_resets=blif)
        ratios.append(result["luts"] / mapped)
        sizes = (result[key] for key in ("registers", "luts", "depth"))
        row(path.stem, *sizes, mapped, f"{ratios[-1]:.2f}")
    print(f"\nGeometric mean of the ratios: {statistics.geometric_mean(ratios):.3f}.")


def traces(options: argparse.Namespace) -> None:
    header("System", "Right on fresh traces", "LUTs", "Registers", "Most seconds in all")
    for make in systems.SYSTEMS:
        results, right = [], 0
        for seed in range(100, 100 + options.repeats):
            system = make(random := Random(seed))
            with work_folder() as folder:
                (folder / "seen.csv").write_text(systems.traces(system, random, 64, 60))
                (folder / "fresh.csv").write_text(systems.traces(system, random, 64, 1000))
                results.append(evolved(folder / "seen.csv", folder))
                fresh = hwgp.load_spec(folder / "fresh.csv")
                right += hwgp.check(hwgp.load_circuit(folder / "run"), fresh).met
        sizes = ("/".join(map(str, sorted({r[k] for r in results}))) for k in ("luts", "registers"))
        seconds = max(result["seconds"] for result in results)
        row(make.__name__.replace("_", " "), f"{right} of {len(results)}", *sizes, f"{seconds:.1f}")


def main() -> None:
    tables = {table.__name__: table for table in (machines, proved, designs, traces)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("table", choices=tables)
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--seconds", type=float, default=10)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--abc", type=lambda path: Path(path).absolute())
    options = parser.parse_args(namespace=argparse.Namespace(lut_size=3))
    tables[options.table](options)


if __name__ == "__main__":
    main()
