"""The pool: the record that the genetic kernels work in, and the layout of a vector.

A vector is a row of integers, with a column for each signal. The constants' two columns hold its
cost and its strength gene instead. A cell holds a table in 16 bits, four links of 11, and two
flags. On the cellular fabric a link goes round the whole row, and the third pin is the cell itself.
On the LUT fabric it goes round the cells before this one, so there are no loops.

`values` has a row for each signal. From `CASES` on it has, for each frame of the spec, the
stimulus, the values wanted and the rows cared for.
"""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from hwgp.circuit.circuit import FIRST_INPUT
from hwgp.circuit.vector import LINK_BITS, MAX_CELLS, link
from hwgp.search.kernels.compiler import inline, wide
from hwgp.spec.scheme import MAX_POPULATION
from hwgp.spec.table import MAX_OUTPUTS

Pool: TypeAlias = Any
Vector: TypeAlias = NDArray[np.int64]
Population: TypeAlias = NDArray[np.int64]  # A vector in each row, and a spare row last.

COST, STRENGTH = 0, 1
UNSCORED = -1
MISS = 2 * MAX_CELLS  # The cost of a miss. A vector with none costs its live cells.

TABLE_BITS = 16
TABLE, LINK = (1 << TABLE_BITS) - 1, (1 << LINK_BITS) - 1
GENES = (1 << 60) - 1
LIVE, FROZEN = 1 << 60, 1 << 61

short_link = inline(link)

CASES = FIRST_INPUT + MAX_CELLS
SLOTS = CASES + 14  # With room to round the inputs and the cells up to whole blocks.

POOL = np.dtype(
    [
        ("random", np.uint64),
        ("work", np.int64),
        ("halt", np.int64),
        # The fabric.
        ("cellular", np.bool_),
        ("links", np.int64),
        ("table_mask", np.int64),
        ("first", np.int64),  # The first signal that is not an input.
        ("end", np.int64),
        ("outputs", np.int64),
        # The task.
        ("held", np.bool_),  # One frame stands for every cycle.
        ("from_reset", np.bool_),
        ("settle", np.int64),
        ("samples", np.int64),
        ("words", np.int64),
        ("active", np.uint8, MAX_OUTPUTS),
        # The scheme, with its names as numbers.
        ("selection", np.int64),
        ("contestants", np.int64),
        ("crossover", np.int64),
        ("crossover_rate", np.float64),
        ("mutations", np.int64, 16),
        ("mutation_count", np.int64),
        ("strength", np.int64, 2),
        ("heat", np.int64),  # Up to this many mutations more, or fewer, than the strength.
        ("feedback", np.float64),
        ("editing", np.int64),
        ("encapsulation", np.bool_),
        # What `trace` and `score` leave.
        ("count", np.int64),
        ("live", np.uint16, SLOTS),
        ("fanin", np.int64, SLOTS),
        ("level", np.uint16, SLOTS),
        ("wrong", np.int64, MAX_OUTPUTS),
        # Scratch.
        ("stamp", np.int64),
        ("seen", np.int64, SLOTS),
        ("stack", np.uint16, 6 * SLOTS),
        ("slot", np.uint16, SLOTS),
        ("sources", np.uint16, 2 * SLOTS),
        ("terms", np.int64, 8 * SLOTS),
        ("state", np.int64, 2 * SLOTS),
        ("order", np.uint16, MAX_POPULATION),
        ("others", np.uint16, MAX_POPULATION),
    ],
    align=True,
)


@inline
def link_of(cell: int, index: int) -> int:
    return (cell >> TABLE_BITS + LINK_BITS * index & LINK ^ 0x400) - 0x400


@inline
def with_link(cell: int, index: int, offset: int) -> int:
    shift = TABLE_BITS + LINK_BITS * index
    return cell & ~(LINK << shift) | (offset & LINK) << shift


@inline
def span(pool: Pool, signal: int) -> int:
    """How many cells a link of this one can reach."""
    return int((pool.end if pool.cellular else signal) - FIRST_INPUT)


@inline
def target(pool: Pool, vector: Vector, signal: int, index: int) -> int:
    place, cells = signal - FIRST_INPUT + link_of(vector[signal], index), span(pool, signal)
    # Unsigned, since a signed remainder branches, and random links would make that unpredictable.
    return FIRST_INPUT + wide(np.uint64(place + MAX_CELLS * cells) % np.uint64(cells))


@inline
def aimed(pool: Pool, cell: int, signal: int, index: int, source: int) -> int:
    """`cell`, standing at `signal`, with one link turned to `source`."""
    return with_link(cell, index, short_link(signal, source, span(pool, signal)))


@inline
def output_cell(pool: Pool, output: int) -> int:
    return int(pool.end - 1 - output)


@inline
def case_row(pool: Pool, frame: int) -> int:
    return int(CASES + frame * (pool.first - FIRST_INPUT + 2 * pool.outputs))


@inline
def copy(source: Vector, into: Vector) -> None:
    for column in range(len(source)):
        into[column] = source[column]
