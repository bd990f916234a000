"""An epoch cuts the whole circuit into windows, evolves each, and puts them back.

All threads work on one circuit, so there are no islands: the first holds the derivation.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from random import Random

from hwgp.circuit.circuit import Derivation
from hwgp.circuit.derivation import Patch, step_of
from hwgp.search.front import Individual
from hwgp.search.genome import to_individual
from hwgp.search.islands import Pool, dice
from hwgp.search.job import Outcome
from hwgp.search.kernels.compiler import watching_compiler
from hwgp.search.state import Patchwork, State
from hwgp.search.windows.cutting import Window, cut
from hwgp.search.windows.mesh import Mesh
from hwgp.search.windows.workspace import Terms, Workspace

_LEAVES = range(8, 13)
# Moves for each LUT, times an effort that rises while an epoch gains less than this share.
_MOVES, _MOST_EFFORT, _POOR_GAIN = 120, 3.5, 0.004


class Windows:
    """Both the method and its crew."""

    def __init__(self, state: State, jobs: int, on_compile: Callable[[], None]) -> None:
        assert state.model
        self._start, self._settings = state.model, state.settings
        self._mesh = Mesh(Derivation(state.model, state.patchwork.steps))
        self._pool = Pool([Workspace(state.settings.lut_size) for _ in range(jobs)])
        with watching_compiler(on_compile):
            Workspace(state.settings.lut_size).load_kernel()

    def advance(self, state: State) -> list[Outcome]:
        mesh, random, work = self._mesh, dice(state, 0), state.patchwork
        patches, moves = list[Patch](), 0
        if state.front:  # The first epoch only gives the start, so that a run never lacks one.
            for patch, spent in self._pool.map(self._tasks(state, random)):
                patches += [patch] if patch else []
                moves += spent
        before = len(mesh.luts)
        for patch in patches:
            mesh.apply(patch)
        mesh.settle()
        steps = (*work.steps, step_of(patches))
        now, limit = to_individual(mesh.circuit()), self._settings.max_depth
        better = not state.front or now.rank(limit) < state.best.rank(limit)
        gain = (before - len(mesh.luts)) / max(before, 1)
        effort = min(max(work.effort * (1.1 if gain < _POOR_GAIN else 0.95), 1), _MOST_EFFORT)
        work = Patchwork(steps, len(steps) if better else work.best, effort)
        return [Outcome(work, (now,) * better, moves)]

    def _tasks(
        self, state: State, random: Random
    ) -> Iterator[Callable[[Workspace], tuple[Patch | None, int]]]:
        mesh, limit, effort = self._mesh, self._settings.max_depth, state.patchwork.effort
        # Without a limit, only a window that gains a LUT may make the circuit deeper.
        stretch = limit is None and random.random() < 0.5
        horizon = max(mesh.depth, limit or 0) + stretch * random.randint(2, 2 * mesh.depth + 8)
        times = mesh.schedule(horizon, random)
        latest = mesh.latest(horizon) if mesh.depth > (limit or mesh.depth) else {}
        critical = {signal for signal in latest if latest[signal] == mesh.levels[signal]}
        supports = mesh.supports() if self._start.registers else None
        for window in cut(mesh, _LEAVES, random):
            terms = Terms(
                [times[leaf] for leaf in window.leaves],
                [horizon - times[root] + (root in critical) for root in window.roots],
                horizon,
                _barred(window, supports) if supports else (),
                int(_MOVES * effort),
                drift=not stretch,
            )
            own = Random(random.getrandbits(64))
            yield partial(Workspace.improve, mesh=mesh, window=window, terms=terms, random=own)

    def close(self) -> None:
        self._pool.close()

    def exchange(self, islands: Sequence[object], random: Random, /) -> Sequence[object]:
        return islands

    def population(self, island: object, /) -> Sequence[tuple[int, int]]:
        return [(len(self._mesh.luts), 0)]

    def size(self, individual: Individual, /) -> int:
        return individual.luts


def _barred(window: Window, supports: dict[int, int]) -> list[int]:
    """No signal may gain a path from an input, lest an output glitch or close a loop."""
    return [
        sum(bool(supports[leaf] & ~supports[root]) << n for n, leaf in enumerate(window.leaves))
        for root in window.roots
    ]
