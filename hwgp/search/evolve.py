"""A whole run: search, check, and write the folder."""

from collections.abc import Callable, Mapping
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial
from pathlib import Path

from hwgp.circuit.align import align
from hwgp.circuit.circuit import Circuit
from hwgp.circuit.derivation import with_derivation
from hwgp.errors import InputError
from hwgp.files import PathLike
from hwgp.search.configuration import configure, require_for_accelerator, require_unchanged
from hwgp.search.folder import SPEC, RunFolder, best_circuit
from hwgp.search.islands import Crew
from hwgp.search.result import Progress, Result
from hwgp.search.run import Run
from hwgp.search.settings import MAX_ISLANDS, Limits, cores, require_whole
from hwgp.search.state import State
from hwgp.search.windows.start import begun
from hwgp.spec.bound import Bound
from hwgp.spec.file import fingerprint
from hwgp.spec.ideals import bounded
from hwgp.spec.kinds import Spec, is_large
from hwgp.spec.readers import load_spec
from hwgp.spec.reference import Reference
from hwgp.spec.scheme import Scheme
from hwgp.spec.table import Table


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
    max_error: str | Mapping[str, float] | None = None,
    jobs: int | None = None,
    accelerator: str | None = None,
    scheduler: str | None = None,
    progress: Callable[[Progress], None] | None = None,
) -> Result:
    """Find the smallest circuit that meets `spec`, and check it.

    The options are those of `hwgp evolve`, with `start` for `--from`. Files are written only if
    `out` names a run folder. Ctrl-C raises `Interrupted`, once the best so far is saved.
    """
    if not isinstance(spec, Spec):
        spec = load_spec(spec)
    if max_error is not None:
        spec = bounded(spec, Bound.of(max_error))
    if start is not None:
        circuit = start if isinstance(start, Circuit) else best_circuit(Path(start))
        if is_large(spec) and not isinstance(start, Circuit):
            circuit = with_derivation(circuit, Path(start))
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
    if accelerator is not None and scheduler is not None:
        raise InputError("--accelerator and --scheduler each say where the islands run. Pass one.")
    if scheduler is not None and is_large(spec):
        raise InputError("a large design is evolved on one machine. Leave out --scheduler.")
    if out is None and settings is None:
        raise InputError("--resume needs the run's folder: pass -o DIR.")

    with ExitStack() as stack:
        board = None
        hire: Callable[[Spec, State, Crew], Crew] | None = None
        if (
            accelerator is not None
        ):  # Few runs need the gateware or Dask, and both are slow to load.
            from hwgp.hardware.accelerator.driver import connect
            from hwgp.search.genetic.lanes import Lanes

            if settings:
                require_for_accelerator(settings)
            board = stack.enter_context(closing(connect(accelerator)))
            hire, width = partial(Lanes, board), board.limits.lanes
        elif scheduler is not None:
            from hwgp.search.cluster import Cluster

            cluster = stack.enter_context(closing(Cluster(scheduler)))
            hire, width = cluster.crew, min(max(cluster.slots(), 2), MAX_ISLANDS)
        if settings and hire and islands is None and preset is None:
            settings = replace(settings, islands=width)
        folder = None
        if out is not None:
            folder = stack.enter_context(RunFolder(Path(out), fingerprint(spec), resume))
        if settings:
            state = State(settings, (None,) * settings.islands, (spec.timing, spec.scheme))
        elif folder:
            state = folder.resumed()
            require_unchanged(spec, given, state)
            if (folder.path / SPEC).exists():  # Its name and its formula's structure count too.
                spec = load_spec(folder.path / SPEC)
        if is_large(spec) and not state.model:
            spec, state = begun(spec, state)
        elif isinstance(spec, Reference) and not spec.large:
            spec = spec.mapped(2 if state.settings.cellular else state.settings.lut_size)
        if isinstance(spec, Table):
            spec = replace(spec, timing=state.settings.timing, scheme=state.settings.scheme)
        if board:
            require_for_accelerator(state.settings)
        return Run(
            spec,
            state.limited(limits),
            folder,
            progress,
            hire,
            board.limits.board if board else None,
        ).complete(jobs or cores())
