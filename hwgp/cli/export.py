from pathlib import Path
from typing import Any

import click

import hwgp
from hwgp.cli import options
from hwgp.files import write_text
from hwgp.formats import FORMATS

_BY_SUFFIX = {
    ".blif": "blif", ".il": "rtlil", ".rtlil": "rtlil", ".vector": "vector", ".svg": "svg",
    ".vhd": "vhdl", ".vhdl": "vhdl",
}  # fmt: skip


@click.command()
@options.circuit
@click.option("--to", type=click.Choice(list(FORMATS)), help="[by FILE's suffix, or verilog]")
@click.option("-o", "--out", type=options.PATH, metavar="FILE", help="Write here, not to stdout.")
@click.option("--spec", type=options.PATH, help="What a test bench checks. [the run's spec]")
@options.reading
def export(
    circuit: Path, to: str | None, out: Path | None, spec: Path | None, **reading: Any
) -> None:
    """Write a circuit as HDL, a netlist, a test bench, a schematic or a vector file.

    CIRCUIT is a run folder, a circuit.json or a vector file.
    """
    to = to or _BY_SUFFIX.get(out.suffix.lower() if out else "", "verilog")
    if out:
        options.require_no_source(out, spec)
    if to == "testbench" and not spec and (circuit / "spec.json").exists():
        spec = circuit / "spec.json"
    loaded = options.load_spec(spec, reading) if spec else None
    text = hwgp.to_text(hwgp.load_circuit(circuit), to, spec=loaded)
    if out is None:
        click.echo(text, nl=False)
    else:
        write_text(out, text)
