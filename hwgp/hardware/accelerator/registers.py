"""The accelerator as its host sees it: limits, addresses, and the layout of what they hold."""

from struct import Struct
from typing import NamedTuple

from amaranth.lib import data

from hwgp.hardware.link.protocol import DEVICE

CELLS = 128
CASES = 64  # In a word. To settle from any state, the last says instead if a value is known.
COST_BITS = 24
LEAST_LOADS = 3  # The last cell's write is in the pipeline for so many clocks.

SETUP, RUN = DEVICE, DEVICE + 3
LANES, LANE_STRIDE, SEED, COST = 0x4000, 0x100, CELLS, CELLS
WORDS = 0x8000
MOST_LANES, MOST_WORDS = (WORDS - LANES) // LANE_STRIDE, 1 << 14

GENE = data.StructLayout({"table": 8, "a": 7, "b": 7})

SETUP_LAYOUT = data.StructLayout(
    {
        "inputs": 8,
        "outputs": 8,
        "cells": 8,
        "rate": 8,  # Of 256 cells, so many mutate.
        "settle": 16,
        "cycles": 16,
        "blocks": 16,
        "held": 1,  # One frame of a block's words stands for every cycle.
        "any_state": 1,
        "feedback": 1,
        "_": 13,
    }
)
MOST_CYCLES = (1 << 16) - 1


class Limits(NamedTuple):
    """What a bitstream reports of itself."""

    lanes: int
    words: int
    """For the cases."""
    hertz: int
    board: str
    cells: int = CELLS

    def packed(self) -> bytes:
        return _DETAILS.pack(self.lanes, self.words, self.hertz, self.board.encode(), self.cells)

    @classmethod
    def unpacked(cls, details: bytes) -> "Limits":
        lanes, words, hertz, board, cells = _DETAILS.unpack(details)
        return cls(lanes, words, hertz, board.rstrip(b"\0").decode(errors="replace"), cells)


_DETAILS = Struct("<HHI14sH")
