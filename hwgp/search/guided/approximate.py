"""The guided method within an error bound.

The kernels keep to an interval in each row, and to a number of wrong rows. For a mean error, each
walk gets intervals of a random width, and only what is then measured within the bound is kept.
"""

import math
from dataclasses import replace
from functools import lru_cache
from random import Random

import numpy as np
from numpy.typing import NDArray

from hwgp.search.front import Front, Genome, Individual
from hwgp.search.genome import individual
from hwgp.search.guided.epoch import Epoch
from hwgp.search.guided.island import Island, Life
from hwgp.search.guided.method import Guided
from hwgp.search.guided.problem import Problem
from hwgp.search.guided.walker import Walk
from hwgp.search.guided.workspace import Start, Workspace
from hwgp.search.job import Outcome
from hwgp.search.kernels.approximation import LAST, ROWS_PER_OUTPUT, SIGN, tolerant_walk
from hwgp.search.kernels.decomposition import Recipe
from hwgp.search.kernels.walk import Climate
from hwgp.spec.bound import NOISE
from hwgp.spec.ideals import ideals

_BOLDNESS, _INNER_SHARES = 0.5, (0.3, 0.5, 0.7, 0.85)
_RAMP = 60  # Moves for each LUT, over which a new life is given the whole tolerance.
_SPREADS = 1, 1.5, 2, 2.5, 3, 4, 6, 10  # An interval's half-width, against a mean error's limit.
_POWERS = 0, 0.5, 1  # For mre, the power of the ideal value that it follows.
_CACHED_BYTES = 32 << 20
_STILL = Climate(0, 0.0, 0, 0, moves=0)

_Floats = NDArray[np.float64]


