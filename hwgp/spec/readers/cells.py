"""The cells of one column: how a port's value is written in a table.

Two spellings are ambiguous on their own. `10` is binary or decimal, and `0x1` is hexadecimal or a
bit pattern with a don't-care. The other cells of the column decide, or else it is refused.
"""

import re
from collections.abc import Sequence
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
_HEX = re.compile(r"0x[0-9a-f]+")
_TRUTH = {"true": 1, "false": 0}


def read_column(port: Port, cells: Sequence[Cell], path: Path, lines: Sequence[int]) -> Symbols:
    """The symbols of the port's bits, least significant first."""
    numbering: dict[Cell, int] = {}
    numbers = np.array([numbering.setdefault(cell, len(numbering)) for cell in cells], np.intp)
    distinct = [_plain(cell) if isinstance(cell, str) else cell for cell in numbering]
    notation = _Notation(port, [cell for cell in distinct if isinstance(cell, str)])
    patterns: list[str] = []
    try:
        for cell in distinct:
            patterns.append(notation.bits(cell) if isinstance(cell, str) else _bits(port, cell))
    except InputError as error:
        raise error.at(path, lines[int(np.argmax(numbers == len(patterns)))]) from None
    return symbols(patterns, _MEANING, port.width)[::-1, numbers]


def _plain(cell: str) -> str:
    return cell.strip().lower().removesuffix(".0")  # Data frames write whole numbers as 1.0.


def _bits(port: Port, value: int) -> str:
    if value not in port.values:
        advice = "" if port.is_bus else f" A bus needs its width, as in {port.name}[7:0]."
        raise InputError(port.too_wide(value) + advice)
    return f"{value % (1 << port.width):0{port.width}b}"


class _Notation:
    """The notations that a column is seen to use, from its cells that have only one reading."""

    def __init__(self, port: Port, cells: Sequence[str]) -> None:
        self.port, self.width = port, port.width
        digits = list(filter(_DECIMAL.fullmatch, cells))
        self.decimal = any(cell.strip("-01") or (port.signed and cell == "-1") for cell in digits)
        self.binary = not self.decimal and all(len(cell) == self.width for cell in digits)
        self.hex = any(_HEX.fullmatch(cell) and not self.is_pattern(cell) for cell in cells)
        self.patterns = any(self.is_pattern(cell) and not _HEX.fullmatch(cell) for cell in cells)

    def is_pattern(self, cell: str) -> bool:
        return len(cell) == self.width and _PATTERN.fullmatch(cell) is not None

    def bits(self, cell: str) -> str:
        """A character for each bit, most significant first."""
        if cell in ("x", "-"):
            return cell * self.width
        if cell in _TRUTH:
            return _bits(self.port, _TRUTH[cell])
        if _DECIMAL.fullmatch(cell):
            return self.digits(cell)
        if _HEX.fullmatch(cell):
            return self.hexadecimal(cell)
        if self.is_pattern(cell):
            return cell
        if cell.startswith("0b") and _PATTERN.fullmatch(cell[2:]):
            return self.padded(cell[2:], cell)
        if not cell:
            raise InputError(f"the cell for {self.port.name} is empty. Write x for a don't-care.")
        raise InputError(
            f"{cell!r} is no value for {self.port}. Write a number, binary digits for every bit, "
            "or x for a don't-care."
        )

    def digits(self, cell: str) -> str:
        if self.binary and self.is_pattern(cell):
            return cell
        looks_binary = self.is_pattern(cell) and cell[0] == "0"
        if self.width > 1 and abs(int(cell)) > 1 and (looks_binary or not self.decimal):
            raise InputError(
                f"{cell} under {self.port} could be binary or decimal; spreadsheets strip leading "
                f"zeros. Write all {self.width} binary digits in every cell, or use 0b or 0x."
            )
        return _bits(self.port, int(cell))

    def hexadecimal(self, cell: str) -> str:
        if self.is_pattern(cell) and self.hex == self.patterns:
            raise InputError(
                f"{cell} under {self.port} could be hexadecimal, or bits with a don't-care. "
                f"Write {int(cell, 16)} or 0b{cell}."
            )
        if self.is_pattern(cell) and self.patterns:
            return cell
        return self.padded(f"{int(cell, 16):b}", cell)

    def padded(self, bits: str, cell: str) -> str:
        if len(bits.lstrip("0")) > self.width:
            raise InputError(self.port.too_wide(cell))
        return bits.lstrip("0").rjust(self.width, "0")
