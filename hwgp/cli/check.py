from pathlib import Path
from typing import Any

import click

import hwgp
from hwgp.cli import options
from hwgp.cli.status import Status
from hwgp.cli.words import verdict_lines
from hwgp.files import dumps


@click.command()
@options.circuit
@click.argument("spec", type=options.PATH)
@options.timing
@options.reading
@options.as_json
def check(
    circuit: Path,
    spec: Path,
    as_json: bool,
    **timing: Any,
) -> Status:
    """Check a circuit against a spec: on every row, every trace or every reachable state.

    CIRCUIT is a run folder, a circuit.json or a vector file.
    """
    pair = hwgp.load_circuit(circuit), options.load_spec(spec, timing)
    verdict = hwgp.check(*pair, **timing)
    click.echo(dumps(verdict.summary()).rstrip() if as_json else "\n".join(verdict_lines(verdict)))
    return Status.MET if verdict.met else Status.NOT_MET
