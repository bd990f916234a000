from pathlib import Path
from typing import Any

import click

import hwgp
from hwgp.cli import options
from hwgp.cli.status import Status
from hwgp.files import dumps
from hwgp.verify.verdict import SIMULATORS
from hwgp.verify.words import verdict_lines


@click.command()
@options.circuit
@click.argument("spec", type=options.PATH)
@click.option(
    "--simulator",
    type=click.Choice(SIMULATORS),
    default=SIMULATORS[0],
    show_default=True,
    help="A second judge; yosys is a formal proof.",
)
@click.option("--port", metavar="PORT", help="Run it on the board too, from build --serial.")
@options.max_error
@options.timing
@options.reading
@options.as_json
def check(circuit: Path, spec: Path, as_json: bool, **choices: Any) -> Status:
    """Check a circuit against a spec: on every row, every trace or every reachable state.

    CIRCUIT is a run folder, a circuit.json, a vector file, or your own Verilog or BLIF.
    """
    from hwgp.spec.readers.hdl import HDL_SUFFIXES

    top = choices["top"]
    if circuit.suffix.lower() in HDL_SUFFIXES and spec.suffix.lower() not in HDL_SUFFIXES:
        choices["top"] = None
    loaded = options.load_spec(spec, choices)
    verdict = hwgp.check(circuit, loaded, top=top, **choices)
    click.echo(dumps(verdict.summary()).rstrip() if as_json else "\n".join(verdict_lines(verdict)))
    return Status.MET if verdict.met else Status.NOT_MET
