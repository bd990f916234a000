"""The cells of one column: how a port's value is written in a table."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TypeAlias

import numpy as np

from hwgp.circuit.ports import Port
from hwgp.errors import InputError
from hwgp.spec.readers.listing import ANY, ONE, ZERO, Symbols, symbols

Cell: TypeAlias = str | int

_MEANING = {"0": ZERO, "1": ONE, "x": ANY, "-": ANY}
_PATTERN = re.compile(r"[01x-]+")
_DECIMAL = re.compile(r"-?[0-9]{1,99}")
_TRUTH = {"true": 1, "false": 0}


def read_column(port: Port, cells: Sequence[Cell], path: Path, lines: Sequence[int]) -> Symbols:
    """The symbols of the port's bits, least significant first."""
    numbering: dict[Cell, int] = {}
    numbers = np.array([numbering.setdefault(cell, len(numbering)) for cell in cells], np.intp)
    texts = [cell.strip().lower() if isinstance(cell, str) else cell for cell in numbering]
    decimal = _is_decimal(port, texts)
    patterns = []
    for text in texts:
        try:
            patterns.append(_pattern(port, text, decimal))
        except InputError as error:
            raise error.at(path, lines[int(np.argmax(numbers == len(patterns)))]) from None
    return symbols(patterns, _MEANING, port.width)[::-1, numbers]


def _is_decimal(port: Port, cells: Iterable[Cell]) -> bool | None:
    """Whether bare digits are decimal or binary, or None if the column does not show which."""
    digits = [cell for cell in cells if isinstance(cell, str) and _DECIMAL.fullmatch(cell)]
    if any(cell.strip("-01") or (port.signed and cell == "-1") for cell in digits):
        return True
    return False if all(len(cell) == port.width for cell in digits) else None


def _pattern(port: Port, cell: Cell, decimal: bool | None) -> str:
    """The cell as a character for each bit, most significant first."""
    if isinstance(cell, int):
        if cell not in port.values:
            advice = "" if port.is_bus else f" A bus needs its width, as in {port.name}[7:0]."
            raise InputError(port.too_wide(cell) + advice)
        return f"{cell % (1 << port.width):0{port.width}b}"
    if cell in ("x", "-"):
        return cell * port.width
    pattern = len(cell) == port.width and _PATTERN.fullmatch(cell)
    if _DECIMAL.fullmatch(cell) and not (pattern and decimal is False):
        padded = pattern and cell[0] == "0" and int(cell) > 1
        if padded or (decimal is None and port.is_bus and abs(int(cell)) > 1):
            raise InputError(
                f"{cell} under {port} could be binary or decimal; spreadsheets strip leading "
                f"zeros. Write all {port.width} binary digits in every cell, or use 0b or 0x."
            )
        return _pattern(port, int(cell), decimal)
    if pattern:
        return cell
    if cell in _TRUTH:
        return _pattern(port, _TRUTH[cell], decimal)
    if re.fullmatch(r"0x[0-9a-f]+|0b[01x-]+", cell):
        bits = (cell[2:] if cell[1] == "b" else f"{int(cell, 16):b}").lstrip("0")
        if len(bits) > port.width:
            raise InputError(port.too_wide(cell))
        return bits.rjust(port.width, "0")
    if not cell:
        raise InputError(f"the cell for {port.name} is empty. Write x for a don't-care.")
    raise InputError(
        f"{cell!r} is no value for {port}. Write a number, binary digits for every bit, or x for "
        "a don't-care."
    )
