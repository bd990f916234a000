from pathlib import Path

import click

import hwgp
from hwgp.cli import options


@click.command()
@click.argument("run", type=options.PATH)
def report(run: Path) -> None:
    """Write RUN/report.html: one page about a run, which needs no network."""
    click.echo(hwgp.write_report(run))
