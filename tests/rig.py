"""Entry points into the kernels' inner steps, and a network to try them on."""

import numpy as np

from hwgp.circuit.builder import tidy
from hwgp.circuit.ports import by_port
from hwgp.search.genome import to_individual
from hwgp.search.kernels import editing, network, resubstitution
from hwgp.search.kernels.blocks import ROWS, allocate, as_blocks
from hwgp.search.kernels.compiler import kernel
from hwgp.search.kernels.genetic import engine, variation
from hwgp.search.kernels.resubstitution import Goal

CAPACITY = 150


@kernel
def load(net, words, genome):
    network.load(net, as_blocks(words), genome)


@kernel
def care_set(net, words, position, row):
    height = editing.isolate(net, position)
    editing.observe(net, as_blocks(words), row)
    return height


@kernel
def census(net, words, want, care, fanin):
    resubstitution.attend(net, as_blocks(words), care)
    return resubstitution.census(net, as_blocks(words), Goal(want, care), fanin)


@kernel
def completions(net, words, want, care, keepers, mixed):
    return resubstitution.completions(net, as_blocks(words), Goal(want, care), keepers, mixed, 0)


@kernel
def solve(net, words, want, care, fanin):
    return resubstitution.solve(net, as_blocks(words), Goal(want, care), fanin)


@kernel
def select(pool, vectors, home):
    return engine.select(pool, vectors, home)


@kernel
def cross(pool, child, mate):
    variation.cross(pool, child, mate)


@kernel
def mutate(pool, child):
    variation.mutate(pool, child)


@kernel
def mutate_cell(pool, vector, signal, kind):
    variation.mutate_cell(pool, vector, signal, kind)


@kernel
def edit(pool, vector):
    variation.edit(pool, vector)


class Rig:
    """A tidy copy of a circuit, loaded on some cases."""

    def __init__(self, circuit, cases):
        self.circuit, self.rows = tidy(circuit), len(cases)
        self.outputs = len(circuit.drivers)
        self.words = allocate(2 * (CAPACITY + self.outputs), -(-self.rows // ROWS))
        self.net = net = np.zeros(1, network.NETWORK)[0]
        net["first_lut"], net["capacity"], net["outputs"] = (
            circuit.first_lut,
            CAPACITY,
            self.outputs,
        )
        self.words[1] = ~np.uint64(0)
        bits = [[bit for p in circuit.inputs for bit in p.bits(case[p.name])] for case in cases]
        for signal, values in enumerate(np.transpose(bits), 2):
            self[signal] = values
        load(net, self.words, to_individual(self.circuit).genome)

    def __getitem__(self, row):
        return np.unpackbits(self.words[row].view(np.uint8), count=self.rows, bitorder="little")

    def __setitem__(self, row, bits):
        padded = np.zeros(self.words[row].size * 64, np.uint8)
        padded[: self.rows] = bits
        self.words[row].flat = np.packbits(padded, bitorder="little").view(np.uint64)


def kernel_outputs(circuit, cases):
    rig = Rig(circuit, cases)
    rows = np.transpose([rig[driver] for driver in rig.circuit.drivers]).tolist()
    return [
        {port.name: port.value(bits) for port, bits in by_port(circuit.outputs, row)}
        for row in rows
    ]
