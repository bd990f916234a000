"""Live progress on stderr: one changing line on a terminal, and a line now and then elsewhere."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING

import click

from hwgp.search.result import Progress
from hwgp.words import count

if TYPE_CHECKING:
    from hwgp.system.planner import PartProgress

_MOST_LINES = 12
_COMPILING = "Compiling the search for this machine. This takes about 15 s, and is then cached."
_SECONDS_BETWEEN_LINES = 1.0


@contextmanager
def display() -> Iterator[Callable[[Progress], None]]:
    if not sys.stderr.isatty():
        yield _Log().show
        return
    from rich.console import Console

    console = Console(stderr=True, highlight=False)
    with console.status("Starting") as status:

        def show(progress: Progress) -> None:
            if progress.phase == "compiling":
                console.print(_COMPILING)
            status.update(_line(progress))

        yield show


@contextmanager
def part_display() -> Iterator[Callable[["PartProgress"], None]]:
    """A line as each part begins and ends. A terminal shows those under way in place instead."""
    active: dict[str, str] = {}
    with ExitStack() as stack:
        status = None
        if sys.stderr.isatty():
            from rich.console import Console
            from rich.text import Text

            status = stack.enter_context(Console(stderr=True).status("Planning"))

        def show(part: "PartProgress") -> None:
            size = "no circuit yet" if part.luts is None else count(part.luts, "LUT")
            line = f"{part.name}: {size} after {part.seconds:.1f} s"
            if not status and (part.name not in active or part.done):
                click.echo(line if part.done else f"{part.name}: evolving", err=True)
            active[part.name] = line
            if part.done:
                del active[part.name]
            if status:
                status.update(Text("\n".join(list(active.values())[:_MOST_LINES]) or "Working"))

        yield show


class _Log:
    def __init__(self) -> None:
        self._next_line, self._improvements = 0.0, 0

    def show(self, progress: Progress) -> None:
        if progress.phase == "compiling":
            click.echo(_COMPILING, err=True)
        elif progress.seconds >= self._next_line and len(progress.history) > self._improvements:
            click.echo(_line(progress._replace(phase="searching")), err=True)
            self._next_line = progress.seconds + _SECONDS_BETWEEN_LINES
            self._improvements = len(progress.history)


def _line(progress: Progress) -> str:
    if progress.phase != "searching" or not progress.history:
        return progress.phase.capitalize()
    best = progress.history[-1]
    size = f"{count(best.luts, 'LUT')}, depth {best.depth}"
    if progress.cellular:
        size = count(best.luts, "cell")
    if best.misses:
        size = f"{count(best.misses, 'point')} short"
    return (
        f"{progress.seconds:5.1f} s  {size}, found at "
        f"{best.seconds:.2f} s  ({count(progress.moves, 'move')})"
    )
