"""The island runner: epochs of fixed work, on a pool of threads.

An island's epoch depends only on the state before it, the seed, and the numbers of the island and
the epoch. So it does not matter which thread runs it, or when.
"""

import time
from collections.abc import Generator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from queue import SimpleQueue
from random import Random

from hwgp.search.front import merge
from hwgp.search.guided.epoch import Outcome
from hwgp.search.guided.method import Guided
from hwgp.search.guided.workspace import Workspace
from hwgp.search.state import Improvement, State

# Work for each island. The first epochs are short, for a quick first result.
_FIRST_WORK, _FULL_WORK, _RAMP_EPOCHS = 2_000_000, 25_000_000, 8


def run_epochs(method: Guided, state: State, jobs: int) -> Generator[State, None, None]:
    """Yield the state after each epoch. Closing the iterator abandons the epoch under way."""
    spaces = [method.workspace() for _ in range(min(jobs, len(state.islands), method.max_jobs))]
    idle: SimpleQueue[Workspace] = SimpleQueue()
    for space in spaces:
        idle.put(space)

    def advance(before: State, index: int) -> Outcome:
        random = Random(f"{before.settings.seed} {index} {before.epochs}")
        space = idle.get()
        try:
            return method.advance(
                before.islands[index], before.front, space, random, _work(before.epochs)
            )
        finally:
            idle.put(space)

    origin = time.perf_counter() - state.seconds
    pool = ThreadPoolExecutor(len(spaces), "island")
    try:
        while not state.finished:
            futures = [pool.submit(advance, state, index) for index in range(len(state.islands))]
            outcomes = [future.result() for future in futures]
            state = _after_epoch(state, outcomes, time.perf_counter() - origin)
            yield state
    finally:
        for space in spaces:
            space.halt()
        pool.shutdown(cancel_futures=True)


def _work(epoch: int) -> int:
    share = min(epoch, _RAMP_EPOCHS) ** 2 / _RAMP_EPOCHS**2
    return int(_FIRST_WORK + share * (_FULL_WORK - _FIRST_WORK))


def _after_epoch(state: State, outcomes: list[Outcome], seconds: float) -> State:
    state = replace(
        state,
        islands=tuple(outcome.island for outcome in outcomes),
        front=merge(state.front, *(outcome.front for outcome in outcomes)),
        epochs=state.epochs + 1,
        moves=state.moves + sum(outcome.moves for outcome in outcomes),
        seconds=seconds,
    )
    luts, depth = state.best.luts, state.best.depth
    if state.history and (state.history[-1].luts, state.history[-1].depth) == (luts, depth):
        return state
    step = Improvement(state.epochs, round(seconds, 4), luts, depth)
    return replace(state, history=(*state.history, step))
