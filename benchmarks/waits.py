"""What a user waits for, start-up included. Prints Markdown tables.

python benchmarks/waits.py starts     the first run ever, later ones, Ctrl-C, and two jobs
python benchmarks/waits.py commands   every command and call, on a usual input and a larger one
"""

import shutil
import signal
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from random import Random

import functions
import systems
from harness import HWGP, QUIET, SPECS, header, row, timed

import hwgp
from hwgp.tools import work_folder

_SEVEN = SPECS / "seven_segment.csv"
_KERNELS = {
    "A table": [_SEVEN],
    "A state machine": [SPECS / "detector.kiss2"],
    "An error bound": [SPECS / "multiplier.toml", "--max-error", "wce=3"],
    "The genetic method": [
        SPECS / "decoder.toml",
        "--fabric",
        "cellular",
        "--method",
        "genetic",
        "--stop-at",
        2048,
        "--time",
        5,
    ],
}
_AT_ONCE = "import hwgp, os, sys; hwgp.evolve(sys.argv[1], progress=lambda _: os._exit(0))"


def _median(command: list[object], folder: Path) -> float:
    return statistics.median(timed(command, folder).seconds for _ in range(3))


def _interruption(spec: Path, folder: Path) -> float:
    with subprocess.Popen([*HWGP, "evolve", spec, "--time", "60"], cwd=folder, **QUIET) as process:
        time.sleep(3)
        process.send_signal(signal.SIGINT)
        start = time.perf_counter()
    return time.perf_counter() - start


def starts() -> None:
    with work_folder() as folder:
        header("Seconds to a first checked circuit", "With nothing compiled", "Later")
        for number, (kind, arguments) in enumerate(_KERNELS.items()):
            command = [*HWGP, "evolve", "--time", 0, *arguments]
            cache = {"NUMBA_CACHE_DIR": folder.absolute() / f"cache-{number}"}
            row(kind, *(timed(command, folder, **cache).seconds for _ in range(2)))
        print()
        header("", "Measured")
        row("`hwgp --help`", f"{_median([*HWGP, '--help'], folder):.2f} s")
        searching = _median([sys.executable, "-c", _AT_ONCE, _SEVEN], folder)
        row("From starting Python to the end of the first epoch", f"{searching:.2f} s")
        whole = _median([*HWGP, "evolve", _SEVEN], folder)
        row("`evolve` of the seven-segment table, with no options", f"{whole:.2f} s")
        spec = functions.write("multiplier_5", folder).absolute()
        row("From Ctrl-C to exit, on multiplier_5", f"{_interruption(spec, folder):.2f} s")
        one, two = (hwgp.evolve(spec, epochs=100, jobs=jobs).search_seconds for jobs in (1, 2))
        row("Two jobs against one, on the same epochs", f"{one / two:.2f} times as fast")


def _table(scale: int, folder: Path) -> Path:
    return functions.write("multiplier_4" if scale == 1 else "multiplier_6", folder)


def _machine(scale: int, folder: Path) -> Path:
    _, _, step = systems.random_machine(Random(0), 10 * scale, inputs=2)
    lines = [
        f"{x:02b} s{state} s{step(state, x)[1]} {step(state, x)[0][0]}\n"
        for state in range(10 * scale)
        for x in range(4)
    ]
    (folder / "machine.kiss2").write_text(".i 2\n.o 1\n" + "".join(lines))
    return folder / "machine.kiss2"


def _traces(scale: int, folder: Path) -> Path:
    random = Random(0)
    (folder / "traces.csv").write_text(
        systems.traces(systems.crc16(random), random, 64 * scale, 60)
    )
    return folder / "traces.csv"


def _design(scale: int, folder: Path) -> Path:
    return SPECS / "large" / ("crc32.v" if scale == 1 else "multiply_add.v")


_INPUTS: dict[str, Callable[[int, Path], Path]] = {
    "Table": _table, "Machine": _machine, "Traces": _traces, "Design": _design,
}  # fmt: skip
_EXPORTS = "verilog", "vhdl", "ice40", "blif", "rtlil", "testbench", "svg"
# Each runs on SPEC, and on the folder `run`. Calls are whole processes too.
_COMMANDS = [
    "evolve SPEC --time 0",
    "check run SPEC",
    "check run SPEC --simulator icarus",
    "simulate run SPEC",
    "explain run",
    *(f"export run --to {to}" for to in _EXPORTS),
    "report run",
]
_CALLS = [
    "load_spec(SPEC)",
    "evolve(SPEC, time=0)",
    "check('run', hwgp.load_spec(SPEC))",
    "explain(hwgp.load_circuit('run'))",
]


def _waits(spec: Path, folder: Path) -> list[str]:
    """With nothing of Yosys's or ABC's cached, and in brackets again, once something is."""
    timed([*HWGP, "evolve", spec, "--time", 1, "-o", "run"], folder)
    lines = [[*HWGP, *(spec if w == "SPEC" else w for w in one.split())] for one in _COMMANDS]
    prelude = "import hwgp, sys; SPEC = sys.argv[1]; hwgp."
    cells, cache = [], folder.absolute() / "cache"
    for command in lines + [[sys.executable, "-c", prelude + call, spec] for call in _CALLS]:
        shutil.rmtree(cache, ignore_errors=True)
        cells.append(f"{timed(command, folder, HWGP_CACHE=cache).seconds:.1f}")
        if cache.exists():
            cells[-1] += f" ({timed(command, folder, HWGP_CACHE=cache).seconds:.1f})"
    return [str(hwgp.load_circuit(folder / "run").size), *cells]


def commands() -> None:
    columns = []
    for write in _INPUTS.values():
        for scale in (1, 10):
            with work_folder() as folder:
                columns.append(_waits(write(scale, folder).absolute(), folder))
    header("Seconds", *(title for kind in _INPUTS for title in (kind, "Tenfold")))
    calls = (call.replace("hwgp.", "") for call in _CALLS)
    labels = ["LUTs in the run", *(f"`{line}`" for line in (*_COMMANDS, *calls))]
    for cells in zip(labels, *columns, strict=True):
        row(*cells)


if __name__ == "__main__":
    jobs = {job.__name__: job for job in (starts, commands)}
    if len(sys.argv) != 2 or sys.argv[1] not in jobs:
        sys.exit(__doc__)
    jobs[sys.argv[1]]()
