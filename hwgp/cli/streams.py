"""Piped output is UTF-8, and a reader that leaves early, as `head` does, stops no run."""

import io
import sys
from typing import Any


class _Pipe(io.FileIO):
    _failed = False

    def write(self, data: Any) -> int:
        try:
            return len(data) if self._failed else super().write(data)
        except OSError as error:
            self._failed = True  # Python would try again as it exits, and print a traceback.
            if isinstance(error, BrokenPipeError):
                return len(data)
            raise


def outlast_pipes() -> None:
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream and not stream.isatty():
            pipe = io.BufferedWriter(_Pipe(stream.fileno(), "w", closefd=False))
            setattr(sys, name, io.TextIOWrapper(pipe, "utf-8", stream.errors, line_buffering=True))
