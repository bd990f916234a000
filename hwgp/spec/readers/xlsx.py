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
from hwgp.spec.readers.records import HEAD, Records, filled, holds_values
from hwgp.spec.table import require_rows


def xlsx_records(path: Path, sheet: str | None) -> Records:
    content = io.BytesIO(read_bytes(path))
    with _parsing():
        archive = ZipFile(content)
        if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
            raise InputError(f"unpacked, this is more than {MAX_BYTES >> 20} MB. Save it as CSV.")
        book = load_workbook(content, read_only=True, data_only=True, keep_links=False)
        sheets = {page.title: page for page in book.worksheets}
        tables = [name for name in sheets if _has_table(sheets[name])] or list(sheets)[:1]
        if sheet not in sheets and (sheet is not None or len(tables) > 1):
            raise InputError(f"pass --sheet with one of this workbook's: {', '.join(tables)}.")
        name = sheet or tables[0]
        if any(b"</f>" in archive.read(n) for n in archive.namelist() if "worksheets/" in n):
            _require_values(sheets[name], load_workbook(content, read_only=True)[name], path)
        for line, record in enumerate(_rows(sheets[name]), 1):
            require_rows(line - HEAD)
            yield line, record


def _has_table(sheet: Any) -> bool:
    head = list(islice(_rows(sheet), HEAD))
    return any(map(holds_values, head)) or sum(len(filled(row)) > 1 for row in head) > 2


def _require_values(values: Any, formulas: Any, path: Path) -> None:
    for sheet in (values, formulas):
        sheet.reset_dimensions()
    for line, rows in enumerate(zip(values.iter_rows(), formulas.iter_rows(), strict=True), 1):
        require_rows(line - HEAD)
        for saved, written in zip(*rows, strict=True):
            if (written.data_type, saved.data_type, saved.value) == ("f", "n", None):
                reason = (
                    "a formula has no saved value. Open the file in a spreadsheet, and save it."
                )
                raise InputError(reason, path, line)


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
