import shlex
from pathlib import Path

import click

import hwgp
from hwgp.cli import options
from hwgp.files import write_text
from hwgp.spec.starters import STARTERS, SUFFIXES, blank_table


@click.command()
@click.argument("file", type=options.PATH)
@click.option("--kind", type=click.Choice(list(STARTERS)), help="[by FILE's suffix, or a table]")
@click.option("--inputs", metavar="NAME,BUS[3:0]", callback=options.names, help="Of a blank table.")
@click.option("--outputs", metavar="NAME,BUS[3:0]", callback=options.names, help="Likewise.")
def new(file: Path, kind: str | None, inputs: list[str], outputs: list[str]) -> None:
    """Write a starter spec: a small example to edit, or a blank table with your ports.

    FILE ends in .csv for a table or traces, .toml for a formula, .kiss2 for a state machine, or
    .v for a design.
    """
    kind = kind or next((k for k in SUFFIXES if SUFFIXES[k] == file.suffix.lower()), "table")
    if file.is_dir():
        raise hwgp.InputError("this is a folder. Name a file.", file)
    file = file if file.suffix else file.with_suffix(SUFFIXES[kind])
    if file.suffix.lower() != SUFFIXES[kind]:
        known = ", ".join(f"{suffix} for {name}" for name, suffix in SUFFIXES.items())
        raise hwgp.InputError(f"a starter's name ends in {known}.", file)
    if (inputs or outputs) and kind != "table":
        raise hwgp.InputError("--inputs and --outputs are for a table, in a .csv file.")
    if file.exists():
        raise hwgp.InputError("this file exists. Choose another name.", file)
    write_text(file, blank_table(inputs, outputs) if inputs or outputs else STARTERS[kind])
    click.echo(f"Edit {file}, and then run: hwgp evolve {shlex.quote(str(file))}")
