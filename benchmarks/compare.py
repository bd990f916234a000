"""hwgp and ABC side by side, one after the other, each on one core. Prints a Markdown table.

    python benchmarks/compare.py FOLDER_OR_TABLE... [--seconds 10] [--abc PATH] [--no-abc]

Every result of either is checked by the small BLIF simulator here.
"""

import argparse
import csv
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from netlist import Netlist

import hwgp
from hwgp.circuit.ports import bit_names
from hwgp.spec.table import significance


class Entry(NamedTuple):
    luts: int
    depth: int


class Run(NamedTuple):
    entry: Entry
    history: list[tuple[float, int]]
    seconds: float
    megabytes: float


def verified(netlist: Netlist, table: hwgp.Table, lut_size: int, ports: list[list[str]]) -> Entry:
    inputs, outputs = ports
    planes = netlist.simulate(dict(zip(inputs, table.stimulus, strict=True)), table.rows)
    for name, wanted, cared in zip(outputs, table.wanted, table.cared, strict=True):
        if (planes[name] ^ wanted) & cared & table.shown:
            sys.exit(f"{table.name}: a result is wrong on output {name}")
    if netlist.widest > lut_size:
        sys.exit(f"{table.name}: a result has a LUT of {netlist.widest} inputs")
    return Entry(netlist.luts, netlist.depth)


def run_hwgp(path: Path, table: hwgp.Table, options: argparse.Namespace, folder: Path) -> Run:
    command = [sys.executable, "-m", "hwgp", "evolve", str(path), "-o", str(folder / "run")]
    for option in ("lut_size", "seed", "jobs"):
        command += [f"--{option.replace('_', '-')}", str(getattr(options, option))]
    start = time.perf_counter()
    process = subprocess.Popen(
        [*command, "--time", str(options.seconds)],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    if status:
        sys.exit(f"failed: {' '.join(command)}")
    netlist = Netlist(hwgp.to_text(hwgp.load_circuit(folder / "run"), "blif"))
    ports = [bit_names(table.inputs), bit_names(table.outputs)]
    with (folder / "run/history.csv").open() as file:
        history = [(float(row["seconds"]), int(row["luts"])) for row in csv.DictReader(file)]
    entry = verified(netlist, table, options.lut_size, ports)
    return Run(entry, history, seconds, usage.ru_maxrss / 1024)


def run_abc(table: hwgp.Table, options: argparse.Namespace, folder: Path) -> Entry:
    """The best of a plain script, half the time in &deepsyn, and half in the SAT-based elslim.

    None of these commands uses don't-cares, so ABC gets each as the value that the table holds.
    """
    (folder / "in.truth").write_text("".join(f"{p:0{table.rows}b}\n" for p in table.wanted))
    k, half = options.lut_size, max(1, round(options.seconds / 2))
    read, remap = "read_truth -xf in.truth", f"strash; dch; if -K {k} -a; mfs2 -a"
    rounds = "; ".join(f"{remap}; write_blif deep{turn}.blif" for turn in range(8))

    def smallest_after(script: str) -> Path:
        subprocess.run([options.abc, "-q", script], cwd=folder, capture_output=True, check=False)
        return min(sorted(folder.glob("*.blif")), key=lambda path: Netlist(path.read_text()).luts)

    smallest_after(f"{read}; strash; dc2; dc2; {remap}; write_blif plain.blif")
    best = smallest_after(
        f"{read}; collapse; strash; dc2; &get -n; &deepsyn -T {half}; &put; {rounds}"
    )
    best = smallest_after(
        f"read_blif {best.name}; elslim -G {k} -T {half} -Z 1; write_blif slim.blif"
    )
    netlist = Netlist(best.read_text())
    inputs = [netlist.inputs[place] for place in significance(table.inputs)]
    return verified(netlist, table, k, [inputs, netlist.outputs])


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("tables", nargs="+", type=Path)
    parser.add_argument("--seconds", type=float, default=10)
    parser.add_argument("--lut-size", type=int, default=3)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--abc", default="yosys-abc", help="from conda-forge's yosys")
    parser.add_argument("--no-abc", action="store_true", help="report time and memory instead")
    options = parser.parse_args()
    if not options.no_abc:
        options.abc = shutil.which(options.abc) or parser.error("ABC was not found. Pass --abc.")
        options.abc = Path(options.abc).absolute()
    paths = [
        p
        for given in options.tables
        for p in (sorted(given.iterdir()) if given.is_dir() else [given])
    ]

    extra = (
        ["Seconds in all", "MB"]
        if options.no_abc
        else ["ABC, LUTs", "ABC, depth", "Ratio", "Seconds to ABC's size"]
    )
    header = ["Table", "In, out", "hwgp, LUTs", "hwgp, depth", *extra]
    print("|", " | ".join(header), "|\n" + "|---" * len(header) + "|")
    ratios, times = [], []
    for path in paths:
        table = hwgp.load_spec(path)
        with tempfile.TemporaryDirectory() as scratch:
            run = run_hwgp(path, table, options, Path(scratch))
            cells: list[object] = [f"{run.seconds:.1f}", f"{run.megabytes:.0f}"]
            if not options.no_abc:
                abc = run_abc(table, options, Path(scratch))
                ratios.append(max(run.entry.luts, 1) / max(abc.luts, 1))
                reached = (seconds for seconds, luts in run.history if luts <= abc.luts)
                times.append(next(reached, float("inf")))
                cells = [*abc, f"{ratios[-1]:.2f}", f"{times[-1]:.3f}"]
        free = any(plane.bit_count() < table.rows for plane in table.cared)
        ports = f"{len(table.stimulus)}, {len(table.wanted)}"
        print(
            "|",
            " | ".join(map(str, [path.stem + " †" * free, ports, *run.entry, *cells])),
            "|",
            flush=True,
        )
    if ratios:
        print(f"\nGeometric mean of the ratios: {statistics.geometric_mean(ratios):.3f}.", end=" ")
        print(f"Median time to ABC's size: {statistics.median(times):.3f} s.")


if __name__ == "__main__":
    main()
