"""The genetic method for a world, where a score takes so long that breeding can be in Python."""

import math
from collections.abc import Callable, Sequence
from random import Random
from typing import NamedTuple, TypeAlias

import numpy as np

from hwgp.circuit.circuit import FIRST_INPUT, Circuit, ClockDomain, Lut, Register
from hwgp.circuit.ports import width
from hwgp.circuit.registers import sweep_registers
from hwgp.errors import InputError
from hwgp.search.front import Front, Genome, Individual, merge
from hwgp.search.genome import Netlist, individual, pack, unpack
from hwgp.search.job import Job, Outcome
from hwgp.search.kernels.rollout import compiled_rollout, is_compiled, rollout
from hwgp.spec.world import Floats, World, dice

# A colony is its vector, and the children since that last improved.
_Colony: TypeAlias = tuple[Genome, int]

_CELLS, _PATIENCE = 40, 1500
_AUDITION, _SECOND_CHANCE = 8, 0.15  # A child that is worse on one case in so many mostly ends.
_CEILING, _PRECISION, _LARGEST_SCORE = 1 << 61, 10**6, 1e12
_STEP_WORK, _PYTHON, _CHILD_WORK = 60, 100, 100_000
_RECORD = np.dtype([("random", np.uint64), ("work", np.int64), ("halt", np.int64)])


def score_of(misses: int) -> float:
    return (_CEILING - misses) / _PRECISION


class _Scored(NamedTuple):
    vector: Netlist
    live: Netlist
    scores: Floats


