"""Size against error: a series of short runs, each from the circuit of a tighter bound."""

import math
from collections.abc import Callable
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from hwgp.circuit.circuit import Circuit
from hwgp.errors import InputError
from hwgp.files import PathLike
from hwgp.search.evolve import evolve
from hwgp.search.settings import Limits, require_whole
from hwgp.spec.bound import Bound
from hwgp.spec.ideals import bounded
from hwgp.spec.kinds import Spec, simplest
from hwgp.spec.readers import load_spec
from hwgp.spec.reference import Reference
from hwgp.spec.table import Table
from hwgp.verify.accuracy import Errors

_SECONDS, _RUNGS, _RUNS = 30.0, 12, 24


class Point(NamedTuple):
    circuit: Circuit
    metric: str
    errors: dict[str, float]
    """Every metric, measured on every row."""

    @property
    def error(self) -> float:
        return self.errors[self.metric]


def sweep(
    spec: Spec | PathLike,
    *,
    metric: str | None = None,
    max_luts: int | None = None,
    time: float | None = None,
    progress: Callable[[list[Point]], None] | None = None,
    **options: Any,
) -> list[Point]:
    """The circuits that no other beats in both size and error, the most accurate first.

    With `max_luts`, the time goes to that size, and the list ends at the first that is so small.
    `options` are those of `evolve`. `progress` gets the list whenever it changes.
    """
    Limits(time)
    require_whole("max-luts", max_luts, 0)
    spec = spec if isinstance(spec, Spec) else load_spec(spec)
    metric = (metric or ("rate" if getattr(spec, "picture", None) else "wce")).lower()
    spec = bounded(spec, Bound.of({metric: 0}))
    if isinstance(spec, Reference):
        spec = spec.mapped(options.get("lut_size") or 3)
    table, seconds = simplest(spec), _SECONDS if time is None else time
    assert isinstance(table, Table)
    least, most = (
        Errors(table, list(planes)).over(table.shown)[metric]
        for planes in (table.wanted, [0] * len(table.wanted))
    )
    step = min((scale.step for scale in table.fit.outputs), default=1) if table.fit else 1
    first = {"wce": step, "mae": step / 4, "mse": step**2 / 4}.get(metric, most / 1000)
    first = max(first, least * 1.2)
    ladder = [least, *(np.geomspace(first, most, _RUNGS).tolist() if 0 < first < most else [most])]
    points, start = list[Point](), options.pop("start", None)

    def reach(limit: float) -> None:
        nonlocal points
        nearest = next((p.circuit for p in reversed(points) if p.error <= limit), start)
        result = evolve(
            spec, max_error={metric: limit}, start=nearest, time=seconds / _RUNS, **options
        )
        if result.met and result.verdict.accuracy:
            before, points = (
                points,
                _front([*points, Point(result.circuit, metric, result.verdict.accuracy.errors)]),
            )
            if progress and points != before:
                progress(points)

    def reached() -> list[Point]:
        return [point for point in points if point.circuit.size <= (max_luts or 0)]

    runs = 0
    while runs < len(ladder) and not reached():
        reach(ladder[runs])
        runs += 1
    for turn in range(_RUNS - runs if len(points) > 1 else 0):
        gaps = list(pairwise(points))
        if max_luts is None:
            gaps.sort(key=lambda gap: gap[1].circuit.size - gap[0].circuit.size)
            tight, loose = gaps[turn % min(len(gaps), 3)] if gaps else points * 2
            reach(math.sqrt(max(tight.error, first / 2) * loose.error))
        elif reached() and (best := reached()[0]).error > least:
            reach(max(best.error * (0.97, 0.9, 0.75)[turn % 3], least))
    if not points:
        raise InputError("no circuit was found within --max-depth. Allow more, or a longer --time.")
    return points[: points.index(reached()[0]) + 1] if reached() else points


def _front(points: list[Point]) -> list[Point]:
    front: list[Point] = []
    for point in sorted(points, key=lambda point: (point.error, point.circuit.size)):
        if not front or point.circuit.size < front[-1].circuit.size:
            front.append(point)
    return front
