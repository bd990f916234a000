"""The memory that one job's kernels work in, and the calls to them."""

from typing import NamedTuple

import numpy as np

from hwgp.circuit.circuit import FIRST_INPUT
from hwgp.search.front import Genome, Individual
from hwgp.search.guided.problem import Problem
from hwgp.search.guided.walker import Walker
from hwgp.search.kernels.blocks import Words, allocate
from hwgp.search.kernels.decomposition import Recipe, breed
from hwgp.search.kernels.luts import NONE


class Start(NamedTuple):
    genome: Genome
    recipe: Recipe
    trials: int
    work: int


class Workspace(Walker):
    def __init__(self, problem: Problem, extra_rows: int = 0) -> None:
        super().__init__(problem.lut_size, problem.capacity)
        self.problem = problem
        outputs, first_lut = problem.outputs, problem.first_lut
        self.words = words = allocate(
            2 * (problem.capacity + first_lut + outputs) + extra_rows, problem.blocks
        )
        words[1] = ~np.uint64(0)
        words[FIRST_INPUT:first_lut] = problem.stimulus
        words[-2 * outputs : -outputs], words[-outputs:] = problem.cared, problem.wanted
        self.wire(problem.inputs, outputs, problem.barred)
        bits = np.uint64(1) << np.arange(problem.inputs, dtype=np.uint64)
        needs = ((problem.influence > 0) * bits).sum(axis=1)
        self.record["needs"][:outputs] = needs.view(np.int64)

    def set_state(self, state: Words, cared: Words, wanted: Words) -> None:
        """Replace the last inputs and the last outputs of the table."""
        words, bits, problem = self.words, len(state), self.problem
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
        luts, spent = breed(self.record, self.words, base, recipe, (trials, until), out)
        if luts == NONE:
            return None
        return Start(self._cut(out, luts), recipe, spent, self.work - before)
