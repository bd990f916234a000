from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import hwgp
from hwgp.cli import options
from hwgp.cli.status import Status
from hwgp.cli.words import verdict_lines
from hwgp.files import dumps

if TYPE_CHECKING:
    from hwgp.spec.readers.listing import Unlisted


@click.command()
@options.circuit
@click.argument("spec", type=options.PATH)
@options.timing
@options.unlisted
@options.outputs
@options.as_json
def check(
    circuit: Path,
    spec: Path,
    unlisted: "Unlisted | None",
    outputs: list[str],
    as_json: bool,
    **timing: Any,
) -> Status:
    """Check a circuit on every row of a spec.

    CIRCUIT is a run folder, a circuit.json or a vector file.
    """
    verdict = hwgp.check(
        hwgp.load_circuit(circuit),
        hwgp.load_spec(spec, unlisted=unlisted, outputs=outputs),
        **timing,
    )
    click.echo(dumps(verdict.summary()).rstrip() if as_json else "\n".join(verdict_lines(verdict)))
    return Status.MET if verdict.met else Status.NOT_MET
