"""Cutting a mesh into windows: sets of LUTs that read few signals from outside."""

from collections import Counter
from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from hwgp.search.windows.mesh import Mesh

MOST_LUTS = 120
_MOST_READERS = 48  # Of one signal, that are looked at.
_FEWEST_LUTS = 3
_CLOSING = 0.7  # What a LUT that no longer is read from outside is worth, in leaves.


class Window(NamedTuple):
    leaves: tuple[int, ...]
    luts: tuple[int, ...]
    """Each after its fanins."""
    roots: tuple[int, ...]
    """The LUTs that are read from outside."""


def cut(mesh: Mesh, sizes: range, random: Random) -> Iterator[Window]:
    """Windows that share no LUT, each with a number of leaves from `sizes` at most."""
    free = set(mesh.luts)
    for seed in random.sample(list(mesh.luts), len(free)):
        if seed in free:
            window = _Growth(mesh, free, random).grown(seed, random.choice(sizes))
            if len(window.luts) >= _FEWEST_LUTS and len(window.roots) < len(window.luts):
                yield window


class _Growth:
    def __init__(self, mesh: Mesh, free: set[int], random: Random) -> None:
        self.mesh, self.free, self.random = mesh, free, random
        self.inside: set[int] = set()
        self.leaves: set[int] = set()
        self.known = {0}
        self.read_inside: Counter[int] = Counter()
        self.neighbours: dict[int, float] = {}  # Each with the noise that breaks its ties.

    def grown(self, seed: int, most_leaves: int) -> Window:
        lut: int | None = seed
        while lut is not None and len(self.inside) < MOST_LUTS:
            self.take(lut)
            lut = self.cheapest(most_leaves - len(self.leaves))
        mesh = self.mesh
        luts = sorted(self.inside, key=lambda signal: (mesh.levels[signal], signal))
        roots = (s for s in luts if s in mesh.exits or self.read_inside[s] < len(mesh.readers[s]))
        return Window(tuple(sorted(self.leaves)), tuple(luts), tuple(roots))

    def take(self, lut: int) -> None:
        self.free.remove(lut)
        self.inside.add(lut)
        self.leaves.discard(lut)
        self.neighbours.pop(lut, None)
        fanin = set(self.mesh.luts[lut].fanin)
        self.read_inside.update(fanin)
        fresh = fanin - self.known
        self.leaves |= fresh
        self.known |= fresh | {lut}
        near = [*fresh, *self.mesh.readers[lut][:_MOST_READERS]]
        for leaf in fresh:
            readers = self.mesh.readers[leaf]
            near += (r for r in readers[: 8 * _MOST_READERS] if self.unknown(r) < 2)
        for signal in near:
            if signal in self.free and signal not in self.neighbours:
                self.neighbours[signal] = self.random.random()

    def unknown(self, lut: int) -> int:
        fanin = self.mesh.luts[lut].fanin
        return len(fanin) - len(self.known.intersection(fanin))

    def cheapest(self, room: int) -> int | None:
        """The neighbour that adds the fewest leaves, and leaves the fewest LUTs read outside."""
        best, lowest = None, 99.0
        readers, read_inside = self.mesh.readers, self.read_inside
        for lut, noise in self.neighbours.items():
            added = self.unknown(lut) - (lut in self.leaves)
            if added <= 0:
                return lut
            if added <= room and added + noise - 3 * _CLOSING < lowest:
                closed = (read_inside[lut] == len(readers[lut]) > 0) + sum(
                    source in self.inside and read_inside[source] + 1 == len(readers[source])
                    for source in self.mesh.luts[lut].fanin
                )
                if (cost := added + noise - _CLOSING * closed) < lowest:
                    best, lowest = lut, cost
        return best
