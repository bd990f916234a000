"""A picture: a pixel's column and row in, and its colour out."""

import io
import warnings
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from hwgp.circuit.circuit import MAX_ENUMERATED_INPUTS
from hwgp.circuit.ports import Port
from hwgp.errors import InputError
from hwgp.files import read_bytes
from hwgp.spec.planes import pack, planes_of
from hwgp.spec.table import Table, enumeration

_TOO_LARGE = f"Its x and y may take {MAX_ENUMERATED_INPUTS} bits in all, as at 1024×1024."  # noqa: RUF001


def read_png(path: Path) -> Table:
    pixels, brightest = _pixels(read_bytes(path))
    height, width, _ = pixels.shape
    inputs = Port("x", _bits(width) - 1), Port("y", _bits(height) - 1)
    padding = (0, (1 << inputs[0].width) - width), (0, (1 << inputs[1].width) - height), (0, 0)
    *channels, alpha = np.pad(pixels.swapaxes(0, 1), padding).reshape(-1, 4).T
    if not (visible := alpha > 0).any():
        raise InputError("every pixel of this picture is transparent.")
    grey = all(np.array_equal(channels[0][visible], other[visible]) for other in channels)
    outputs, wanted = [], []
    for name, levels in zip(["grey"] if grey else ["red", "green", "blue"], channels, strict=False):
        bits = _depth(np.unique(levels[visible]), brightest)
        outputs.append(Port(name, bits - 1))
        wanted += planes_of(_scaled(levels * visible, brightest, (1 << bits) - 1), bits)
    planes = enumeration(inputs), tuple(wanted), (pack(visible),) * len(wanted)
    return Table(
        path.stem, inputs, tuple(outputs), len(alpha), *planes, True, picture=(width, height)
    )


def _pixels(content: bytes) -> tuple[NDArray[np.int64], int]:
    """Red, green, blue and alpha by row and column; and the highest level."""
    try:
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(io.BytesIO(content), formats=["PNG"])
        if sum(map(_bits, image.size)) > MAX_ENUMERATED_INPUTS:
            raise Image.DecompressionBombError
        if image.mode.startswith("I"):  # Pillow's own conversion would clip 16 bits of grey.
            grey = np.array(image, np.int64)
            return np.dstack([grey, grey, grey, grey != image.info.get("transparency")]), 65535
        return np.array(image.convert("RGBA"), np.int64), 255
    except Image.DecompressionBombError:
        raise InputError(f"this picture is too large. {_TOO_LARGE}") from None
    except (OSError, SyntaxError, ValueError):
        raise InputError("this is not a PNG picture, or it is damaged. Save it again.") from None


def _bits(size: int) -> int:
    return max(size - 1, 1).bit_length()


def _scaled(levels: NDArray[np.int64], old: int, new: int) -> NDArray[np.int64]:
    return (2 * levels * new + old) // (2 * old)


def _depth(levels: NDArray[np.int64], brightest: int) -> int:
    """The fewest bits that give these levels exactly."""
    return next(
        bits
        for bits in range(1, 17)
        for most in [(1 << bits) - 1]
        if np.array_equal(_scaled(_scaled(levels, brightest, most), most, brightest), levels)
    )
