"""The guided method, as the island runner sees it."""

from collections.abc import Callable, Sequence
from random import Random

from hwgp.search.fabric import extra_cells
from hwgp.search.front import Front, Individual
from hwgp.search.guided.epoch import Epoch
from hwgp.search.guided.island import Island
from hwgp.search.guided.problem import Problem
from hwgp.search.guided.starts import random_recipe
from hwgp.search.guided.workspace import Workspace
from hwgp.search.job import TOTAL_MEMORY, Outcome
from hwgp.search.kernels.compiler import watching_compiler


class Guided:
    def __init__(self, problem: Problem, cellular: bool) -> None:
        self._problem, self._cellular = problem, cellular
        self.max_jobs = TOTAL_MEMORY // self._problem.memory

    def workspace(self) -> Workspace:
        return Workspace(self._problem)

    def prepare(self, on_compile: Callable[[], None]) -> None:
        space, nothing = self.workspace(), self._problem.nothing
        space.halt()
        with watching_compiler(on_compile):
            space.breed(nothing, random_recipe(self._problem, Random(0)), 1)
            space.load_kernel()

    def advance(
        self, island: Island | None, front: Front, space: Workspace, random: Random, work: int
    ) -> Outcome:
        return Epoch(island or Island(), front, space, random, work).run()

    def exchange(self, islands: Sequence[Island], random: Random) -> Sequence[Island]:
        return islands

    def population(self, island: Island, /) -> Sequence[tuple[int, int]]:
        return [(self.size(island.life.now), 0)] if island.life else []

    def size(self, one: Individual, /) -> int:
        drivers = one.genome[one.luts :, 0].tolist()
        return one.luts + self._cellular * extra_cells(drivers, self._problem.first_lut)
