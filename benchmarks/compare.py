"""hwgp and ABC side by side. Each run has one core to itself. Prints a Markdown table.

    python benchmarks/compare.py TABLE... [--seconds 10] [--seeds 3] [--abc PATH]

A TABLE is a file, or the name of a function in functions.py.
"""

import argparse
import os
import statistics
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

import functions
from harness import evolved, header, listed, mean, parser, program, row, spread
from netlist import Netlist
from peers import abc_on_table, verified

import hwgp
from hwgp.circuit.ports import bit_names
from hwgp.tools import work_folder


class Entry(NamedTuple):
    netlist: Netlist
    history: list[tuple[float, int]]


def located(name: str, folder: Path) -> Path:
    return functions.write(name, folder) if name in functions.FUNCTIONS else Path(name)


def entry(path: Path, seconds: float, seed: int, *options: object, lut_size: int = 3) -> Entry:
    table = hwgp.load_spec(path)
    with work_folder() as folder:
        options += "--time", seconds, "--seed", seed, "--lut-size", lut_size
        run = evolved(path, folder, *options)
        netlist = Netlist(hwgp.to_text(hwgp.load_circuit(folder / "run"), "blif"))
    ports = [bit_names(table.inputs), bit_names(table.outputs)]
    return Entry(verified(netlist, table, lut_size, ports), run.history)


def median(entries: list[Entry]) -> Entry:
    return sorted(entries, key=lambda one: one.netlist.luts)[(len(entries) - 1) // 2]


def _race(options: argparse.Namespace, name: str) -> tuple[hwgp.Table, list[Entry], Netlist]:
    with work_folder() as folder:
        table = hwgp.load_spec(path := located(name, folder))
        ours = [entry(path, options.seconds, seed, "--jobs", 1) for seed in range(options.seeds)]
        return table, ours, abc_on_table(options.abc, table, options.seconds, folder)


def main(options: argparse.Namespace) -> None:
    sides = "hwgp, LUTs", "hwgp, depth", "ABC, LUTs", "ABC, depth"
    header("Table", "In, out", *sides, "Ratio", "Seconds to ABC's size")
    ratios, times, deeper = {}, [], []
    with ThreadPoolExecutor(os.cpu_count()) as cores:
        for table, entries, abc in cores.map(partial(_race, options), options.tables):
            ours, history = median(entries)
            ratios[table.name] = max(ours.luts, 1) / max(abc.luts, 1)
            times.append(next((when for when, luts in history if luts <= abc.luts), float("inf")))
            deeper += [table.name] * (ours.depth > abc.depth)
            free = any(plane.bit_count() < table.rows for plane in table.cared)
            row(
                table.name + " †" * free,
                f"{len(table.stimulus)}, {len(table.wanted)}",
                spread([one.netlist.luts for one in entries]),
                *(ours.depth, abc.luts, abc.depth, ratios[table.name], f"{times[-1]:.3f}"),
            )
    print(
        f"\nGeometric mean of the ratios: {mean(ratios.values())}. "
        f"Median time to ABC's size: {statistics.median(times):.3f} s.\n"
        f"hwgp is larger on: {listed(name for name in ratios if ratios[name] > 1)}. "
        f"It is deeper on: {listed(deeper)}."
    )


if __name__ == "__main__":
    arguments = parser(__doc__)
    arguments.add_argument("tables", nargs="+")
    arguments.add_argument("--seconds", type=float, default=10)
    arguments.add_argument("--seeds", type=int, default=3)
    arguments.add_argument("--abc", type=program, default="yosys-abc")
    main(arguments.parse_args())
