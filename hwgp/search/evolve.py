"""A whole run: search, check, and write the folder."""

import time as clock
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from hwgp.circuit.align import align
from hwgp.circuit.circuit import Circuit
from hwgp.errors import InputError
from hwgp.files import PathLike
from hwgp.search.conclusion import conclude
from hwgp.search.folder import SPEC, RunFolder, starting_circuit
from hwgp.search.guided.island import Island
from hwgp.search.result import Interrupted, Phase, Progress, Result
from hwgp.search.settings import Limits, Settings, cores, require_whole
from hwgp.search.state import State
from hwgp.spec.readers import load_spec
from hwgp.spec.table import Table

_CHECKPOINT_SECONDS = 1.0


def evolve(
    spec: Table | PathLike,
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
    jobs: int | None = None,
    progress: Callable[[Progress], None] | None = None,
) -> Result:
    """Find the smallest circuit that meets `spec`, and check it.

    The options are those of `hwgp evolve`, with `start` for `--from`. Files are written only if
    `out` names a run folder. Ctrl-C raises `Interrupted`, once the best so far is saved.
    """
    table = spec if isinstance(spec, Table) else load_spec(spec)
    if start is not None:
        circuit = start if isinstance(start, Circuit) else starting_circuit(Path(start))
        start = align(circuit, table.inputs, table.outputs)
    options = {"seed": seed, "islands": islands, "lut_size": lut_size, "max_depth": max_depth}
    given: dict[str, Any] = {k: v for k, v in (options | {"start": start}).items() if v is not None}
    settings, limits = Settings(**given), Limits(time, epochs, stop_at)
    require_whole("jobs", jobs, 1)
    if resume and out is None:
        raise InputError("--resume needs the run's folder: pass -o DIR.")

    with ExitStack() as stack:
        folder = None if out is None else stack.enter_context(RunFolder(Path(out), table, resume))
        state = State(settings, (Island(),) * settings.islands)
        if folder and resume:
            state = folder.resumed()
            _require_unchanged(state.settings, given)
            if (folder.path / SPEC).exists():  # Its name and its formula's structure count too.
                table = load_spec(folder.path / SPEC)
        return _Run(table, state.limited(limits), folder, progress).complete(jobs or cores())


def _require_unchanged(settings: Settings, given: dict[str, Any]) -> None:
    for name, value in given.items():
        if replace(settings, **{name: value}) != settings:
            option = "from" if name == "start" else name.replace("_", "-")
            raise InputError(
                f"a resumed run keeps its own --{option}. To change it, start a new run --from "
                "this one."
            )


class _Run:
    def __init__(
        self,
        table: Table,
        state: State,
        folder: RunFolder | None,
        progress: Callable[[Progress], None] | None,
    ) -> None:
        self.table, self.state, self.folder, self.progress = table, state, folder, progress

    def complete(self, jobs: int) -> Result:
        try:
            if self.folder:
                self.folder.begin(self.state)
            self.search(jobs)
            self.report("checking")
            return self.finish(interrupted=False)
        except KeyboardInterrupt:
            result = self.finish(interrupted=True) if self.state.front else None
            raise Interrupted(result, self.folder.path if self.folder else None) from None

    def search(self, jobs: int) -> None:
        # Loading numba takes a while, so it waits until the options and the folder are accepted.
        from hwgp.search.guided.method import Guided
        from hwgp.search.islands import run_epochs

        method = Guided(self.table, self.state.settings)
        method.prepare(on_compile=lambda: self.report("compiling"))
        self.report("searching")
        saved = -_CHECKPOINT_SECONDS
        with closing(run_epochs(method, self.state, jobs)) as states:
            for self.state in states:
                if self.folder and clock.monotonic() - saved >= _CHECKPOINT_SECONDS:
                    self.folder.save(self.state)
                    saved = clock.monotonic()
                self.report("searching")

    def finish(self, interrupted: bool) -> Result:
        if self.folder:
            self.folder.save(self.state)
        path = self.folder.path if self.folder else None
        result = conclude(self.table, self.state, path, interrupted)
        if self.folder:
            self.folder.publish(result)
        return result

    def report(self, phase: Phase) -> None:
        state = self.state
        if self.progress:
            self.progress(Progress(phase, state.seconds, state.epochs, state.moves, state.history))
