"""The guided walk on one window, whose table is whatever its logic now gives."""

from collections.abc import Sequence
from functools import cache
from random import Random
from typing import NamedTuple

import numpy as np

from hwgp.circuit.builder import Builder, literals
from hwgp.circuit.circuit import FIRST_INPUT, Lut
from hwgp.circuit.derivation import Patch
from hwgp.circuit.reference import counter_bit
from hwgp.search.front import Individual
from hwgp.search.genome import Netlist, individual, pack, unpack
from hwgp.search.guided.policy import LATE_GROWTH
from hwgp.search.guided.walker import Walker
from hwgp.search.kernels.blocks import ROWS, Words, allocate, in_blocks
from hwgp.search.kernels.walk import Climate
from hwgp.search.windows.cutting import MOST_LUTS, Window
from hwgp.search.windows.mesh import Mesh

_CAPACITY = 4 * MOST_LUTS
_GROWTH = 0.05
_ENDLESS = 1 << 62  # Work. These walks end after a number of moves.


class Terms(NamedTuple):
    """What a window's new logic must keep to."""

    arrivals: Sequence[int]
    """The level of each leaf."""
    tails: Sequence[int]
    """The levels that follow each root."""
    horizon: int
    barred: Sequence[int]
    """For each root, the leaves that may have no path to it."""
    moves: int
    """For each LUT."""
    drift: bool
    """Whether logic that is no smaller may replace it."""


class Workspace(Walker):
    def __init__(self, lut_size: int) -> None:
        super().__init__(lut_size, _CAPACITY)
        self._matrix = cache(_matrix)

    def improve(
        self, mesh: Mesh, window: Window, terms: Terms, random: Random
    ) -> tuple[Patch | None, int]:
        """A patch, if there is a reason for one, and the number of moves."""
        leaves, roots = len(window.leaves), len(window.roots)
        self.words = self._matrix(leaves)
        self.wire(leaves, roots, terms.barred)
        self.record["level"][FIRST_INPUT : FIRST_INPUT + leaves] = terms.arrivals
        self.record["tail"][:roots], self.record["timed"] = terms.tails, True
        self.begin(random.getrandbits(64))

        start = _start(mesh, window, terms)
        late = start.depth > terms.horizon
        growth = LATE_GROWTH if late else _GROWTH * 2 ** random.uniform(-1, 1)
        most = 2 * start.luts + 4 if late else start.luts + 3 + start.luts // 12
        moves = terms.moves * start.luts
        hot = self.walk(start, Climate(_ENDLESS, growth, most, terms.horizon, moves))
        cold = self.walk(hot.last, Climate(_ENDLESS, 0.0, 0, terms.horizon, moves // 8))
        # Of equals the first counts: the last of the walk has drifted furthest.
        options = [cold.last] * terms.drift + sorted(
            hot.front + cold.front, key=lambda one: one.depth
        )
        timely = (one for one in options if one.depth <= terms.horizon)
        best = min(timely, key=lambda one: one.luts, default=None)
        patch = None
        if best and (late or best.luts < len(window.luts) + terms.drift) and not self.halted:
            luts, drivers = unpack(best.genome, roots)
            exact = tuple(Lut(fanin, table % (1 << (1 << len(fanin)))) for fanin, table in luts)
            patch = Patch(window.leaves, window.roots, exact, tuple(drivers))
        return patch, hot.moves + cold.moves


def _matrix(leaves: int) -> Words:
    """Every row is cared for. A walk reads no wanted values: it keeps those that it finds."""
    rows = max(1 << leaves, ROWS)
    words = allocate(2 * (_CAPACITY + MOST_LUTS) + 8, rows // ROWS)
    words[1] = words[-2 * MOST_LUTS :] = ~np.uint64(0)
    planes = [counter_bit(place, rows) for place in range(leaves)]
    words[FIRST_INPUT : FIRST_INPUT + leaves] = in_blocks(
        planes, rows, np.arange(rows), rows // ROWS
    )
    return words


def _start(mesh: Mesh, window: Window, terms: Terms) -> Individual:
    first = FIRST_INPUT + len(window.leaves)
    builder = Builder(first)
    values = dict(zip((0, 1, *window.leaves), literals(range(first)), strict=True))
    for signal in window.luts:
        fanin, table = mesh.luts[signal]
        values[signal] = builder.lut(table, *map(values.__getitem__, fanin))
    luts, drivers = builder.finish([values[root] for root in window.roots])
    levels = [0, 0, *terms.arrivals]
    for lut in luts:
        levels.append(1 + max(map(levels.__getitem__, lut.fanin)))
    depth = max(levels[driver] + tail for driver, tail in zip(drivers, terms.tails, strict=True))
    return individual(pack(Netlist(list(luts), list(drivers))), len(luts), depth)
