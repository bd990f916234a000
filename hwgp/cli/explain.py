from pathlib import Path

import click

import hwgp
from hwgp.cli import options


@click.command()
@options.circuit
@click.option("--notation", type=click.Choice(["plain", "unicode", "latex"]), default="plain")
@click.option("--sop", is_flag=True, help="A flat sum of products for each output.")
def explain(circuit: Path, notation: str, sop: bool) -> None:
    """Print a circuit as logic equations.

    CIRCUIT is a run folder, a circuit.json or a vector file.
    """
    click.echo(hwgp.explain(hwgp.load_circuit(circuit), notation=notation, sop=sop), nl=False)
