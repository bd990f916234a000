"""The accelerator's lanes as the islands of a genetic run."""

from dataclasses import replace
from random import Random

import numpy as np

from hwgp.circuit.circuit import FIRST_INPUT
from hwgp.errors import InputError, OutageError
from hwgp.hardware.accelerator.cases import task_of
from hwgp.hardware.accelerator.driver import Accelerator, Founder, Gene, Survivor
from hwgp.search.fabric import arrange
from hwgp.search.front import Individual, merge
from hwgp.search.genetic.colony import Colony, Task
from hwgp.search.genetic.method import Genetic, usual_cells
from hwgp.search.genetic.strategies import PATIENCE
from hwgp.search.genome import unpack
from hwgp.search.islands import Crew, dice, share_of_epoch
from hwgp.search.job import Outcome
from hwgp.search.kernels.genetic.pool import COST, MISS, UNSCORED, Vector, link_of, with_link
from hwgp.search.state import State
from hwgp.spec.kinds import Cases, Spec, simplest
from hwgp.spec.table import Table

_SECONDS = 1.0  # Of a full epoch, on the board.
_MUTATIONS = 3  # In a child, on average.


class Lanes:
    """A crew. The board finds a vector with no misses, and then the `host` makes that smaller."""

    def __init__(self, board: Accelerator, spec: Spec, state: State, host: Crew) -> None:
        spec, settings = simplest(spec), state.settings
        if isinstance(spec, Table):
            spec = replace(spec, timing=settings.timing)
        assert isinstance(spec, Cases)
        self._board, self._host, self._method = board, host, Genetic(spec, settings)
        self._task, self._space = task_of(spec, board.limits), self._method.workspace()
        cases, most = self._space.cases, board.limits.cells
        self._length = settings.cells or min(usual_cells(cases), most)
        self._cells = self._length - cases.inputs
        if self._length > most:
            raise InputError(f"--cells {self._length} is more than the accelerator's {most}.")
        if settings.start and not self._fits(self._founder(Random(0))):
            raise InputError(
                f"the circuit of --from needs more than {self._length} cells. With --cells, the "
                f"accelerator has up to {most}."
            )

    def close(self) -> None:
        self._host.close()

    def advance(self, state: State) -> list[Outcome]:
        if state.front and not state.best.misses:
            return self._host.advance(state)
        islands, lanes = range(len(state.islands)), self._board.limits.lanes
        seconds = _SECONDS * share_of_epoch(state.epochs)
        generations = self._board.generations_in(seconds, self._task, self._length)
        feedback, outcomes = bool(self._space.record["feedback"]), []
        for first in islands[::lanes]:
            batch = islands[first : first + lanes]
            founders = [self._seated(state, index) for index in batch]
            survivors, made = self._board.evolve(
                self._task, founders, generations, _MUTATIONS, feedback
            )
            outcomes += [
                self._checked(survivor, state.islands[index], made)
                for survivor, index in zip(survivors, batch, strict=True)
            ]
        return self._migrated(state, outcomes)

    def _founder(self, random: Random) -> Individual:
        return self._space.assess(self._method.founders(self._space, random)[0]).individual

    def _fits(self, one: Individual) -> bool:
        netlist = unpack(one.genome, self._space.cases.outputs)
        return len(arrange(netlist, self._space.first, cellular=True)) <= self._cells

    def _laid_out(self, one: Individual, random: Random) -> Vector:
        """One that is too long, from a run that began on the host, gives way to a random vector."""
        space = self._space
        space.begin(random.getrandbits(64))
        if not self._fits(one):
            return np.asarray(space.drawn(1, self._cells, Task())[0])
        return space.laid_out(unpack(one.genome, space.cases.outputs), self._cells, random)

    def _seated(self, state: State, index: int) -> Founder:
        colony, random, space = state.islands[index], dice(state, index), self._space
        space.begin(random.getrandbits(64))
        if isinstance(colony, Colony) and colony.vectors is not None:
            vector = colony.vectors[0].copy()
        else:
            vector = self._method.founders(space, random)[0]
        if len(vector) != FIRST_INPUT + self._length:
            vector = self._laid_out(space.assess(vector).individual, random)
        genes = [
            Gene(cell & 0xFF, *((place + link_of(cell, pin)) % self._length for pin in range(2)))
            for place, cell in enumerate(vector[space.first :].tolist(), space.cases.inputs)
        ]
        return Founder(genes, random.randrange(1, 1 << 32))

    def _checked(self, survivor: Survivor, before: object, children: int) -> Outcome:
        """The board's word counts for nothing until the host has scored the vector too."""
        space = self._space
        vector = np.zeros(FIRST_INPUT + self._length, np.int64)
        for place, (table, a, b) in enumerate(survivor.genes, space.cases.inputs):
            vector[FIRST_INPUT + place] = with_link(with_link(table, 0, a - place), 1, b - place)
        found = space.assess(vector).individual
        if found.misses != survivor.misses:
            raise OutageError(
                f"the accelerator counts {survivor.misses:,} misses for a vector that has "
                f"{found.misses:,}. Program the board again, and check its power supply."
            )
        cost = found.misses * MISS or found.luts
        stuck = isinstance(before, Colony) and before.cost == cost
        idle = before.idle + children if isinstance(before, Colony) and stuck else 0
        return Outcome(_colony(vector, cost, idle), (found,), children)

    def _migrated(self, state: State, outcomes: list[Outcome]) -> list[Outcome]:
        """The best vector goes to lanes that are stuck behind it, or to all if it is perfect."""
        (*_, best) = merge(state.front, *(outcome.front for outcome in outcomes))
        patience = PATIENCE * self._cells * bool(best.misses)
        for index, outcome in enumerate(outcomes):
            if outcome.front[0].misses > best.misses and outcome.island.idle >= patience:
                vector = self._laid_out(best, dice(state, index))
                event = f"migration: a vector with {best.misses} misses"
                outcomes[index] = outcome._replace(island=_colony(vector, None, 0), events=[event])
        return outcomes


def _colony(vector: Vector, cost: int | None, idle: int) -> Colony:
    vectors = np.tile(vector, (2, 1))
    vectors[:, COST] = UNSCORED if cost is None else cost
    return Colony(vectors, cost=cost, idle=idle)
