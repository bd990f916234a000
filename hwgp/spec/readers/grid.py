"""A sheet of cells, whatever file it came from: its header, and the columns under it."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import chain, count, islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from hwgp.errors import InputError
from hwgp.files import reading, require_utf8
from hwgp.spec.readers.cells import Cells
from hwgp.spec.readers.records import (
    HEAD,
    PIPED_SUFFIXES,
    Records,
    filled,
    holds_values,
    text_records,
)
from hwgp.spec.table import require_rows

GRID_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", *PIPED_SUFFIXES)
MAX_COLUMNS = 1024
_BATCH = 100_000  # Cells that are held as text at a time.
_IS_OUTPUT = dict.fromkeys(("i", "in", "input", "inputs"), False)
_IS_OUTPUT |= dict.fromkeys(("o", "out", "output", "outputs"), True)


@dataclass(frozen=True)
class Grid:
    path: Path
    header: list[str]
    header_line: int
    is_output: list[bool] | None
    """For each column, if a second header row says which are inputs and which outputs."""
    lines: list[int]
    texts: NDArray[np.object_]
    """Each distinct cell, once."""
    numbers: NDArray[np.int32]
    """Indices of `texts`, by [column, row]."""

    def column(self, index: int) -> Cells:
        used = np.zeros(len(self.texts), np.bool_)
        used[self.numbers[index]] = True
        ranks = np.cumsum(used, dtype=np.int32) - 1
        return Cells(self.texts[used].tolist(), ranks[self.numbers[index]])


def read_grid(path: Path, sheet: str | None = None) -> Grid:
    if ragged := path.suffix.lower() == ".xlsx":
        from hwgp.spec.readers.xlsx import xlsx_records  # openpyxl takes a while to load.

        records = xlsx_records(path, sheet)
    else:
        records = text_records(path)
    head = list(islice((item for item in records if filled(item[1])), HEAD))
    place = _header_place([record for _, record in head])
    line, header = head[place]
    if ragged:  # A workbook does not store the empty cells that end a row.
        header += [""] * (max(len(record) for _, record in head[place:]) - len(header))
    if len(header) > MAX_COLUMNS:
        header = _fitted(header, [""] * MAX_COLUMNS, path, line, ragged)
    body, is_output = head[place + 1 :], None
    below = body[0][1] if body else []
    if len(filled(header)) > 2 and (is_output := _sides(below, header)):
        del body[0]
    elif len(filled(below)) > 1 and all(map(_is_name, filled(below))):
        reason = f"this line and line {line} both look like the header. Delete one."
        raise InputError(reason, path, body[0][0])
    elif place:
        is_output = _sides(head[place - 1][1], header)
    lines, texts, numbers = _numbered(chain(body, records), header, path, ragged)
    if not lines:
        raise InputError("there are no rows under this header.", path, line)
    titles = [title.strip() for title in header]
    return Grid(path, titles, line, is_output, lines, texts, numbers)


def _is_name(cell: str) -> bool:
    return not holds_values([cell, cell]) and bool(cell.strip("01x-"))


def _header_place(head: list[list[str]]) -> int:
    """Above the first values, the fullest row of their length. Titles and notes are neither."""
    first = next((n for n, record in enumerate(head) if n and holds_values(record)), len(head))
    length = len(head[min(first, len(head) - 1)]) if head else 0

    def merit(place: int) -> tuple[bool, bool, int, bool]:
        cells = filled(head[place])
        names = len(set(cells)) == len(cells) or not set(cells) <= _IS_OUTPUT.keys()
        fits = len(head[place]) == length or len(cells) >= length - 1
        return names, fits, len(cells), not set(cells) <= _IS_OUTPUT.keys()

    places = [place for place in range(first) if len(filled(head[place])) > 1]
    if not places:
        raise InputError("there is no header with columns parted by commas, semicolons or tabs.")
    return max(places, key=merit)


def _sides(record: list[str], header: list[str]) -> list[bool] | None:
    """From a row such as `in, in, out`. An empty cell goes with the one before, as if merged."""
    words = filled(record)
    if {_IS_OUTPUT.get(word) for word in words} != {False, True} or len(record) > len(header):
        return None
    sides = [_IS_OUTPUT[words[0]]]
    for cell in record + [""] * (len(header) - len(record)):
        sides.append(_IS_OUTPUT.get(cell.strip().lower(), sides[-1]))
    return sides[1:]


def _numbered(
    records: Records, header: list[str], path: Path, ragged: bool
) -> tuple[list[int], NDArray[np.object_], NDArray[np.int32]]:
    numbering: dict[str, int] = defaultdict(count().__next__)
    lines, cells, batches, columns = list[int](), list[str](), [], len(header)

    def flush() -> None:
        batches.append(np.fromiter(map(numbering.__getitem__, cells), np.int32, len(cells)))
        cells.clear()

    for line, record in records:
        if not "".join(record).strip() or record == header:  # Printouts repeat the header.
            continue
        cells += record if len(record) == columns else _fitted(record, header, path, line, ragged)
        lines.append(line)
        if len(cells) > _BATCH:
            flush()
    flush()
    require_rows(len(lines))
    numbers = np.concatenate([batch.reshape(-1, columns).T for batch in batches], axis=1)
    return lines, np.array(list(numbering), object), np.ascontiguousarray(numbers)


def _fitted(record: list[str], header: list[str], path: Path, line: int, ragged: bool) -> list[str]:
    """A row may differ from the header only in empty cells at its end."""
    if "".join(record[len(header) :] + ([] if ragged else header[len(record) :])).strip():
        with reading(path, line):
            require_utf8("".join(record))
        other = f"the header has {len(header)}" if any(header) else f"the limit is {MAX_COLUMNS:,}"
        raise InputError(f"this row has {len(record):,} cells, but {other}.", path, line)
    return (record + [""] * len(header))[: len(header)]
