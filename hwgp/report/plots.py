"""A run's progress, and its trade of size for depth."""

import io
from collections.abc import Sequence
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from hwgp.circuit.align import align
from hwgp.circuit.circuit import Circuit
from hwgp.circuit.ports import by_port
from hwgp.circuit.reference import evaluate
from hwgp.export.svg import AMBER, BLUE, GREY
from hwgp.search.state import State
from hwgp.spec.ideals import ideals
from hwgp.spec.planes import numbers, unpack
from hwgp.spec.table import Table, union

_MOST_POINTS = 2000
_WIDE_RANGE = 4  # A first circuit this many times the last would squash the rest of the plot.


def progress(state: State, measure: str, unit: str) -> str:
    """`measure` is "luts" or "misses"."""
    axes = _axes("Seconds of search", unit)
    steps = [step for step in state.history if measure == "misses" or not step.misses]
    times, best = [step.seconds for step in steps], [getattr(step, measure) for step in steps]
    if counted := [c for c in state.censuses if getattr(c, measure)]:
        seconds = [census.seconds for census in counted]
        least, mean, most = zip(*(getattr(census, measure) for census in counted), strict=True)
        axes.fill_between(
            seconds,
            least,
            most,
            color=GREY,
            alpha=0.3,
            lw=0,
            label="population, minimum to maximum",
        )
        axes.plot(seconds, mean, color=AMBER, lw=1, label="population, mean")
    axes.step(
        [*times, state.seconds],
        [*best, best[-1]],
        where="post",
        color=BLUE,
        lw=2,
        label="best so far",
    )
    if measure == "luts" and max(best) > _WIDE_RANGE * best[-1] > 0:
        axes.set_ylim(0, _WIDE_RANGE * best[-1])
    axes.set_xlim(left=0)
    _legend(axes, 0.45, ncols=3, columnspacing=1, handlelength=1.2)
    return _svg(axes)


def trade_off(front: Sequence[Circuit], chosen: Circuit, unit: str) -> str:
    axes = _axes("Depth", unit)
    depths, sizes = [circuit.depth for circuit in front], [circuit.size for circuit in front]
    axes.step(depths, sizes, "o-", where="post", color=BLUE, ms=4, lw=1)
    axes.plot(chosen.depth, chosen.size, "o", color=AMBER, ms=9, label="this circuit")
    axes.set_xlim(min(depths) - 1, max(depths) + 1)
    axes.set_ylim(max(min(sizes) - 2, 0), 1.05 * max(sizes) + 1)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    _legend(axes)
    return _svg(axes)


def fit(table: Table, circuit: Circuit) -> list[str]:
    """For each output, the circuit and the ideal against the first input, and then the error."""
    assert table.fit
    scale, port = table.fit.inputs[0], table.inputs[0]
    across = scale.real(numbers(port, table.stimulus[: port.width], table.rows))
    order = np.argsort(across, kind="stable")[:: max(table.rows // _MOST_POINTS, 1)]
    drawings = []
    planes = evaluate(align(circuit, table.inputs, table.outputs), table.stimulus, table.rows)
    for ideal, (output, own) in zip(ideals(table), by_port(table.outputs, planes), strict=True):
        values = ideal.scale.real(numbers(output, own, table.rows))
        curve, error = (_axes(port.name, up, whole=False) for up in (ideal.port.name, "Error"))
        curve.plot(across[order], values[order], ".", ms=2, color=BLUE, label="circuit")
        for rows, colour, label in (
            (table.shown, GREY, "ideal"),
            (table.hidden, AMBER, "held out"),
        ):
            chosen = np.flatnonzero(unpack(rows & union(ideal.cared), table.rows))
            chosen = chosen[:: max(len(chosen) // _MOST_POINTS, 1)]
            if len(chosen):
                style: dict[str, Any] = {
                    "color": colour,
                    "ms": 6 if len(chosen) < 100 else 3,
                    "label": label,
                }
                curve.plot(across[chosen], ideal.values[chosen], "o", zorder=1, **style)
                error.plot(across[chosen], (values - ideal.values)[chosen], "o", **style)
        limit = table.bound.wce if table.bound else None
        for level in (-limit, limit) if limit else ():
            error.axhline(level, color=BLUE, lw=1, ls="--")
        _legend(curve, ncols=3)
        drawings += [_svg(curve), _svg(error)]
    return drawings


def size_against_error(metric: str, points: Sequence[tuple[float, int]], unit: str) -> str:
    axes = _axes(metric, unit)
    errors, sizes = zip(*points, strict=True)
    axes.step(errors, sizes, "o-", where="post", color=BLUE, ms=4, lw=1)
    axes.set_xscale("symlog", linthresh=min((error for error in errors if error), default=1))
    axes.set_xlim(left=0)
    axes.set_ylim(bottom=0)
    return _svg(axes)


def _axes(across: str, up: str, whole: bool = True) -> Axes:
    axes = Figure(figsize=(5.6, 3.1), layout="constrained").add_subplot()
    axes.set_xlabel(across, parse_math=False)
    axes.set_ylabel(up, parse_math=False)
    axes.spines[["top", "right"]].set_visible(False)
    axes.yaxis.set_major_locator(MaxNLocator(6, integer=whole))
    axes.grid(alpha=0.25)
    return axes


def _legend(axes: Axes, centre: float = 0.5, **layout: Any) -> None:
    """Above the plot, where it hides nothing."""
    axes.legend(frameon=False, fontsize=8, loc="lower center", bbox_to_anchor=(centre, 1), **layout)


def _svg(axes: Axes) -> str:
    text = io.StringIO()
    with matplotlib.rc_context({"svg.hashsalt": "hwgp"}):
        blank = dict.fromkeys(("Creator", "Date", "Format", "Type"))
        axes.figure.savefig(text, format="svg", metadata=blank)  # type: ignore[union-attr]
    return "<svg" + text.getvalue().partition("<svg")[2]
