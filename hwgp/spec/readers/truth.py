"""The `.truth` files of the IWLS contests: a line for each output, input value 0 last."""

import re
from pathlib import Path

import numpy as np

from hwgp.circuit.ports import Port
from hwgp.errors import InputError
from hwgp.files import read_lines, reading
from hwgp.spec.readers.listing import ANY, ONE, ZERO, Listing, symbols
from hwgp.spec.table import MAX_OUTPUTS, require_bits, require_enumerable


def read_truth(path: Path) -> Listing:
    texts: list[str] = []
    for number, line in enumerate(read_lines(path), 1):
        if text := line.strip():
            texts.append(text)
            with reading(path, number):
                _validate(text, len(texts[0]))
                require_bits(len(texts), "output", MAX_OUTPUTS)
    if not texts:
        raise InputError("this file is empty.")
    values = np.arange(len(texts[0]))[::-1]
    inputs = len(values).bit_length() - 1
    return Listing(
        path,
        inputs=(Port("x", inputs - 1),),
        outputs=(Port("y", len(texts) - 1),),
        conditions=np.array([(values >> bit & 1).astype(np.uint8) for bit in range(inputs)]),
        results=symbols(texts, {"0": ZERO, "1": ONE, "-": ANY}, len(values)).T,
        lines=range(len(values)),  # Never quoted: no two rows have the same inputs.
    )


def _validate(text: str, length: int) -> None:
    if stray := re.search(r"[^01-]", text):
        raise InputError(f"character {stray.start() + 1} is {stray[0]!r}, and must be 0, 1 or -.")
    if len(text) != length:
        raise InputError(f"this line has {len(text)} characters, but the first has {length}.")
    if length < 2 or length.bit_count() != 1:
        raise InputError(f"this line has {length} characters, and needs 2, 4, 8, 16 or so on.")
    require_enumerable(length.bit_length() - 1)
