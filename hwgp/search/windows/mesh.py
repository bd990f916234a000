"""A large circuit's logic, whose signals keep their numbers while patches change it."""

from collections import defaultdict
from dataclasses import replace
from random import Random

from hwgp.circuit.builder import WIRE, Builder, Literal, literals
from hwgp.circuit.circuit import FIRST_INPUT, Circuit, Derivation, Lut
from hwgp.circuit.derivation import Patch, patches_of


class Mesh:
    """After `settle`, `luts` holds the live LUTs in order, and no wire or inverter."""

    def __init__(self, derivation: Derivation) -> None:
        self.shell = start = derivation.start
        self.luts = dict(enumerate(start.luts, start.first_lut))
        self.sinks = literals(start.sinks)
        self._fresh = start.first_lut + start.size
        for patch in patches_of(derivation):
            self.apply(patch)
        self.settle()

    def apply(self, patch: Patch) -> None:
        signals = [0, 1, *patch.leaves, *range(self._fresh, self._fresh + len(patch.luts))]
        for fanin, table in patch.luts:
            self.luts[self._fresh] = Lut(tuple(signals[source] for source in fanin), table)
            self._fresh += 1
        for root, driver in zip(patch.roots, patch.drivers, strict=True):
            self.luts[root] = Lut((signals[driver],), WIRE)

    def settle(self) -> None:
        old, self.luts = self.luts, {}
        found = dict(enumerate(literals(range(self.shell.first_lut))))
        waiting = [sink >> 1 for sink in self.sinks]
        while waiting:
            if (signal := waiting[-1]) in found:
                waiting.pop()
            elif missing := [source for source in old[signal].fanin if source not in found]:
                waiting += missing
            else:
                found[signal] = self._keep(signal, old[signal], found)
        self.sinks = [found[sink >> 1] ^ sink & 1 for sink in self.sinks]
        self.readers: dict[int, list[int]] = defaultdict(list)
        self.levels = dict.fromkeys(range(self.shell.first_lut), 0)
        for signal, (fanin, _) in self.luts.items():
            self.levels[signal] = 1 + max(map(self.levels.__getitem__, fanin))
            for source in set(fanin):
                self.readers[source].append(signal)
        self.exits = {sink >> 1 for sink in self.sinks}
        self.depth = max(map(self.levels.__getitem__, self.exits))

    def _keep(self, signal: int, lut: Lut, found: dict[int, Literal]) -> Literal:
        pins, table = [found[source] for source in lut.fanin], lut.table
        if len(pins) < 2:
            low, high = table & 1, table >> len(pins) & 1
            return low if low == high else pins[0] ^ low
        if flips := sum((pin & 1) << index for index, pin in enumerate(pins)):
            table = sum((table >> (entry ^ flips) & 1) << entry for entry in range(1 << len(pins)))
        self.luts[signal] = Lut(tuple(pin >> 1 for pin in pins), table)
        return 2 * signal

    def circuit(self) -> Circuit:
        shell, builder = self.shell, Builder(self.shell.first_lut)
        values = dict(enumerate(literals(range(shell.first_lut))))
        for signal, (fanin, table) in self.luts.items():
            values[signal] = builder.lut(table, *map(values.__getitem__, fanin))
        sinks = [values[sink >> 1] ^ sink & 1 for sink in self.sinks]
        return replace(shell, **builder.logic(sinks, shell.registers))

    def latest(self, horizon: int) -> dict[int, int]:
        """The highest level that each LUT may have, if no path is to be longer than `horizon`."""
        latest: dict[int, int] = {}
        for signal in reversed(self.luts):
            latest[signal] = min((latest[r] - 1 for r in self.readers[signal]), default=horizon)
        return latest

    def schedule(self, horizon: int, random: Random) -> dict[int, int]:
        """A time for each signal, later than those of its fanins.

        Windows that keep to it cannot close a loop between them, or pass the horizon. The slack
        of a path goes to a random band of levels.
        """
        width = random.uniform(0.1, 1) * self.depth + 1
        first = random.uniform(-width / 4, self.depth - 3 * width / 4)
        times = dict(self.levels)
        for signal, latest in self.latest(horizon).items():
            share = min(max(int(64 * (times[signal] - first) / width), 0), 64)
            times[signal] += (latest - times[signal]) * share // 64
        return times

    def supports(self) -> dict[int, int]:
        """For each signal, the input bits that have a path to it, a bit for each."""
        masks = dict.fromkeys(range(self.shell.first_lut), 0)
        masks |= {signal: 1 << signal for signal in range(FIRST_INPUT, self.shell.first_register)}
        for signal, (fanin, _) in self.luts.items():
            masks[signal] = 0
            for source in fanin:
                masks[signal] |= masks[source]
        return masks
