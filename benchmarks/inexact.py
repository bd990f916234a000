"""Approximate circuits. Prints Markdown tables.

python benchmarks/inexact.py adders EVOAPPROX.csv        beside EvoApproxLib, at the same wce
python benchmarks/inexact.py multipliers EVOAPPROX.csv
python benchmarks/inexact.py examples --abc PATH         the disc and the sine
"""

import argparse
import csv
import resource
import statistics
from dataclasses import replace
from pathlib import Path

from harness import SPECS, header, parser, program, row
from peers import abc_on_table

import hwgp
from hwgp.tools import work_folder


def _beside_library(options: argparse.Namespace, family: str, formula: str, bits: int) -> None:
    with options.library.open() as file:
        theirs = [
            (float(r["wce"]), int(r["lut3"]))
            for r in csv.DictReader(file)
            if r["name"].startswith(family)
        ]
    best = {
        int(bound): min(luts for wce, luts in theirs if wce <= bound) for bound, _ in sorted(theirs)
    }
    bounds = [bound for bound, luts in best.items() if bound and luts]
    if family == "mul8u":
        bounds = [bounds[round(n * (len(bounds) - 1) / 5)] for n in range(6)]
    with work_folder() as folder:
        text = f'inputs = {{ a = 8, b = 8 }}\noutputs.y = {bits}\nformula.y = "{formula}"'
        (folder / "spec.toml").write_text(text)
        search = {"time": options.seconds, "jobs": options.jobs}
        runs = (hwgp.evolve(folder / "spec.toml", max_error={"wce": b}, **search) for b in bounds)
        ours = [result.circuit.size for result in runs]
    header("wce", *map(str, bounds))
    row("hwgp", *ours)
    row("EvoApproxLib", *(best[bound] for bound in bounds))
    ratios = [size / best[bound] for size, bound in zip(ours, bounds, strict=True)]
    mean = statistics.geometric_mean(filter(None, ratios))
    print(
        f"\nNo larger on {sum(ratio <= 1 for ratio in ratios)} of {len(ratios)}. Geometric mean of "
        f"the ratios, where hwgp needs a LUT: {mean:.2f}. "
        f"Peak: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10} MB."
    )


def adders(options: argparse.Namespace) -> None:
    _beside_library(options, "add8u", "a + b", 9)


def multipliers(options: argparse.Namespace) -> None:
    _beside_library(options, "mul8u", "a * b", 16)


def examples(options: argparse.Namespace) -> None:
    search, disc = {"time": options.seconds, "jobs": options.jobs}, SPECS / "pictures/disc.png"
    header("", "Measured")
    exact = hwgp.evolve(disc, **search)
    row(
        "The disc, every pixel",
        f"{exact.circuit.size} LUTs; first right at {exact.history[0].seconds:.2f} s",
    )
    row(
        "The disc, 98% of pixels",
        f"{hwgp.evolve(disc, max_error='rate=2%', **search).circuit.size} LUTs",
    )
    painted = hwgp.evolve(disc, preset="painter", **search).verdict
    row("The disc, by the painter's scheme", f"{painted.score / painted.max_score:.1%} of pixels")
    sine = hwgp.load_spec(SPECS / "curves/sine.toml")
    row("The sine, within one unit", f"{hwgp.evolve(sine, **search).circuit.size} LUTs")
    with work_folder() as folder:
        exact = abc_on_table(options.abc, replace(sine, bound=None), options.seconds, folder)
    row("Its exact table in ABC", f"{exact.luts} LUTs")


if __name__ == "__main__":
    tables = {table.__name__: table for table in (adders, multipliers, examples)}
    arguments = parser(__doc__)
    arguments.add_argument("table", choices=tables)
    arguments.add_argument("library", nargs="?", type=Path)
    arguments.add_argument("--seconds", type=float, default=20)
    arguments.add_argument("--jobs", type=int)
    arguments.add_argument("--abc", type=program)
    given = arguments.parse_args()
    tables[given.table](given)
