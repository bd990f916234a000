"""The guided walk: move after move, each from one correct network to another."""

from collections.abc import Callable
from types import FunctionType
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hwgp.search.front import Genome
from hwgp.search.kernels.blocks import Blocks, Words, as_blocks
from hwgp.search.kernels.chance import chance
from hwgp.search.kernels.compiler import kernel
from hwgp.search.kernels.moves import move
from hwgp.search.kernels.network import Network, depth, load, store, sweep

# A cost is the LUTs, shifted up; then more unused pins, which all read signal 0, cost less.
COST_SHIFT = 20


class Climate(NamedTuple):
    work: int
    growth: float  # The share of moves that may add a LUT,
    max_luts: int  # while there are fewer than this.
    max_depth: int
    moves: int = 1 << 62


class Shelf(NamedTuple):
    """What a walk leaves. `costs[d]` is the lowest cost seen at depth d or less."""

    costs: NDArray[np.int64]
    best: NDArray[np.int64]  # The genome for each depth at which `costs` falls.
    last: Genome


def _walk(
    net: Network, words: Words, genome: Genome, climate: Climate, shelf: Shelf
) -> tuple[int, int, int]:
    """Returns the number of moves, the sum of the sizes at each, and the last depth."""
    values = as_blocks(words)
    load(net, values, genome)
    sweep(net)
    moves = total = 0
    while True:
        luts, levels = net.count - net.first_lut, depth(net)
        cost = (luts + 1 << COST_SHIFT) - 1 - net.readers[0]
        if cost < shelf.costs[levels]:
            store(net, shelf.best[levels])
            for deeper in range(levels, len(shelf.costs)):
                shelf.costs[deeper] = min(shelf.costs[deeper], cost)
        if net.work >= climate.work or moves == climate.moves or net.halt or luts == 0:
            store(net, shelf.last)
            return moves, total, levels
        may_grow = luts < climate.max_luts and chance(net, climate.growth)
        move(net, values, may_grow, climate.max_depth)
        moves += 1
        total += luts


def walker(
    move: Callable[[Network, Blocks, bool, int], None],
) -> Callable[..., tuple[int, int, int]]:
    """The walk by another move. As a closure's variable, that would defeat numba's cache."""
    walk = FunctionType(_walk.__code__, globals() | {"move": move})
    walk.__qualname__ = f"walk_by_{move.__name__}"
    return kernel(walk)


walk = walker(move)
