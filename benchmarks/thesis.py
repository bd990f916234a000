"""The thesis's four experiments on the cellular fabric, on all cores. Prints Markdown tables.

python benchmarks/thesis.py tasks | schemes | preset
"""

import math
import resource
import statistics
import sys
import time
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from harness import SPECS, header, row

import hwgp
from hwgp.search.configuration import configure
from hwgp.search.genetic.colony import Task
from hwgp.search.genetic.method import Genetic
from hwgp.search.kernels.genetic.pool import COST, UNSCORED
from hwgp.spec.scheme import CROSSOVERS, MUTATIONS, SELECTIONS

TASKS = ("decoder", "seven_segment", "times_three", "ascii_classes")
SEEDS = range(5)
ANY_SIZE = 2048


def spec(name: str) -> hwgp.Table:
    """The bare table: a formula's structure would give the guided search a head start."""
    return replace(hwgp.load_spec(SPECS / f"{name}.toml"), structure=None)


def perfect_after(result: hwgp.Result) -> float:
    """The search's seconds, if its circuit passed the check."""
    return result.search_seconds if result.met else math.inf


def times(name: str, limit: float, seeds: Iterable[int] = SEEDS, **options: Any) -> list[float]:
    options |= {"fabric": "cellular", "stop_at": ANY_SIZE, "time": limit}
    return [perfect_after(hwgp.evolve(spec(name), seed=seed, **options)) for seed in seeds]


def tasks() -> None:
    header(
        "Task",
        "Guided, s",
        "Cells after 10 s",
        "Withheld right",
        "Genetic, s",
        "Genetic with resets, s",
    )
    for name in TASKS:
        results = [hwgp.evolve(spec(name), fabric="cellular", time=10, seed=s) for s in SEEDS]
        holdouts = [result.verdict.holdout.right for result in results if result.verdict.holdout]
        row(
            name,
            statistics.median(times(name, 10)),
            statistics.median(result.circuit.size for result in results),
            statistics.median(holdouts) if holdouts else "",
            statistics.median(times(name, 120, method="genetic")),
            statistics.median(times(name, 120, method="genetic", reset_each_case=True)),
        )


def schemes() -> None:
    """Each scheme differs from the default in one choice, or in that and a larger population."""
    variants: list[dict[str, Any]] = [{}, {"strategies": ""}, {"feedback": 0.05}]
    variants += [{"population": 16, "selection": name} for name in SELECTIONS if name != "thesis"]
    variants += [
        {"population": 16, "crossover": name, "crossover_rate": 0.2} for name in CROSSOVERS
    ]
    variants += [{"mutations": ("node", "node", name)} for name in MUTATIONS if name != "node"]
    variants += [
        {"editing": 1000},
        {"encapsulation": True},
        {"decimation": 100},
        {"strength": (1, 4)},
    ]
    header("Scheme", "Seconds")
    for choices in variants:
        scheme = hwgp.Scheme(**choices)
        runs = times("times_three", 2, range(20), scheme=scheme, reset_each_case=True)
        label = ", ".join(f"{key} = {value!r}" for key, value in choices.items()) or "default"
        row(label, statistics.geometric_mean(min(seconds, 4) for seconds in runs))


def preset() -> None:
    decoder = spec("decoder")
    space = Genetic(decoder, configure(decoder, {"preset": "thesis"})).workspace()
    space.begin(0)
    vectors, start = space.drawn(1000, 61, Task()), time.perf_counter()
    for _ in range(500):
        vectors[:, COST] = UNSCORED
        space.reproduce(vectors, Task(), heat=0, work=0)
    header("", "Measured")
    row(
        "Random vectors scored a second, on one core",
        f"{500 / (time.perf_counter() - start):.0f},000",
    )
    hwgp.evolve(decoder, preset="thesis", scheme=hwgp.Scheme(population=2000), epochs=25)
    row("Peak MB with 8 islands of 2,000", resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10)
    for seed in range(3):
        result = hwgp.evolve(decoder, preset="thesis", stop_at=ANY_SIZE, time=120, seed=seed)
        effort = f"{result.generations:,} generations, {result.search_seconds:.0f} s"
        row(f"Seed {seed}", f"score {result.verdict.score} after {effort}")


if __name__ == "__main__":
    jobs = {job.__name__: job for job in (tasks, schemes, preset)}
    if len(sys.argv) != 2 or sys.argv[1] not in jobs:
        sys.exit(__doc__)
    jobs[sys.argv[1]]()
