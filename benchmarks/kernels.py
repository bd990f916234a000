"""The kernels on one core: moves, simulation, and their vector instructions. Prints Markdown.

python benchmarks/kernels.py FOLDER    which holds the IWLS contest's .truth files
"""

import re
import sys
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import numba
import numpy as np
from harness import header, listed, row

import hwgp
from hwgp.search.genome import PIN_BITS, to_individual
from hwgp.search.guided.problem import Problem
from hwgp.search.guided.workspace import Workspace
from hwgp.search.kernels import walk
from hwgp.search.kernels.blocks import ROWS, allocate, as_blocks
from hwgp.search.kernels.luts import evaluate, pin
from hwgp.search.settings import Settings

# Tables, and the size at which to stop evolving and walk.
_WALKS = ("ex03", 8), ("ex28", 16), ("ex55", 50), ("ex04", 150), ("ex08", 280)
_SIGNALS, _ROUNDS, _GROWTH = 64, 2000, 0.02


def _fastest(call: Callable[[], int]) -> float:
    """What `call` counts, for each second, in the best of five calls."""
    rates = []
    for _ in range(5):
        start = time.perf_counter()
        rates.append(call() / (time.perf_counter() - start))
    return max(rates)


def moves(folder: Path) -> None:
    header("Table", "Rows", "LUTs", "Million moves/s")
    for name, luts in _WALKS:
        table = hwgp.load_spec(folder / f"{name}.truth")
        start = to_individual(hwgp.evolve(table, stop_at=luts, epochs=500, islands=2).circuit)
        space, sizes = Workspace(Problem(table, Settings())), []

        def walked(space=space, start=start, sizes=sizes) -> int:
            space.begin(len(sizes))
            done = space.walk(start, walk.Climate(10**8, _GROWTH, start.luts + 2, 4 * start.depth))
            sizes.append(done.mean_luts)
            return done.moves

        rate = _fastest(walked)
        row(name, f"{table.rows:,}", round(np.mean(sizes)), rate / 1e6)


@numba.njit
def _simulate(words, fanins, tables):
    values = as_blocks(words)
    for _ in range(_ROUNDS):
        for lut in range(8, _SIGNALS):
            evaluate(values, lut, fanins[lut], tables[lut])
    return _ROUNDS * (_SIGNALS - 8) * values.shape[1] * ROWS


@numba.njit
def _copy(words, fanins):
    """The same loads and stores, with the least logic that needs them."""
    values = as_blocks(words)
    for _ in range(_ROUNDS):
        for lut in range(8, _SIGNALS):
            a, b, c = pin(fanins[lut], 0), pin(fanins[lut], 1), pin(fanins[lut], 2)
            for block in range(values.shape[1]):
                values[lut, block] = values[a, block] ^ values[b, block] ^ values[c, block]
    return _ROUNDS * (_SIGNALS - 8) * values.shape[1] * ROWS


def simulation() -> None:
    header("Rows", "G LUT-cases/s", "With only xors", "Share of that")
    random = np.random.default_rng(0)
    pins = [random.integers(2, np.maximum(np.arange(_SIGNALS), 3)) for _ in range(3)]
    fanins = sum(signal << PIN_BITS * index for index, signal in enumerate(pins))
    tables = random.integers(0, 256, _SIGNALS) * 257
    for blocks in (1, 4, 17, 65, 257):
        words = allocate(_SIGNALS, blocks)
        ours = _fastest(lambda words=words: _simulate(words, fanins, tables))
        limit = _fastest(lambda words=words: _copy(words, fanins))
        row(f"{blocks * ROWS:,}", round(ours / 1e9), round(limit / 1e9), f"{ours / limit:.0%}")


def assembly(folder: Path) -> None:
    """A cached kernel does not show its code, so the walk is compiled once more."""
    Workspace(Problem(hwgp.load_spec(folder / "ex03.truth"), Settings())).load_kernel()
    (signature,) = walk.walk.signatures
    code = numba.njit(signature, _nrt=False)(walk.walk.py_func).inspect_asm(signature)
    lines = re.findall(r"(?m)^\t[a-z].*", code)
    wide = Counter(line.split()[0] for line in lines if re.search(r"%[yz]mm|\.16b", line))
    commonest = listed(f"`{name}`" for name, _ in wide.most_common(6))
    print(f"Of the walk's {len(lines):,} instructions, {wide.total():,} are on vector registers,")
    print(f"above all {commonest}.")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    moves(Path(sys.argv[1]))
    print()
    simulation()
    print()
    assembly(Path(sys.argv[1]))
