"""One epoch of one colony, and the strategies by which the thesis's author steered runs by hand.

A colony works on a task. When it stagnates, the next strategy sets it another, or changes its
vectors. When it solves a task that is less than the spec, the task is widened.
"""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

import numpy as np

from hwgp.circuit.circuit import Lut
from hwgp.search.fabric import arrange
from hwgp.search.front import Front, Genome, merge
from hwgp.search.genetic.colony import Colony, Task
from hwgp.search.genetic.workspace import Assessment, Workspace
from hwgp.search.genome import Netlist, pack, unpack
from hwgp.search.job import Outcome
from hwgp.search.kernels.genetic.pool import COST, GENES, LIVE, MISS, UNSCORED, Population

PATIENCE = 800  # Children for each cell, before a strategy fires.
_ORDER, _ORDER_ONCE_CORRECT = "BFEGDC", "EF"
_STRIDE = 3_000_000


class Epoch:
    def __init__(
        self, colony: Colony, vectors: Population, front: Front, space: Workspace, random: Random
    ) -> None:
        self.colony, self.vectors, self.front = colony, vectors, front
        self.space, self.scheme, self.random = space, space.scheme, random
        self.outputs, self.births = space.cases.outputs, 0
        self.events: list[str] = []

    def run(self, work: int) -> Outcome:
        space = self.space
        while not space.halted and (space.work < work or not self.front):
            colony = self.colony
            until = min(space.work + _STRIDE, work)
            # The kernel returns at each new best that is correct, since it may lose it again.
            enough = min(colony.cost or MISS, MISS)
            births = space.reproduce(self.vectors, colony.task, colony.heat, until, enough)
            self.births += births
            cost = int(self.vectors[:-1, COST].min())
            if space.halted:
                break
            if colony.cost is None or cost < colony.cost:
                self.colony = replace(colony, cost=cost, idle=0)
                leader = self.leader()
                if cost < MISS and self.partial:
                    self.widen(leader)
            elif colony.idle + births < self.patience:
                self.colony = replace(colony, idle=colony.idle + births)
            else:
                self.unstick(self.leader())
        return Outcome(
            replace(self.colony, vectors=self.vectors), self.front, self.births, self.events
        )

    @property
    def partial(self) -> bool:
        return self.colony.task != Task()

    @property
    def cells(self) -> int:
        return int(self.vectors.shape[1] - self.space.first)

    @property
    def patience(self) -> float:
        """In children. It grows, so that a hard spec is not hurried from strategy to strategy."""
        return PATIENCE * self.cells * (1 + 0.1 * self.colony.turn)

    @property
    def unsolved(self) -> list[int]:
        return [output for output in range(self.outputs) if output not in self.colony.solved]

    def leader(self) -> Assessment:
        assessment = self.space.assess(self.vectors[np.argmin(self.vectors[:-1, COST])])
        self.front = merge(self.front, [assessment.individual])
        return assessment

    def pose(self, task: Task, event: str) -> None:
        """A task is never wider than the outputs that are not yet set aside."""
        outputs = tuple(self.unsolved) if task.outputs is None else tuple(sorted(task.outputs))
        task = replace(task, outputs=outputs if len(outputs) < self.outputs else None)
        self.colony = replace(self.colony, task=task, cost=None, idle=0)
        self.vectors[:, COST] = UNSCORED
        self.events.append(event)

    def room(self, live: int) -> int:
        """Dead cells are where a vector drifts, so it gets twice as many as it has live ones."""
        return min(max(3 * live, 16), self.space.most_cells)

    def adopt(self, netlist: Netlist) -> None:
        """Make the population copies of a netlist, with room to evolve."""
        vector = self.space.laid_out(netlist, self.room(len(netlist.luts)), self.random)
        self.vectors = np.tile(vector, (len(self.vectors), 1))

    def netlist(self, genome: Genome) -> Netlist:
        return unpack(genome, self.outputs)

    def widen(self, leader: Assessment) -> None:
        task = self.colony.task
        if task.case_share < 1:
            share = min(task.case_share + 0.25, 1)
            wider = replace(task, case_share=share, case_seed=task.case_seed * (share < 1))
            self.pose(wider, f"G: {share:.0%} of the cases")
        elif task.extra_settle:
            self.pose(
                replace(task, extra_settle=task.extra_settle - 1), "D: a cycle less to settle"
            )
        elif set(self.unsolved) - set(leader.right):
            self.add_output(leader)
        elif self.colony.kept is not None:
            whole = self.with_kept(leader)
            self.colony = replace(self.colony, kept=None, solved=())
            fits = (
                len(arrange(whole, self.space.first, self.space.cellular)) <= self.space.most_cells
            )
            if fits:
                self.adopt(whole)
            self.pose(
                Task(), "F: merged the parts" if fits else "F: the parts are too long to merge"
            )
        else:
            self.pose(Task(), "B: all outputs")

    def unstick(self, leader: Assessment) -> None:
        correct = not leader.individual.misses
        usable = _ORDER_ONCE_CORRECT if correct else _ORDER
        if not (self.space.cellular and self.space.cases.held):
            usable = usable.replace("D", "")
        letters = [letter for letter in usable if letter in self.scheme.strategies]
        self.colony = replace(self.colony, idle=0, heat=0, turn=self.colony.turn + 1)
        match letters and letters[(self.colony.turn - 1) % len(letters)]:
            case "B":
                self.add_output(leader)
            case "C":
                self.change_rates()
            case "D":
                self.pose(Task(extra_settle=4), "D: 4 more cycles to settle")
            case "E":
                before, best = self.cells, leader.individual
                if not self.front[-1].misses:  # Migration: a correct vector is worth more.
                    best, self.colony = self.front[-1], Colony(turn=self.colony.turn)
                self.adopt(self.netlist(best.genome))
                self.pose(Task(), f"E: from {before} cells to {self.cells}")
            case "F":
                self.split(leader)
            case "G":
                task = Task(case_share=0.5, case_seed=self.random.getrandbits(32))
                self.pose(task, "G: 50% of the cases")

    def add_output(self, leader: Assessment) -> None:
        """Keep the outputs that are right, and try one of the others."""
        right = [output for output in self.unsolved if output in leader.right]
        more = self.random.choice([o for o in self.unsolved if o not in right] or right)
        outputs = tuple({*right, more})
        self.pose(Task(outputs), f"B: outputs {_listed(outputs)}")

    def change_rates(self) -> None:
        """Heat is more mutation and less selection. It lasts until the next strategy fires."""
        vectors = self.vectors[:-1]
        families = len(np.unique(np.where(vectors & LIVE, vectors & GENES, 0), axis=0))
        lost = families <= max(1, len(vectors) // 4)
        self.colony = replace(self.colony, heat=2 if lost else -2)
        self.pose(Task(), "C: diversity lost, so hotter" if lost else "C: a plateau, so cooler")

    def split(self, leader: Assessment) -> None:
        """Set aside the outputs that are right, and solve the others from a fresh population."""
        whole, solved = self.with_kept(leader), {*self.colony.solved, *leader.right}
        if 0 < len(solved) < self.outputs:
            self.colony = replace(self.colony, kept=pack(whole), solved=tuple(sorted(solved)))
        cells, champion = self.cells, self.front[-1]
        # A short vector is likelier to hold a smaller solution, and cannot memorise traces.
        if not champion.misses or not self.space.cases.held:
            ratio = self.room(champion.luts) / self.outputs
            cells = round(self.outputs * max(ratio, 1) ** self.random.random())
        self.vectors = self.space.drawn(len(self.vectors) - 1, cells, Task())
        self.pose(Task(), f"F: outputs {_listed(self.unsolved)} apart")

    def with_kept(self, leader: Assessment) -> Netlist:
        """One netlist: the outputs set aside from their vector, and the rest from the leader."""
        own, first = self.netlist(leader.individual.genome), self.space.first
        if self.colony.kept is None:
            return own
        kept = self.netlist(self.colony.kept)

        def moved(signal: int) -> int:
            return signal + len(kept.luts) * (signal >= first)

        luts = kept.luts + [Lut(tuple(map(moved, fanin)), table) for fanin, table in own.luts]
        drivers = [
            kept.drivers[output] if output in self.colony.solved else moved(own.drivers[output])
            for output in range(self.outputs)
        ]
        return Netlist(luts, drivers).pruned(first)


def _listed(outputs: Sequence[int]) -> str:
    return " ".join(map(str, sorted(outputs)))
