"""`make`: from compositions to checked circuits, evolving only what the library lacks."""

import math
import time as clock
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from hwgp.circuit.circuit import Circuit
from hwgp.errors import InputError
from hwgp.export.verilog_names import portable
from hwgp.files import PathLike
from hwgp.search.settings import Limits, cores, require_whole
from hwgp.search.turns import LocalWorkers, Workers
from hwgp.system.assembly import Assembly
from hwgp.system.composition import Composition, Part, distinct_parts
from hwgp.system.folder import publish, require_fit
from hwgp.system.goal import Goal
from hwgp.system.hierarchy import to_hierarchy
from hwgp.system.library import Library
from hwgp.system.outcome import Made, PartSummary
from hwgp.system.planner import PartProgress, Planner
from hwgp.system.reader import read_system


def make(
    *systems: PathLike,
    out: PathLike | Callable[[str], PathLike] | None = None,
    time: float | None = None,
    lut_size: int | None = None,
    votes: int | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    library: PathLike | None = None,
    progress: Callable[[PartProgress], None] | None = None,
    **reading: Any,
) -> list[Made]:
    """Make each composition or spec, the first most urgently. The options are those of the command.

    Files are written only if `out` names a folder, or gives one for a system's name. `reading`
    takes the options of `load_spec`, for a plain spec.
    """
    Limits(time)
    require_whole("jobs", jobs, 1)
    deadline = math.inf if time is None else clock.monotonic() + time
    options = {"lut_size": lut_size, "votes": votes, **reading}
    given = {name: value for name, value in options.items() if value not in (None, [])}
    read = [read_system(Path(path), given) for path in systems]
    roots, fixed = [root for root, _ in read], {path for _, paths in read for path in paths}
    folders = _folders(roots, out, fixed)
    with ExitStack() as stack:
        shelves = stack.enter_context(Library(library))
        workers = stack.enter_context(closing(_workers(scheduler, jobs)))
        planner = Planner(shelves, workers, progress or (lambda _: None))
        stack.callback(planner.rest)
        plans = [
            [
                planner.task(part, priority)
                for _, part in distinct_parts(root)
                if isinstance(part, Goal)
            ]
            for priority, root in enumerate(roots)
        ]
        results = []
        for root, folder, tasks in zip(roots, folders, plans, strict=True):
            planner.complete(tasks, deadline)
            results.append(_assembled(root, planner, folder))
        if time is None:
            return results
        before = [[task.circuit for task in tasks] for tasks in plans]
        if any(results):
            planner.improve(deadline)
        planner.rest()
        for index, (root, folder, tasks) in enumerate(zip(roots, folders, plans, strict=True)):
            if before[index] != [task.circuit for task in tasks]:
                results[index] = _assembled(root, planner, folder)
        return results


def _workers(scheduler: str | None, jobs: int | None) -> Workers:
    if scheduler is None:
        return LocalWorkers(jobs or cores())
    from hwgp.search.cluster import Cluster  # Dask takes a while to load.

    return Cluster(scheduler)


def _folders(
    roots: Sequence[Part], out: PathLike | Callable[[str], PathLike] | None, fixed: set[Path]
) -> Sequence[Path | None]:
    if out is None:
        return [None] * len(roots)
    names = [portable(root.name) for root in roots]
    if callable(out):
        folders = [Path(out(name)) for name in names]
    else:
        folders = [Path(out, name if len(roots) > 1 else "") for name in names]
    for folder in folders:
        if folders.count(folder) > 1:
            raise InputError("two systems would share this folder. Give each its own name.", folder)
        require_fit(folder, fixed)
    return folders


def _assembled(root: Part, planner: Planner, folder: Path | None) -> Made:
    def found(goal: Goal) -> Circuit:
        circuit = planner.task(goal).circuit
        assert circuit
        return goal.dressed(circuit)

    made, assembly = Made(root.name, tuple(_summaries(root, planner)), folder=folder), None
    if all(part.luts is not None for part in made.parts):
        assembly = Assembly(root, found)
        made = replace(
            made,
            circuit=assembly.circuit(root),
            verilog=to_hierarchy(assembly),
            verdicts=assembly.verdicts,
            polls=assembly.polls,
        )
    if folder:
        publish(made, assembly, folder)
    return made


def _summaries(root: Part, planner: Planner) -> Iterator[PartSummary]:
    for path, part in distinct_parts(root):
        if isinstance(part, Composition):
            continue
        circuit, origin, evidence = part if isinstance(part, Circuit) else None, "fixed", None
        if isinstance(part, Goal):
            task = planner.task(part)
            circuit, origin = task.circuit, "evolved" if task.evolved else "library"
            evidence = part.evidence
        if circuit is None:
            yield PartSummary(path, part.name, "not met")
        else:
            sizes = circuit.size, len(circuit.registers), circuit.depth
            yield PartSummary(path, part.name, origin, *sizes, evidence)
