"""A table in text, cut into cells: CSV and its kin, Markdown, Nand2Tetris and Logisim."""

import csv
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import TypeAlias

from hwgp.errors import InputError
from hwgp.files import read_lines
from hwgp.spec.table import MAX_ROWS, require_rows

Records: TypeAlias = Iterator[tuple[int, list[str]]]  # Each with its line.

PIPED_SUFFIXES = (".md", ".cmp")
HEAD = 200  # The header is among so many lines, and they show what parts the cells.
# A comment has a space after its #, unlike a spreadsheet's #N/A or a signal such as #CS.
_COMMENT = re.compile(r"#+(?: .*)?|```.*")
_REMARK = re.compile(r"(?:#| ;| //).*")
_RULE = re.compile(r"\s*[-=~+]{3,}[-=~+|\s]*")
_MARKDOWN_RULE = re.compile(r"[\s|:]*-[-\s|:+]*")
_LOGISIM_BUS = re.compile(r".+\[(\d{1,4})\.\.(\d{1,4})\]")
_NUMBER = re.compile(r"[-+]?[\d.,]+(e[-+]?\d+)?|0[xb][\da-fx-]+|[01-][01x-]*|true|false")
_NIBBLES = {f"{n:x}": f"{n:04b}" for n in range(16)} | {"x": "xxxx", "-": "xxxx"}


def filled(record: list[str]) -> list[str]:
    return [text for cell in record if (text := cell.strip().lower()) not in ("", "|")]


def holds_values(record: list[str]) -> bool:
    """`x1` may be a name or two bits, so a cell that begins with x is no evidence."""
    cells = filled(record)
    return len(cells) > 1 and 2 * sum(bool(_NUMBER.fullmatch(c)) for c in cells) >= len(cells)


def text_records(path: Path) -> Records:
    lines = ["" if _COMMENT.fullmatch(line) else line for line in read_lines(path)]
    if len(lines) > MAX_ROWS + HEAD:
        require_rows(sum(bool(line.strip(" ,;\t|")) for line in lines) - HEAD)
    sample = list(islice(filter(None, lines), 5 * HEAD))
    marks = {mark: sum(mark in line for line in sample) for mark in ",;\t|"}
    mark = max(marks, key=marks.__getitem__)
    piped = mark == "|" and 2 * sum(line.count("|") > 1 for line in sample) > marks["|"]
    if piped or path.suffix.lower() in PIPED_SUFFIXES:
        return _piped(path, lines)
    ruled = any(line.lstrip().startswith("~~~") for line in sample)
    if ruled or mark == "|" or not marks[mark]:
        return _spaced(lines, ruled)
    return _delimited(path, lines, mark)


def _delimited(path: Path, lines: list[str], mark: str) -> Records:
    reader = csv.reader(lines, delimiter=mark, skipinitialspace=True)
    try:
        for record in reader:
            yield reader.line_num, record
    except csv.Error as error:
        raise InputError(f"{error}. Is a quotation mark missing?", path, reader.line_num) from None


def _piped(path: Path, lines: list[str]) -> Records:
    """Cells between bars. In Markdown, whatever has no bar is prose."""
    markdown = path.suffix.lower() == ".md"
    rules = [
        index
        for index in range(1, len(lines))
        if "|" in lines[index - 1]
        and (index == 1 or "|" not in lines[index - 2])
        and _MARKDOWN_RULE.fullmatch(lines[index])
    ]
    if markdown and len(rules) > 1:
        raise InputError("a second table begins here. Give each its own file.", path, rules[1])
    first = rules[0] - 1 if rules else 0
    for index, line in enumerate(lines[first:], first):
        has_bar = "|" in line
        if index not in rules[:1] and (has_bar or not (markdown or _RULE.fullmatch(line))):
            cells = line.strip().removeprefix("|").removesuffix("|").split("|")
            yield index + 1, [_unmarked(cell.strip()) for cell in cells]


def _unmarked(cell: str) -> str:
    """Without Markdown's emphasis. Stars alone are Nand2Tetris's don't-care."""
    return cell.strip("*`").replace("\\", "") or "x" * bool(cell)


def _spaced(lines: list[str], ruled: bool) -> Records:
    """Cells between spaces. In Logisim's text, the header is the first line with a bar."""
    widths: list[int] = []
    barred = any("|" in _REMARK.sub("", line) for line in lines[: 5 * HEAD])
    for number, line in enumerate(lines, 1):
        cells = _REMARK.sub("", line).replace("|", " | ").split()
        # Under the header, `--- | ---` is a row of don't-cares.
        if not cells or (_RULE.fullmatch(line) and not (widths and " " in line.strip())):
            continue
        if not widths and "|" in cells:
            buses = [_LOGISIM_BUS.fullmatch(cell) for cell in cells]
            widths = [abs(int(bus[1]) - int(bus[2])) + 1 if bus else 1 for bus in buses]
            ruled |= any(buses)
        elif ruled and len(cells) == len(widths):
            cells = list(map(_logisim_value, cells, widths))
        if widths or not barred:
            yield number, cells


def _logisim_value(cell: str, width: int) -> str:
    """A token is binary if its length is the width, and otherwise hexadecimal."""
    digits = cell.lower()
    if width == 1 or (len(cell) == width and not digits.strip("01x-")):
        return cell if width == 1 else f"0b{digits}"
    if len(digits) == -(-width // 4) and set(digits) <= _NIBBLES.keys():
        bits = "".join(_NIBBLES[digit] for digit in digits)
        return f"0b{bits[-width:]}" if "1" not in bits[:-width] else f"0x{digits}"
    return cell if digits in ("x", "-") else f"{cell} (neither {width} bits nor their hexadecimal)"
