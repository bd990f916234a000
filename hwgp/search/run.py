"""One run, from its first epoch to its checked result."""

import math
import time
from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cached_property, partial

from hwgp.circuit.circuit import Circuit
from hwgp.errors import OutageError
from hwgp.search.conclusion import conclude, finalists
from hwgp.search.folder import RunFolder
from hwgp.search.islands import Crew, Threads, run_epochs
from hwgp.search.job import Keeper
from hwgp.search.result import Interrupted, Phase, Progress, Result
from hwgp.search.state import MIXED, State
from hwgp.search.study import study
from hwgp.search.subject import Subject, subject_of
from hwgp.spec.kinds import Spec, is_large
from hwgp.spec.traces import Traces

CHECKPOINT_SECONDS = 1.0
_SAVING = 0.05  # The share of the time that large checkpoints may take.


@dataclass
class Run:
    spec: Spec
    state: State
    folder: RunFolder | None = None
    progress: Callable[[Progress], None] | None = None
    hire: Callable[[Spec, State, Crew], Crew] | None = None
    """Gives a crew in place of the host's threads."""
    board: str | None = None

    def complete(self, jobs: int) -> Result:
        try:
            if self.folder:
                self.folder.begin(self.state, self.spec)
            self.search(jobs)
            self.report("checking")
            return self.finish(interrupted=False)
        except KeyboardInterrupt:
            result = self.finish(interrupted=True) if self.state.front else None
            raise Interrupted(result, self.folder.path if self.folder else None) from None
        except OutageError as error:
            if not (self.folder and self.state.front):
                raise
            self.finish(interrupted=True)
            kept = f"The best circuit so far is in {self.folder.path}, and --resume goes on."
            raise OutageError(f"{error} {kept}") from None

    @cached_property
    def subject(self) -> Subject:
        return subject_of(self.spec, self.state.settings, self.state.model)

    def search(self, jobs: int) -> None:
        due = -math.inf
        with closing(self.epochs(jobs)) as states:
            for state in states:
                if self.folder and (began := time.monotonic()) >= due:
                    self.folder.save(state)
                    due = began + max(CHECKPOINT_SECONDS, (time.monotonic() - began) / _SAVING)
                self.report("searching")

    def epochs(self, jobs: int) -> Generator[State, None, None]:
        spec, settings = self.spec, self.state.settings
        on_compile = partial(self.report, "compiling")
        if isinstance(spec, Traces) and not settings.cellular and self.state.model is None:
            self.report("learning")
            self.state = replace(self.state, **study(spec, settings, jobs, on_compile)._asdict())
        keeper, crew = self.staff(jobs, on_compile)
        self.report("searching")
        steady = not self.state.epochs or self.state.accelerator == self.board
        first = replace(self.state, accelerator=self.board if steady else MIXED)
        with closing(run_epochs(keeper, first, crew)) as states:
            for self.state in states:
                yield self.state

    def staff(self, jobs: int, on_compile: Callable[[], None]) -> tuple[Keeper, Crew]:
        if is_large(self.spec):
            from hwgp.search.windows.method import Windows  # It loads numba.

            windows = Windows(self.state, jobs, on_compile)
            return windows, windows
        method = self.subject.method()
        method.prepare(on_compile)
        threads = Threads(method, self.state, jobs)
        return method, self.hire(self.spec, self.state, threads) if self.hire else threads

    def finish(self, interrupted: bool) -> Result:
        if self.folder:
            self.folder.save(self.state)
        path = self.folder.path if self.folder else None
        result = conclude(self.spec, self.circuits(interrupted), self.state, path, interrupted)
        if self.folder:
            self.folder.publish(result)
        return result

    def circuits(self, interrupted: bool) -> list[Circuit]:
        if is_large(self.spec):
            return [self.state.patched()]
        return list(map(self.subject.realise, finalists(self.spec, self.state, interrupted)))

    def report(self, phase: Phase) -> None:
        state = self.state
        if self.progress:
            self.progress(
                Progress(
                    phase,
                    state.seconds,
                    state.epochs,
                    state.moves,
                    state.history,
                    state.settings.cellular,
                )
            )
