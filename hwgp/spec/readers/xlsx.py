"""A sheet of an Excel workbook, cut into cells as they are shown."""

import io
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from openpyxl import load_workbook

from hwgp.errors import InputError
from hwgp.files import MAX_BYTES, read_bytes
from hwgp.spec.readers.records import HEAD, Records, holds_values
from hwgp.spec.table import require_rows


def xlsx_records(path: Path, sheet: str | None) -> Records:
    content = io.BytesIO(read_bytes(path))
    with _parsing():
        if sum(member.file_size for member in ZipFile(content).infolist()) > MAX_BYTES:
            raise InputError(f"unpacked, this is more than {MAX_BYTES >> 20} MB. Save it as CSV.")
        book = load_workbook(content, read_only=True, data_only=True, keep_links=False)
        sheets = {page.title: page for page in book.worksheets}
        heads = {name: list(islice(_rows(page), HEAD)) for name, page in sheets.items()}
        filled = [name for name, rows in heads.items() if any(map(holds_values, rows))]
        filled = filled or list(sheets)[:1]
        if sheet not in sheets and (sheet is not None or len(filled) > 1):
            raise InputError(f"pass --sheet with one of this workbook's: {', '.join(filled)}.")
        for name in filled if sheet is None else [sheet]:
            for line, record in enumerate(_rows(sheets[name]), 1):
                require_rows(line - HEAD)
                yield line, record


@contextmanager
def _parsing() -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):  # They concern styles and extensions.
            yield
    except InputError:
        raise
    except Exception:  # openpyxl passes on whatever zip, XML or its own checks raise.
        raise InputError("this is not an xlsx workbook, or it is damaged.") from None


def _rows(sheet: Any) -> Iterator[list[str]]:
    sheet.reset_dimensions()  # Some programs state them wrongly.
    for row in sheet.iter_rows():
        cells = [_shown(cell) for cell in row]
        while cells and not cells[-1]:
            cells.pop()
        yield cells


def _shown(cell: Any) -> str:
    """The format 0000 is how a spreadsheet keeps leading zeros."""
    value = cell.value
    if type(value) not in (int, float):
        return "" if value is None else str(value)
    if abs(value) >= 1e15:  # Excel has dropped the digits after the fifteenth.
        return f"{value:.3e}"
    text = str(value).removesuffix(".0")
    return text.zfill(len(cell.number_format)) if re.fullmatch("0+", cell.number_format) else text
