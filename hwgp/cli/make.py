import time
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import click

import hwgp
from hwgp.cli import options
from hwgp.cli.status import Status
from hwgp.files import dumps
from hwgp.verify.words import verdict_lines
from hwgp.words import count, describe

_ROUND_SECONDS, _PAUSE_SECONDS = 2.0, 0.5
_MOST_PARTS, _MOST_DISPUTES = 40, 5


@click.command()
@click.argument("systems", metavar="SYSTEM...", nargs=-1, required=True, type=options.PATH)
@click.option("-o", "--out", type=options.PATH, metavar="DIR", help="[build/NAME]")
@click.option(
    "--time", type=float, metavar="SECONDS", help="Work this long, improving what is there."
)
@click.option("--watch", is_flag=True, help="Go on until Ctrl-C, and follow changes of the files.")
@click.option("--lut-size", type=int, metavar="2|3|4", help="For parts that set none. [3]")
@click.option("--votes", type=int, metavar="N", help="For a SYSTEM that is an incomplete table.")
@options.jobs
@options.scheduler
@options.reading
@options.as_json
def make(systems: tuple[Path, ...], watch: bool, as_json: bool, **choices: Any) -> Status:
    """Evolve the parts that the library lacks, and put each system together.

    SYSTEM is a composition or a spec, and the first is the most urgent. After Ctrl-C, the same
    command goes on.
    """
    from hwgp.cli.progress import part_display

    choices["out"] = choices["out"] or Path("build").joinpath
    if watch:
        choices["time"] = choices["time"] or _ROUND_SECONDS
        _watch(lambda: hwgp.make(*systems, **choices), as_json)
    with part_display() as show:
        results = hwgp.make(*systems, progress=show, **choices)
    for made in results:
        _print(made, as_json)
    return Status.MET if all(results) else Status.NOT_MET


def _watch(one_round: Callable[[], list["hwgp.Made"]], as_json: bool) -> None:
    """Each round reads all files anew, so a change is seen wherever it is."""
    click.echo("Watching, and improving the parts. Ctrl-C ends it.", err=True)
    shown: dict[str | None, object] = {}
    while True:
        start = time.monotonic()
        try:
            for made in one_round():
                shown.pop(None, None)
                if shown.get(made.name) != (news := (made.circuit, made.met)):
                    shown[made.name] = news
                    _print(made, as_json)
        except hwgp.InputError as error:
            if shown.get(None) != str(error):
                shown = {None: str(error)}
                click.echo(f"Error: {error}", err=True)
        time.sleep(max(start + _PAUSE_SECONDS - time.monotonic(), 0))


def _print(made: "hwgp.Made", as_json: bool) -> None:
    click.echo(dumps(made.summary()).rstrip() if as_json else "\n".join(_lines(made)))


def _lines(made: "hwgp.Made") -> Iterator[str]:
    from hwgp.export.names import summary

    origins = ", ".join(f"{n:,} {o}" for o, n in Counter(p.origin for p in made.parts).items())
    size = summary(made.circuit) if made.circuit and made.met else "not met"
    yield f"{made.name}: {size}. Parts: {origins.replace('library', 'from the library') or 'none'}."
    listed = [p for p in made.parts if len(made.parts) <= _MOST_PARTS or p.luts is None]
    for part in listed:
        luts = "" if part.luts is None else count(part.luts, "LUT")
        evidence = f", checked on {part.evidence}" * bool(part.evidence)
        path = part.path.ljust(max(len(other.path) for other in listed))
        yield f"  {path}  {luts:>9}  {part.origin}{evidence}"
    if made.circuit is None:
        yield "Allow those that are not met more time, or a greater max_depth or settle."
    elif made.circuit.timing:
        yield f"Its parts settle within {count(made.circuit.timing.settle, 'cycle')}."
    for path, verdict in made.verdicts.items():
        first, *rest = verdict_lines(verdict)
        yield from (f"{path}: {first}", *rest)
    for path, poll in made.polls.items():
        yield (
            f"{path}: the votes, {poll.different} of them different, disagree on "
            f"{poll.disputed:,} of {count(poll.unlisted, 'unlisted input')} tried."
            + " The rows most worth adding:"
            * bool(poll.closest)
        )
        for inputs, answers in poll.closest[:_MOST_DISPUTES]:
            tally = Counter(map(describe, answers)).most_common()
            yield f"  {describe(inputs)}: " + "; ".join(f"{n} for {text}" for text, n in tally)
    if made.met:
        yield f"Circuit and Verilog are in {made.folder}"
