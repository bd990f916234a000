"""Finding a LUT for a goal: the values wanted on the rows cared for.

Some signals, the *keepers*, split the cared rows into classes, one for each entry of a table over
them. A class is *mixed* if it wants both values. One more signal completes the LUT if, throughout
each mixed class, it equals the wanted value or its inverse.

Every step here looks only at the blocks in `net.busy`.
"""

from typing import NamedTuple

import numpy as np

from hwgp.circuit.circuit import FIRST_INPUT
from hwgp.search.kernels.blocks import Block, Blocks, lowest_bit, some, spread
from hwgp.search.kernels.chance import below
from hwgp.search.kernels.compiler import inline, step, wide
from hwgp.search.kernels.luts import apply, arity, either, merge_pin, pin, terms, without_pin
from hwgp.search.kernels.network import Network

_FLAGS = 16  # A candidate is a signal above two flags for each class: agreed, and differed.


class Goal(NamedTuple):
    """Two rows of `values`."""

    want: int
    care: int


@inline
def attend(net: Network, values: Blocks, row: int) -> None:
    """Make `net.busy` the blocks in which `row` is not empty."""
    count = 0
    for block in range(values.shape[1]):
        net.busy[count] = block
        count += some(values[row, block])
    net.busy_count = count
    net.work += values.shape[1]


@inline
def literal(values: Blocks, fanin: int, index: int, entry: int, block: int) -> Block:
    """The rows in which pin `index` is as in `entry`."""
    return values[pin(fanin, index), block] ^ spread((entry >> index & 1) - 1)


@inline
def occupied(first: Block, second: Block, third: Block, fourth: Block) -> int:
    return int(some(first) | some(second) << 1 | some(third) << 2 | some(fourth) << 3)


@step
def census(net: Network, values: Blocks, goal: Goal, fanin: int) -> tuple[int, int]:
    """The entries of a table over `fanin` in which some cared row wants 1, and wants 0."""
    ones = zeros = 0
    for entry in range(0, 1 << arity(fanin), 4):
        on0 = on1 = on2 = on3 = off0 = off1 = off2 = off3 = spread(0)
        for index in range(net.busy_count):
            block = net.busy[index]
            rows = values[goal.care, block] & literal(values, fanin, 2, entry, block)
            rows = rows & literal(values, fanin, 3, entry, block)
            a, b = values[pin(fanin, 0), block], values[pin(fanin, 1), block]
            not_a, not_b = a ^ spread(-1), b ^ spread(-1)
            on = rows & values[goal.want, block]
            off = rows ^ on
            on0, off0 = on0 | on & not_b & not_a, off0 | off & not_b & not_a
            on1, off1 = on1 | on & not_b & a, off1 | off & not_b & a
            on2, off2 = on2 | on & b & not_a, off2 | off & b & not_a
            on3, off3 = on3 | on & b & a, off3 | off & b & a
        ones |= occupied(on0, on1, on2, on3) << entry
        zeros |= occupied(off0, off1, off2, off3) << entry
        net.work += 12 + 3 * net.busy_count
    return ones, zeros


@inline
def class_rows(values: Blocks, goal: Goal, keepers: int, entry: int, block: int) -> Block:
    rows = values[goal.care, block] & literal(values, keepers, 0, entry, block)
    rows = rows & literal(values, keepers, 1, entry, block)
    return rows & literal(values, keepers, 2, entry, block)


@inline
def shortlist(net: Network, values: Blocks, want: Block, rows: Block, block: int, old: int) -> int:
    """The first and longest pass, which needs no flags: half the instructions of a `sift`."""
    kept = 0
    for position in range(FIRST_INPUT, net.position):
        signal = wide(net.order[np.uint64(position)])
        differ = (values[signal, block] ^ want) & rows
        net.candidates[np.uint64(kept)] = signal << _FLAGS
        kept += (some(differ) & some(differ ^ rows) ^ 1) & (signal != old)
    net.work += 6 + net.position
    return kept


@inline
def sift(
    net: Network, values: Blocks, count: int, want: Block, rows: Block, entry: int, block: int
) -> int:
    """Keep the candidates that have not both agreed with `want` and differed, in this class."""
    kept, shift = 0, 2 * entry
    for index in range(count):
        candidate = wide(net.candidates[index])
        differ = (values[candidate >> _FLAGS, block] ^ want) & rows
        candidate |= (some(differ) + 2 * some(differ ^ rows)) << shift
        net.candidates[np.uint64(kept)] = candidate
        kept += candidate >> shift & 3 != 3
    net.work += 6 + 2 * count
    return kept


@step
def completions(
    net: Network, values: Blocks, goal: Goal, keepers: int, mixed: int, old: int
) -> int:
    """Count the signals before `net.position`, except `old`, that complete the LUT.

    `candidate` gives each of them.
    """
    block = wide(net.busy[0])
    rows = class_rows(values, goal, keepers, lowest_bit(mixed), block)
    count = shortlist(net, values, values[goal.want, block], rows, block, old)
    classes = 1 << arity(keepers)
    if net.busy_count > 4:
        # Most signals are constant on most blocks of a sparse table. A block that wants 1 and a
        # block that wants 0 remove them all, before the long pass.
        for entry in range(classes):
            missing = 3 * (mixed >> entry & 1)
            index = 0
            while missing and count:
                block = wide(net.busy[index])
                rows = class_rows(values, goal, keepers, entry, block)
                want = values[goal.want, block]
                seen = some(rows & want) + 2 * some(rows & want ^ rows)
                if seen & missing:
                    count = sift(net, values, count, want, rows, entry, block)
                    missing &= ~seen
                index += 1
            net.work += 2 * index
    for index in range(net.busy_count):
        block = wide(net.busy[index])
        left = mixed
        while left:
            if count == 0:
                return 0
            entry = lowest_bit(left)
            left &= left - 1
            rows = class_rows(values, goal, keepers, entry, block)
            count = sift(net, values, count, values[goal.want, block], rows, entry, block)
    return int(count)


@inline
def candidate(net: Network, index: int) -> int:
    return wide(net.candidates[index]) >> _FLAGS


@step
def solve(net: Network, values: Blocks, goal: Goal, fanin: int) -> tuple[int, int]:
    """The fanins that the goal needs, out of enough, and their table, with free entries random."""
    ones, zeros = census(net, values, goal, fanin)
    for index in range(arity(fanin) - 1, -1, -1):
        if not either(ones, index) & either(zeros, index):
            ones, zeros = merge_pin(ones, index), merge_pin(zeros, index)
            fanin = without_pin(fanin, index)
    return fanin, ones | below(net, 1 << (1 << arity(fanin))) & ~zeros


@step
def delegate(
    net: Network, values: Blocks, goal: Goal, rest: Goal, keepers: int, classes: int, flips: int
) -> None:
    """Make `rest` the part of `goal` in `classes`, inverted in the classes `flips`."""
    inside, invert = terms(classes), terms(flips)
    for index in range(net.busy_count):
        block = net.busy[index]
        a, b = values[pin(keepers, 0), block], values[pin(keepers, 1), block]
        c = values[pin(keepers, 2), block]
        values[rest.care, block] = values[goal.care, block] & apply(inside, a, b, c)
        values[rest.want, block] = values[goal.want, block] ^ apply(invert, a, b, c)
    net.work += 10 + 4 * net.busy_count
