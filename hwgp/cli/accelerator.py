from contextlib import closing
from pathlib import Path

import click

from hwgp.cli import options
from hwgp.cli.build import deliver
from hwgp.files import dumps, write_text


@click.group()
def accelerator() -> None:
    """The gateware that evolves vectors on an FPGA, for evolve --accelerator."""


def _building(name: str, summary: str) -> None:
    @accelerator.command(name, help=summary)
    @options.board
    @click.option("-o", "--out", type=options.PATH, metavar="DIR", help="[build/accelerator-BOARD]")
    @click.option("--lanes", type=int, metavar="N", help="Fewer build sooner. [all that fit]")
    @options.as_json
    def command(board: str, out: Path | None, lanes: int | None, as_json: bool) -> None:
        from hwgp.hardware.board.build import build_accelerator

        built = build_accelerator(board, out or Path("build", f"accelerator-{board}"), lanes)
        deliver(built, name == "program", as_json)


_building("build", "Build its bitstream for a board. This takes minutes, and is cached.")
_building("program", "Build it, and load it into the board that is plugged in.")


@accelerator.command()
@click.argument("port")
@options.as_json
def info(port: str, as_json: bool) -> None:
    """Ask a board for its limits. PORT is a serial port, or sim."""
    from hwgp.hardware.accelerator.driver import connect

    with closing(connect(port)) as board:
        limits = board.limits
    text = (
        f"{limits.board}: {limits.lanes} lanes at {limits.hertz / 1e6:g} MHz, vectors of up to "
        f"{limits.cells} cells, and {limits.words:,} words for cases."
    )
    click.echo(dumps(limits._asdict()).rstrip() if as_json else text)


@accelerator.command()
@click.option("--lanes", default=2, show_default=True, metavar="N")
@click.option("--words", default=1024, show_default=True, metavar="N", help="For cases.")
@click.option("--megahertz", default=50, show_default=True, metavar="N", help="Of its clock.")
@click.option("-o", "--out", type=options.PATH, metavar="FILE", help="Write here, not to stdout.")
def export(lanes: int, words: int, megahertz: int, out: Path | None) -> None:
    """Write its Verilog, with the pins clk, rx and tx, for another flow."""
    from hwgp.hardware.accelerator.verilog import accelerator_verilog

    if out:
        options.require_no_source(out)
    text = accelerator_verilog(lanes, words, megahertz)
    if out is None:
        click.echo(text, nl=False)
    else:
        write_text(out, text)
