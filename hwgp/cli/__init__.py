"""The command line: the only part of hwgp that prints.

Commands reach the rest through `hwgp`'s lazy names, so that `--help` loads none of it.
"""

import logging
import sys

import click

import hwgp
from hwgp.cli.accelerator import accelerator
from hwgp.cli.build import build
from hwgp.cli.check import check
from hwgp.cli.evolve import evolve
from hwgp.cli.explain import explain
from hwgp.cli.export import export
from hwgp.cli.library import library
from hwgp.cli.make import make
from hwgp.cli.new import new
from hwgp.cli.report import report
from hwgp.cli.signals import interrupt_on_signals
from hwgp.cli.simulate import simulate
from hwgp.cli.status import Status
from hwgp.cli.streams import outlast_pipes
from hwgp.cli.sweep import sweep


@click.group(
    "hwgp",
    commands=[
        new,
        evolve,
        sweep,
        check,
        simulate,
        explain,
        export,
        report,
        make,
        library,
        build,
        accelerator,
    ],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog="Exit status: 0 the spec is met, 1 it is not, 2 bad input, 130 interrupted.",
)
@click.version_option(hwgp.__version__, prog_name="hwgp")
def commands() -> None:
    """Evolve the smallest circuit of LUTs that meets a spec, check it, and export it."""


def _reason(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: " * bool(error.filename) + f"{error.strerror}."
    return "out of memory. Try fewer --jobs." if isinstance(error, MemoryError) else str(error)


def main() -> None:
    interrupt_on_signals()
    outlast_pipes()
    notices = logging.getLogger("hwgp")
    notices.addHandler(logging.StreamHandler())
    notices.setLevel(logging.INFO)
    try:
        sys.exit(commands(prog_name="hwgp", standalone_mode=False))
    except click.ClickException as error:
        error.show()
        sys.exit(Status.BAD_INPUT)
    except (hwgp.InputError, OSError, MemoryError) as error:
        click.echo(f"Error: {_reason(error)}", err=True)
        sys.exit(Status.BAD_INPUT)
    except (click.Abort, KeyboardInterrupt):
        click.echo("Interrupted.", err=True)
        sys.exit(Status.INTERRUPTED)
