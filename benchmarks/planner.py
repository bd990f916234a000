"""Systems of many parts. Prints Markdown tables.

python benchmarks/planner.py makes     `hwgp make`, with start-up
python benchmarks/planner.py votes     accuracy on withheld rows
python benchmarks/planner.py cluster   two worker processes, beside two threads
"""

import json
import shutil
import statistics
import subprocess
import sys
import time
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from random import Random

import functions
from harness import HWGP, SPECS, header, row, timed

import hwgp
from hwgp.spec.file import store
from hwgp.system.goal import Goal
from hwgp.system.library import Library
from hwgp.tools import work_folder

_VOTES = 1, 3, 5, 9


def _timed(label: str, system: Path, folder: Path) -> None:
    places = {"HWGP_LIBRARY": folder, "HWGP_CACHE": folder / "cache"}
    seconds, megabytes = timed([*HWGP, "make", system], folder, **places)
    result = json.loads((folder / "build" / system.stem / "result.json").read_text())
    evolved = sum(part["origin"] == "evolved" for part in result["parts"])
    row(label, evolved, f"{result['luts']:,}", f"{seconds:.1f}", megabytes)


def _chain(folder: Path, parts: int) -> Path:
    """Each part is another table of 6 inputs and 6 outputs, and has a circuit in the library."""
    random, lines = Random(0), ["inputs.x = 6", "outputs.y = 6", f'wires.y = "p{parts - 1}.y"']
    with Library(folder / "library.sqlite") as library, library.transaction():
        for n in range(parts):
            text = f"(x * {random.randrange(1, 64, 2)} + {n % 64} ^ {n // 64}) & 63"
            (path := folder / f"p{n}.toml").write_text(
                f'inputs.x = 6\noutputs.y = 6\nformula.y = "{text}"'
            )
            goal = Goal(hwgp.load_spec(path))
            if not library.best(goal):
                library.add(goal, hwgp.make(path, time=0, library=folder / "other")[0].circuit)
            source = f"p{n - 1}.y" if n else "x"
            lines += [f'parts.p{n} = "{path.name}"', f'wires.p{n}.x = "{source}"']
    (folder / "chain.toml").write_text("\n".join(lines))
    return folder / "chain.toml"


def makes() -> None:
    header("", "Parts evolved", "LUTs", "Seconds", "MB")
    with work_folder() as folder:
        specs = shutil.copytree(SPECS, folder / "specs")
        clock, hours = specs / "digital_clock/clock.toml", specs / "digital_clock/hours.v"
        _timed("The clock, from an empty library", clock, folder)
        _timed("Nothing changed", clock, folder)
        hours.write_text(
            hours.read_text().replace("tens == 2 && ones == 3", "tens == 1 && ones == 1")
        )
        _timed("One part changed", clock, folder)
        _timed("The processor, from an empty library", specs / "processor/processor.toml", folder)
        _timed("Nothing changed", specs / "processor/processor.toml", folder)
        _timed("A chain of 1,000 stored parts", _chain(folder, 1000), folder)


def votes() -> None:
    header("Table", "Rows shown", *(f"{n} vote{'s' * (n > 1)}" for n in _VOTES))
    for name, share in (("ascii_classes", 0.5), ("square_root", 0.3), ("multiplier_3", 0.6)):
        scores: dict[int, list[float]] = {n: [] for n in _VOTES}
        for seed in range(3):
            with work_folder() as folder:
                table = hwgp.load_spec(functions.write(name, folder))
                rows = Random(seed).sample(range(table.rows), round(table.rows * (1 - share)))
                table = replace(table, hidden=sum(1 << r for r in rows), structure=None)
                store(table, folder / "spec.json")
                for n in _VOTES:
                    (made,) = hwgp.make(folder / "spec.json", votes=n, library=folder / "library")
                    right, of = hwgp.check(made.circuit, table).holdout
                    scores[n].append(right / of)
        means = (f"{statistics.mean(scores[n]):.1%}" for n in _VOTES)
        row(name.replace("_", " "), f"{share:.0%}", *means)


def cluster() -> None:
    header("Spec", "Threads, s", "Cluster, s", "Overhead", "Same circuit")
    with work_folder() as folder, ExitStack() as stack:
        contact = folder / "scheduler.json"
        place = ["--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0"]
        worker = ["worker", "--nthreads", "1", "--no-nanny"]
        for role in (["scheduler", "--port", "0"], worker, worker):
            command = [sys.executable, "-m", "dask", *role, *place, "--scheduler-file", contact]
            stack.callback(subprocess.Popen(command, stderr=subprocess.DEVNULL).kill)
        time.sleep(5)
        address = json.loads(contact.read_text())["address"]
        for spec in (SPECS / "multiplier.toml", functions.write("multiplier_5", folder)):
            hwgp.evolve(spec, epochs=5, scheduler=address)
            here, there = (hwgp.evolve(spec, epochs=300, scheduler=s) for s in (None, address))
            seconds = here.search_seconds, there.search_seconds
            overhead, same = f"{seconds[1] / seconds[0] - 1:.0%}", here.circuit == there.circuit
            row(spec.stem, *(f"{s:.1f}" for s in seconds), overhead, "yes" if same else "no")


if __name__ == "__main__":
    jobs = {job.__name__: job for job in (makes, votes, cluster)}
    if len(sys.argv) != 2 or sys.argv[1] not in jobs:
        sys.exit(__doc__)
    jobs[sys.argv[1]]()
