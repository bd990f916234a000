"""A table that is too large for one search, as two with half of its outputs each."""

from collections.abc import Sequence
from dataclasses import replace

from hwgp.circuit.circuit import FIRST_INPUT, Circuit
from hwgp.circuit.ports import Port, unused_name, width
from hwgp.system.composition import Composition
from hwgp.system.flatten import flatten
from hwgp.system.goal import Goal


def halves(goal: Goal) -> list[Goal]:
    """Empty if it cannot be split. Neighbouring outputs stay together, since they share most."""
    table = goal.table
    if not table or table.timing or table.bound or len(table.wanted) < 2:
        return []
    middle, name = len(table.wanted) // 2, unused_name("y", [port.name for port in table.inputs])
    tables = (
        replace(
            table, name=f"{table.name}_{side}", outputs=(Port(name, len(table.wanted[bits]) - 1),),
            wanted=table.wanted[bits], cared=table.cared[bits], structure=None,
        )
        for side, bits in (("low", slice(middle)), ("high", slice(middle, None)))
    )  # fmt: skip
    return [replace(goal, spec=half) for half in tables]


def merged(goal: Goal, circuits: Sequence[Circuit]) -> Circuit:
    parts = {str(index): circuit for index, circuit in enumerate(circuits)}
    first = FIRST_INPUT + width(goal.inputs)
    feeds = dict.fromkeys(parts, tuple(range(FIRST_INPUT, first)))
    drivers = tuple(range(first, first + width(goal.outputs)))
    return flatten(Composition(goal.name, goal.inputs, goal.outputs, parts, feeds, drivers), parts)
