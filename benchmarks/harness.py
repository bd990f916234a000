"""What the benchmarks share: timing whole commands, and printing Markdown."""

import argparse
import csv
import json
import os
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parent.parent.absolute()
SPECS = ROOT / "specs"
HWGP = [sys.executable, "-m", "hwgp"]
QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


class Cost(NamedTuple):
    seconds: float
    megabytes: int


class Run(NamedTuple):
    result: dict
    history: list[tuple[float, int]]
    """The seconds and the LUTs of each improvement."""
    cost: Cost


def timed(command: Sequence[object], folder: Path, **environment: object) -> Cost:
    """Of a whole process, which must succeed."""
    words, start = list(map(str, command)), time.perf_counter()
    env = os.environ | {name: str(value) for name, value in environment.items()}
    _, status, usage = os.wait4(subprocess.Popen(words, cwd=folder, env=env, **QUIET).pid, 0)
    if status:
        raise subprocess.CalledProcessError(os.waitstatus_to_exitcode(status), words)
    return Cost(time.perf_counter() - start, usage.ru_maxrss >> 10)


def evolved(spec: Path, folder: Path, *options: object) -> Run:
    """Into `folder / "run"`, with nothing of Yosys's or ABC's cached."""
    command = [*HWGP, "evolve", spec.absolute(), "-o", "run", *options]
    cost = timed(command, folder, HWGP_CACHE=folder.absolute() / "cache")
    with (folder / "run/history.csv").open() as file:
        history = [(float(line["seconds"]), int(line["luts"])) for line in csv.DictReader(file)]
    return Run(json.loads((folder / "run/result.json").read_text()), history, cost)


def row(*cells: object) -> None:
    texts = (f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in cells)
    print("|", " | ".join(texts), "|", flush=True)


def header(*titles: str) -> None:
    row(*titles)
    print("|---" * len(titles) + "|")


def spread(sizes: Sequence[int]) -> str:
    """The median, and the range if there is one."""
    span = f" ({min(sizes)} to {max(sizes)})" * (min(sizes) < max(sizes))
    return f"{statistics.median_low(sizes)}{span}"


def mean(ratios: Iterable[float]) -> str:
    return f"{statistics.geometric_mean(ratios):.3f}"


def listed(names: Iterable[str]) -> str:
    return ", ".join(names) or "none"


def program(name: str) -> Path:
    if not (path := shutil.which(name)):
        raise argparse.ArgumentTypeError(f"{name} was not found; conda-forge's yosys has ABC")
    return Path(path).absolute()


def parser(description: str | None) -> argparse.ArgumentParser:
    return argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawTextHelpFormatter
    )
