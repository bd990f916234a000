from pathlib import Path

import click

import hwgp
from hwgp.cli import options
from hwgp.files import write_text
from hwgp.formats import FORMATS

_BY_SUFFIX = {".blif": "blif", ".il": "rtlil", ".rtlil": "rtlil", ".vector": "vector"}
_SOURCE_SUFFIXES = (".json", ".toml", ".csv", ".tsv", ".pla", ".truth", ".fdf")


@click.command()
@options.circuit
@click.option("--to", type=click.Choice(list(FORMATS)), help="[by FILE's suffix, or verilog]")
@click.option("-o", "--out", type=options.PATH, metavar="FILE", help="Write here, not to stdout.")
def export(circuit: Path, to: str | None, out: Path | None) -> None:
    """Write a circuit as Verilog, BLIF, RTLIL or a vector file.

    CIRCUIT is a run folder, a circuit.json or a vector file.
    """
    suffix = out.suffix.lower() if out else ""
    if suffix in _SOURCE_SUFFIXES:
        raise hwgp.InputError(f"a {suffix} file is a spec or a circuit, not an export.", out)
    text = hwgp.to_text(hwgp.load_circuit(circuit), to or _BY_SUFFIX.get(suffix, "verilog"))
    if out is None:
        click.echo(text, nl=False)
    else:
        write_text(out, text)
