"""Random numbers, from the field `random` of a kernel's record."""

from typing import Any

import numpy as np

from hwgp.search.kernels.compiler import inline, wide

_MULTIPLIER, _INCREMENT = np.uint64(6364136223846793005), np.uint64(1442695040888963407)
_HALF = np.uint64(32)


@inline
def below(record: Any, bound: int) -> int:
    """A random number in `range(bound)`, from the top of a linear congruential generator."""
    record.random = record.random * _MULTIPLIER + _INCREMENT
    return wide(record.random >> _HALF) * bound >> 32


@inline
def chance(record: Any, probability: float) -> bool:
    return below(record, 1 << 30) < probability * (1 << 30)
