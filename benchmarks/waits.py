"""What a user waits for, how jobs scale, and how often withheld rows come out right.

python benchmarks/waits.py
"""

import os
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import functions

import hwgp

HWGP = [sys.executable, "-m", "hwgp"]
SPECS = Path(__file__).parent.parent.absolute() / "specs"


def seconds(folder: Path, *arguments: object, repeats: int = 5, **environment: str) -> str:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        command = [*HWGP, *map(str, arguments)]
        subprocess.run(
            command, cwd=folder, env=os.environ | environment, capture_output=True, check=True
        )
        times.append(time.perf_counter() - start)
    return f"{statistics.median(times):.2f} s"


def interruption(spec: Path, folder: Path) -> str:
    command = [*HWGP, "evolve", str(spec), "--time", "60"]
    process = subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    time.sleep(3)
    process.send_signal(signal.SIGINT)
    start = time.perf_counter()
    process.communicate()
    return f"{time.perf_counter() - start:.2f} s"


def scaling(spec: Path) -> str:
    """The same epochs, so the same moves, on one job and on two."""
    one, two = (hwgp.evolve(spec, epochs=100, jobs=jobs) for jobs in (1, 2))
    rate = one.moves / one.search_seconds
    return f"{one.search_seconds / two.search_seconds:.2f} times {rate:,.0f} moves/s"


def main() -> None:
    def row(what: str, value: str) -> None:
        print(f"| {what} | {value} |", flush=True)

    seven = SPECS / "seven_segment.csv"
    print("| | Measured |\n|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        row("`hwgp --help`", seconds(folder, "--help"))
        cold = seconds(folder, "evolve", seven, repeats=1, NUMBA_CACHE_DIR=str(folder / "cache"))
        row("The very first `evolve` of the seven-segment table", cold)
        row("The same, once compiled", seconds(folder, "evolve", seven))
        row("The same, with `--jobs 1`", seconds(folder, "evolve", seven, "--jobs", 1))
        run = "runs/seven_segment"
        row("`check` of its circuit", seconds(folder, "check", run, seven))
        row("`explain`", seconds(folder, "explain", run))
        for to in ("verilog", "rtlil"):
            row(f"`export --to {to}`", seconds(folder, "export", run, "--to", to))
        for name in ("multiplier_4", "multiplier_5", "adder_8"):
            spec = functions.write(name, folder)
            row(f"From Ctrl-C to exit, on {name}", interruption(spec, folder))
            row(f"Two jobs against one, on {name}", scaling(spec))
    scores = [
        hwgp.evolve(SPECS / "times_three.toml", seed=n, jobs=1).verdict.holdout for n in range(10)
    ]
    perfect = sum(score is not None and score.right == score.rows for score in scores)
    row("Seeds on which y = 3x gets all 22 withheld rows right", f"{perfect} of 10")


if __name__ == "__main__":
    main()
