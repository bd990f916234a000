"""A turn: a short stretch of one search, which any thread or worker of a cluster can take."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from threading import Event
from time import monotonic
from typing import NamedTuple, Protocol

from hwgp.circuit.circuit import Circuit
from hwgp.search.run import Run
from hwgp.search.state import State
from hwgp.spec.kinds import Spec

_SHORTEST, _LONGEST = 0.4, 4.0  # Seconds.
_SEARCH_PER_SETUP = 8


class Order(NamedTuple):
    spec: Spec
    state: State
    jobs: int
    seconds: float
    """At most."""
    first: bool
    """Whether a circuit is wanted even if the search does not improve."""


class Turn(NamedTuple):
    state: State
    circuit: Circuit | None
    """Checked, and better than before."""


def take_turn(order: Order, halted: Callable[[], bool] = bool) -> Turn:
    run, start = Run(order.spec, order.state), monotonic()
    with closing(run.epochs(order.jobs)) as epochs:
        for state in epochs:
            searched = state.seconds - order.state.seconds
            setup = monotonic() - start - searched
            enough = min(max(_SHORTEST, _SEARCH_PER_SETUP * setup), _LONGEST, order.seconds)
            if searched >= enough or halted():
                break
    improved = order.first or run.state.history != order.state.history
    result = run.finish(interrupted=True) if improved and not run.state.shortfall else None
    return Turn(run.state, result.circuit if result else None)


class Workers(Protocol):
    def slots(self) -> int:
        """How many turns can run at once."""

    def submit(self, order: Order) -> Future[Turn]: ...

    def result(self, future: Future[Turn]) -> Turn: ...

    def halt(self) -> None:
        """Ask the turns under way to end soon."""

    def close(self) -> None: ...


class LocalWorkers:
    def __init__(self, jobs: int) -> None:
        self._jobs, self._pool, self._halted = jobs, ThreadPoolExecutor(jobs, "part"), Event()

    def slots(self) -> int:
        return self._jobs

    def submit(self, order: Order) -> Future[Turn]:
        return self._pool.submit(take_turn, order, self._halted.is_set)

    def result(self, future: Future[Turn]) -> Turn:
        return future.result()

    def halt(self) -> None:
        self._halted.set()

    def close(self) -> None:
        self._pool.shutdown(wait=False)
