"""The errors that hwgp raises on purpose."""

from pathlib import Path


class InputError(ValueError):
    """Something the user gave cannot be used. The message says where, what, and what to do."""

    def __init__(self, reason: str, path: Path | None = None, line: int | None = None) -> None:
        super().__init__(reason)
        self.reason, self.path, self.line = reason, path, line

    def at(self, path: Path, line: int | None = None) -> "InputError":
        """This error, placed in a file unless it already has a place."""
        return self if self.path else InputError(self.reason, path, line)

    def __str__(self) -> str:
        if self.path is None:
            return self.reason
        line = f", line {self.line}" if self.line else ""
        return f"{self.path}{line}: {self.reason}"


class OutageError(InputError):
    """A board or a cluster, or the way to it, has failed. The message says what to do."""


class NoRoomError(InputError):
    """No first circuit for a table fits a search's memory."""
