"""The accelerator's driver. It is the same for a board and for the simulation."""

import time
from collections.abc import Sequence
from ctypes import CDLL
from functools import cache
from typing import NamedTuple

from hwgp.errors import OutageError
from hwgp.hardware.accelerator import registers
from hwgp.hardware.accelerator.cases import Task
from hwgp.hardware.accelerator.gateware import Gateware
from hwgp.hardware.accelerator.registers import GENE, LANE_STRIDE, SETUP_LAYOUT, Limits
from hwgp.hardware.accelerator.sequencer import clocks
from hwgp.hardware.link import simulated
from hwgp.hardware.link.host import Link, SerialPort, open_port
from hwgp.hardware.link.protocol import Kind

SIMULATED = Limits(lanes=2, words=1 << 14, hertz=1_000_000, board="simulation")
_SECONDS_OF_GRACE, _SLOWEST = 3, 20  # A generation may take so many times what it should.


class Gene(NamedTuple):
    """A cell. `a` and `b` are the places of the cells that it reads, in the whole row."""

    table: int
    a: int
    b: int


class Founder(NamedTuple):
    genes: Sequence[Gene]
    """Of the cells after the inputs."""
    seed: int
    """32 bits, not all 0."""


class Survivor(NamedTuple):
    genes: list[Gene]
    misses: int


@cache
def simulation() -> CDLL:
    """Elaborating the gateware takes seconds, even when its compilation is on disk."""
    return simulated.compiled(Gateware(SIMULATED, simulated.DIVISOR))


def connect(port: str) -> "Accelerator":
    """`port` is a serial port, or "sim"."""
    if port == "sim":
        return Accelerator(simulated.SimulatedPort(simulation()), port)
    return Accelerator(open_port(port), port)


class Accelerator:
    def __init__(self, port: SerialPort, name: str) -> None:
        self._link = Link(port, name, Kind.ACCELERATOR)
        self.limits = Limits.unpacked(self._link.details)
        self._loaded: Task | None = None

    def close(self) -> None:
        self._link.close()

    def evolve(
        self,
        task: Task,
        founders: Sequence[Founder],
        generations: int,
        mutations: float = 0,
        feedback: bool = False,
    ) -> tuple[list[Survivor], int]:
        """Run a lane from each founder, until one is perfect. Also returns the generations made.

        The first generation only scores the founders. A child has about `mutations` new genes.
        """
        length = len(founders[0].genes)
        choices = {"cells": task.setup["inputs"] + length, "feedback": feedback}
        choices["rate"] = min(round(256 * mutations / length), 255)
        setup = SETUP_LAYOUT.const(task.setup | choices)

        def attempt() -> tuple[list[Survivor], int]:
            self._load(task, setup.as_bits(), founders)
            made = self._run(generations, clocks(setup) / self.limits.hertz)
            lanes = range(len(founders))
            return [self._survivor(lane, setup.inputs, length) for lane in lanes], made

        return self._link.retried(attempt)

    def generations_in(self, seconds: float, task: Task, cells: int) -> int:
        each = clocks(SETUP_LAYOUT.const(task.setup | {"cells": cells}))
        return max(2, min(int(seconds * self.limits.hertz / each), (1 << 24) - 1))

    def _load(self, task: Task, setup: int, founders: Sequence[Founder]) -> None:
        link = self._link
        self._run(0, _SECONDS_OF_GRACE)  # An interrupted host may have left it running.
        link.write(registers.SETUP, [setup >> 32 * index & 0xFFFFFFFF for index in range(3)])
        if self._loaded is not task:
            self._loaded = None
            link.write(registers.WORDS, task.words)
            self._loaded = task
        for lane in range(self.limits.lanes):  # A spare lane is a twin, and so stops no run.
            genes, seed = founders[lane % len(founders)]
            base = registers.LANES + lane * LANE_STRIDE
            words = [GENE.const(gene._asdict()).as_bits() for gene in genes]
            link.write(base + task.setup["inputs"], words)
            link.write(base + registers.SEED, [seed])

    def _run(self, generations: int, seconds_each: float) -> int:
        self._link.write(registers.RUN, [generations])
        made, deadline = -1, 0.0
        while True:
            busy, done = divmod(self._link.read(registers.RUN, 1)[0], 1 << 24)
            if not busy:
                return done
            if done > made:
                made, deadline = (
                    done,
                    time.monotonic() + _SECONDS_OF_GRACE + _SLOWEST * seconds_each,
                )
            elif time.monotonic() > deadline:
                raise OutageError(
                    f"the accelerator on {self._link.name} is stuck. Program it again."
                )

    def _survivor(self, lane: int, first: int, length: int) -> Survivor:
        base = registers.LANES + lane * LANE_STRIDE
        words = self._link.read(base + first, length)
        genes = (GENE.from_bits(word % (1 << GENE.size)) for word in words)
        (misses,) = self._link.read(base + registers.COST, 1)
        return Survivor([Gene(gene.table, gene.a, gene.b) for gene in genes], misses)
