"""The guided method for a state machine: the state codes are genes too."""

from dataclasses import replace
from math import exp
from random import Random

import numpy as np

from hwgp.circuit.builder import tidy
from hwgp.search.front import Encoding, Front, Individual, best, merge
from hwgp.search.genome import to_circuit, to_individual
from hwgp.search.guided import starts
from hwgp.search.guided.epoch import Epoch
from hwgp.search.guided.island import Island, Life
from hwgp.search.guided.method import Guided
from hwgp.search.guided.problem import Problem
from hwgp.search.guided.walker import Walk
from hwgp.search.guided.workspace import Workspace
from hwgp.search.job import Outcome
from hwgp.search.kernels.walk import Climate
from hwgp.search.sequential import encodings
from hwgp.search.sequential.core import opened
from hwgp.search.sequential.machine_core import MachineCore
from hwgp.search.sequential.recoding import Recoding
from hwgp.search.settings import Settings
from hwgp.spec.machine import NOWHERE
from hwgp.spec.table import union

# In moves for each LUT: the idleness after which codes change, and the walk that tries new ones.
_RIPE, _TRIAL = 100, 150
_HEAT = 0.35  # A trial this many LUTs worse is kept with the chance 1 / e.
_DISCOUNT = 10  # A trial's moves age a life this many times less than plain ones.
_OVERHEAD, _MERGING_STEP = 500_000, 300  # Work outside the kernels: for a trial, and for a step.


class CodedWorkspace(Workspace):
    def __init__(self, problem: Problem, core: MachineCore) -> None:
        super().__init__(problem)
        self.core, self.encoding = core, Encoding(())
        self._padding = problem.slots < 0
        self._source, self._target = core.source[problem.slots], core.target[problem.slots]

    def pose(self, encoding: Encoding) -> None:
        self.spend(12 * self.core.bits * len(self._source))  # Whatever this job did before.
        if encoding == self.encoding:
            return
        self.encoding, codes = encoding, np.array(encoding.codes)
        real = self._source >= 0
        state = np.where(real, codes[self._source * real], ~self._source)
        after = np.where(real, codes[self._target], encoding.home)
        cared = np.where(self._target == NOWHERE, 0, -1)
        if self.core.recover:
            unused = ~np.isin(state, codes) & (state & ~union(encoding.codes) == 0)
            cared = np.where(real, cared, encoding.fixed * unused)
        places = np.arange(self.core.bits)[:, None]
        sides = np.array([state, cared * ~self._padding, after])[:, None] >> places & 1
        self.set_state(*np.packbits(sides, axis=2, bitorder="little").view(np.uint64))

    def tagged(self, one: Individual) -> Individual:
        registers = union(self.encoding.codes).bit_count()
        return one._replace(
            encoding=self.encoding, registers=registers, toll=registers * self.core.learnt
        )

    def walk(self, start: Individual, climate: Climate) -> Walk:
        if start.encoding:
            self.pose(start.encoding)
        walk = super().walk(start, climate)
        front = merge(self._trimmed(self.tagged(one)) for one in walk.front)
        return walk._replace(last=self.tagged(walk.last), front=front)

    def _trimmed(self, one: Individual) -> Individual:
        """Without the bits that nothing reads any more. That may merge states."""
        recoding = Recoding(self.core, one.genome, self.encoding.codes)
        if not (dead := recoding.dead_bits()):
            return one
        recoding.clear(dead)
        _, fixed, home = self.encoding
        registers = one.registers - dead.bit_count()
        return to_individual(to_circuit(recoding.genome(), self.problem.table))._replace(
            encoding=Encoding(tuple(recoding.codes), fixed & ~dead, home & ~dead),
            registers=registers,
            toll=registers * self.core.learnt,
        )


class CodedEpoch(Epoch):
    space: CodedWorkspace

    def choose_start(self) -> None:
        core, random, first = self.space.core, self.random, not self.front
        if core.start and (first or random.random() < 0.2) and self.take_start():
            return
        classes, steps = encodings.merged(core, None if first else random)
        self.space.spend(_MERGING_STEP * steps + 10 * _OVERHEAD)
        encoding = encodings.fresh(core, classes, random, plain=random.random() < 0.25)
        self.island = replace(self.island, encoding=encoding)
        self.space.pose(encoding)
        super().choose_start()

    def take_start(self) -> bool:
        core, problem = self.space.core, self.problem
        if not core.start or not (found := encodings.of_circuit(core, core.start)):
            return False
        self.space.pose(encodings.completed(core, found[0], self.random))
        logic = tidy(opened(core.start, found[1], core.bits), max(problem.lut_size, 3))
        recipe = starts.likely_recipes(problem, self.random)[0]
        if start := self.space.breed(to_individual(logic).genome, recipe, problem.room):
            self.explore(start.genome)
        return start is not None

    def breed(self) -> None:
        assert self.island.encoding
        self.space.pose(self.island.encoding)
        super().breed()

    def live(self, life: Life) -> None:
        assert life.now.encoding
        self.space.pose(life.now.encoding)
        if life.kind == "flatten" or life.late or life.idle < _RIPE * life.best.luts:
            super().live(life)
        else:
            self.recode(life)

    def recode(self, life: Life) -> None:
        """Try other codes: mend the logic, let it settle, and keep it unless it is much worse."""
        before, moves = self.space.work, _TRIAL * life.best.luts
        self.space.spend(_OVERHEAD)
        now, winner = life.now, life.best
        if child := self.mutant(life.now):
            climate = self.climate(replace(life, now=child))
            walk = self.space.walk(child, climate._replace(work=2 * self.work, moves=moves))
            self.front, self.moves = merge(self.front, walk.front), self.moves + walk.moves
            child = best(walk.front, life.max_depth)
            worse = child.size - now.size + 0.3 * (child.registers - now.registers)
            shallow = child.depth <= (life.max_depth or child.depth)
            if shallow and self.random.random() < exp(-max(worse, 0) / _HEAT):
                now = child
            winner = best((life.best, child), life.max_depth)
        improved = winner.rank(life.max_depth)[:3] < life.best.rank(life.max_depth)[:3]
        self.go_on(
            replace(
                life,
                now=now,
                best=winner,
                work=life.work + self.space.work - before,
                idle=0 if improved else life.idle + 1 + moves // _DISCOUNT,
            )
        )

    def mutant(self, parent: Individual) -> Individual | None:
        assert parent.encoding
        core, problem = self.space.core, self.problem
        recoding = Recoding(core, parent.genome, parent.encoding.codes)
        if not recoding.mutate(self.random, problem.lut_size):
            return None
        self.space.pose(encodings.completed(core, recoding.codes, self.random))
        recipe = starts.random_recipe(problem, self.random)
        start = self.space.breed(recoding.genome(), recipe, min(3 * parent.luts + 30, problem.room))
        return self.adopt(start.genome) if start else None


class CodedGuided(Guided):
    def __init__(self, core: MachineCore, settings: Settings, room: int | None) -> None:
        # Splitting on the state first gives each state its own small piece of logic.
        problem = Problem(core.table, settings, core.barred, (), room)
        problem.influence = np.ones((problem.outputs, problem.inputs))
        problem.influence[:, core.inputs :] = 2
        super().__init__(problem, cellular=False)
        self._core = core

    def workspace(self) -> CodedWorkspace:
        return CodedWorkspace(self._problem, self._core)

    def advance(
        self, island: Island | None, front: Front, space: Workspace, random: Random, work: int
    ) -> Outcome:
        return CodedEpoch(island or Island(), front, space, random, work).run()
