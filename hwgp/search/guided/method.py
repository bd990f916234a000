"""The guided method: what an island does in an epoch."""

from collections.abc import Callable
from dataclasses import replace
from random import Random
from typing import NamedTuple

import numpy as np

from hwgp.circuit.builder import tidy
from hwgp.errors import InputError
from hwgp.search.front import Front, Genome, Individual, best, merge
from hwgp.search.genome import to_circuit, to_individual
from hwgp.search.guided import policy
from hwgp.search.guided.island import Island, Life
from hwgp.search.guided.policy import P
from hwgp.search.guided.problem import Problem
from hwgp.search.guided.shortcut import shortcut
from hwgp.search.guided.starts import likely_recipes, random_recipe
from hwgp.search.guided.workspace import Workspace
from hwgp.search.kernels.compiler import watching_compiler
from hwgp.search.kernels.walk import Climate
from hwgp.search.settings import Settings
from hwgp.spec.table import Table

_TOTAL_MEMORY = 4 << 30
_STRIDE, _SHORTEST_STRIDE = 300_000, 2_000_000  # Work for each LUT between two decisions.
_PYTHON_WORK = 10_000  # For each LUT of a circuit that is rebuilt outside the kernels.


class Outcome(NamedTuple):
    island: Island
    front: Front
    moves: int


class Guided:
    def __init__(self, table: Table, settings: Settings) -> None:
        self.problem = problem = Problem(table)
        self.lut_size, self.max_depth = settings.lut_size, settings.max_depth
        self.least_depth = problem.least_depth(self.lut_size)
        if self.max_depth is not None and self.max_depth < self.least_depth:
            raise InputError(
                f"--max-depth {self.max_depth} cannot work: an output of {table.name} depends on "
                f"{problem.widest} inputs, and LUT{self.lut_size}s need a depth of at least "
                f"{self.least_depth} to reach them."
            )
        self.max_jobs = _TOTAL_MEMORY // problem.memory
        # A start is made of LUT3s, and each of them may take five LUT2s.
        self.room = (problem.capacity - problem.first_lut - 1) // (5 if self.lut_size == 2 else 1)
        given = (tidy(circuit, 3) for circuit in (settings.start, table.structure) if circuit)
        self.bases = [
            to_individual(circuit).genome for circuit in given if circuit.size < self.room
        ]
        self.nothing = np.zeros((problem.outputs, 2), np.int64)

    def workspace(self) -> Workspace:
        return Workspace(self.problem, self.lut_size)

    def prepare(self, on_compile: Callable[[], None]) -> None:
        """Load the kernels, or compile them, so that the search's clock counts neither."""
        space = self.workspace()
        space.halt()
        with watching_compiler(on_compile):
            space.breed(self.nothing, random_recipe(self.problem, Random(0)), 1)
            space.walk(Individual(0, 0, self.nothing), Climate(0, 0.0, 0, 0))

    def advance(
        self, island: Island, front: Front, space: Workspace, random: Random, work: int
    ) -> Outcome:
        space.begin(random.getrandbits(64))
        return _Epoch(self, island, front, space, random, work).run()


