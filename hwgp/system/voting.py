"""Several circuits for one incomplete table, and a majority of each output bit."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from random import Random
from typing import NamedTuple

import numpy as np

from hwgp.circuit.circuit import FIRST_INPUT, Circuit
from hwgp.circuit.ports import Port, width
from hwgp.circuit.reference import evaluate
from hwgp.circuit.vector import settled
from hwgp.errors import InputError
from hwgp.spec.planes import pack, unpack
from hwgp.spec.table import Table, enumeration, row_values
from hwgp.system.composition import Composition, Part
from hwgp.system.goal import Constraints, Goal

MAX_VOTES = 15
_SAMPLE, _MOST_DISPUTES = 1 << 16, 20


class Dispute(NamedTuple):
    inputs: dict[str, int]
    answers: list[dict[str, int]]
    """Of each circuit."""


class Poll(NamedTuple):
    """How a vote's circuits fare on the unlisted inputs, or past 20 bits on a sample."""

    different: int
    """How many of the circuits differ in their LUTs or wires."""
    unlisted: int
    disputed: int
    closest: list[Dispute]
    """The rows most worth adding."""


def is_incomplete(table: Table) -> bool:
    return table.shown.bit_count() < 1 << width(table.inputs)


def vote(goal: Goal, votes: int) -> Part:
    if votes not in range(1, MAX_VOTES + 1, 2):
        raise InputError(f"votes must be odd, and from 1 to {MAX_VOTES}, not {votes}.")
    if votes == 1:
        return goal
    if not (goal.table and is_incomplete(goal.table)):
        raise InputError(
            "votes are for a table that leaves some inputs out, and this spec is none."
        )
    if goal.constraints.max_depth is not None:
        raise InputError("votes and max_depth do not go together: the voter adds levels.")
    inputs, outputs = width(goal.inputs), width(goal.outputs)
    first, voter = FIRST_INPUT + inputs, _voter(votes, goal.constraints.lut_size)
    ballots = {f"vote{n}": replace(goal, ballot=n) for n in range(votes)}
    feeds = dict.fromkeys(ballots, tuple(range(FIRST_INPUT, first)))
    last = first + votes * outputs
    voters = {f"majority{bit}": tuple(range(first + bit, last, outputs)) for bit in range(outputs)}
    return Composition(
        f"{goal.name}_voted", goal.inputs, goal.outputs, ballots | dict.fromkeys(voters, voter),
        feeds | voters, tuple(range(last, last + outputs)), goal.table, tuple(ballots.values()),
    )  # fmt: skip


@cache
def _voter(votes: int, lut_size: int) -> Goal:
    ports, rows = (Port("votes", votes - 1),), 1 << votes
    wanted = pack(np.bitwise_count(np.arange(rows)) > votes // 2)
    planes = enumeration(ports), (wanted,), ((1 << rows) - 1,)
    table = Table(f"majority_of_{votes}", ports, (Port("y"),), rows, *planes, exhaustive=True)
    return Goal(table, Constraints(lut_size))


def poll(table: Table, circuits: Sequence[Circuit]) -> Poll:
    stimulus, rows, listed = table.stimulus, table.rows, table.shown
    if not table.enumerated:  # The circuits agree on any listed row that chance brings up.
        random = Random(0)
        stimulus, rows, listed = tuple(random.getrandbits(_SAMPLE) for _ in stimulus), _SAMPLE, 0
    logic = ((one.registers and settled(one)) or one for one in circuits)
    answers = [evaluate(circuit, stimulus, rows) for circuit in logic]
    dissent = np.zeros(rows, np.int64)
    for planes in zip(*answers, strict=True):
        ayes = np.sum([unpack(plane, rows) for plane in planes], axis=0)
        dissent += np.minimum(ayes, len(circuits) - ayes)
    dissent[unpack(listed, rows)] = 0
    closest = [
        Dispute(
            row_values(table.inputs, stimulus, row),
            [row_values(table.outputs, planes, row) for planes in answers],
        )
        for row in np.argsort(-dissent, kind="stable")[:_MOST_DISPUTES].tolist()
        if dissent[row]
    ]
    different = len({(circuit.luts, circuit.drivers) for circuit in circuits})
    return Poll(different, rows - listed.bit_count(), int(np.count_nonzero(dissent)), closest)
