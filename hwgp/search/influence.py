"""How much each input matters to each output, as far as can be told before any search.

Measures are indexed [output, input].
"""

from itertools import count

import numpy as np
from numpy.typing import NDArray

from hwgp.errors import InputError
from hwgp.search.kernels.blocks import ROWS, Words
from hwgp.search.settings import Settings

_SAMPLE = 4096


def least_depth(proofs: NDArray[np.int64], settings: Settings) -> int:
    """The levels that it takes to reach all the inputs of an output. A lower limit is refused."""
    inputs, limit = int(np.count_nonzero(proofs, axis=1).max()), settings.depth_limit
    fanin, option, parts = settings.lut_size, "--max-depth", f"LUT{settings.lut_size}s"
    if settings.cellular:  # Only the genetic method uses a cell's own state, its third input.
        fanin, option, parts = 2 if settings.method == "guided" else 3, "--settle", "cells"
    least = next(depth for depth in count() if fanin**depth >= inputs)
    if limit is not None and limit < least:
        raise InputError(
            f"{option} {limit} cannot work: an output depends on {inputs} inputs, and it takes "
            f"at least {least} levels of {parts} to reach them."
        )
    return least


def correlations(stimulus: Words, wanted: Words, cared: Words) -> NDArray[np.float64]:
    """For rows with few neighbours: how well the input, or its xor with another, predicts."""
    signs = 2 * _sample(stimulus) - 1
    partners = np.vstack([signs, np.ones_like(signs[0])])
    scores = np.zeros((len(wanted), len(stimulus)))
    for output, (values, care) in enumerate(zip(_sample(wanted), _sample(cared), strict=True)):
        rows = max(care.sum(), 1)
        # Whole numbers throughout, so that no machine rounds a sum differently from another.
        centred = (values * rows - (values * care).sum()) * care
        strongest = np.abs((signs * centred) @ partners.T).max(axis=1)
        significant = strongest**2 > 25 * (centred**2).sum()
        scores[output] = np.where(significant, strongest / rows**2, 0)
    return scores


def _sample(planes: Words) -> NDArray[np.float64]:
    octets = np.ascontiguousarray(planes[:, : _SAMPLE // ROWS]).view(np.uint8)
    return np.unpackbits(octets.reshape(len(planes), -1), axis=1).astype(np.float64)
