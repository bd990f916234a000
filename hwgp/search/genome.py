"""Between circuits and the genomes that kernels read.

A genome is an array with a row (fanin, table) for each LUT, and then a row (signal, 0) for each
output. Signals are numbered as in a circuit. `fanin` packs up to four of them, 16 bits each, pin 0
lowest. Unused pins come last and read signal 0.
"""

import numpy as np

from hwgp.circuit.builder import tidy
from hwgp.circuit.circuit import MAX_LUT_SIZE, Circuit, Lut
from hwgp.search.front import Genome, Individual
from hwgp.spec.table import Table

PINS, PIN_BITS = MAX_LUT_SIZE, 16


def individual(genome: Genome, luts: int, depth: int) -> Individual:
    pins = np.ascontiguousarray(genome[:luts, 0]).view(np.uint16)
    return Individual(luts, depth, genome, int(np.count_nonzero(pins)))


def to_individual(circuit: Circuit) -> Individual:
    """The circuit must be tidy, so that no LUT reads a constant."""
    luts = [
        (sum(signal << PIN_BITS * index for index, signal in enumerate(fanin)), table)
        for fanin, table in circuit.luts
    ]
    genome = np.array(luts + [(driver, 0) for driver in circuit.drivers], np.int64)
    return individual(genome, circuit.size, circuit.depth)


def to_circuit(genome: Genome, table: Table, lut_size: int = MAX_LUT_SIZE) -> Circuit:
    """The genome as a tidy circuit."""
    outputs = len(table.wanted)
    pins = genome[:-outputs, :1] >> PIN_BITS * np.arange(PINS) & (1 << PIN_BITS) - 1
    luts = []
    for row, entries in zip(pins.tolist(), genome[:-outputs, 1].tolist(), strict=True):
        fanin = tuple(filter(None, row))
        luts.append(Lut(fanin, entries % (1 << (1 << len(fanin)))))
    drivers = tuple(genome[-outputs:, 0].tolist())
    return tidy(Circuit(table.name, table.inputs, table.outputs, tuple(luts), drivers), lut_size)
