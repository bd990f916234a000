"""The cellular processor: a row of cells, each a register behind a LUT3 of itself and two others.

As a circuit, cell n is signal n + 2. The first cells are the inputs, and the rest the registers.
"""

from collections.abc import Sequence
from contextlib import suppress
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from hwgp.circuit.builder import tidy
from hwgp.circuit.circuit import FIRST_INPUT, Circuit, ClockDomain, Lut, Register
from hwgp.circuit.ports import Port, width
from hwgp.circuit.timing import Timing
from hwgp.errors import InputError

MAX_CELLS = 2048
LINK_BITS = 11
LINKS = range(-MAX_CELLS // 2, MAX_CELLS // 2)


class Cell(NamedTuple):
    """Cell n takes bit `4 * y[n] + 2 * y[n + b] + y[n + a]` of `table`. Links wrap around."""

    a: int
    b: int
    table: int


def to_word(a: int, b: int, table: int) -> int:
    """The cell in 32 bits, with its two bits of state clear."""
    return (a & 0x7FF) << 21 | (table >> 4 & 15) << 17 | (b & 0x7FF) << 5 | (table & 15) << 1


def from_word(word: int) -> tuple[int, int, int]:
    a, b = word >> 21 & 0x7FF, word >> 5 & 0x7FF
    return (a ^ 0x400) - 0x400, (b ^ 0x400) - 0x400, (word >> 17 & 15) << 4 | word >> 1 & 15


def link(source: int, target: int, cells: int) -> int:
    """The offset to `target`, going round the row only where the direct one is too long."""
    offset = target - source
    return (
        offset
        if -MAX_CELLS <= 2 * offset < MAX_CELLS
        else offset - cells * (1 if offset > 0 else -1)
    )


def from_cells(
    name: str,
    inputs: tuple[Port, ...],
    outputs: tuple[Port, ...],
    cells: Sequence[Cell],
    output_cells: Sequence[int],
    timing: Timing | None,
) -> Circuit:
    """`cells` is the whole row. What it holds at the inputs' places does not matter."""
    first, length = width(inputs), len(cells)
    if not first < length <= MAX_CELLS:
        raise InputError(
            f"a vector with {first} inputs needs {first + 1} to {MAX_CELLS:,} cells, counting "
            f"those, and this one has {length:,}."
        )
    luts = tuple(
        Lut(tuple(FIRST_INPUT + (n + offset) % length for offset in (a, b, 0)), table)
        for n, (a, b, table) in enumerate(cells[first:], first)
    )
    registers = tuple(Register(FIRST_INPUT + length + index) for index in range(len(luts)))
    drivers = tuple(FIRST_INPUT + cell for cell in output_cells)
    domain = ClockDomain.beside(inputs + outputs)
    return Circuit(name, inputs, outputs, luts, drivers, registers, domain, timing)


def is_vector(circuit: Circuit) -> bool:
    cells = range(FIRST_INPUT, circuit.first_lut)
    return (
        0 < len(circuit.registers) == circuit.size
        and not (circuit.order or circuit.states)
        and len(cells) <= MAX_CELLS
        and all(driver in cells for driver in circuit.drivers)
        and all(
            register == Register(circuit.first_lut + index)
            and lut.fanin[2:] == (circuit.first_register + index,)
            and all(source in cells for source in lut.fanin)
            for index, (register, lut) in enumerate(
                zip(circuit.registers, circuit.luts, strict=True)
            )
        )
    )


def to_cells(circuit: Circuit) -> list[Cell]:
    """The whole row. The inputs' cells are written as cells that keep their value."""
    if not is_vector(circuit):
        raise InputError("this circuit is not a vector. Evolve one with --fabric cellular.")
    length = circuit.first_lut - FIRST_INPUT
    return [Cell(0, 0, 0xF0)] * width(circuit.inputs) + [
        Cell(link(own, a, length), link(own, b, length), table)
        for (a, b, own), table in circuit.luts
    ]


def settled(vector: Circuit) -> Circuit | None:
    """What a vector settles to, if no cell that matters depends on its own past."""
    first, luts = vector.first_register, list[Lut]()
    names = {signal: signal for signal in range(first)}
    cells = dict(enumerate(map(Lut.merged, vector.luts), first))
    order = TopologicalSorter({cell: lut.support for cell, lut in cells.items()})
    with suppress(CycleError):  # The cells that no loop feeds still come out.
        order.prepare()
    while ready := order.get_ready():
        for cell in filter(cells.__contains__, ready):
            fanin, table = cells[cell]
            luts.append(Lut(tuple(names.get(source, 0) for source in fanin), table))
            names[cell] = first + len(luts) - 1
        order.done(*ready)
    if not names.keys() >= set(vector.drivers):
        return None
    drivers = tuple(names[driver] for driver in vector.drivers)
    return tidy(Circuit(vector.name, vector.inputs, vector.outputs, tuple(luts), drivers))
