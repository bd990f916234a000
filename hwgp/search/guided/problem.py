"""A table and a run's settings, as the kernels want them."""

from collections.abc import Sequence

import numpy as np

from hwgp.circuit.builder import tidy
from hwgp.circuit.circuit import FIRST_INPUT
from hwgp.errors import InputError
from hwgp.search.fabric import without_registers
from hwgp.search.genome import to_individual
from hwgp.search.influence import correlations, flips, least_depth
from hwgp.search.kernels.blocks import ROWS, Words, in_blocks
from hwgp.search.kernels.network import MAX_SIGNALS
from hwgp.search.settings import Settings
from hwgp.spec.planes import unpack
from hwgp.spec.table import MAX_ENUMERATED_INPUTS, Table

_MEMORY = 360 << 20  # Bytes for the signals of one job.


class Problem:
    """The rows that matter, in blocks. Rows that are held out or free are not here at all."""

    def __init__(self, table: Table, settings: Settings) -> None:
        self.table, self.max_depth = table, settings.depth_limit
        # A network of LUT2s that is no deeper than the settling time is a vector.
        self.lut_size = 2 if settings.cellular else settings.lut_size
        self.inputs, self.outputs = len(table.stimulus), len(table.wanted)
        self.first_lut = FIRST_INPUT + self.inputs
        proofs = flips(table)
        self.least_depth = least_depth(proofs, settings)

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
        starts = filter(None, (settings.start, table.structure))
        given = [tidy(without_registers(c), max(self.lut_size, 3)) for c in starts]
        self.bases = [
            to_individual(circuit).genome for circuit in given if circuit.size < self.room
        ]

    def _in_blocks(self, planes: Sequence[int]) -> Words:
        """Blocks come in a shuffled order, so that a few of them sample the whole table."""
        shuffle = np.argsort(np.arange(self.blocks) * 0.6180339887 % 1)
        return in_blocks(planes, self.table.rows, self._rows, self.blocks)[:, shuffle]

    def too_large(self) -> InputError:
        return InputError(
            f"{self.table.name} is too large to search: no first circuit fits in {self.room:,} "
            f"LUTs, the limit at {len(self._rows):,} rows. Give a formula, or --from a circuit; or "
            "split the outputs over several specs."
        )
