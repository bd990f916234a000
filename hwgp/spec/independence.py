"""The inputs that an output can do without. In a system, a path from one could close a loop."""

from dataclasses import replace

from hwgp.spec.planes import flips
from hwgp.spec.table import Table, significance


def either_way(plane: int, high: int, distance: int) -> int:
    """The rows of `plane`, with one input at either value. It is 1 in the rows `high`."""
    return plane | (plane & high) >> distance | (plane & ~high) << distance


def isolated(table: Table) -> tuple[Table, tuple[int, ...]]:
    """A table that ignores them in its free rows too; and for each output, a bit for each of them.

    An output that needs some of the inputs that no two rows show it to need keeps them all.
    """
    examples = table.hidden or not table.exhaustive  # Those show only what an output does need.
    if examples or table.bound or not table.enumerated:
        return table, (0,) * len(table.wanted)
    places, outputs = significance(table.inputs), []
    for wanted, cared, counts in zip(table.wanted, table.cared, flips(table), strict=True):
        idle = [bit for bit, count in enumerate(counts) if not count]
        sides = [wanted & cared, ~wanted & cared]
        for bit in idle:
            sides = [either_way(side, table.stimulus[bit], 1 << places[bit]) for side in sides]
        ones, zeros = sides
        spared = sum(1 << bit for bit in idle)
        outputs.append((wanted, cared, 0) if ones & zeros else (ones, ones | zeros, spared))
    wanteds, careds, barred = zip(*outputs, strict=True)
    return replace(table, wanted=wanteds, cared=careds), barred
