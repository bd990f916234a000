"""Ctrl-C, a polite kill and a closed terminal all stop a run in the same safe way."""

import math
import signal
import time

_SECONDS_TO_SAVE = 3


def interrupt_on_signals() -> None:
    last = -math.inf

    def interrupt(number: int, frame: object) -> None:
        nonlocal last
        if time.monotonic() - last > _SECONDS_TO_SAVE:  # An impatient second press must not count.
            last = time.monotonic()
            raise KeyboardInterrupt

    signal.signal(signal.SIGINT, interrupt)
    signal.signal(signal.SIGTERM, interrupt)
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # nohup
        signal.signal(signal.SIGHUP, interrupt)