class _Epoch:
    def __init__(
        self,
        method: Guided,
        island: Island,
        front: Front,
        space: Workspace,
        random: Random,
        work: int,
    ) -> None:
        self.method, self.problem, self.space, self.random = method, method.problem, space, random
        self.island, self.front, self.work, self.moves = island, front, work, 0

    def run(self) -> Outcome:
        space = self.space
        while not space.halted and (space.work < self.work or not self.front):
            before, life = space.work, self.island.life
            if life:
                self.live(life)
            elif self.island.recipe:
                self.breed()
            else:
                self.begin()
            kind = life.kind if life else "explore"
            self.island = policy.charged(self.island, kind, space.work - before)
            if self.front and self.front[0].luts == 0:
                break
        return Outcome(self.island, self.front, self.moves)

    def begin(self) -> None:
        method, kind = self.method, policy.next_kind(self.island)
        if not self.front or kind == "explore":
            self.choose_start()
        elif kind == "flatten":
            life = policy.flattening(self.front, method.max_depth, method.least_depth, self.random)
            self.island = replace(self.island, life=life)
        else:
            champion = best(self.front, method.max_depth)
            self.island = replace(
                self.island, life=Life(kind, champion, champion, method.max_depth)
            )

    def choose_start(self) -> None:
        """Take the smallest of a few starts. The first life tries all that are likely to be good."""
        method, first = self.method, not self.front
        recipes = [random_recipe(self.problem, self.random)]
        starts = [(method.nothing, recipes[0])]
        if first or self.random.random() < P["likely"]:
            starts[:0] = [(method.nothing, r) for r in likely_recipes(self.problem, self.random)]
        if method.bases and (first or self.random.random() < 0.5):
            starts = [(base, recipes[0]) for base in method.bases] + starts * first
        room, winner = method.room, None
        for base, recipe in starts:
            genome, _, _ = self.space.breed(base, recipe, room)
            if genome is not None and (winner is None or len(genome) < len(winner[0])):
                winner, room = (genome, recipe, base), min(room, 2 * len(genome))
        if winner is None:
            if first and not self.space.halted:
                raise InputError(self.problem.too_large(method.room))
        elif winner[2] is not method.nothing:
            self.explore(winner[0])
        else:
            self.island = replace(self.island, recipe=winner[1].tolist(), trials=P["trials"])

    def breed(self) -> None:
        method, island = self.method, self.island
        recipe = np.array(island.recipe, np.int64)
        genome, recipe, spent = self.space.breed(
            method.nothing, recipe, method.room, island.trials, self.work
        )
        if genome is None:
            self.island = replace(island, recipe=None)
            return
        self.island = replace(island, recipe=recipe.tolist(), trials=island.trials - spent)
        if self.island.trials == 0:
            self.explore(genome)
        elif not self.front:
            self.adopt(genome)

    def explore(self, genome: Genome) -> None:
        start = self.adopt(genome)
        life = Life("explore", start, start, self.method.max_depth)
        self.island = replace(self.island, life=life, recipe=None)

    def adopt(self, genome: Genome) -> Individual:
        start = to_individual(to_circuit(genome, self.problem.table, self.method.lut_size))
        self.space.spend(_PYTHON_WORK * len(genome))
        self.front = merge(self.front, [start])
        return start

    def live(self, life: Life) -> None:
        if life.late and life.idle:
            life = self.shorten(life)
        stride = max(_STRIDE * life.best.luts // (5 if life.late else 1), _SHORTEST_STRIDE)
        # Left alone, a walk drifts to depths that no user wants, and that slow its moves.
        free_depth = max(
            int(P["deep"] * self.problem.inputs * 3 / self.method.lut_size),
            life.best.depth,
            life.now.depth,
        )
        before = self.space.work
        climate = Climate(
            work=min(before + stride, self.work),
            growth=policy.LATE_GROWTH if life.late else self.island.growth,
            max_luts=policy.max_luts(life),
            max_depth=life.max_depth or free_depth,
        )
        walk = self.space.walk(life.now, climate)
        self.front, self.moves = merge(self.front, walk.front), self.moves + walk.moves

        winner, was = best((life.best, *walk.front), life.max_depth), life
        improved = winner.rank(life.max_depth)[:2] < life.best.rank(life.max_depth)[:2]
        life = replace(
            life,
            now=walk.last,
            best=winner,
            work=life.work + self.space.work - before,
            moves=life.moves + walk.moves,
            idle=0 if improved else life.idle + walk.moves,
        )
        growth = self.island.growth
        if not was.late and life.kind != "flatten":
            growth = policy.adapted_growth(growth, life, walk.mean_luts, walk.moves)
        self.island = replace(self.island, life=life, growth=growth)
        champion = best(self.front, self.method.max_depth)
        if policy.is_over(self.island, life, champion):
            self.island = policy.after_life(self.island, life, champion)

    def shorten(self, life: Life) -> Life:
        """Give a walk that is stuck above its depth a shortcut."""
        self.space.spend(3 * _PYTHON_WORK * life.now.luts)
        circuit = to_circuit(life.now.genome, self.problem.table)
        shorter = shortcut(circuit, self.method.lut_size, self.random)
        if shorter is None or shorter.size > min(4 * life.best.luts + 10, self.method.room):
            return life
        return replace(life, now=to_individual(shorter), idle=life.idle // 2)
