from pathlib import Path
from typing import Any

import click

import hwgp
from hwgp.cli import options
from hwgp.words import count


@click.command()
@click.argument("spec", type=options.PATH)
@click.option("-o", "--out", type=options.PATH, metavar="DIR", help="A new folder. [runs/NAME]")
@options.metric
@click.option("--time", type=float, metavar="SECONDS", help="Of search, in all. [30]")
@click.option("--lut-size", type=int, metavar="2|3|4", help="Inputs of a LUT. [3]")
@click.option("--max-depth", type=int, metavar="N", help="The most LUTs on any path.")
@click.option("--seed", type=int, metavar="N", help="Seed of the search. [0]")
@click.option("--jobs", type=int, metavar="N", help="Threads. [cores]")
@options.reading
def sweep(spec: Path, out: Path | None, **search: Any) -> None:
    """Trade error for size: write a circuit for each size, a CSV file and a plot."""
    from hwgp.report.sweep import write_sweep
    from hwgp.search.folder import default_folder

    table = options.load_spec(spec, search)
    folder = out or default_folder(table)
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise hwgp.InputError("this folder is in use. Choose another with -o.", folder)

    def keep(points: list[hwgp.Point]) -> None:
        write_sweep(points, folder)
        show_point(points)

    for point in hwgp.sweep(table, progress=keep, **search):
        click.echo(f"{count(point.circuit.size, 'LUT'):>9}  {point.metric} {point.error:g}")
    click.echo(f"The circuits, front.csv and front.svg are in {folder}")


def show_point(points: list["hwgp.Point"]) -> None:
    last = points[-1]
    size = count(last.circuit.size, "LUT")
    click.echo(
        f"{count(len(points), 'size')}, down to {size} at {last.metric} {last.error:g}", err=True
    )
