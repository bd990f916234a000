"""Arguments and options that several commands share."""

from pathlib import Path

import click

PATH = click.Path(path_type=Path)


def _names(_: click.Context, __: click.Parameter, text: str | None) -> list[str]:
    return [name.strip() for name in text.split(",")] if text else []


circuit = click.argument("circuit", type=PATH)
unlisted = click.option(
    "--unlisted",
    type=click.Choice(["free", "zero"]),
    help="What a table wants for the inputs that it leaves out.",
)
outputs = click.option(
    "--outputs", metavar="NAME,NAME", callback=_names, help="The output columns of a CSV table."
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
