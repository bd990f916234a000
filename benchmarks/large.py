"""Large designs, beside Yosys and ABC. Prints a Markdown table for LUT3 and one for LUT4.

python benchmarks/large.py [FILE...] [--seconds 60] --abc PATH
"""

import argparse
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from random import Random

from harness import SPECS, evolved, header, listed, mean, parser, program, row
from netlist import Netlist
from peers import remappings, run_abc, smallest, yosys_mapping

from hwgp.tools import work_folder

_LUT_SIZES, _CASES = (3, 4), 4096


def _outputs(netlist: Netlist) -> dict[str, int]:
    inputs = {name: Random(name).getrandbits(_CASES) for name in netlist.inputs}
    planes = netlist.simulate(inputs, _CASES)
    return {name: planes[name] for name in netlist.outputs}


def _rivals(options: argparse.Namespace, path: Path) -> dict[int, tuple[Netlist, Netlist]]:
    """Yosys's mapping; and ABC's best from it, with and without the whole time in &deepsyn."""
    found = {}
    with work_folder() as folder:
        (folder / "design.v").write_text(path.read_text())
        for k in _LUT_SIZES:
            mapped = yosys_mapping("read_verilog design.v", folder, k)
            read = "read_blif yosys.txt"
            if not found:
                deep = f"strash; dc2; &get -n; &deepsyn -T {options.seconds:.0f}; &put"
                run_abc(options.abc, f"{read}; {deep}; write_blif deep.blif", folder)
            for name, start in ("plain", read), ("deep", "read_blif deep.blif"):
                run_abc(options.abc, f"{start}; {remappings(k, f'{k}{name}')}", folder)
            best = Netlist(smallest(folder, f"{k}*.blif").read_text())
            if best.widest > k or _outputs(best) != _outputs(mapped):
                sys.exit(f"{path.name}: ABC's result is wrong")
            found[k] = mapped, best
    return found


def main(options: argparse.Namespace) -> None:
    with ThreadPoolExecutor(os.cpu_count()) as cores:
        rivals = list(cores.map(partial(_rivals, options), options.files))
    for k in _LUT_SIZES:
        sides = "Yosys", "ABC", "hwgp's start", "hwgp", "To Yosys", "To ABC"
        header(f"LUT{k}s, depth", *sides, "Seconds in all", "MB")
        ratios = {}
        for path, (mapped, abc) in zip(options.files, (one[k] for one in rivals), strict=True):
            with work_folder() as folder:
                result, history, cost = evolved(
                    path, folder, "--lut-size", k, "--time", options.seconds
                )
            ratios[path.stem] = result["luts"] / mapped.luts, result["luts"] / abc.luts
            row(
                path.stem,
                *(f"{one.luts}, {one.depth}" for one in (mapped, abc)),
                history[0][1],
                f"{result['luts']}, {result['depth']}",
                *ratios[path.stem],
                f"{cost.seconds:.0f}",
                cost.megabytes,
            )
        for side, tool in enumerate(("Yosys", "ABC")):
            print(
                f"\nGeometric mean of the ratios to {tool}: "
                f"{mean(pair[side] for pair in ratios.values())}. "
                f"hwgp is larger on: {listed(name for name in ratios if ratios[name][side] > 1)}.",
                end="",
            )
        print("\n")


if __name__ == "__main__":
    arguments = parser(__doc__)
    arguments.add_argument("files", nargs="*", type=Path, default=sorted(SPECS.glob("large/*.v")))
    arguments.add_argument("--seconds", type=float, default=60)
    arguments.add_argument("--abc", type=program, default="yosys-abc")
    main(arguments.parse_args())
