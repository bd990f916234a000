"""A picture's spec, what a circuit draws, and how that came about."""

import io
from base64 import b64encode
from collections.abc import Sequence

import numpy as np
from PIL import Image

from hwgp.circuit.align import align
from hwgp.circuit.circuit import Circuit
from hwgp.circuit.ports import by_port
from hwgp.circuit.reference import evaluate
from hwgp.spec.planes import numbers
from hwgp.spec.table import Table

_FRAME_MILLISECONDS, _LAST_FRAME_MILLISECONDS = 250, 2000


def gallery(table: Table, circuit: Circuit, earlier: Sequence[Circuit]) -> dict[str, str]:
    """The source of each image, by its caption."""
    frames = [
        _drawn(table, evaluate(align(one, table.inputs, table.outputs), table.stimulus, table.rows))
        for one in (*earlier, circuit)
    ]
    images = {"Target": _source([_drawn(table, table.wanted)]), "Result": _source(frames[-1:])}
    if any(frame != frames[-1] for frame in frames):
        images["The best so far, as the search went on"] = _source(frames)
    return images


def _drawn(table: Table, planes: Sequence[int]) -> Image.Image:
    assert table.picture
    (width, height), shape = table.picture, [1 << port.width for port in table.inputs]
    channels = [
        (numbers(port, own, table.rows) * 255 / port.values[-1]).round().reshape(shape).T
        for port, own in by_port(table.outputs, planes)
    ]
    pixels = np.dstack(channels * (3 // len(channels)))[:height, :width]
    return Image.fromarray(pixels.astype(np.uint8))


def _source(frames: Sequence[Image.Image]) -> str:
    content = io.BytesIO()
    durations = [_FRAME_MILLISECONDS] * (len(frames) - 1) + [_LAST_FRAME_MILLISECONDS]
    frames[0].save(
        content, "PNG", save_all=len(frames) > 1, append_images=frames[1:], duration=durations
    )
    return f"data:image/png;base64,{b64encode(content.getvalue()).decode()}"
