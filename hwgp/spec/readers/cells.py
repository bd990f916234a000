"""The cells of one column: how a port's value is written in a table.

Two spellings are ambiguous on their own. `10` is binary or decimal, and `0x1` is hexadecimal or a
bit pattern with a don't-care. The other cells of the column decide, or else it is refused.
"""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hwgp.circuit.ports import Port
from hwgp.errors import InputError
from hwgp.files import reading, require_utf8
from hwgp.spec.readers.listing import ANY, ONE, ZERO, Symbols, symbols

EXACT = "\0"  # Begins a number that was no text in its file, and so has one reading.

_MEANING = {"0": ZERO, "1": ONE, "x": ANY, "-": ANY}
_PATTERN = re.compile(r"[01x-]+")
_DECIMAL = re.compile(r"-?[0-9]{1,99}")
_HEX = re.compile(r"0x[0-9a-f]+")
_WORD = re.compile(r"(?!(?:true|false|[01x]+|[0-9a-f]{1,2})$)[^\W\d].*")
_MANY = 64
_TRUTH = {"true": 1, "false": 0}


class Cells(NamedTuple):
    distinct: Sequence[str]
    numbers: NDArray[np.int32]
    """For each row, an index of `distinct`."""

    @classmethod
    def of(cls, texts: Iterable[str]) -> "Cells":
        numbering: dict[str, int] = {}
        numbers = [numbering.setdefault(text, len(numbering)) for text in texts]
        return cls(list(numbering), np.array(numbers, np.int32))

    def each(self) -> list[str]:
        return [self.distinct[number] for number in self.numbers.tolist()]


def read_column(port: Port, cells: Cells, path: Path, lines: Sequence[int]) -> Symbols:
    """The symbols of the port's bits, least significant first."""
    distinct = list(map(_plain, cells.distinct))
    if (bits := _all_at_once(port, distinct)) is None:
        notation, patterns = _Notation(port, distinct), [""] * len(distinct)
        try:
            for number, cell in enumerate(distinct):
                patterns[number] = notation.bits(cell)
        except InputError:
            for number, line in zip(cells.numbers.tolist(), lines, strict=True):
                with reading(path, line):  # The first row that is wrong is the one to name.
                    notation.bits(distinct[number])
        bits = symbols(patterns, _MEANING, port.width)[::-1]
    return np.take(bits, cells.numbers, axis=1)


def _all_at_once(port: Port, cells: list[str]) -> Symbols | None:
    """A long column that is plainly all binary, all decimal or all hexadecimal."""
    if len(cells) < _MANY:
        return None
    text = "\n".join(cells) + "\n"
    if re.fullmatch(rf"(?:[01]{{{port.width}}}\n)*+", text):
        return symbols(cells, _MEANING, port.width)[::-1]
    # So many distinct cells include one with a digit above 1, or are stripped binary.
    plain = r"(?:(?:-?[1-9][0-9]{0,17}|0)\n)*+|(?:0x[0-9a-f]{1,15}\n)*+"
    if port.width > 62 or not (re.fullmatch(plain, text) and re.search("[2-9]", text)):
        return None
    values = np.array([int(cell, 0) for cell in cells], np.int64)
    if int(values.min()) not in port.values or int(values.max()) not in port.values:
        return None
    return np.array([(values >> place & 1).astype(np.uint8) for place in range(port.width)])


def binary_width(cells: Cells, verbatim: bool) -> int:
    """The length of a column's binary values if they have only one, and otherwise 1.

    Unless the cells are `verbatim`, as no spreadsheet's are, a leading zero must show it.
    """
    values = [cell for cell in map(_plain, cells.distinct) if cell not in ("x", "-")]
    lengths = set(map(len, values))
    if len(lengths) != 1 or not _PATTERN.fullmatch("".join(values)):
        return 1
    if all(map(_HEX.fullmatch, values)):
        return 1
    return lengths.pop() if verbatim or any(value[0] != "1" for value in values) else 1


def words_in(cells: Cells) -> str | None:
    """An example, if most of a column's first rows hold words rather than values."""
    first = [cells.distinct[number].strip() for number in cells.numbers[:_MANY].tolist()]
    words = [cell for cell in first if _WORD.fullmatch(cell.lower())]
    return words[0] if len(words) > max(1, len(first) // 2) else None


def _plain(cell: str) -> str:
    """Data frames write whole numbers as 1.0, and an apostrophe keeps a spreadsheet's zeros."""
    return cell.strip().lower().removesuffix(".0").removeprefix("'")


def _bits(port: Port, value: int) -> str:
    if value not in port.values:
        advice = " A bus needs its width, as in a[7:0]. --inputs and --outputs skip other columns."
        raise InputError(port.too_wide(value) + advice * (not port.is_bus))
    return f"{value % (1 << port.width):0{port.width}b}"


class _Notation:
    """The notations that a column is seen to use, from its cells that have only one reading."""

    def __init__(self, port: Port, cells: Sequence[str]) -> None:
        self.port, self.width = port, port.width
        digits = list(filter(_DECIMAL.fullmatch, cells))
        self.decimal = any(cell.strip("-01") or (port.signed and cell == "-1") for cell in digits)
        self.binary = not self.decimal and all(len(cell) == self.width for cell in digits)
        self.hex = any(_HEX.fullmatch(cell) and not self.is_pattern(cell) for cell in cells)
        told = (cell for cell in cells if cell.strip("x-") and not _HEX.fullmatch(cell))
        self.patterns = any(map(self.is_pattern, told))

    def is_pattern(self, cell: str) -> bool:
        return len(cell) == self.width and _PATTERN.fullmatch(cell) is not None

    def bits(self, cell: str) -> str:
        """A character for each bit, most significant first."""
        if cell in ("x", "-"):
            return cell * self.width
        if cell in _TRUTH:
            return _bits(self.port, _TRUTH[cell])
        if cell.startswith(EXACT):
            return _bits(self.port, int(cell[len(EXACT) :], 16))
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
        if re.fullmatch(r"[0-9.,]+e\+[0-9]+", cell):
            raise InputError(
                f"a spreadsheet has rounded this value of {self.port} to {cell}. Format the column "
                "as text, and enter it again."
            )
        require_utf8(cell)
        raise InputError(
            f"{cell[:80]!r} is no value for {self.port}. Write a number, binary digits for every "
            "bit, or x for a don't-care."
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
