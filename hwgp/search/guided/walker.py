"""A network that the walk can run on, and the call to it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hwgp.circuit.circuit import FIRST_INPUT
from hwgp.search.front import Front, Genome, Individual
from hwgp.search.genome import individual
from hwgp.search.job import Job
from hwgp.search.kernels.blocks import allocate
from hwgp.search.kernels.network import NETWORK
from hwgp.search.kernels.walk import COST_SHIFT, Climate, Shelf, walk

_UNSEEN = 1 << 62


class Walk(NamedTuple):
    last: Individual
    front: Front
    moves: int
    mean_luts: float


class Walker(Job):
    """A subclass gives it `words`, laid out as `network` describes, and `wire`s it."""

    kernel = staticmethod(walk)

    def __init__(self, lut_size: int, capacity: int) -> None:
        super().__init__(NETWORK)
        self.record["lut_size"], self._capacity = lut_size, capacity
        self.words = allocate(FIRST_INPUT, 1)
        self.wire(0, 1, ())

    def wire(self, inputs: int, outputs: int, barred: Sequence[int]) -> None:
        net, self._first_lut, self._outputs = self.record, FIRST_INPUT + inputs, outputs
        net["first_lut"], net["outputs"], net["guarded"] = self._first_lut, outputs, any(barred)
        net["barred"][: len(barred)] = np.array(barred, np.uint64).view(np.int64)

    def load_kernel(self) -> None:
        self.walk(individual(np.zeros((self._outputs, 2), np.int64), 0, 0), Climate(0, 0.0, 0, 0))

    def walk(self, start: Individual, climate: Climate) -> Walk:
        last = self._make_room(max(start.luts, climate.max_luts) * 5 // 4 + 8)
        reach = climate.max_depth if self.record["timed"] else min(climate.max_depth, len(last))
        depths = max(start.depth, reach) + 1
        shelf = Shelf(np.full(depths, _UNSEEN), np.empty((depths, *last.shape), np.int64), last)
        moves, total, depth = self.kernel(self.record, self.words, start.genome, climate, shelf)
        sizes = shelf.costs >> COST_SHIFT
        falls = np.flatnonzero(np.diff(sizes, prepend=_UNSEEN >> COST_SHIFT)).tolist()
        front = tuple(
            individual(self._cut(shelf.best[level], luts), luts, level)
            for level, luts in zip(falls, sizes[falls].tolist(), strict=True)
        )
        luts = int(self.record["count"]) - self._first_lut
        now = individual(self._cut(last, luts), luts, depth)
        return Walk(now, front, moves, total / moves if moves else luts)

    def _make_room(self, luts: int) -> Genome:
        self.record["capacity"] = capacity = min(self._first_lut + luts, self._capacity)
        return np.empty((capacity - self._first_lut + self._outputs, 2), np.int64)

    def _cut(self, rows: Genome, luts: int) -> Genome:
        return rows[: luts + self._outputs].copy()
