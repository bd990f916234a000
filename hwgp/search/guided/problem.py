"""A table and a run's settings, as the kernels want them."""

from collections.abc import Sequence
from itertools import count

import numpy as np

from hwgp.circuit.builder import tidy
from hwgp.circuit.circuit import FIRST_INPUT
from hwgp.errors import InputError
from hwgp.search.genome import to_individual
from hwgp.search.guided.influence import correlations, flips
from hwgp.search.kernels.blocks import ROWS, WORDS, Words
from hwgp.search.kernels.network import MAX_SIGNALS
from hwgp.search.settings import Settings
from hwgp.spec.planes import unpack
from hwgp.spec.table import MAX_ENUMERATED_INPUTS, Table

_MEMORY = 360 << 20  # Bytes for the signals of one job.


class Problem:
    """The rows that matter, in blocks. Rows that are held out or free are not here at all."""

    def __init__(self, table: Table, settings: Settings) -> None:
        self.table, self.lut_size, self.max_depth = table, settings.lut_size, settings.max_depth
        self.inputs, self.outputs = len(table.stimulus), len(table.wanted)
        self.first_lut = FIRST_INPUT + self.inputs
        proofs = flips(table)
        self.least_depth = self._least_depth(int(np.count_nonzero(proofs, axis=1).max()))

        self._rows = np.flatnonzero(unpack(table.shown, table.rows))
        self.blocks = max(1, -(-len(self._rows) // ROWS))
        if self.blocks > 8:  # Signals a power of two apart would all share a few lines of cache.
            self.blocks |= 1
        self.stimulus = self._in_blocks(table.stimulus)
        self.cared, self.wanted = self._in_blocks(table.cared), self._in_blocks(table.wanted)
        dense = self.inputs <= MAX_ENUMERATED_INPUTS and 8 * len(self._rows) >= table.rows
        self.influence = proofs if dense else correlations(self.stimulus, self.wanted, self.cared)

        signal_bytes = 2 * self.blocks * ROWS // 8  # Each signal has a scratch row too.
        self.capacity = min(MAX_SIGNALS, _MEMORY // signal_bytes)
        self.memory = self.capacity * signal_bytes
        # The most LUTs in a start. They are LUT3s, and each of those may take five LUT2s.
        self.room = (self.capacity - self.first_lut - 1) // (5 if self.lut_size == 2 else 1)

        self.nothing = np.zeros((self.outputs, 2), np.int64)
        given = [tidy(c, max(self.lut_size, 3)) for c in (settings.start, table.structure) if c]
        self.bases = [
            to_individual(circuit).genome for circuit in given if circuit.size < self.room
        ]

    def _in_blocks(self, planes: Sequence[int]) -> Words:
        """Blocks come in a shuffled order, so that a few of them sample the whole table."""
        octets = np.zeros((len(planes), self.blocks * ROWS // 8), np.uint8)
        for target, plane in zip(octets, planes, strict=True):
            flags = unpack(plane, self.table.rows)
            kept = flags if len(self._rows) == len(flags) else flags[self._rows]
            packed = np.packbits(kept, bitorder="little")
            target[: len(packed)] = packed
        shuffle = np.argsort(np.arange(self.blocks) * 0.6180339887 % 1)
        return octets.view(np.uint64).reshape(len(planes), self.blocks, WORDS)[:, shuffle]

    def _least_depth(self, inputs: int) -> int:
        """A circuit of depth d reaches at most `lut_size` ** d inputs."""
        least = next(depth for depth in count() if self.lut_size**depth >= inputs)
        if self.max_depth is not None and self.max_depth < least:
            raise InputError(
                f"--max-depth {self.max_depth} cannot work: an output of {self.table.name} depends "
                f"on {inputs} inputs, and LUT{self.lut_size}s need a depth of at least {least} to "
                "reach them."
            )
        return least

    def too_large(self) -> InputError:
        return InputError(
            f"{self.table.name} is too large to search: no first circuit fits in {self.room:,} "
            f"LUTs, the limit at {len(self._rows):,} rows. Give a formula, or --from a circuit; or "
            "split the outputs over several specs."
        )
