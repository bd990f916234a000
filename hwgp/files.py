"""Reading text, writing it atomically, and versioned JSON documents."""

import hashlib
import io
import json
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias, TypeVar

from hwgp.errors import InputError

T = TypeVar("T")
PathLike: TypeAlias = str | os.PathLike[str]
Document: TypeAlias = dict[str, Any]

MAX_BYTES, _MAX_STORED_BYTES = 200 << 20, 2 << 30
_DRAFT = ".part"
MAX_LINES = 2_200_000  # The most rows, each with an empty line after it.
NOT_UTF8 = "this is not UTF-8 text. Save the file as UTF-8."


@contextmanager
def reading(path: Path, line: int | None = None) -> Iterator[None]:
    """Give a place to the input errors raised inside."""
    try:
        yield
    except InputError as error:
        raise error.at(path, line) from None


def read_bytes(path: Path, most: int = MAX_BYTES) -> bytes:
    try:
        with path.open("rb") as file:
            size = path.stat().st_size or MAX_BYTES  # A device or a pipe has none.
            content = b"" if size > most else file.read(size)
            if file.read(1):
                raise InputError(f"this file is larger than {most >> 20} MB.", path)
        return content
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}.", path) from None


def read_text(path: Path, most: int = _MAX_STORED_BYTES) -> str:
    try:
        return io.TextIOWrapper(io.BytesIO(read_bytes(path, most)), "utf-8-sig").read()
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(NOT_UTF8, path, line) from None


def each_line(path: Path, most: int = MAX_BYTES) -> io.TextIOWrapper:
    """A byte that is not UTF-8 becomes U+FFFD: harmless in a comment, and refused elsewhere."""
    content = read_bytes(path)
    if b"\0" in content:
        raise InputError(NOT_UTF8, path)
    if max(content.count(b"\n"), content.count(b"\r")) > most:
        raise InputError(f"too many lines: the limit is {most:,}.", path)
    return io.TextIOWrapper(io.BytesIO(content), "utf-8-sig", "replace")


def read_lines(path: Path) -> list[str]:
    return [line.removesuffix("\n") for line in each_line(path, MAX_LINES)]


def require_utf8(text: str) -> None:
    if "\N{REPLACEMENT CHARACTER}" in text:
        raise InputError(NOT_UTF8)


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode())


def write_bytes(path: Path, content: bytes) -> None:
    """Replace a file in one step: whatever stops the program, it is the old one or the new."""
    try:
        if path.exists() and not path.is_file():  # A pipe or a device must stay what it is.
            path.write_bytes(content)
        else:
            _replace(path.resolve(), content)
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror}.", path) from None


def _replace(path: Path, content: bytes) -> None:
    draft = path.with_name(f".{os.urandom(8).hex()}{_DRAFT}")  # Two may write at once.
    try:
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def is_draft(path: Path) -> bool:
    """Whether a program that was killed while it wrote may have left this."""
    return path.name.startswith(".") and path.name.endswith(_DRAFT)


def unused_path(parent: Path, name: str) -> Path:
    """`name`, or the first of `name-2`, `name-3` and so on that is free."""
    paths = (parent / (name if number == 1 else f"{name}-{number}") for number in count(1))
    return next(path for path in paths if not path.exists())


def _plain(number: Any) -> object:
    """Options often come from loops over numpy's numbers."""
    return number.item()


def digest(document: Document) -> str:
    return hashlib.sha256(json.dumps(document, sort_keys=True, default=_plain).encode()).hexdigest()


def dumps(document: Document) -> str:
    """JSON with a line for each key, and for each item of a list."""

    def line(value: object) -> str:
        return json.dumps(value, ensure_ascii=False, default=_plain)

    def lines(value: object) -> str:
        if isinstance(value, list) and value:
            return "[\n    " + ",\n    ".join(map(line, value)) + "\n  ]"
        return line(value)

    return "{\n" + ",\n".join(f"  {line(k)}: {lines(v)}" for k, v in document.items()) + "\n}\n"


class Format(NamedTuple):
    """A kind of file that hwgp stores, and its current version."""

    kind: str
    version: int

    def stamped(self, document: Document) -> Document:
        return {"format": f"hwgp-{self.kind}", "version": self.version} | document

    def write(self, path: Path, document: Document) -> None:
        write_text(path, dumps(self.stamped(document)))

    def read(self, path: Path, decode: Callable[[Document], T]) -> T:
        try:
            document = json.loads(read_text(path))
        except (json.JSONDecodeError, RecursionError) as error:
            reason = f"this is not an hwgp {self.kind} file, or it is damaged."
            raise InputError(reason, path, getattr(error, "lineno", None)) from None
        return self.decode(path, document, decode)

    def decode(self, path: Path, document: object, decode: Callable[[Document], T]) -> T:
        try:
            if not isinstance(document, dict) or document.get("format") != f"hwgp-{self.kind}":
                raise InputError(f"this is not an hwgp {self.kind} file.")
            if document["version"] > self.version:
                raise InputError(
                    f"this {self.kind} file has version {document['version']}, and this hwgp "
                    f"reads up to {self.version}. Upgrade hwgp."
                )
            return decode(document)
        except InputError as error:
            raise error.at(path) from None
        except KeyError as error:
            raise InputError(
                f"this {self.kind} file is damaged: {error} is missing.", path
            ) from None
        except (TypeError, ValueError, OverflowError, RecursionError) as error:
            raise InputError(f"this {self.kind} file is damaged: {error}.", path) from None
