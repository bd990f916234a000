"""Simulated gateware behind a pseudo-terminal, as a board is behind its USB port."""

import os
import select
import threading
from contextlib import contextmanager

import pytest

from hwgp.hardware.link.protocol import END
from hwgp.hardware.link.simulated import SimulatedPort


@contextmanager
def plugged_in(simulation, meddle=lambda number, frame: frame):
    """Gives the port's name. `meddle` may change the nth frame, either way; None unplugs."""
    tty = pytest.importorskip("tty")
    board, (master, slave), done = SimulatedPort(simulation), os.openpty(), threading.Event()
    tty.setraw(slave)

    def serve():
        number, request = 0, b""
        while not done.is_set():
            if select.select([master], [], [], 0.02)[0]:
                request += os.read(master, 4096)
            if request.endswith(bytes([END])):
                if (request := meddle(number, request)) is None:
                    break
                board.write(request)
                os.write(master, meddle(number + 1, board.read_until(bytes([END]), 4096)))
                number, request = number + 2, b""
        os.close(master)

    thread = threading.Thread(target=serve)
    thread.start()
    try:
        yield os.ttyname(slave)
    finally:
        done.set()
        thread.join()
        os.close(slave)
        board.close()
