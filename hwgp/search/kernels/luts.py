"""A LUT as two integers: `fanin`, packed as in a genome, and `table`."""

import numpy as np

from hwgp.search.genome import PIN_BITS, PINS
from hwgp.search.kernels.blocks import Block, Blocks, spread
from hwgp.search.kernels.compiler import inline, wide

NONE = wide(-1)  # No such LUT or signal was found.
_PIN = (1 << PIN_BITS) - 1

# For each pin, the entries of a table in which it is low.
_LOW = np.array([0x5555, 0x3333, 0x0F0F, 0x00FF])

# The Reed-Muller coefficients of every three-pin table, as 0 or -1: evaluating takes no branch.
_SUBSET = np.array([[entry & term == entry for term in range(8)] for entry in range(8)], np.int64)
TERMS = -((np.arange(256)[:, None] >> np.arange(8) & 1) @ _SUBSET % 2)


@inline
def pin(fanin: int, index: int) -> int:
    return fanin >> PIN_BITS * index & _PIN


@inline
def arity(fanin: int) -> int:
    return (fanin != 0) + (fanin >> 16 != 0) + (fanin >> 32 != 0) + (fanin >> 48 != 0)


@inline
def reads(fanin: int, signal: int) -> bool:
    low = (fanin & _PIN == signal) | (fanin >> 16 & _PIN == signal)
    return low | (fanin >> 32 & _PIN == signal) | (fanin >> 48 == signal)


@inline
def with_pin(fanin: int, signal: int) -> int:
    """`signal` becomes pin 0, and the others move up."""
    return fanin << PIN_BITS | signal


@inline
def without_pin(fanin: int, index: int) -> int:
    below = (1 << PIN_BITS * index) - 1
    return fanin & below | fanin >> PIN_BITS & ~below


@inline
def either(entries: int, index: int) -> int:
    """The entries with pin `index` low that are in `entries` for either value of that pin."""
    return int((entries | entries >> (1 << index)) & _LOW[index])


@inline
def depends(table: int, index: int) -> bool:
    return bool((table ^ table >> (1 << index)) & _LOW[index])


@inline
def merge_pin(entries: int, index: int) -> int:
    """A set of entries, renumbered for a LUT that has lost pin `index`."""
    entries = either(entries, index)
    for above in range(index + 1, PINS):
        entries = entries & _LOW[above] | (entries & ~_LOW[above]) >> (1 << above - 1)
    return entries


@inline
def invert_pin(table: int, index: int) -> int:
    low, distance = _LOW[index], 1 << index
    return int((table & low) << distance | table >> distance & low)


@inline
def terms(table: int) -> tuple[Block, ...]:
    """What `apply` needs of a three-pin table, fetched once for a loop over blocks."""
    t = TERMS[table & 0xFF]
    low = spread(t[0]), spread(t[1]), spread(t[2]), spread(t[3])
    return low + (spread(t[4]), spread(t[5]), spread(t[6]), spread(t[7]))  # noqa: RUF005


@inline
def apply(t: tuple[Block, ...], a: Block, b: Block, c: Block) -> Block:
    low = t[0] ^ a & t[1] ^ b & (t[2] ^ a & t[3])
    high = t[4] ^ a & t[5] ^ b & (t[6] ^ a & t[7])
    return low ^ c & high


@inline
def evaluate(values: Blocks, target: int, fanin: int, table: int) -> None:
    """Set row `target` of `values` to the LUT's value."""
    a, b, c, d = pin(fanin, 0), pin(fanin, 1), pin(fanin, 2), pin(fanin, 3)
    low = terms(table)
    for block in range(values.shape[1]):
        values[target, block] = apply(low, values[a, block], values[b, block], values[c, block])
    if d:
        change = terms(table ^ table >> 8)
        for block in range(values.shape[1]):
            flip = apply(change, values[a, block], values[b, block], values[c, block])
            values[target, block] = values[target, block] ^ flip & values[d, block]
