"""One epoch of one island: it breeds a start, lives a life from it, and begins another."""

from dataclasses import replace
from random import Random

import numpy as np

from hwgp.search.front import Front, Genome, Individual, best, merge
from hwgp.search.genome import to_circuit, to_individual
from hwgp.search.guided import policy, starts
from hwgp.search.guided.island import Island, Life
from hwgp.search.guided.shortcut import shortcut
from hwgp.search.guided.workspace import Workspace
from hwgp.search.job import Outcome
from hwgp.search.kernels.walk import Climate

# All in units of work.
_STRIDE, _SHORTEST_STRIDE = 300_000, 2_000_000  # For each LUT, between two decisions.
_REBUILDING = 10_000  # For each LUT of a circuit that is rebuilt outside the kernels.
_BREEDING, _MOST_TRIALS = 150_000_000, 100


class Epoch:
    def __init__(
        self, island: Island, front: Front, space: Workspace, random: Random, work: int
    ) -> None:
        self.island, self.front, self.moves = island, front, 0
        self.space, self.problem, self.random, self.work = space, space.problem, random, work

    @property
    def champion(self) -> Individual:
        return best(self.front, self.problem.max_depth)

    def run(self) -> Outcome:
        space = self.space
        space.begin(self.random.getrandbits(64))
        while not space.halted and (
            not self.front or (space.work < self.work and self.champion.luts)
        ):
            before, life = space.work, self.island.life
            if life:
                self.live(life)
            elif self.island.recipe:
                self.breed()
            else:
                self.begin()
            spender = life.kind if life else "explore"
            self.island = policy.charged(self.island, spender, space.work - before)
        return Outcome(self.island, self.front, self.moves)

    def begin(self) -> None:
        problem, kind = self.problem, policy.next_kind(self.island)
        if not self.front or kind == "explore":
            self.choose_start()
        elif kind == "flatten":
            life = policy.flattening(
                self.front, problem.max_depth, problem.least_depth, self.random
            )
            self.island = replace(self.island, life=life)
        else:
            life = Life(kind, self.champion, self.champion, problem.max_depth)
            self.island = replace(self.island, life=life)

    def choose_start(self) -> None:
        first = not self.front
        if (first or self.random.random() < 0.5) and (
            given := starts.given(self.space, self.random)
        ):
            self.explore(given.genome)
        elif start := starts.from_scratch(
            self.space, self.random, None if first else self.champion
        ):
            trials = min(_MOST_TRIALS, _BREEDING // start.work)
            self.island = replace(self.island, recipe=tuple(start.recipe.tolist()), trials=trials)
            if trials < 2:
                self.explore(start.genome)
        elif first and not self.space.halted:
            raise self.problem.too_large()
        else:
            self.island = policy.after_exploring(self.island, close=False)

    def breed(self) -> None:
        problem, island = self.problem, self.island
        recipe = np.array(island.recipe, np.int64)
        if start := self.space.breed(
            problem.nothing, recipe, problem.room, island.trials, self.work
        ):
            trials = island.trials - start.trials
            self.island = replace(island, recipe=tuple(start.recipe.tolist()), trials=trials)
            if trials == 0:
                self.explore(start.genome)
            elif not self.front:
                self.adopt(start.genome)
        else:  # The table of a LUT is partly random, so a recipe that only just fitted may not.
            self.island = replace(island, recipe=None)

    def explore(self, genome: Genome) -> None:
        start = self.adopt(genome)
        life = Life("explore", start, start, self.problem.max_depth)
        self.island = replace(self.island, life=life, recipe=None)

    def adopt(self, genome: Genome) -> Individual:
        circuit = to_circuit(genome, self.problem.table, self.problem.lut_size)
        start = self.space.tagged(to_individual(circuit))
        self.space.spend(_REBUILDING * len(genome))
        self.front = merge(self.front, [start])
        return start

    def live(self, life: Life) -> None:
        before = self.space.work
        if life.late and life.idle:
            life = self.shortened(life)
        walk = self.space.walk(life.now, self.climate(life))
        self.front, self.moves = merge(self.front, walk.front), self.moves + walk.moves

        winner = best((life.best, *walk.front), life.max_depth)
        improved = winner.rank(life.max_depth)[:3] < life.best.rank(life.max_depth)[:3]
        free_to_grow = not life.late and life.kind != "flatten"
        life = replace(
            life,
            now=walk.last,
            best=winner,
            work=life.work + self.space.work - before,
            moves=life.moves + walk.moves,
            idle=0 if improved else life.idle + walk.moves,
        )
        growth = self.island.growth
        if free_to_grow:
            growth = policy.adapted_growth(growth, life, walk.mean_luts, walk.moves)
        self.island = replace(self.island, growth=growth)
        self.go_on(life)

    def go_on(self, life: Life) -> None:
        self.island = replace(self.island, life=life)
        if policy.is_over(self.island, life, self.champion):
            self.island = policy.after_life(self.island, life, self.champion)

    def climate(self, life: Life) -> Climate:
        stride = max(_STRIDE * life.best.luts // (5 if life.late else 1), _SHORTEST_STRIDE)
        # Left alone, a walk drifts to depths that no user wants, and that slow its moves.
        sane_depth = max(12 * self.problem.inputs // self.problem.lut_size, life.best.luts // 5)
        return Climate(
            work=min(self.space.work + stride, self.work),
            growth=policy.LATE_GROWTH if life.late else self.island.growth,
            max_luts=policy.max_luts(life),
            max_depth=life.max_depth or max(sane_depth, life.best.depth, life.now.depth),
        )

    def shortened(self, life: Life) -> Life:
        self.space.spend(3 * _REBUILDING * life.now.luts)
        circuit = to_circuit(life.now.genome, self.problem.table)
        shorter = shortcut(circuit, self.problem.lut_size, self.random)
        if shorter is None or shorter.size > min(4 * life.best.luts + 10, self.problem.room):
            return life
        return replace(life, now=self.space.tagged(to_individual(shorter)), idle=life.idle // 2)
