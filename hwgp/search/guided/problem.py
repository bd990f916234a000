"""A table as the kernels want it, and what can be told of its inputs before any search."""

from collections.abc import Sequence
from itertools import count

import numpy as np
from numpy.typing import NDArray

from hwgp.circuit.circuit import FIRST_INPUT
from hwgp.search.kernels.blocks import ROWS, WORDS, Words
from hwgp.search.kernels.network import MAX_SIGNALS
from hwgp.spec.planes import unpack
from hwgp.spec.table import MAX_ENUMERATED_INPUTS, Table, significance

_MEMORY = 360 << 20  # Bytes for the signals of one job.
_SAMPLE = 4096


class Problem:
    """The rows that matter, in blocks. Rows that are held out or free are not here at all."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.inputs, self.outputs = len(table.stimulus), len(table.wanted)
        self.first_lut = FIRST_INPUT + self.inputs
        self._rows = np.flatnonzero(unpack(table.shown, table.rows))
        self.blocks = max(1, -(-len(self._rows) // ROWS))
        self.stimulus = self._in_blocks(table.stimulus)
        self.cared, self.wanted = self._in_blocks(table.cared), self._in_blocks(table.wanted)
        signal_bytes = 2 * self.blocks * ROWS // 8  # Each signal has a scratch row too.
        self.capacity = min(MAX_SIGNALS, _MEMORY // signal_bytes)
        self.memory = self.capacity * signal_bytes

        enumerated = self.inputs <= MAX_ENUMERATED_INPUTS
        self.flips = self._flips() if enumerated else np.zeros((self.outputs, self.inputs), int)
        """For each output and input, the pairs of rows that prove a dependence."""
        self.widest = int(np.count_nonzero(self.flips, axis=1).max())
        dense = enumerated and 8 * len(self._rows) >= table.rows
        self.influence = self.flips / table.rows if dense else self._correlations()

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

    def _flips(self) -> NDArray[np.int64]:
        table = self.table
        counts = np.zeros((self.outputs, self.inputs), np.int64)
        for output, (wanted, cared) in enumerate(zip(table.wanted, table.cared, strict=True)):
            cared &= table.shown
            for bit, place in enumerate(significance(table.inputs)):
                pairs = cared & cared << (1 << place) & table.stimulus[bit]
                counts[output, bit] = ((wanted ^ wanted << (1 << place)) & pairs).bit_count()
        return counts

    def _correlations(self) -> NDArray[np.float64]:
        """Where rows have few neighbours: how well an input, or its xor with another, predicts."""

        def bits(words: Words) -> NDArray[np.float32]:
            octets = np.ascontiguousarray(words[:, : _SAMPLE // ROWS]).view(np.uint8)
            return np.unpackbits(octets.reshape(len(words), -1), axis=1).astype(np.float32)

        signs = np.vstack([2 * bits(self.stimulus) - 1, np.ones_like(bits(self.stimulus[:1]))])
        scores = np.zeros((self.outputs, self.inputs))
        for output, (wanted, cared) in enumerate(
            zip(bits(self.wanted), bits(self.cared), strict=True)
        ):
            rows = max(cared.sum(), 1)
            centred = (wanted - (wanted * cared).sum() / rows) * cared
            noise = 5 * np.sqrt((centred**2).sum())
            strongest = np.abs((signs[:-1] * centred) @ signs.T).max(axis=1)
            scores[output] = np.where(strongest > noise, strongest / rows, 0)
        return scores

    def least_depth(self, lut_size: int) -> int:
        """No circuit is shallower: one of depth d reaches at most `lut_size` ** d inputs."""
        return next(depth for depth in count() if lut_size**depth >= self.widest)

    def too_large(self, luts: int) -> str:
        return (
            f"{self.table.name} is too large to search: no first circuit fits in {luts:,} LUTs, "
            f"the limit at {len(self._rows):,} rows. Give a formula, or --from a circuit; or split "
            "the outputs over several specs."
        )
