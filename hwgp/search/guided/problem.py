"""A table and a run's settings, as the kernels want them."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from hwgp.circuit.builder import tidy
from hwgp.circuit.circuit import FIRST_INPUT, Circuit
from hwgp.errors import NoRoomError
from hwgp.search.fabric import without_registers
from hwgp.search.genome import to_individual
from hwgp.search.influence import correlations, least_depth
from hwgp.search.kernels.blocks import ROWS, Words, in_blocks
from hwgp.search.kernels.network import MAX_SIGNALS
from hwgp.search.settings import Settings
from hwgp.spec.planes import flips, unpack
from hwgp.spec.table import Table

_MEMORY = 360 << 20  # Bytes for the signals of one job.


class Problem:
    """The rows that matter, in blocks. Rows that are held out or free are not here at all."""

    def __init__(
        self,
        table: Table,
        settings: Settings,
        barred: Sequence[int] = (),
        starts: Sequence[Circuit] | None = None,
        room: int | None = None,
    ) -> None:
        """`barred` gives, for the first outputs, the inputs that may have no path to them."""
        self.barred = barred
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
        # Blocks come in a shuffled order, so that a few of them sample the whole table.
        self._shuffle = np.argsort(np.arange(self.blocks) * 0.6180339887 % 1)
        self.stimulus = self._in_blocks(table.stimulus)
        self.cared, self.wanted = self._in_blocks(table.cared), self._in_blocks(table.wanted)
        dense = table.enumerated and 8 * len(self._rows) >= table.rows
        self.influence = proofs if dense else correlations(self.stimulus, self.wanted, self.cared)

        signal_bytes = 2 * self.blocks * ROWS // 8  # Each signal has a scratch row too.
        self.capacity = min(MAX_SIGNALS, _MEMORY // signal_bytes)
        self.memory = self.capacity * signal_bytes
        # The most LUTs in a start. They are LUT3s, and each of those may take five LUT2s.
        self.room = (self.capacity - self.first_lut - 1) // (5 if self.lut_size == 2 else 1)
        self.room = min(self.room, room or self.room)

        self.nothing = np.zeros((self.outputs, 2), np.int64)
        if starts is None:
            starts = [circuit for circuit in (settings.start, table.structure) if circuit]
        given = [tidy(without_registers(c), max(self.lut_size, 3)) for c in starts]
        self.bases = [
            to_individual(circuit).genome for circuit in given if circuit.size < self.room
        ]

    def _in_blocks(self, planes: Sequence[int]) -> Words:
        return in_blocks(planes, self.table.rows, self._rows, self.blocks)[:, self._shuffle]

    @cached_property
    def slots(self) -> NDArray[np.intp]:
        """The table's row at each place in the blocks, or -1 where they are padded."""
        padded = np.pad(self._rows, (0, self.blocks * ROWS - len(self._rows)), constant_values=-1)
        return padded.reshape(self.blocks, ROWS)[self._shuffle].ravel()

    def too_large(self) -> NoRoomError:
        return NoRoomError(
            f"{self.table.name} is too large to search: no first circuit fits in {self.room:,} "
            f"LUTs, the limit at {len(self._rows):,} rows. Give a formula, or --from a circuit; or "
            "use hwgp make, which splits several outputs over several searches."
        )
