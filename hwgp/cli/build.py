from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import hwgp
from hwgp.cli import options
from hwgp.files import dumps
from hwgp.words import count

if TYPE_CHECKING:
    from hwgp.hardware.board.toolchain import Usage


def _wishes(_: click.Context, __: click.Parameter, texts: tuple[str, ...]) -> dict[str, str]:
    wishes = {}
    for text in texts:
        port, _equals, places = (part.strip() for part in text.rpartition("="))
        if not port or port in wishes:
            raise click.BadParameter(f"{text!r} must be PORT=PLACE, and the only one for its port.")
        wishes[port] = places
    return wishes


@click.command()
@options.circuit
@options.board
@click.option("-o", "--out", type=options.PATH, metavar="DIR", help="[build/NAME-BOARD]")
@click.option(
    "--pin",
    "pins",
    multiple=True,
    callback=_wishes,
    metavar="PORT=PLACE,...",
    help="Where a port goes, lowest bit first: button0, led3, pmod0.1, gpio0.4+, none.",
)
@click.option("--rate", type=float, metavar="HZ", help="A slower clock than the board's.")
@click.option("--serial", is_flag=True, help="No pins: hwgp check --port drives the circuit.")
@click.option("--program", is_flag=True, help="Then load it into the board.")
@options.as_json
def build(
    circuit: Path, board: str, out: Path | None, program: bool, as_json: bool, **choices: Any
) -> None:
    """Build a bitstream of a circuit for an FPGA board.

    CIRCUIT is a run folder, a circuit.json or a vector file.
    """
    from hwgp.export.verilog_names import portable

    loaded = hwgp.load_circuit(circuit)
    out = out or Path("build", f"{portable(loaded.name)}-{board}")
    deliver(hwgp.build(loaded, board, out=out, **choices), program, as_json)


def deliver(built: "hwgp.Build", program: bool, as_json: bool) -> None:
    click.echo(dumps(built.summary()).rstrip() if as_json else "\n".join(_lines(built)))
    if program:
        built.program()
        click.echo("The board is programmed.", err=True)


def _lines(built: "hwgp.Build") -> Iterator[str]:
    if built.circuit:
        yield f"The circuit alone: {_usage(built.circuit)}."
    yield f"{'With its harness' if built.circuit else 'The accelerator'}: {_usage(built.whole)}."
    rate = f"{built.hertz / 1e6:g} MHz" if built.hertz >= 1e6 else f"{built.hertz:g} Hz"
    pace = f"It runs at {rate}" if built.hertz else "The host paces it"
    yield f"{pace}, and meets timing by nextpnr's estimate."
    pins = built.pins or {}
    yield from (f"  {bit:{max(map(len, pins))}}  {place}" for bit, place in pins.items())
    yield f"The bitstream is {built.bitstream}, beside its logs."


def _usage(usage: "Usage") -> str:
    parts = [count(usage.luts, "LUT"), count(usage.registers, "register")]
    parts += [count(usage.block_rams, "block RAM")] * bool(usage.block_rams)
    return ", ".join(parts + [f"up to {usage.megahertz} MHz"] * bool(usage.megahertz))
