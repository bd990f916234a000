from pathlib import Path

import click

import hwgp
from hwgp.cli import options


@click.command()
@options.circuit
def explain(circuit: Path) -> None:
    """Print a circuit as logic equations.

    CIRCUIT is a run folder, a circuit.json or a vector file.
    """
    click.echo(hwgp.explain(hwgp.load_circuit(circuit)), nl=False)