class TolerantWorkspace(Workspace):
    kernel = staticmethod(tolerant_walk)

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem, ROWS_PER_OUTPUT * problem.outputs + 1)
        table, slots = problem.table, problem.slots
        assert table.bound
        self.bound, self._ports = table.bound, ideals(table)
        self._ends = np.cumsum([0, *(port.width for port in table.outputs)])
        self._cared = _flags(problem.cared)
        self._counted = [self._cared[bits].any(axis=0) for bits in self._spans()]
        self._ideals = [port.values[slots] for port in self._ports]
        self._nearest = self._numbers(_flags(problem.wanted))
        self._means = self.bound.limits.keys() - {"wce", "rate"}
        self._ends_of = lru_cache(_CACHED_BYTES // (2 * problem.wanted.nbytes) + 2)(self._interval)
        self.record["role"][self._ends[1:] - 1] = [
            SIGN if p.signed else LAST for p in table.outputs
        ]
        self.record["boldness"] = _BOLDNESS

    def tolerate(self, share: float, random: Random) -> None:
        """Allow the next walks this share of the bound."""
        rate, rows = self.bound.rate, self.problem.table.shown.bit_count()
        self.record["budget"] = -1 if rate is None else int(rate * rows * share + 1e-9)
        inner = share * random.choice(_INNER_SHARES) if rate is None else 0
        shape = (random.choice(_SPREADS), random.choice(_POWERS)) if self._means else (1, 1)
        ends = self.words[-(2 + ROWS_PER_OUTPUT) * self.problem.outputs : -2 * self.problem.outputs]
        ends[:] = np.vstack([self._ends_of(inner, *shape), self._ends_of(share, *shape)])
        self.spend(ends.size)

    def walk(self, start: Individual, climate: Climate) -> Walk:
        walk = super().walk(start, climate)
        if not self._means:
            return walk
        last = walk.last if self._within() else start
        return walk._replace(last=last, front=tuple(filter(self.accepts, walk.front)))

    def breed(
        self, base: Genome, recipe: Recipe, max_luts: int, trials: int = 1, until: int = 0
    ) -> Start | None:
        """A given circuit that is within the bound needs no mending."""
        luts = len(base) - self.problem.outputs
        if base is not self.problem.nothing and self.accepts(individual(base, luts, luts)):
            return Start(base, recipe, trials, self._effort)
        return super().breed(base, recipe, max_luts, trials, until)

    def accepts(self, one: Individual) -> bool:
        super().walk(one, _STILL)
        return self._within()

    @property
    def _effort(self) -> int:
        return 200_000 + 4 * self._cared.size

    def _spans(self) -> list[slice]:
        return list(map(slice, self._ends, self._ends[1:]))

    def _numbers(self, bits: NDArray[np.bool_]) -> list[_Floats]:
        found = []
        for ideal, span in zip(self._ports, self._spans(), strict=True):
            weights = 2.0 ** np.arange(ideal.port.width)
            weights[-1] *= -1 if ideal.port.signed else 1
            found.append(np.einsum("b,br->r", weights, bits[span] & self._cared[span]))
        return found

    def _interval(self, share: float, spread: float, power: float) -> NDArray[np.uint64]:
        """The planes of each port's lowest number in each row, and highest. A sign is inverted."""
        bound, sides = self.bound, (list[NDArray[np.bool_]](), list[NDArray[np.bool_]]())
        for (port, scale, _, _), values, nearest, counted in zip(
            self._ports, self._ideals, self._nearest, self._counted, strict=True
        ):
            typical = bound.mae, bound.mse and math.sqrt(bound.mse)
            reach = np.full(len(values), math.inf if bound.wce is None else bound.wce)
            reach = np.minimum(
                reach, min((spread * t for t in typical if t is not None), default=math.inf)
            )
            if bound.mre is not None and counted.any():
                size = np.maximum(np.abs(values), scale.step)
                shape = size**power / np.mean(size[counted] ** (power - 1))
                reach = np.minimum(reach, spread * bound.mre * shape)
            centre, reach = (
                (values - scale.offset) / scale.step,
                reach * share / scale.step if share else 0 * values,
            )
            reach = np.where(counted, reach * (1 + 1e-12), math.inf)
            centre = centre if share else nearest
            ends = (
                np.minimum(np.ceil(centre - reach), nearest),
                np.maximum(np.floor(centre + reach), nearest),
            )
            for side, end in zip(sides, ends, strict=True):
                codes = np.clip(end - port.values.start, 0, 2**port.width - 1).astype(np.int64)
                side += [codes >> place & 1 == 1 for place in range(port.width)]
        octets = np.packbits([*sides[0], *sides[1]], axis=1, bitorder="little")
        return octets.view(np.uint64).reshape(len(octets), self.problem.blocks, -1)

    def _within(self) -> bool:
        """Whether the network that the last walk left meets the bound."""
        self.spend(self._effort)
        found = self._numbers(_flags(self.words[self.record["driver"][: self.problem.outputs]]))
        wrong, totals = np.zeros(len(found[0]), np.bool_), []
        for (_, scale, _, _), own, values, nearest, counted in zip(
            self._ports, found, self._ideals, self._nearest, self._counted, strict=True
        ):
            wrong |= own != nearest
            errors = np.abs(scale.real(own) - values)[counted]
            errors[errors <= NOISE * scale.step] = 0
            if len(errors):
                relative = errors / np.maximum(np.abs(values[counted]), scale.step)
                means = {
                    "mae": errors.mean(),
                    "mse": np.square(errors).mean(),
                    "mre": relative.mean(),
                }
                totals.append(means | {"wce": errors.max()})
        totals.append({"rate": wrong.sum() / self.problem.table.shown.bit_count()})
        limits = self.bound.limits.items()
        return all(
            total.get(metric, 0) <= limit * (1 + 1e-12)
            for total in totals
            for metric, limit in limits
        )


def _flags(words: NDArray[np.uint64]) -> NDArray[np.bool_]:
    octets = np.ascontiguousarray(words).view(np.uint8).reshape(len(words), -1)
    return np.unpackbits(octets, axis=1, bitorder="little").view(np.bool_)


class _Epoch(Epoch):
    space: TolerantWorkspace

    def live(self, life: Life) -> None:
        """What costs the least accuracy should go first, so the tolerance opens by degrees."""
        progress = life.moves / (_RAMP * (life.best.luts + 10)) if life.kind == "explore" else 1
        steps = min(math.floor(16 * progress), 16)
        self.space.tolerate(2 ** (steps / 2 - 8), self.random)
        super().live(life if steps == 16 else replace(life, idle=0))

    def climate(self, life: Life) -> Climate:
        climate = super().climate(life)
        return climate._replace(moves=max(_RAMP * life.best.luts // 16, life.moves // 16, 200))


class Approximate(Guided):
    def __init__(self, problem: Problem) -> None:
        super().__init__(problem, cellular=False)

    def workspace(self) -> TolerantWorkspace:
        return TolerantWorkspace(self._problem)

    def advance(
        self, island: Island | None, front: Front, space: Workspace, random: Random, work: int
    ) -> Outcome:
        return _Epoch(island or Island(), front, space, random, work).run()
