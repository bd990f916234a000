"""Islands and turns on a Dask cluster. Its workers need the same version of hwgp."""

import threading
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from functools import partial
from pkgutil import resolve_name
from typing import Any, NamedTuple
from uuid import uuid4

from hwgp.circuit.circuit import Circuit
from hwgp.errors import InputError, OutageError
from hwgp.search.islands import Crew, Leg, legs
from hwgp.search.job import Outcome
from hwgp.search.settings import Settings
from hwgp.search.state import State
from hwgp.search.subject import subject_of
from hwgp.search.turns import Order, Turn, take_turn
from hwgp.spec.kinds import Spec
from hwgp.tools import from_extra

_SECONDS_TO_CONNECT, _SECONDS_TO_LOOK, _SECONDS_FOR_A_WORKER = 5, 5, 20
_VERSION = "hwgp:__version__"
_station = threading.local()


class _Brief(NamedTuple):
    """All that a worker needs to set up a run's method."""

    run: str
    spec: Spec
    settings: Settings
    model: Circuit | None


class Cluster:
    def __init__(self, address: str) -> None:
        self._address, self._dask = address, from_extra("cluster", "distributed")
        try:
            self._client = self._dask.Client(
                address, timeout=_SECONDS_TO_CONNECT, set_as_default=False
            )
        except (OSError, ValueError):
            raise InputError(
                f"no Dask scheduler answers at {address}. Start one with dask scheduler, and give "
                "the address that it prints, such as tcp://HOST:8786."
            ) from None
        try:
            self._require_same_version()
        except BaseException:
            self.close()
            raise
        self._executor = self._client.get_executor(pure=False)

    def close(self) -> None:
        self._client.close()

    def slots(self) -> int:
        with self._guarded():
            if not self._client.nthreads():
                self._client.wait_for_workers(1, _SECONDS_FOR_A_WORKER)
            return max(sum(self._client.nthreads().values()), 1)

    def submit(self, order: Order) -> Future[Turn]:
        with self._guarded():
            future: Future[Turn] = self._executor.submit(
                _take_turn, _Parcel(order._replace(jobs=1))
            )
            return future

    def result(self, future: Future[Turn]) -> Turn:
        with self._guarded():
            return future.result()

    def halt(self) -> None:
        """A turn is short, and ends by itself."""

    def crew(self, spec: Spec, state: State, host: Crew) -> Crew:
        brief = _Brief(uuid4().hex, spec, state.settings, state.model)
        with self._guarded():
            return _Islands(self, self._client.submit(_Parcel.opened, _Parcel(brief), pure=False))

    def advance(self, brief: Any, work: list[Leg]) -> list[Outcome]:
        with self._guarded():
            futures = self._client.map(_advance, list(map(_Parcel, work)), brief=brief, pure=False)
            gather = partial(self._client.gather, futures, asynchronous=True)
            while True:
                try:
                    return list(self._client.sync(gather, callback_timeout=_SECONDS_TO_LOOK))
                except TimeoutError:
                    self.slots()  # With no workers left, the wait would never end.

    def _require_same_version(self) -> None:
        self.slots()
        ours = resolve_name(_VERSION)
        for worker, theirs in self._client.run(resolve_name, _VERSION, on_error="return").items():
            if theirs != ours:
                raise InputError(f"the worker at {worker} needs hwgp {ours}. Install that there.")

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        try:
            yield
        except TimeoutError:
            raise OutageError(
                f"the cluster at {self._address} has no workers. Start some: dask worker ADDRESS."
            ) from None
        except InputError:
            raise
        except Exception as error:  # Dask has no one error for a scheduler that has gone.
            raise OutageError(f"the cluster at {self._address} has failed: {error!r}.") from error


class _Islands(NamedTuple):
    cluster: Cluster
    brief: Any

    def advance(self, state: State) -> list[Outcome]:
        return self.cluster.advance(self.brief, legs(state))

    def close(self) -> None:
        self.brief.release()


class _Parcel:
    """Dask would search through a tuple for tasks and futures."""

    def __init__(self, content: Any) -> None:
        self._content = content

    def opened(self) -> Any:
        return self._content


def _take_turn(order: _Parcel) -> Turn:
    return take_turn(order.opened())


def _advance(leg: _Parcel, brief: _Brief) -> Outcome:
    if getattr(_station, "run", None) != brief.run:
        method = subject_of(brief.spec, brief.settings, brief.model).method()
        _station.run, _station.method, _station.space = brief.run, method, method.workspace()
    island, front, random, work = leg.opened()
    outcome: Outcome = _station.method.advance(island, front, _station.space, random, work)
    return outcome
