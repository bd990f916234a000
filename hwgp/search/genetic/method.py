"""The genetic method, as the island runner sees it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from random import Random

import numpy as np

from hwgp.circuit.builder import tidy
from hwgp.circuit.vector import MAX_CELLS, is_vector
from hwgp.errors import InputError
from hwgp.search.fabric import cells_of, gates, without_registers
from hwgp.search.front import Front, Individual, merge
from hwgp.search.genetic.colony import Colony, Task
from hwgp.search.genetic.strategies import Epoch
from hwgp.search.genetic.workspace import Frames, Workspace
from hwgp.search.genome import Netlist
from hwgp.search.influence import least_depth
from hwgp.search.job import TOTAL_MEMORY, Outcome
from hwgp.search.kernels.compiler import watching_compiler
from hwgp.search.kernels.genetic.engine import UNBOUNDED
from hwgp.search.kernels.genetic.pool import CASES, COST, MISS, Population
from hwgp.search.settings import Settings
from hwgp.spec.kinds import Cases
from hwgp.spec.planes import flips
from hwgp.spec.table import Table

_CELLS = 64
_MIXING_PERIODS = 207, 353  # GenAlg's islands mix at every multiple of either, in generations.
_GENERATIONS = 10  # In an epoch of GenAlg.
_MOST_GENES = 20_000_000


def usual_cells(cases: Frames) -> int:
    return max(_CELLS, cases.inputs + 4 * cases.outputs)


class Genetic:
    def __init__(self, spec: Cases, settings: Settings) -> None:
        if isinstance(spec, Table):
            least_depth(flips(spec), settings)
        self._settings, self._cases = settings, Frames(spec)
        cases, scheme = self._cases, settings.scheme
        self._genalg = scheme is not None and scheme.selection == "thesis"
        # Long vectors would memorise traces, so those begin short. Strategy E adds cells.
        usual = usual_cells(cases)
        if not cases.held and not self._genalg:
            usual = cases.inputs + 2 * cases.outputs
        self._cells = (settings.cells or usual) - cases.inputs
        self._start = self._starting_netlist()
        self.max_jobs = max(1, TOTAL_MEMORY // (cases.words.nbytes + CASES * cases.words[0].nbytes))
        if (
            scheme
            and scheme.population * max(scheme.decimation, settings.islands) * self._cells
            > _MOST_GENES
        ):
            raise InputError(f"the populations would hold more than {_MOST_GENES:,} cells in all.")

    def _starting_netlist(self) -> Netlist | None:
        settings, start = self._settings, self._settings.start
        if start is None:
            return None
        if settings.cellular and is_vector(start):
            return cells_of(start)
        netlist = gates(
            tidy(without_registers(start), 2 if settings.cellular else settings.lut_size)
        )
        if len(netlist.luts) + self._cases.inputs + self._cases.outputs > MAX_CELLS:
            raise InputError(f"the circuit of --from needs more than {MAX_CELLS:,} cells.")
        return netlist

    def workspace(self) -> Workspace:
        return Workspace(self._cases, self._settings)

    def prepare(self, on_compile: Callable[[], None]) -> None:
        space = self.workspace()
        space.halt()
        with watching_compiler(on_compile):
            vectors = space.drawn(1, self._cells, Task())
            space.assess(vectors[0])
            if self._genalg:
                space.generations(vectors, 0)

    def population(self, colony: Colony, /) -> Sequence[tuple[int, int]]:
        """While it works on a part of the spec, its costs say nothing of the whole."""
        if colony.vectors is None or colony.task != Task():
            return []
        costs = colony.vectors[:-1, COST].tolist()
        return [(cost % MISS, cost // MISS) for cost in costs if 0 <= cost < UNBOUNDED]

    def size(self, individual: Individual) -> int:
        return individual.luts

    def advance(
        self, colony: Colony | None, front: Front, space: Workspace, random: Random, work: int
    ) -> Outcome:
        space.begin(random.getrandbits(64))
        colony = colony or Colony()
        vectors = self.founders(space, random) if colony.vectors is None else colony.vectors.copy()
        if not self._genalg:
            return Epoch(colony, vectors, front, space, random).run(work)
        count = min(_GENERATIONS, *(-colony.generation % p or p for p in _MIXING_PERIODS))
        best, births = space.generations(vectors, count)
        colony = Colony(vectors, generation=colony.generation + count)
        return Outcome(colony, merge(front, [space.assess(best).individual]), births)

    def founders(self, space: Workspace, random: Random) -> Population:
        size = space.scheme.population
        if self._start:
            return np.tile(space.laid_out(self._start, self._cells, random), (size + 1, 1))
        crowd = space.drawn(size * space.scheme.decimation, self._cells, Task())
        survivors = np.argsort(crowd[:-1, COST], kind="stable")[:size]
        return crowd[[*survivors, -1]]

    def exchange(self, colonies: Sequence[Colony], random: Random) -> Sequence[Colony]:
        """GenAlg's islands shuffle all their vectors together. Others learn only from the front."""
        if not self._genalg or all(colonies[0].generation % p for p in _MIXING_PERIODS):
            return colonies
        everyone = np.concatenate([c.vectors[:-1] for c in colonies if c.vectors is not None])
        shuffled = everyone[random.sample(range(len(everyone)), len(everyone))]
        return [
            replace(colony, vectors=np.vstack([share, share[:1]]))
            for colony, share in zip(colonies, np.split(shuffled, len(colonies)), strict=True)
        ]
