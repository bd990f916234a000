from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

import hwgp
from hwgp.cli import options
from hwgp.words import count, error_text


@click.command()
@click.argument("spec", type=options.PATH)
@click.option("-o", "--out", type=options.PATH, metavar="DIR", help="A new folder. [runs/NAME]")
@options.metric
@click.option("--time", type=float, metavar="SECONDS", help="Of search, in all. [30]")
@options.lut_size
@options.max_depth
@options.seed
@options.jobs
@options.reading
def sweep(spec: Path, out: Path | None, **search: Any) -> None:
    """Trade error for size: write a circuit for each size, a CSV file and a plot."""
    from hwgp.report.sweep import write_sweep
    from hwgp.search.folder import RunFolder, default_folder

    table = options.load_spec(spec, search)
    folder = out or default_folder(table)
    show = point_display()

    def keep(points: list[hwgp.Point]) -> None:
        write_sweep(points, folder)
        show(points)

    with RunFolder(folder):
        points = hwgp.sweep(table, progress=keep, **search)
    for point in points:
        click.echo(
            f"{count(point.circuit.size, 'LUT'):>9}  {error_text(point.metric, point.error)}"
        )
    click.echo(f"The circuits, front.csv and front.svg are in {folder}")


def point_display() -> Callable[[list["hwgp.Point"]], None]:
    """A line for each size that is the smallest so far."""
    shown: set[int] = set()

    def show(points: list["hwgp.Point"]) -> None:
        last = points[-1]
        if last.circuit.size not in shown:
            shown.add(last.circuit.size)
            size = count(last.circuit.size, "LUT")
            click.echo(f"Down to {size}, at {error_text(last.metric, last.error)}", err=True)

    return show
