"""A table in text, cut into cells: CSV and its kin, Markdown, Nand2Tetris and Logisim."""

import csv
import re
from collections.abc import Iterator
from itertools import filterfalse, islice, takewhile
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
_MARKDOWN_RULE = re.compile(r"[\s|:+]*[-=][-=\s|:+]*")
_LOGISIM_BUS = re.compile(r".+\[(\d{1,4})\.\.(\d{1,4})\]")
_NUMBER = re.compile(r"[-+]?[\d.,]+(e[-+]?\d+)?|0[xb][\da-fx-]+|[01-][01x-]*|true|false")
_NIBBLES = {f"{n:x}": f"{n:04b}" for n in range(16)} | {"x": "xxxx", "-": "xxxx"}


def filled(record: list[str]) -> list[str]:
    return [text for cell in record if (text := cell.strip().lower()) not in ("", "|")]


def holds_values(record: list[str]) -> bool:
    """`x1` may be a name or two bits, and `x` a name or a don't-care. Only a number is sure."""
    cells = filled(record)
    numbers = sum(bool(_NUMBER.fullmatch(cell)) for cell in cells)
    return len(cells) > 1 and numbers > 0 and 2 * (numbers + cells.count("x")) >= len(cells)


def text_records(path: Path) -> Records:
    lines = read_lines(path)
    if len(lines) > MAX_ROWS + HEAD:
        require_rows(sum(bool(line.strip(" ,;\t|")) for line in lines) - HEAD)
    sample = list(islice(filterfalse(_COMMENT.fullmatch, filter(None, lines)), 5 * HEAD))
    marks = {mark: sum(mark in line for line in sample) for mark in ",;\t|"}
    mark = max(marks, key=marks.__getitem__)
    piped = mark == "|" and 2 * sum(line.count("|") > 1 for line in sample) > marks["|"]
    if path.suffix.lower() == ".md":
        return _piped(_markdown_table(path, lines))
    if piped or path.suffix.lower() in PIPED_SUFFIXES:
        return _piped(list(enumerate(lines, 1)))
    ruled = any(line.lstrip().startswith("~~~") for line in sample)
    only_in_prose = 3 * marks[mark] <= len(sample) and mark not in "".join(sample[-2:])
    if ruled or mark == "|" or only_in_prose:
        return _spaced(lines, ruled)
    return _delimited(path, lines, mark)


def _delimited(path: Path, lines: list[str], mark: str) -> Records:
    done = 0  # The lines of whole records. Within a record, nothing is a comment.

    def texts() -> Iterator[str]:
        for index, line in enumerate(lines):
            if index > done and holds_values(line.split(mark)):
                raise InputError("a quotation mark here takes in the rows below.", path, done + 1)
            yield "" if index == done and _COMMENT.fullmatch(line) else f"{line}\n"

    reader = csv.reader(texts(), delimiter=mark, skipinitialspace=True)
    try:
        for record in reader:
            done = reader.line_num
            yield done, record
    except csv.Error as error:
        raise InputError(f"{error}. Is a quotation mark missing?", path, done + 1) from None


def _markdown_table(path: Path, lines: list[str]) -> list[tuple[int, str]]:
    """From the line above a rule, or else the first with a bar, to the next that has none."""
    text = re.sub(r"(?s)<!--.*?(?:-->|$)", lambda m: "\n" * m[0].count("\n"), "\n".join(lines))
    lines = text.split("\n")
    barred = [index for index, line in enumerate(lines) if "|" in line]
    ruled = (index - 1 for index in barred if _MARKDOWN_RULE.fullmatch(lines[index]))
    first = max(next(ruled, barred[0] if barred else 0), 0)
    table = list(takewhile(lambda item: "|" in item[1], enumerate(lines[first:], first + 1)))
    for index in barred:
        if not first <= index < first + len(table) and holds_values(lines[index].split("|")):
            reason = "this row stands apart from the table, or in a second table. Keep only one."
            raise InputError(reason, path, index + 1)
    return table


def _piped(lines: list[tuple[int, str]]) -> Records:
    records = 0
    for number, line in lines:
        # Further down, `| - | - |` is a row of don't-cares.
        rule = _MARKDOWN_RULE if records == 1 or "|" not in line else _COMMENT
        if line.strip() and not (rule.fullmatch(line) or _COMMENT.fullmatch(line)):
            cells = re.split(r"(?<!\\)\|", line.strip().removeprefix("|").removesuffix("|"))
            records += "|" in line
            yield number, [_unmarked(cell.strip()) for cell in cells]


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
        if (
            not cells
            or line.startswith("```")
            or (_RULE.fullmatch(line) and not (widths and " " in line.strip()))
        ):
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
