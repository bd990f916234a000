from pathlib import Path
from typing import TYPE_CHECKING

import click

import hwgp
from hwgp.cli import options
from hwgp.files import dumps
from hwgp.words import count, describe

if TYPE_CHECKING:
    from hwgp.system.library import Entry, Library

_KEY_DIGITS = 10


@click.group()
def library() -> None:
    """The circuits that make has found. HWGP_LIBRARY moves them.

    An ENTRY is a spec's name, or the first digits of its key.
    """


def _opened() -> "Library":
    from hwgp.system.library import Library

    return click.get_current_context().with_resource(Library())


def _line(entry: "Entry") -> str:
    limits = f" ({describe(entry.constraints)})" * bool(entry.constraints)
    sizes = f"{count(entry.luts, 'LUT'):>9}, best of {entry.circuits:<3}"
    return f"{entry.key[:_KEY_DIGITS]}  {sizes} {entry.summary}{limits}"


def _only(shelves: "Library", name: str) -> "Entry":
    entries = shelves.entries((name,))
    if len(entries) > 1:
        lines = "".join(f"\n  {_line(entry)}" for entry in entries)
        raise hwgp.InputError(f"{name} could be any of these. Give the key.{lines}")
    return entries[0]


@library.command("list")
@options.as_json
def list_entries(as_json: bool) -> None:
    """Show a line for each spec."""
    shelves = _opened()
    entries = shelves.entries()
    lines = [*map(_line, entries), f"{count(len(entries), 'spec')} in {shelves.path}"]
    document = {"path": str(shelves.path), "entries": [entry._asdict() for entry in entries]}
    click.echo(dumps(document).rstrip() if as_json else "\n".join(lines))


@library.command()
@click.argument("entry")
@click.option("-o", "--out", type=options.PATH, metavar="FILE", help="Save the best circuit here.")
def show(entry: str, out: Path | None) -> None:
    """Check an entry's circuits, and print the equations of the best."""
    from hwgp.export.names import summary

    shelves = _opened()
    goal, circuits = shelves.contents(found := _only(shelves, entry))
    click.echo(_line(found))
    right = [circuit for _, circuit in circuits if goal.is_met_by(circuit)]
    for ballot, circuit in circuits:
        verdict = f"correct on {goal.evidence}" if circuit in right else "WRONG"
        click.echo(f"  {summary(circuit)}{f', vote {ballot}' * bool(ballot)}: {verdict}")
    if not right:
        raise hwgp.InputError(
            "none of these is correct. hwgp make evolves a new one.", shelves.path
        )
    click.echo(f"\n{hwgp.explain(right[0])}", nl=False)
    if out and out.exists():
        raise hwgp.InputError("this file exists. Write to another.", out)
    if out:
        hwgp.save_circuit(right[0], out)


@library.command("export")
@click.argument("entries", metavar="[ENTRY]...", nargs=-1)
@click.option("-o", "--out", type=options.PATH, metavar="FILE", required=True)
def export_to(entries: tuple[str, ...], out: Path) -> None:
    """Write some entries, or all, to a file that others can import."""
    from hwgp.system.sharing import export_entries

    shelves = _opened()
    export_entries(shelves, chosen := shelves.entries(entries), out)
    click.echo(f"Wrote {count(len(chosen), 'spec')} to {out}")


@library.command("import")
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=options.PATH)
def import_from(files: tuple[Path, ...]) -> None:
    """Check and add the circuits of an export, or of a run folder."""
    from hwgp.system.sharing import import_entries

    shelves = _opened()
    for path in files:
        new, every = import_entries(shelves, path)
        click.echo(f"{path}: {count(every, 'circuit')} checked, {new:,} new.")


@library.command()
@click.argument("entries", metavar="ENTRY...", nargs=-1, required=True)
def remove(entries: tuple[str, ...]) -> None:
    """Delete entries, with all their circuits."""
    shelves = _opened()
    for entry in [_only(shelves, name) for name in entries]:
        shelves.remove(entry)
        click.echo(f"Removed {_line(entry)}")
