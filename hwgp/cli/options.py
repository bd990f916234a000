"""Arguments and options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

import hwgp
from hwgp.hardware.board.boards import BOARDS

if TYPE_CHECKING:
    from hwgp.spec.kinds import Spec

F = TypeVar("F", bound=Callable[..., Any])
PATH = click.Path(path_type=Path)
_SOURCE_SUFFIXES = (
    *(".json", ".toml", ".csv", ".tsv", ".xlsx", ".cmp"),
    *(".pla", ".truth", ".fdf", ".kiss", ".kiss2"),
)


def names(_: click.Context, __: click.Parameter, text: str | None) -> list[str]:
    return [name.strip() for name in text.split(",")] if text else []


circuit = click.argument("circuit", type=PATH)
_READING: dict[str, dict[str, Any]] = {
    "unlisted": {
        "type": click.Choice(["free", "zero"]),
        "help": "What a table wants for the inputs that it leaves out.",
    },
    "outputs": {
        "metavar": "NAME,NAME",
        "callback": names,
        "help": "The output columns of a table, or signals of a VCD file.",
    },
    "inputs": {
        "metavar": "NAME,NAME",
        "callback": names,
        "help": "Its inputs; the rest are skipped.",
    },
    "clock": {"metavar": "NAME", "help": "The clock of a VCD file."},
    "reset": {"metavar": "NAME[=0]", "help": "The reset of a VCD file; =0 if it is active low."},
    "top": {"metavar": "MODULE", "help": "The top module of a Verilog or BLIF spec."},
    "sheet": {"metavar": "NAME", "help": "The sheet of an xlsx workbook."},
}


def reading(command: F) -> F:
    """The options that `load_spec` takes from those of a command."""
    for name, details in reversed(_READING.items()):
        command = click.option(f"--{name}", **details)(command)
    return command


def load_spec(path: Path, options: dict[str, Any]) -> "Spec":
    return hwgp.load_spec(path, **{name: options.pop(name) for name in _READING})


def timing(command: F) -> F:
    for option in (
        click.option("--reset-each-case", is_flag=True, help="Settle from reset, not any state."),
        click.option("--hold", type=int, metavar="S", help="Further cycles to stay right. [0]"),
        click.option("--settle", type=int, metavar="U", help="Cycles until a vector is right."),
    ):
        command = option(command)
    return command


board = click.option("--board", required=True, type=click.Choice(list(BOARDS), False))
scheduler = click.option("--scheduler", metavar="ADDRESS", help="Search on a Dask cluster.")
max_error = click.option(
    "--max-error",
    multiple=True,
    callback=lambda _, __, texts: ",".join(texts) or None,
    metavar="METRIC=VALUE",
    help="Allow an error: wce, mae, mse, mre or rate. Several may be given.",
)
metric = click.option(
    "--metric", metavar="NAME", help="wce, mae, mse, mre or rate. [wce; a picture, rate]"
)
lut_size = click.option("--lut-size", type=int, metavar="2|3|4", help="Inputs of a LUT. [3]")
max_depth = click.option("--max-depth", type=int, metavar="N", help="The most LUTs on any path.")
seed = click.option("--seed", type=int, metavar="N", help="Seed of the search. [0]")
jobs = click.option("--jobs", type=int, metavar="N", help="Threads. [cores]")
as_json = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")


def require_no_source(out: Path, *sources: Path | None) -> None:
    """Writing `out` must not replace a spec or a circuit."""
    suffix = out.suffix.lower()
    if suffix in _SOURCE_SUFFIXES:
        raise hwgp.InputError(f"a {suffix} file is a spec or a circuit, not an export.", out)
    if any(source and source.resolve() == out.resolve() for source in sources):
        raise hwgp.InputError("this command reads this file. Write to another.", out)
