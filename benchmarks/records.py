"""Longer runs on all cores. Prints Markdown tables.

python benchmarks/records.py contest FOLDER    2-input gates, beside the IWLS contests' best
python benchmarks/records.py kept FOLDER       ABC's cec of each circuit in records/
python benchmarks/records.py structure FOLDER  multipliers and the S-box, from bare tables

FOLDER holds the contest's .truth files. `contest` keeps each circuit that beats a record.
"""

import argparse
import re
import sys
from pathlib import Path

from compare import entry, located, median
from harness import header, listed, mean, parser, program, row, spread
from netlist import Netlist
from peers import run_abc

from hwgp.tools import work_folder

# The fewest 2-input gates, xor allowed, that any team reached in the IWLS contests of 2022 to 2025.
RECORDS = {
    "ex00": 16, "ex02": 59, "ex03": 16, "ex05": 26, "ex11": 16, "ex18": 26, "ex28": 25, "ex29": 22,
    "ex33": 61, "ex34": 29, "ex38": 23, "ex43": 25, "ex44": 40, "ex46": 23, "ex53": 28, "ex55": 96,
}  # fmt: skip
_KEPT = Path(__file__).absolute().parent / "records"


def _in_contest_order(blif: str) -> str:
    """The contest lists ports from the lowest bit up, and `cec -n` pairs them by position."""
    return re.sub(
        r"(?m)^(\.inputs|\.outputs) (.*)",
        lambda line: " ".join([line[1], *reversed(line[2].split())]),
        blif,
    )


def _keep(name: str, netlist: Netlist) -> None:
    path = _KEPT / f"{name}.blif"
    if netlist.luts < (Netlist(path.read_text()).luts if path.exists() else RECORDS[name]):
        _KEPT.mkdir(exist_ok=True)
        path.write_text(_in_contest_order(netlist.text))


def contest(options: argparse.Namespace) -> None:
    header("Table", "hwgp, gates", "hwgp, depth", "Record", "Ratio", "Seconds to hwgp's size")
    ratios = {}
    for name, record in RECORDS.items():
        path = options.folder / f"{name}.truth"
        entries = [entry(path, 60, seed, lut_size=2) for seed in range(options.seeds)]
        ours, history = median(entries)
        ratios[name] = ours.luts / record
        _keep(name, min((one.netlist for one in entries), key=lambda netlist: netlist.luts))
        seconds = next(when for when, luts in history if luts == ours.luts)
        sizes = spread([one.netlist.luts for one in entries])
        row(name, sizes, ours.depth, record, ratios[name], f"{seconds:.1f}")
    print(
        f"\nGeometric mean of the ratios: {mean(ratios.values())}. "
        f"At the record or below: {sum(r <= 1 for r in ratios.values())} of {len(ratios)}.\n"
        f"hwgp is larger on: {listed(name for name in ratios if ratios[name] > 1)}."
    )


def kept(options: argparse.Namespace) -> None:
    header("Circuit", "Gates", "Depth", "Record", "ABC's `cec`")
    for path in sorted(_KEPT.glob("*.blif")):
        netlist = Netlist(path.read_text())
        with work_folder() as folder:
            (folder / "ours.blif").write_bytes(path.read_bytes())
            (folder / "in.truth").write_bytes((options.folder / f"{path.stem}.truth").read_bytes())
            script = "read_truth -xf in.truth; strash; cec -n ours.blif"
            if "are equivalent" not in run_abc(options.abc, script, folder) or netlist.widest > 2:
                sys.exit(f"{path.name} is not its table in 2-input gates")
        row(f"`{path.name}`", netlist.luts, netlist.depth, RECORDS[path.stem], "equivalent")


def structure(options: argparse.Namespace) -> None:
    header("Table", "Seconds", "LUTs", "Depth", "Seconds to that size")
    s_box = str(options.folder / "ex08.truth")
    for name, seconds in ("multiplier_5", 60), ("multiplier_6", 600), (s_box, 120):
        with work_folder() as folder:
            path = located(name, folder)
            entries = [entry(path, seconds, seed) for seed in range(options.seeds)]
        ours, history = median(entries)
        found = next(when for when, luts in history if luts == ours.luts)
        sizes = spread([one.netlist.luts for one in entries])
        row(path.stem, seconds, sizes, ours.depth, f"{found:.0f}")


if __name__ == "__main__":
    tables = {table.__name__: table for table in (contest, kept, structure)}
    arguments = parser(__doc__)
    arguments.add_argument("table", choices=tables)
    arguments.add_argument("folder", type=Path)
    arguments.add_argument("--seeds", type=int, default=1)
    arguments.add_argument("--abc", type=program)
    given = arguments.parse_args()
    tables[given.table](given)
