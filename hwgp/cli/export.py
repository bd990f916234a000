from pathlib import Path

import click

import hwgp
from hwgp.cli import options
from hwgp.files import write_text
from hwgp.formats import FORMATS


@click.command()
@options.circuit
@click.option("--to", type=click.Choice(list(FORMATS)), default="verilog", show_default=True)
@click.option("-o", "--out", type=options.PATH, metavar="FILE", help="Write here, not to stdout.")
def export(circuit: Path, to: str, out: Path | None) -> None:
    """Write a circuit as Verilog, BLIF or RTLIL.

    CIRCUIT is a run folder or a circuit.json.
    """
    text = hwgp.to_text(hwgp.load_circuit(circuit), to)
    if out is None:
        click.echo(text, nl=False)
    elif out.suffix == ".json":
        raise hwgp.InputError(f"{to} is not JSON, and could replace a stored circuit here.", out)
    else:
        write_text(out, text)
