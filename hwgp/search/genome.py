"""Between circuits and the genomes that kernels read.

A genome is an array with a row (fanin, table) for each LUT, and then a row (signal, 0) for each
output. Signals are numbered as in a circuit. `fanin` packs up to four of them, 16 bits each, pin 0
lowest. Unused pins read signal 0; in the guided search they come last.
"""

from typing import NamedTuple

import numpy as np

from hwgp.circuit.builder import tidy
from hwgp.circuit.circuit import MAX_LUT_SIZE, Circuit, Lut
from hwgp.circuit.ports import width
from hwgp.search.front import Genome, Individual
from hwgp.spec.kinds import Cases

PINS, PIN_BITS = MAX_LUT_SIZE, 16


class Netlist(NamedTuple):
    """A genome unpacked. Unlike a circuit's, its tables may have entries for unused pins."""

    luts: list[Lut]
    drivers: list[int]

    def pruned(self, first: int) -> "Netlist":
        """Without the LUTs that no output depends on. `first` is the first LUT's signal."""
        live: set[int] = set()
        waiting = list(self.drivers)
        while waiting:
            if (signal := waiting.pop()) >= first and signal not in live:
                live.add(signal)
                waiting += self.luts[signal - first].fanin
        names = {signal: name for name, signal in enumerate(sorted(live), first)}
        luts = (self.luts[signal - first] for signal in names)
        return Netlist(
            [Lut(tuple(names.get(s, s) for s in fanin), table) for fanin, table in luts],
            [names.get(driver, driver) for driver in self.drivers],
        )


def individual(genome: Genome, luts: int, depth: int) -> Individual:
    pins = np.ascontiguousarray(genome[:luts, 0]).view(np.uint16)
    return Individual(luts, depth, genome, int(np.count_nonzero(pins)))


def pack(netlist: Netlist) -> Genome:
    luts = [
        (sum(signal << PIN_BITS * index for index, signal in enumerate(fanin)), table)
        for fanin, table in netlist.luts
    ]
    return np.array(luts + [(driver, 0) for driver in netlist.drivers], np.int64)


def unpack(genome: Genome, outputs: int) -> Netlist:
    pins = genome[:-outputs, :1] >> PIN_BITS * np.arange(PINS) & (1 << PIN_BITS) - 1
    luts = []
    for fanin, table in zip(pins.tolist(), genome[:-outputs, 1].tolist(), strict=True):
        while fanin and not fanin[-1]:
            fanin.pop()
        luts.append(Lut(tuple(fanin), table))
    return Netlist(luts, genome[-outputs:, 0].tolist())


def to_individual(circuit: Circuit) -> Individual:
    """The circuit must be tidy, so that no LUT reads a constant."""
    genome = pack(Netlist(list(circuit.luts), list(circuit.sinks)))
    return individual(genome, circuit.size, circuit.depth)


def to_circuit(genome: Genome, spec: Cases, lut_size: int = MAX_LUT_SIZE) -> Circuit:
    """The genome as a tidy circuit without registers."""
    luts, drivers = unpack(genome, width(spec.outputs))
    exact = tuple(Lut(fanin, table % (1 << (1 << len(fanin)))) for fanin, table in luts)
    return tidy(Circuit(spec.name, spec.inputs, spec.outputs, exact, tuple(drivers)), lut_size)
