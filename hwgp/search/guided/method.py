"""The guided method, as the island runner sees it."""

from collections.abc import Callable
from random import Random

from hwgp.search.front import Front
from hwgp.search.genome import individual
from hwgp.search.guided.epoch import Epoch, Outcome
from hwgp.search.guided.island import Island
from hwgp.search.guided.problem import Problem
from hwgp.search.guided.starts import random_recipe
from hwgp.search.guided.workspace import Workspace
from hwgp.search.kernels.compiler import watching_compiler
from hwgp.search.kernels.walk import Climate
from hwgp.search.settings import Settings
from hwgp.spec.table import Table

_TOTAL_MEMORY = 4 << 30


class Guided:
    def __init__(self, table: Table, settings: Settings) -> None:
        self._problem = Problem(table, settings)
        self.max_jobs = _TOTAL_MEMORY // self._problem.memory

    def workspace(self) -> Workspace:
        return Workspace(self._problem)

    def prepare(self, on_compile: Callable[[], None]) -> None:
        """Load the kernels, or compile them, so that the search's clock counts neither."""
        space, nothing = self.workspace(), self._problem.nothing
        space.halt()
        with watching_compiler(on_compile):
            space.breed(nothing, random_recipe(self._problem, Random(0)), 1)
            space.walk(individual(nothing, 0, 0), Climate(0, 0.0, 0, 0))

    def advance(
        self, island: Island, front: Front, space: Workspace, random: Random, work: int
    ) -> Outcome:
        return Epoch(island, front, space, random, work).run()
