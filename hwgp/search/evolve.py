"""A whole run: search, check, and write the folder."""

import time as clock
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from hwgp.circuit.align import align
from hwgp.circuit.circuit import Circuit
from hwgp.errors import BoardError, InputError
from hwgp.files import PathLike
from hwgp.search.conclusion import conclude
from hwgp.search.configuration import configure, require_for_accelerator, require_unchanged
from hwgp.search.folder import SPEC, RunFolder, best_circuit
from hwgp.search.islands import Crew, Threads, run_epochs
from hwgp.search.job import Method
from hwgp.search.result import Interrupted, Phase, Progress, Result
from hwgp.search.settings import Limits, cores, require_whole
from hwgp.search.state import State
from hwgp.search.study import study
from hwgp.search.subject import Subject, subject_of
from hwgp.spec.kinds import Spec, simplest
from hwgp.spec.readers import load_spec
from hwgp.spec.reference import Reference
from hwgp.spec.scheme import Scheme
from hwgp.spec.table import Table
from hwgp.spec.traces import Traces

if TYPE_CHECKING:
    from hwgp.hardware.accelerator.driver import Accelerator

_CHECKPOINT_SECONDS = 1.0


def evolve(
    spec: Spec | PathLike,
    *,
    out: PathLike | None = None,
    resume: bool = False,
    time: float | None = None,
    epochs: int | None = None,
    stop_at: int | None = None,
    seed: int | None = None,
    islands: int | None = None,
    lut_size: int | None = None,
    max_depth: int | None = None,
    start: Circuit | PathLike | None = None,
    fabric: str | None = None,
    settle: int | None = None,
    hold: int | None = None,
    cells: int | None = None,
    reset_each_case: bool = False,
    method: str | None = None,
    preset: str | None = None,
    scheme: Scheme | None = None,
    recover: bool = False,
    jobs: int | None = None,
    accelerator: str | None = None,
    progress: Callable[[Progress], None] | None = None,
) -> Result:
    """Find the smallest circuit that meets `spec`, and check it.

    The options are those of `hwgp evolve`, with `start` for `--from`. Files are written only if
    `out` names a run folder. Ctrl-C raises `Interrupted`, once the best so far is saved.
    """
    if not isinstance(spec, Spec):
        spec = load_spec(spec)
    if start is not None:
        circuit = start if isinstance(start, Circuit) else best_circuit(Path(start))
        start = align(circuit, spec.inputs, spec.outputs)
    options = dict(  # noqa: C408
        seed=seed, islands=islands, lut_size=lut_size, max_depth=max_depth, start=start,
        fabric=fabric, settle=settle, hold=hold, cells=cells, method=method, preset=preset,
        scheme=scheme, reset_each_case=reset_each_case or None, recover=recover or None,
    )  # fmt: skip
    given = {name: value for name, value in options.items() if value is not None}
    if accelerator is not None and not resume:
        given = {"fabric": "cellular", "method": "genetic"} | given
    settings, limits = None if resume else configure(spec, given), Limits(time, epochs, stop_at)
    require_whole("jobs", jobs, 1)
    if out is None and settings is None:
        raise InputError("--resume needs the run's folder: pass -o DIR.")

    with ExitStack() as stack:
        board = None
        if accelerator is not None:
            from hwgp.hardware.accelerator.driver import connect  # Few runs need the gateware.

            if settings:
                require_for_accelerator(settings)
            board = stack.enter_context(closing(connect(accelerator)))
            settings = settings and replace(settings, islands=islands or board.limits.lanes)
        folder = None if out is None else stack.enter_context(RunFolder(Path(out), spec, resume))
        if settings:
            state = State(settings, (None,) * settings.islands, (spec.timing, spec.scheme))
        elif folder:
            state = folder.resumed()
            require_unchanged(spec, given, state)
            if (folder.path / SPEC).exists():  # Its name and its formula's structure count too.
                spec = load_spec(folder.path / SPEC)
        if isinstance(spec, Reference):
            spec = spec.mapped(2 if state.settings.cellular else state.settings.lut_size)
        if isinstance(spec, Table):
            spec = replace(spec, timing=state.settings.timing, scheme=state.settings.scheme)
        if board:
            require_for_accelerator(state.settings)
            state = replace(state, accelerator=board.limits.board)
        return _Run(spec, state.limited(limits), folder, progress, board).complete(jobs or cores())


class _Run:
    def __init__(
        self,
        spec: Spec,
        state: State,
        folder: RunFolder | None,
        progress: Callable[[Progress], None] | None,
        board: "Accelerator | None",
    ) -> None:
        self.spec, self.state, self.folder, self.progress = spec, state, folder, progress
        self.board = board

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
        except BoardError as error:
            if not (self.folder and self.state.front):
                raise
            self.finish(interrupted=True)
            kept = f"The best circuit so far is in {self.folder.path}, and --resume goes on."
            raise BoardError(f"{error} {kept}") from None

    @cached_property
    def subject(self) -> Subject:
        return subject_of(self.spec, self.state.settings, self.state.model)

    def search(self, jobs: int) -> None:
        spec, settings = self.spec, self.state.settings
        on_compile = partial(self.report, "compiling")
        if isinstance(spec, Traces) and not settings.cellular and self.state.model is None:
            self.report("learning")
            self.state = replace(self.state, **study(spec, settings, jobs, on_compile)._asdict())
        method = self.subject.method()
        method.prepare(on_compile)
        self.report("searching")
        saved = -_CHECKPOINT_SECONDS
        with closing(run_epochs(method, self.state, self.crew(method, jobs))) as states:
            for self.state in states:
                if self.folder and clock.monotonic() - saved >= _CHECKPOINT_SECONDS:
                    self.folder.save(self.state)
                    saved = clock.monotonic()
                self.report("searching")

    def crew(self, method: Method, jobs: int) -> Crew:
        threads = Threads(method, self.state, jobs)
        if self.board is None:
            return threads
        from hwgp.search.genetic.lanes import Lanes

        spec, settings = simplest(self.spec), self.state.settings
        spec = replace(spec, timing=settings.timing) if isinstance(spec, Table) else spec
        return Lanes(self.board, threads, spec, settings)

    def finish(self, interrupted: bool) -> Result:
        if self.folder:
            self.folder.save(self.state)
        path = self.folder.path if self.folder else None
        result = conclude(self.spec, self.subject, self.state, path, interrupted)
        if self.folder:
            self.folder.publish(result)
        return result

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
