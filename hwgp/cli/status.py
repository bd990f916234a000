"""Exit statuses, which scripts rely on."""

from enum import IntEnum


class Status(IntEnum):
    MET = 0
    NOT_MET = 1
    BAD_INPUT = 2
    INTERRUPTED = 130
