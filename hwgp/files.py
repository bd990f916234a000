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


@contextmanager
def reading(path: Path, line: int | None = None) -> Iterator[None]:
    """Give a place to the input errors raised inside."""
    try:
        yield
    except InputError as error:
        raise error.at(path, line) from None


def read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}.", path) from None


def read_text(path: Path) -> str:
    try:
        return io.TextIOWrapper(io.BytesIO(read_bytes(path)), encoding="utf-8-sig").read()
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError("this is not UTF-8 text. Save the file as UTF-8.", path, line) from None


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
    draft = path.with_name(f".{path.name}.part")
    try:
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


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
