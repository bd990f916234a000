"""The planner: it deals out short turns of search to the parts that need them most."""

import math
import time
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, replace
from typing import NamedTuple

from hwgp.circuit.circuit import Circuit
from hwgp.errors import InputError, NoRoomError, OutageError
from hwgp.search.settings import Limits
from hwgp.search.state import State
from hwgp.search.turns import Order, Turn, Workers
from hwgp.spec.kinds import Spec
from hwgp.spec.reference import Reference
from hwgp.spec.traces import Traces
from hwgp.system.goal import Goal, worded_as_keys
from hwgp.system.library import Library
from hwgp.system.splitting import halves, merged

_SECONDS_TO_REST = 2


class PartProgress(NamedTuple):
    name: str
    luts: int | None
    """None until it has a circuit."""
    seconds: float
    done: bool


@dataclass(eq=False)
class Task:
    goal: Goal
    priority: int
    circuit: Circuit | None
    due: bool
    """Until its search stops improving. After that it gets only spare time."""
    spec: Spec | None = None
    state: State | None = None
    evolved: bool = False
    halves: Sequence["Task"] = ()
    fits: bool = True
    """In the memory of one search."""
    seconds: float = 0.0
    """Of search in this run."""
    idle: float = 0.0
    """Of those, since it last improved."""

    @property
    def progress(self) -> PartProgress:
        luts = self.circuit.size if self.circuit else None
        return PartProgress(self.goal.name, luts, self.seconds, not self.due)


class Planner:
    def __init__(
        self, library: Library, workers: Workers, progress: Callable[[PartProgress], None]
    ) -> None:
        self._library, self._workers, self._progress = library, workers, progress
        self._tasks: dict[tuple[str, int], Task] = {}
        self._running: dict[Future[Turn], Task] = {}

    def task(self, goal: Goal, priority: int = 0) -> Task:
        if (goal.key, goal.ballot) not in self._tasks:
            circuit = self._library.best(goal)
            due = circuit is None or self._library.is_due(goal)
            self._tasks[goal.key, goal.ballot] = Task(goal, priority, circuit, due)
        return self._tasks[goal.key, goal.ballot]

    def complete(self, tasks: Sequence[Task], deadline: float = math.inf) -> None:
        """Work until `tasks` are done. Past the deadline, one with no circuit gets one turn."""

        def due(task: Task) -> bool:
            hurried = time.monotonic() >= deadline and bool(task.circuit or task.seconds)
            return task.due and not hurried

        while any(map(due, tasks)):
            for task in self._tasks.values():
                if task.halves and not any(map(due, task.halves)):
                    self._merge(task)
            ready = [task for task in self._tasks.values() if due(task) and not task.halves]
            self._step(sorted(ready, key=lambda t: (t.priority, bool(t.circuit), t.idle)), deadline)

    def improve(self, deadline: float) -> None:
        """Larger circuits, and those that improved lately, get more of the time."""
        while time.monotonic() < deadline and (
            tasks := [t for t in self._tasks.values() if t.circuit and t.circuit.size and t.fits]
        ):
            self._step(sorted(tasks, key=self._staleness), deadline)

    def rest(self) -> None:
        """End the turns under way, and keep what they found."""
        self._workers.halt()
        for future in wait(self._running, _SECONDS_TO_REST).done:
            if not future.cancelled() and not future.exception():
                self._keep(self._running[future], future.result())
        self._running.clear()

    @staticmethod
    def _staleness(task: Task) -> float:
        assert task.circuit
        history = task.state.history if task.state else ()
        idle = task.state.seconds - history[-1].seconds if task.state and history else 0
        return idle / task.circuit.size

    def _step(self, ranked: Sequence[Task], deadline: float) -> None:
        slots, busy = self._workers.slots(), set(self._running.values())
        chosen = [task for task in ranked if task not in busy][: max(slots - len(busy), 0)]
        for task in chosen:
            spec, state = self._prepared(task)
            jobs, seconds = max(slots // len(ranked), 1), deadline - time.monotonic()
            future = self._workers.submit(Order(spec, state, jobs, seconds, task.circuit is None))
            self._running[future] = task
        for future in wait(self._running, 1, FIRST_COMPLETED).done:
            task = self._running.pop(future)
            try:
                self._keep(task, self._workers.result(future))
            except NoRoomError:
                if task.circuit:
                    task.due = task.fits = False
                elif goals := halves(task.goal):
                    task.halves = [self.task(goal, task.priority) for goal in goals]
                else:
                    raise
            except InputError as error:
                if isinstance(error, OutageError) or not task.goal.path:
                    raise
                with worded_as_keys():
                    raise error.at(task.goal.path) from None

    def _merge(self, task: Task) -> None:
        """The search for the whole then begins from the two together."""
        circuits = [half.goal.dressed(half.circuit) for half in task.halves if half.circuit]
        task.due, task.halves, task.state = len(circuits) == len(task.halves), (), None
        if task.due:
            self._library.add(task.goal, merged(task.goal, circuits))
            task.circuit, task.evolved = self._library.best(task.goal), True

    def _prepared(self, task: Task) -> tuple[Spec, State]:
        goal = task.goal
        if task.spec is None or task.state is None:
            if task.due:
                self._progress(task.progress)
            task.spec, task.state = goal.table or goal.spec, self._library.search(goal)
            if isinstance(goal.spec, Reference):
                design = goal.spec.mapped(
                    2 if goal.constraints.settle else goal.constraints.lut_size
                )
                task.spec = replace(goal.table, structure=design.mapping) if goal.table else design
            if task.state is None:
                settings = goal.settings(self._start(task))
                task.state = State(settings, (None,) * settings.islands, (None, None))
        return task.spec, task.state.limited(Limits())

    def _start(self, task: Task) -> Circuit | None:
        table = task.goal.table
        if task.circuit or not table:
            return None if isinstance(task.goal.spec, Traces) else task.circuit
        # An older circuit may have seen the rows that are now held out.
        return None if table.hidden else self._library.forebear(task.goal)

    def _keep(self, task: Task, turn: Turn) -> None:
        seconds = turn.state.seconds - (task.state.seconds if task.state else 0)
        was_due = task.due
        task.state, task.due = turn.state, task.due and not turn.state.finished
        task.seconds, task.idle = task.seconds + seconds, (task.idle + seconds) * (not turn.circuit)
        with self._library.transaction():
            if turn.circuit:
                self._library.add(task.goal, turn.circuit)
            self._library.keep_search(task.goal, turn.state, task.due)
        if turn.circuit:
            task.circuit, task.evolved = self._library.best(task.goal), True
        if was_due or turn.circuit:
            self._progress(task.progress)
