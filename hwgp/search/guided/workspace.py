"""The memory that one job's kernels work in, and the calls to them."""

from typing import NamedTuple

import numpy as np

from hwgp.circuit.circuit import FIRST_INPUT
from hwgp.search.front import Front, Genome, Individual
from hwgp.search.genome import individual
from hwgp.search.guided.problem import Problem
from hwgp.search.job import Job
from hwgp.search.kernels.blocks import Words, allocate
from hwgp.search.kernels.decomposition import Recipe, breed
from hwgp.search.kernels.luts import NONE
from hwgp.search.kernels.network import NETWORK
from hwgp.search.kernels.walk import COST_SHIFT, Climate, Shelf, walk

_UNSEEN = 1 << 62


class Start(NamedTuple):
    genome: Genome
    recipe: Recipe
    trials: int
    work: int


class Walk(NamedTuple):
    last: Individual
    front: Front
    moves: int
    mean_luts: float


class Workspace(Job):
    walker = staticmethod(walk)

    def __init__(self, problem: Problem, extra_rows: int = 0) -> None:
        super().__init__(NETWORK)
        self.problem = problem
        outputs, first_lut = problem.outputs, problem.first_lut
        self._words = words = allocate(
            2 * (problem.capacity + first_lut + outputs) + extra_rows, problem.blocks
        )
        words[1] = ~np.uint64(0)
        words[FIRST_INPUT:first_lut] = problem.stimulus
        words[-2 * outputs : -outputs], words[-outputs:] = problem.cared, problem.wanted
        net = self.record
        net["lut_size"], net["first_lut"], net["outputs"] = problem.lut_size, first_lut, outputs
        bits = np.uint64(1) << np.arange(problem.inputs, dtype=np.uint64)
        net["needs"][:outputs] = ((problem.influence > 0) * bits).sum(axis=1).view(np.int64)
        net["barred"][: len(problem.barred)] = np.array(problem.barred, np.uint64).view(np.int64)
        net["guarded"] = any(problem.barred)

    def set_state(self, state: Words, cared: Words, wanted: Words) -> None:
        """Replace the last inputs and the last outputs of the table."""
        words, bits, problem = self._words, len(state), self.problem
        ends = problem.first_lut, len(words) - problem.outputs, len(words)
        for end, planes in zip(ends, (state, cared, wanted), strict=True):
            words[end - bits : end] = planes.reshape(bits, *words.shape[1:])

    def tagged(self, one: Individual) -> Individual:
        """With whatever else it takes to make sense of a genome from this workspace."""
        return one

    def breed(
        self, base: Genome, recipe: Recipe, max_luts: int, trials: int = 1, until: int = 0
    ) -> Start | None:
        """The best start within `trials`, or `until` so much work; None if it is too large."""
        max_luts = max(max_luts, len(base) - self.problem.outputs)  # The base must load, at least.
        recipe, out, before = recipe.copy(), self._make_room(max_luts + 1), self.work
        luts, spent = breed(self.record, self._words, base, recipe, (trials, until), out)
        if luts == NONE:
            return None
        return Start(self._cut(out, luts), recipe, spent, self.work - before)

    def walk(self, start: Individual, climate: Climate) -> Walk:
        last = self._make_room(max(start.luts, climate.max_luts) * 5 // 4 + 8)
        depths = max(start.depth, min(climate.max_depth, len(last))) + 1
        shelf = Shelf(np.full(depths, _UNSEEN), np.empty((depths, *last.shape), np.int64), last)
        moves, total, depth = self.walker(self.record, self._words, start.genome, climate, shelf)
        sizes = shelf.costs >> COST_SHIFT
        falls = np.flatnonzero(np.diff(sizes, prepend=_UNSEEN >> COST_SHIFT)).tolist()
        front = tuple(
            individual(self._cut(shelf.best[level], luts), luts, level)
            for level, luts in zip(falls, sizes[falls].tolist(), strict=True)
        )
        luts = int(self.record["count"] - self.record["first_lut"])
        now = individual(self._cut(last, luts), luts, depth)
        return Walk(now, front, moves, total / moves if moves else luts)

    def _make_room(self, luts: int) -> Genome:
        problem = self.problem
        self.record["capacity"] = capacity = min(problem.first_lut + luts, problem.capacity)
        return np.empty((capacity - problem.first_lut + problem.outputs, 2), np.int64)

    def _cut(self, rows: Genome, luts: int) -> Genome:
        return rows[: luts + self.problem.outputs].copy()
