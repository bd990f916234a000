"""A run that evolves a controller for a world."""

import math
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path
from time import monotonic
from typing import NamedTuple

from hwgp.circuit.circuit import Circuit
from hwgp.errors import InputError
from hwgp.files import PathLike, digest
from hwgp.search.folder import RunFolder
from hwgp.search.front import merge
from hwgp.search.genetic.control import Control, score_of
from hwgp.search.islands import Threads, run_epochs
from hwgp.search.run import CHECKPOINT_SECONDS
from hwgp.search.settings import Limits, Settings, cores, require_whole
from hwgp.search.state import State
from hwgp.spec.world import World

_FRESH_CASES = 64


class Trained(NamedTuple):
    circuit: Circuit
    score: float
    """The mean over the world's cases, in the reference simulator."""
    fresh_score: float
    """Over 64 further cases, which the search did not see."""
    history: tuple[tuple[float, float], ...]
    """The seconds and the score of each improvement."""
    epochs: int


def evolve_controller(
    world: World,
    *,
    out: PathLike | None = None,
    resume: bool = False,
    time: float | None = None,
    epochs: int | None = None,
    seed: int = 0,
    islands: int = Settings.islands,
    lut_size: int = 3,
    jobs: int | None = None,
    progress: Callable[[float, float], None] | None = None,
) -> Trained:
    """Find the circuit with the best score. The options are those of `evolve`.

    `progress` gets the seconds and the best score after each epoch. An exception of the world's,
    or Ctrl-C, passes through once the run is saved.
    """
    require_whole("jobs", jobs, 1)
    settings, limits = Settings(seed, islands, lut_size, method="genetic"), Limits(time, epochs)
    if resume and out is None:
        raise InputError("resume needs the run's folder: pass out.")
    shape = [world.name, [*world.sensors.items()], [*world.actions.items()], world.registers]
    with ExitStack() as stack:
        folder = None
        if out is not None:
            folder = stack.enter_context(RunFolder(Path(out), digest({"world": shape}), resume))
        state = State(settings, (None,) * islands, (None, None))
        state = (folder.resumed() if folder and resume else state).limited(limits)
        method, saved = Control(world, state.settings.lut_size), -math.inf
        try:
            method.prepare(lambda: None)
            state = replace(state, front=merge(map(method.rescored, state.front)))  # It may differ.
            with closing(
                run_epochs(method, state, Threads(method, state, jobs or cores()))
            ) as states:
                for state in states:
                    if folder and monotonic() - saved >= CHECKPOINT_SECONDS:
                        folder.save(state)
                        saved = monotonic()
                    if progress:
                        progress(state.seconds, score_of(state.best.misses))
        except BaseException as error:
            if folder and state.front:
                folder.save(state)
                folder.publish_circuit(method.realise(state.best))
                error.add_note(f"The run so far is in {folder.path}, and resume=True goes on.")
            raise
        circuit = method.realise(state.best)
        if folder:
            folder.save(state)
            folder.publish_circuit(circuit)
    score, claimed = world.score(circuit), score_of(state.best.misses)
    if not math.isclose(score, claimed, rel_tol=1e-9, abs_tol=2e-6):
        raise InputError(
            f"{world.name} scored one controller {claimed:g} and then {score:g}. All its chance "
            "must come from the dice, and all its memory must be in the state."
        )
    fresh = world.score(circuit, range(world.cases, world.cases + _FRESH_CASES))
    history = tuple((step.seconds, score_of(step.misses)) for step in state.history)
    return Trained(circuit, score, fresh, history, state.epochs)