class Control:
    """Each island keeps one vector, takes any child that is no worse, and begins anew if stuck."""

    max_jobs = 1 << 16

    def __init__(self, world: World, lut_size: int) -> None:
        self._world, self._lut_size = world, lut_size
        self._shape = width(world.inputs), world.registers, width(world.outputs)
        self._first, self._sinks = FIRST_INPUT + sum(self._shape[:2]), sum(self._shape[1:])
        self._cells = max(_CELLS, 6 * self._sinks)
        self._dice = np.array([dice(case) for case in range(world.cases)])
        self._compiled = is_compiled(world.start, world.step)

    def prepare(self, on_compile: Callable[[], None]) -> None:
        """The kernel checks nothing, so a few cases are first played outside it."""
        random = Random(0)
        self._world.score(lambda _: random.getrandbits(self._shape[2]), range(4))
        self._scores(self._random(random), slice(1), self.workspace())

    def workspace(self) -> Job:
        return Job(_RECORD)

    def advance(
        self, colony: _Colony | None, front: Front, space: Job, random: Random, work: int
    ) -> Outcome:
        space.begin(0)
        vector, idle = (
            (unpack(colony[0], self._sinks), colony[1]) if colony else (self._random(random), 0)
        )
        parent, births = self._scored(vector, space), 0
        space.begin(0)
        while not space.halted and space.work < work:
            front = merge(front, [self._individual(parent)])
            births, idle = births + 1, idle + 1
            if idle > _PATIENCE:
                parent, idle = self._scored(self._random(random), space), 0
            elif child := self._challenger(parent, random, space):
                parent, idle = child, idle * int(child.scores.sum() <= parent.scores.sum())
        return Outcome(
            (pack(parent.vector), idle), merge(front, [self._individual(parent)]), births
        )

    def exchange(self, colonies: Sequence[_Colony], random: Random) -> Sequence[_Colony]:
        return colonies

    def population(self, colony: _Colony, /) -> Sequence[tuple[int, int]]:
        return []

    def size(self, one: Individual, /) -> int:
        return one.luts

    def rescored(self, one: Individual) -> Individual:
        return self._individual(self._scored(unpack(one.genome, self._sinks), self.workspace()))

    def realise(self, one: Individual) -> Circuit:
        world, (luts, sinks) = self._world, unpack(one.genome, self._sinks)
        outputs, domain = self._shape[2], ClockDomain.beside(world.inputs + world.outputs)
        registers = tuple(map(Register, sinks[outputs:]))
        logic = tuple(luts), tuple(sinks[:outputs]), registers
        return sweep_registers(Circuit(world.name, world.inputs, world.outputs, *logic, domain))

    def _cell(self, signal: int, random: Random) -> Lut:
        fanin = tuple(self._link(signal, random) for _ in range(self._lut_size))
        return Lut(fanin, random.getrandbits(1 << self._lut_size))

    def _link(self, signal: int, random: Random) -> int:
        """Often to a sensor, since deep random logic is mostly constant."""
        return random.randrange(FIRST_INPUT, self._first if random.random() < 0.5 else signal)

    def _random(self, random: Random) -> Netlist:
        signals = range(self._first, self._first + self._cells)
        return Netlist(
            [self._cell(s, random) for s in signals], random.choices(signals, k=self._sinks)
        )

    def _mutant(self, parent: _Scored, random: Random) -> tuple[Netlist, Netlist]:
        """Genes change until a live one has."""
        luts, sinks = list(parent.vector.luts), list(parent.vector.drivers)
        while True:
            for _ in range(3):
                place = random.randrange(len(luts) + len(sinks))
                if place >= len(luts):
                    sinks[place - len(luts)] = random.randrange(
                        FIRST_INPUT, self._first + len(luts)
                    )
                    continue
                (fanin, table), fresh = luts[place], self._cell(self._first + place, random)
                pin, flip = random.randrange(len(fanin)), 1 << random.randrange(1 << len(fanin))
                rewired = Lut((*fanin[:pin], fresh.fanin[pin], *fanin[pin + 1 :]), table)
                luts[place] = random.choice(
                    [rewired, Lut(fanin, table ^ flip), Lut(fanin, fresh.table)]
                )
            if (live := Netlist(luts, sinks).pruned(self._first)) != parent.live:
                return Netlist(luts, sinks), live

    def _challenger(self, parent: _Scored, random: Random, space: Job) -> _Scored | None:
        (vector, live), few = self._mutant(parent, random), len(self._dice) // _AUDITION
        first = self._scores(live, slice(few), space)
        if first.sum() < parent.scores[:few].sum() and random.random() > _SECOND_CHANCE:
            return None
        scores = np.concatenate([first, self._scores(live, slice(few, None), space)])
        return _Scored(vector, live, scores) if scores.sum() >= parent.scores.sum() else None

    def _scored(self, vector: Netlist, space: Job) -> _Scored:
        live = vector.pruned(self._first)
        return _Scored(vector, live, self._scores(live, slice(None), space))

    def _scores(self, live: Netlist, cases: slice, space: Job) -> Floats:
        world, chosen = self._world, self._dice[cases]
        rows = [[*(*fanin, 0, 0)[:4], table] for fanin, table in live.luts]
        logic, scores = (rows, live.drivers, [0] * (self._first + len(rows))), np.zeros(len(chosen))
        head = world.start, world.step, world.steps, chosen, np.zeros(world.size), self._shape
        if self._compiled:
            luts, *rest = (np.array(part, np.int64) for part in logic)
            taken = compiled_rollout(*head, luts.reshape(-1, 5), *rest, scores)
        else:
            taken = _PYTHON * rollout(*head, *logic, scores)
        space.spend(_CHILD_WORK + taken * (_STEP_WORK + 3 * len(rows)))
        if not np.all(np.abs(scores) < _LARGEST_SCORE):
            raise InputError(
                f"{world.name} gave a score that is not a number, or past {_LARGEST_SCORE:g}."
            )
        return scores

    def _individual(self, one: _Scored) -> Individual:
        misses = _CEILING - math.floor(one.scores.mean() * _PRECISION + 0.5)
        return individual(pack(one.live), len(one.live.luts), 1)._replace(misses=misses)
