import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import hwgp
from hwgp.cli import options
from hwgp.cli.status import Status
from hwgp.cli.sweep import point_display
from hwgp.files import dumps
from hwgp.verify.words import held_back_lines, verdict_lines
from hwgp.words import count

if TYPE_CHECKING:
    from hwgp.spec.kinds import Spec


@click.command()
@click.argument("spec", type=options.PATH)
@click.option("-o", "--out", type=options.PATH, metavar="DIR", help="Run folder. [runs/NAME]")
@click.option("--time", type=float, metavar="SECONDS", help="Search for this long, or this longer.")
@click.option("--epochs", type=int, metavar="N", help="Stop after this many epochs in all.")
@click.option("--stop-at", type=int, metavar="LUTS", help="Stop at a circuit this small.")
@options.lut_size
@options.max_depth
@options.max_error
@click.option("--max-luts", type=int, metavar="N", help="Find the least error at this size.")
@options.metric
@click.option("--fabric", type=click.Choice(["lut", "cellular"]), help="Plain LUTs, or a vector.")
@options.timing
@click.option("--cells", type=int, metavar="N", help="The most cells of a vector, inputs included.")
@click.option("--method", type=click.Choice(["guided", "genetic"]), help="[guided, for a table]")
@click.option("--preset", type=click.Choice(["thesis", "painter"]), help="A published scheme.")
@click.option("--recover", is_flag=True, help="Make every unused state code lead back.")
@click.option("--from", "start", type=options.PATH, metavar="CIRCUIT", help="Start from a circuit.")
@click.option("--resume", is_flag=True, help="Go on with the run in DIR.")
@options.seed
@click.option("--islands", type=int, metavar="N", help="Searches side by side. [cores, 2 or more]")
@options.jobs
@click.option("--accelerator", metavar="PORT|sim", help="Evolve a vector on an FPGA board.")
@options.scheduler
@options.reading
@options.as_json
def evolve(
    spec: Path,
    out: Path | None,
    as_json: bool,
    **search: Any,
) -> Status:
    """Evolve a circuit for a spec, check it, and write a run folder.

    SPEC is a table (.csv, .xlsx, .md, .txt, .pla, .truth), a formula (.toml), traces (.csv, .vcd),
    a state machine (.kiss2), a design (.v, .sv, .blif) or a picture (.png). Without --time or
    --epochs, the search ends when it stops improving. Ctrl-C saves the best circuit so far.
    """
    from hwgp.cli.progress import display
    from hwgp.search.folder import SPEC, default_folder, require_unused
    from hwgp.spec.words import first_rows, spec_line

    table = options.load_spec(spec, search)
    if out is None and not search["resume"]:
        out = default_folder(table)
    click.echo("\n".join([spec_line(table), *first_rows(table)]), err=True)
    if getattr(table, "shown", None) == 0:
        raise hwgp.InputError("every output is a don't-care. Fill some in.", spec)
    max_luts, metric = search.pop("max_luts"), search.pop("metric")
    status = None
    if metric and max_luts is None:
        raise hwgp.InputError("--metric says which error --max-luts makes least. Pass that too.")
    try:
        if max_luts is not None:
            if out and not search["resume"]:
                require_unused(out)
            search, status = _within_size(table, max_luts, metric, search)
        with display() as show:
            result = hwgp.evolve(table, out=out, progress=show, **search)
    except hwgp.Interrupted as stop:
        if stop.result is not None:
            _print(stop.result, as_json)
        folder = stop.folder or Path()
        command = ["hwgp", "evolve", str(folder / SPEC), "-o", str(folder), "--resume"]
        for option in ("accelerator", "scheduler"):
            command += [f"--{option}", search[option]] * (search[option] is not None)
        click.echo(f"Interrupted. To go on:\n  {shlex.join(command)}", err=True)
        return Status.INTERRUPTED
    _print(result, as_json)
    return status or (Status.MET if result.met else Status.NOT_MET)


def _within_size(
    spec: "Spec", luts: int, metric: str | None, search: dict[str, Any]
) -> tuple[dict[str, Any], Status | None]:
    """The options of a run that stores a sweep's best circuit; and a status if it was cut short."""
    given = {
        name: value for name, value in search.items() if value is not None and value is not False
    }
    for name in given.keys() - {"time", "seed", "lut_size", "max_depth", "jobs", "start"}:
        raise hwgp.InputError(f"--{name.replace('_', '-')} does not go with --max-luts.")
    front, show, status = list[hwgp.Point](), point_display(), None

    def keep(points: list[hwgp.Point]) -> None:
        front[:] = points
        show(points)

    try:
        hwgp.sweep(spec, metric=metric, max_luts=luts, progress=keep, **given)
    except KeyboardInterrupt:
        status = Status.INTERRUPTED
    best = next((point for point in front if point.circuit.size <= luts), None)
    if best is None and status:
        raise click.Abort
    if best is None:
        raise hwgp.InputError(
            f"no circuit of {count(luts, 'LUT')} was found. Pass a longer --time."
        )
    return given | {
        "time": 0,
        "start": best.circuit,
        "max_error": {best.metric: best.error},
    }, status


def _print(result: "hwgp.Result", as_json: bool) -> None:
    click.echo(dumps(result.summary()).rstrip() if as_json else "\n".join(_lines(result)))


def _lines(result: "hwgp.Result") -> Iterator[str]:
    circuit, settings = result.circuit, result.settings
    registers = f", {count(len(circuit.registers), 'register')}" * bool(circuit.registers)
    size = f"{count(circuit.size, f'LUT{settings.lut_size}')}{registers}, depth {circuit.depth}"
    if settings.cellular:
        size = f"{count(circuit.size, 'cell')} besides the inputs"
    rounds = (
        count(result.generations, "generation")
        if result.generations
        else count(result.epochs, "epoch")
    )
    effort = f"{result.search_seconds:.1f} s of search, {rounds}"
    if not result.met:
        yield f"Not met ({effort}). The closest has {size}."
        if not result.verdict.met:
            yield from verdict_lines(result.verdict)
        elif settings.cellular:
            yield f"With its inputs, that is more than --cells {settings.cells}."
        else:
            yield f"That is deeper than --max-depth {settings.max_depth}."
        yield f"Go on with --resume, or allow more in a new run --from {result.folder}"
        return
    yield f"{size} ({effort})."
    yield from verdict_lines(result.verdict)
    if result.held_back:
        yield from held_back_lines(result.held_back)
    if result.amaranth_rows:
        unit = "row" if result.verdict.unit == "row" else "trace"
        yield f"Amaranth's simulator agrees on {count(result.amaranth_rows, unit)}."
    if shallower := [other for other in result.front if other.depth < circuit.depth]:
        shown = shallower[:: -(-len(shallower) // 5)]
        yield "Shallower: " + ", ".join(f"{c.size:,} at depth {c.depth}" for c in shown) + "."
    yield f"Circuit, Verilog and equations are in {result.folder}"
