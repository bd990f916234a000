"""The memory that one job's genetic kernels work in, and the calls to them."""

from random import Random
from typing import NamedTuple

import numpy as np

from hwgp.circuit.circuit import FIRST_INPUT, Lut
from hwgp.circuit.ports import width
from hwgp.circuit.timing import MAX_CYCLES
from hwgp.circuit.vector import MAX_CELLS, link
from hwgp.search.fabric import arrange
from hwgp.search.front import Individual
from hwgp.search.genetic.colony import Task
from hwgp.search.genome import Netlist, individual, pack
from hwgp.search.job import Job
from hwgp.search.kernels.blocks import ROWS, Words, allocate, in_blocks
from hwgp.search.kernels.genetic import engine, genalg
from hwgp.search.kernels.genetic.pool import (
    CASES,
    COST,
    GENES,
    MISS,
    POOL,
    UNSCORED,
    Population,
    Vector,
    with_link,
)
from hwgp.search.kernels.luts import pin
from hwgp.search.settings import Settings
from hwgp.spec.kinds import Cases
from hwgp.spec.planes import unpack
from hwgp.spec.scheme import CROSSOVERS, MUTATIONS, SELECTIONS, Scheme
from hwgp.spec.table import Frame
from hwgp.spec.traces import Traces


class Assessment(NamedTuple):
    individual: Individual
    right: list[int]
    """The outputs that have no miss."""


