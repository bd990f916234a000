"""Circuits and specs as transition tables, worked out a state at a time as a proof needs them."""

from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import NamedTuple, TypeAlias

import numpy as np

from hwgp.circuit.circuit import Circuit
from hwgp.circuit.ports import width
from hwgp.circuit.reference import counter_bit, evaluate
from hwgp.spec.machine import NOWHERE, Machine
from hwgp.spec.planes import joined, unpack
from hwgp.spec.table import significance

_PAGE_BITS = 12  # Of the rows that one pass over a circuit works out.


class Row(NamedTuple):
    """What a state does for each *letter*: a combination of the inputs, numbered as in a table.

    `outputs` and `cared` have a bit for each letter of the first output bit, then of the next.
    """

    outputs: int
    cared: int
    successors: Sequence[int]

    def bits(self, letter: int, outputs: int) -> list[int | None]:
        places = range(letter, outputs * len(self.successors), len(self.successors))
        return [self.outputs >> at & 1 if self.cared >> at & 1 else None for at in places]


Behaviour: TypeAlias = Callable[[int], Row]


def of_machine(machine: Machine) -> Behaviour:
    def row(number: int) -> Row:
        state, letters = machine.states[number], machine.letters
        successors = np.full(letters, NOWHERE)
        for target, plane in state.leads:
            successors[unpack(plane, letters)] = target
        sides = (
            sum(p << i * letters for i, p in enumerate(s)) for s in (state.wanted, state.cared)
        )
        return Row(next(sides), next(sides), successors.tolist())

    return [row(number) for number in range(len(machine.states))].__getitem__


def of_circuit(circuit: Circuit, free: Circuit | None = None) -> Behaviour:
    """A state is the number that the registers spell, register 0 lowest."""
    inputs, outputs = width(circuit.inputs), len(circuit.drivers)
    low = min(len(circuit.registers), max(_PAGE_BITS - inputs, 0))
    rows, everything = 1 << inputs + low, (1 << (outputs << inputs)) - 1
    places = [*significance(circuit.inputs), *range(inputs, inputs + low)]
    counted = [counter_bit(place, rows) for place in places]
    pages: dict[int, list[Row]] = {}

    def by_state(planes: Sequence[int]) -> list[int]:
        flags = np.array([unpack(plane, rows) for plane in planes]).reshape(outputs, 1 << low, -1)
        octets = np.packbits(flags.swapaxes(0, 1).reshape(1 << low, -1), 1, bitorder="little")
        return [int.from_bytes(state, "little") for state in octets]

    def page(high: int) -> list[Row]:
        held = [(high >> i & 1) * ((1 << rows) - 1) for i in range(len(circuit.registers) - low)]
        sinks = evaluate(circuit, counted + held, rows)
        cared = [everything] * (1 << low)
        if free:
            cared = [
                everything ^ f for f in by_state(evaluate(free, counted + held, rows)[:outputs])
            ]
        successors = joined(sinks[outputs:], rows).reshape(1 << low, -1).tolist()
        return list(map(Row, by_state(sinks[:outputs]), cared, successors))

    def row(state: int) -> Row:
        if state >> low not in pages:
            pages[state >> low] = page(state >> low)
        return pages[state >> low][state & (1 << low) - 1]

    return row


def states_of(bits: Sequence[int | None]) -> Iterator[int]:
    """Every state that registers with these values may be in. None is either."""
    choices = ((0, 1 << i) if bit is None else (bit << i,) for i, bit in enumerate(bits))
    return map(sum, product(*choices))
