"""Boards and the accelerator. Prints Markdown tables.

python benchmarks/boards.py rates     the accelerator on each board, beside one CPU core
python benchmarks/boards.py decoder   the simulated board on the thesis's decoder
python benchmarks/boards.py builds    `hwgp build`, with nothing cached
"""

import sys
import time
from dataclasses import replace

from harness import HWGP, ROOT, header, row, timed
from thesis import ANY_SIZE, spec

import hwgp
from hwgp.hardware.accelerator.cases import task_of
from hwgp.hardware.accelerator.driver import SIMULATED
from hwgp.hardware.accelerator.registers import SETUP_LAYOUT
from hwgp.hardware.accelerator.sequencer import clocks
from hwgp.hardware.board.boards import BOARDS
from hwgp.hardware.board.build import build_accelerator
from hwgp.search.configuration import configure
from hwgp.search.genetic.colony import Task
from hwgp.search.genetic.method import Genetic
from hwgp.search.kernels.genetic.pool import COST, UNSCORED
from hwgp.tools import work_folder

_ON_CELLS = {"fabric": "cellular", "method": "genetic", "reset_each_case": True}


def rates() -> None:
    table = spec("times_three")
    table = replace(table, timing=replace(table.timing, reset_each_case=True))
    each = clocks(SETUP_LAYOUT.const(task_of(table, SIMULATED).setup | {"cells": 64}))
    header("", "Lanes", "LUTs", "Block RAMs", "Clock, MHz", "nextpnr's most", "Vectors a second")
    for name, board in BOARDS.items():
        with work_folder() as folder:
            luts, _, most, rams = build_accelerator(name, folder).whole
        rate = round(board.lanes * board.megahertz * 1e6 / each, -3)
        row(
            f"{name}, projected",
            board.lanes,
            f"{luts:,}",
            rams,
            board.megahertz,
            most,
            f"{rate:,.0f}",
        )

    for label, feedback in (("with loops", 1), ("without loops", 0)):
        settings = configure(table, _ON_CELLS | {"scheme": hwgp.Scheme(feedback=feedback)})
        space = Genetic(table, settings).workspace()
        space.begin(0)
        vectors, start = space.drawn(1000, 57, Task()), time.perf_counter()
        for _ in range(500):
            vectors[:, COST] = UNSCORED
            space.reproduce(vectors, Task(), heat=0, work=0)
        rate = 500 / (time.perf_counter() - start)
        row(f"One CPU core, random vectors {label}", *[""] * 5, f"{rate:,.0f},000")
    result = hwgp.evolve(table, time=0.2, islands=1, **_ON_CELLS)
    rate = result.moves / result.search_seconds / 1000
    row("One CPU core, children in a run", *[""] * 5, f"{rate:,.0f},000")
    print(f"\nA vector takes a lane {each:,} clocks.")


def decoder() -> None:
    header("Seed", "Score", "Vectors", "Seconds")
    for seed in range(5):
        options = {"seed": seed, "stop_at": ANY_SIZE, "time": 180} | _ON_CELLS
        result = hwgp.evolve(spec("decoder"), accelerator="sim", **options)
        row(seed, result.verdict.score, f"{result.moves:,}", f"{result.search_seconds:.0f}")


def builds() -> None:
    def seconds(*arguments: object) -> str:
        with work_folder() as folder:
            return f"{timed([*HWGP, 'build', *arguments], folder, HWGP_CACHE=folder).seconds:.1f}"

    header("Seconds", "On pins", "With `--serial`")
    for board in BOARDS:
        arguments = ROOT / "hdl/bcd_counter", "--board", board
        row(board, seconds(*arguments), seconds(*arguments, "--serial"))


if __name__ == "__main__":
    jobs = {job.__name__: job for job in (rates, decoder, builds)}
    if len(sys.argv) != 2 or sys.argv[1] not in jobs:
        sys.exit(__doc__)
    jobs[sys.argv[1]]()
