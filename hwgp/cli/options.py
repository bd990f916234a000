"""Arguments and options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

F = TypeVar("F", bound=Callable[..., Any])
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


def timing(command: F) -> F:
    for option in (
        click.option("--reset-each-case", is_flag=True, help="Settle from reset, not any state."),
        click.option("--hold", type=int, metavar="S", help="Further cycles to stay right. [0]"),
        click.option("--settle", type=int, metavar="U", help="Cycles until a vector is right."),
    ):
        command = option(command)
    return command


as_json = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
