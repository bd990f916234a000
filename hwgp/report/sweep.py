"""A sweep's folder: its circuits, a table of them, and a plot."""

from collections.abc import Sequence
from pathlib import Path

from hwgp.circuit.file import save_circuit
from hwgp.files import write_text
from hwgp.report import plots
from hwgp.search.sweep import Point


def write_sweep(points: Sequence[Point], folder: Path) -> None:
    """A circuit that a later one beats stays in the folder, but leaves the table."""
    folder.mkdir(parents=True, exist_ok=True)
    lines = [",".join(["file", "luts", "depth", *points[0].errors])]
    for circuit, _, errors in points:
        save_circuit(circuit, path := folder / f"luts-{circuit.size}.json")
        lines.append(",".join(map(str, [path.name, circuit.size, circuit.depth, *errors.values()])))
    write_text(folder / "front.csv", "\n".join(lines) + "\n")
    pairs = [(point.error, point.circuit.size) for point in points]
    write_text(folder / "front.svg", plots.size_against_error(points[0].metric, pairs, "LUTs"))
