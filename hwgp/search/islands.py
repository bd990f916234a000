"""The island runner: epochs of fixed work, by a crew such as a pool of threads.

An island's epoch depends only on the state before it, the seed, and the numbers of the island and
the epoch. So it does not matter which thread runs it, or when.
"""

import time
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from functools import partial
from queue import SimpleQueue
from random import Random
from statistics import fmean
from typing import Generic, NamedTuple, Protocol, TypeVar

from hwgp.search.front import Front, merge
from hwgp.search.job import Job, Keeper, Method, Outcome
from hwgp.search.state import Census, Event, Improvement, State

J = TypeVar("J", bound=Job)
T = TypeVar("T")

# Work for each island. The first epochs are short, for a quick first result.
_FIRST_WORK, _FULL_WORK, _RAMP_EPOCHS = 2_000_000, 25_000_000, 8
_MOST_EVENTS, _CENSUSES = 5000, 128  # At least so many censuses are kept, evenly spaced.
_SNAPSHOTS, _LARGEST_SNAPSHOT = 24, 1000  # At most so many, of at most so many LUTs.


class Leg(NamedTuple):
    """One island's epoch."""

    island: object
    front: Front
    random: Random
    work: int


class Crew(Protocol):
    def advance(self, state: State) -> list[Outcome]:
        """Take every island through the next epoch."""

    def close(self) -> None:
        """Abandon the epoch under way."""


class Pool(Generic[J]):
    """Threads, each of which takes an idle workspace for a task."""

    def __init__(self, spaces: list[J]) -> None:
        self._spaces = spaces
        self._idle: SimpleQueue[J] = SimpleQueue()
        for space in spaces:
            self._idle.put(space)
        self._threads = ThreadPoolExecutor(len(spaces), "island")

    def map(self, tasks: Iterable[Callable[[J], T]]) -> list[T]:
        return list(self._threads.map(self._run, tasks))

    def _run(self, task: Callable[[J], T]) -> T:
        space = self._idle.get()
        try:
            return task(space)
        finally:
            self._idle.put(space)

    def close(self) -> None:
        for space in self._spaces:
            space.halt()
        self._threads.shutdown(cancel_futures=True)


class Threads:
    def __init__(self, method: Method, state: State, jobs: int) -> None:
        self._method = method
        count = min(jobs, len(state.islands), method.max_jobs)
        self._pool = Pool([method.workspace() for _ in range(count)])

    def advance(self, state: State) -> list[Outcome]:
        return self._pool.map(partial(self._advance, leg) for leg in legs(state))

    def _advance(self, leg: Leg, space: Job) -> Outcome:
        return self._method.advance(leg.island, leg.front, space, leg.random, leg.work)

    def close(self) -> None:
        self._pool.close()


def run_epochs(method: Keeper, state: State, crew: Crew) -> Generator[State, None, None]:
    """The state after each epoch. Closing the iterator closes the crew."""
    origin = time.perf_counter() - state.seconds
    with closing(crew):
        while not state.finished:
            outcomes = crew.advance(state)
            state = _after_epoch(method, state, outcomes, time.perf_counter() - origin)
            yield state


def legs(state: State) -> list[Leg]:
    work, islands = _work(state.epochs), enumerate(state.islands)
    return [Leg(island, state.front, dice(state, index), work) for index, island in islands]


def dice(state: State, island: int) -> Random:
    return Random(f"{state.settings.seed} {island} {state.epochs}")


def share_of_epoch(epoch: int) -> float:
    """How long this one is, beside a full one."""
    return _work(epoch) / _FULL_WORK


def _work(epoch: int) -> int:
    share = min(epoch, _RAMP_EPOCHS) ** 2 / _RAMP_EPOCHS**2
    return int(_FIRST_WORK + share * (_FULL_WORK - _FIRST_WORK))


def _counted(
    method: Keeper, state: State, outcomes: list[Outcome], seconds: float
) -> tuple[Census, ...]:
    def spread(values: list[int]) -> tuple[float, ...]:
        return (min(values), round(fmean(values), 2), max(values)) if values else ()

    epoch = state.epochs + 1
    stride = 1 << max((epoch // _CENSUSES).bit_length() - 1, 0)
    if epoch % stride:
        return state.censuses
    everyone = [one for outcome in outcomes for one in method.population(outcome.island)]
    right = spread([luts for luts, misses in everyone if not misses])
    census = Census(epoch, seconds, right, spread([misses for _, misses in everyone]))
    return (*(old for old in state.censuses if old.epoch % stride == 0), census)


def _after_epoch(method: Keeper, state: State, outcomes: list[Outcome], seconds: float) -> State:
    epoch, when = state.epochs + 1, round(seconds, 4)
    random = Random(f"{state.settings.seed} migration {epoch}")
    events = (
        Event(epoch, when, island, text)
        for island, outcome in enumerate(outcomes)
        for text in outcome.events
    )
    state = replace(
        state,
        islands=tuple(method.exchange([outcome.island for outcome in outcomes], random)),
        front=merge(state.front, *(outcome.front for outcome in outcomes)),
        events=(*state.events, *events)[-_MOST_EVENTS:],
        censuses=_counted(method, state, outcomes, when),
        epochs=epoch,
        moves=state.moves + sum(outcome.moves for outcome in outcomes),
        seconds=seconds,
    )
    best = state.best
    step = Improvement(epoch, when, method.size(best), best.depth, best.misses)
    if state.history and state.history[-1]._replace(epoch=epoch, seconds=when) == step:
        return state
    place = len(state.history)
    stride = 1 << (place // _SNAPSHOTS).bit_length()
    shots = (*state.snapshots, (place, best)) if best.luts <= _LARGEST_SNAPSHOT else state.snapshots
    kept = tuple(shot for shot in shots if shot[0] % stride == 0)
    return replace(state, history=(*state.history, step), snapshots=kept)