class Frames:
    """A spec's frames as the kernels want them: one for a table, and one a cycle for traces."""

    def __init__(self, spec: Cases) -> None:
        frames = (
            spec.cycles
            if isinstance(spec, Traces)
            else [Frame(spec.stimulus, spec.wanted, spec.cared)]
        )
        rows = np.flatnonzero(unpack(spec.shown, spec.rows))
        self.rows, self.blocks = len(rows), max(1, -(-len(rows) // ROWS))
        self.inputs, self.outputs = width(spec.inputs), width(spec.outputs)
        self.held, self.frames = not isinstance(spec, Traces), len(frames)
        planes = [plane for frame in frames for side in frame for plane in side]
        self.words: Words = in_blocks(planes, spec.rows, rows, self.blocks)


class Workspace(Job):
    def __init__(self, cases: Frames, settings: Settings) -> None:
        super().__init__(POOL)
        self.cases, self.cellular, self.first = cases, settings.cellular, FIRST_INPUT + cases.inputs
        self.most_cells = (settings.cells or MAX_CELLS) - cases.inputs
        self.scheme = settings.scheme or Scheme()
        self._words = allocate(CASES + len(cases.words), cases.blocks)
        self._words[CASES:] = cases.words
        self._words[FIRST_INPUT : self.first] = cases.words[: cases.inputs]
        self._task = Task()
        pool, timing = self.record, settings.timing
        pool["cellular"], pool["first"], pool["outputs"] = self.cellular, self.first, cases.outputs
        pool["links"] = 2 if self.cellular else settings.lut_size
        pool["table_mask"] = 0xFF if self.cellular else (1 << (1 << settings.lut_size)) - 1
        pool["held"], pool["words"] = cases.held, -(-cases.rows // 64)
        pool["from_reset"] = not cases.held or bool(timing and timing.reset_each_case)
        self._settle = timing.settle if timing else cases.held * (settings.max_depth or MAX_CYCLES)
        pool["samples"] = timing.hold + 1 if timing else cases.frames
        self._describe(self.scheme)

    def _describe(self, scheme: Scheme) -> None:
        pool = self.record
        pool["selection"] = SELECTIONS.index(scheme.selection)
        pool["crossover"] = CROSSOVERS.index(scheme.crossover)
        pool["mutation_count"] = len(scheme.mutations)
        pool["mutations"][: len(scheme.mutations)] = [MUTATIONS.index(m) for m in scheme.mutations]
        for name in ("crossover_rate", "strength", "editing", "encapsulation"):
            pool[name] = getattr(scheme, name)
        feedback = float(not self.cases.held) if scheme.feedback is None else scheme.feedback
        pool["feedback"] = feedback if self.cellular else 0

    def _pose(self, task: Task, length: int) -> None:
        pool, cases = self.record, self.cases
        pool["end"], pool["settle"] = length, self._settle + task.extra_settle
        pool["active"][: cases.outputs] = task.outputs is None
        pool["active"][list(task.outputs or ())] = True
        if (task.case_share, task.case_seed) != (self._task.case_share, self._task.case_seed):
            draws = np.random.default_rng(task.case_seed).random(cases.blocks * ROWS)
            chosen = np.packbits(draws < task.case_share).view(np.uint64).reshape(cases.blocks, -1)
            frames = self._words[CASES:].reshape(cases.frames, -1, *chosen.shape)
            whole = cases.words.reshape(frames.shape)
            frames[:, -cases.outputs :] = whole[:, -cases.outputs :] & chosen
        self._task = task

    def drawn(self, size: int, cells: int, task: Task) -> Population:
        """A scored population of random vectors, with `cells` besides the inputs."""
        vectors = np.zeros((size + 1, self.first + cells), np.int64)
        vectors[:, COST] = engine.UNDRAWN
        self.reproduce(vectors, task, heat=0, work=0)
        return vectors

    def reproduce(
        self, vectors: Population, task: Task, heat: int, work: int, enough: int = 0
    ) -> int:
        """Breed in place until a cost is below `enough`, and return the number of children."""
        self._pose(task, vectors.shape[1])
        self.record["heat"], self.record["contestants"] = heat, max(4 - heat, 2)
        return engine.reproduce(self.record, self._words, vectors, work, enough)

    def generations(self, vectors: Population, count: int) -> tuple[Vector, int]:
        """Run GenAlg in place, and return the best vector seen and the number of children."""
        self._pose(Task(), vectors.shape[1])
        best = np.full_like(vectors[0], engine.UNBOUNDED)
        return best, genalg.generations(self.record, self._words, vectors, count, best)

    def assess(self, vector: Vector) -> Assessment:
        """The vector's live cells, and how it fares on the whole spec."""
        self._pose(Task(), len(vector))
        pool, outputs = self.record, self.cases.outputs
        misses = engine.assess(pool, self._words, vector) // MISS
        live = sorted(pool["live"][: pool["count"]].tolist())
        names = {signal: place for place, signal in enumerate(live, self.first)}
        luts = []
        for signal in live:
            fanin = [pin(int(pool["fanin"][signal]), index) for index in range(pool["links"])]
            table = int(vector[signal] & pool["table_mask"])
            luts.append(Lut(tuple(names.get(source, source) for source in fanin), table))
        drivers = [names[len(vector) - 1 - output] for output in range(outputs)]
        depth = 1 if self.cellular else int(pool["level"][live].max())
        self.spend(3000 * len(live))
        found = individual(pack(Netlist(luts, drivers)), len(live), depth)._replace(misses=misses)
        return Assessment(found, np.flatnonzero(pool["wrong"][:outputs] == 0).tolist())

    def laid_out(self, netlist: Netlist, cells: int, random: Random) -> Vector:
        """An unscored vector of at least `cells`, with random dead cells among the netlist's."""
        row = arrange(netlist, self.first, self.cellular, cells, random)
        vector: Vector = self.drawn(1, len(row), Task())[0] & GENES
        for signal, lut in enumerate(row, self.first):
            if lut:
                cell = vector[signal] & ~0xFFFF | lut.table & self.record["table_mask"]
                reach = (len(vector) if self.cellular else signal) - FIRST_INPUT
                for index, source in enumerate(lut.fanin):
                    if source:
                        cell = with_link(cell, index, link(signal, source, reach))
                vector[signal] = cell
        vector[COST] = UNSCORED
        self.spend(3000 * len(row))
        return vector
