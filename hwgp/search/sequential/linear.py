"""Traces of shift registers, LFSRs, scramblers and CRCs: each output is an xor of recent history.

That is a system of equations over GF(2). Its solution becomes a chain of registers for each output,
into which the terms are xor-ed at the distance of their age: the observer canonical form.
"""

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import islice
from typing import NamedTuple, TypeAlias

import numpy as np

from hwgp.circuit.builder import FALSE, MUX, XOR, Builder, Literal, literals
from hwgp.circuit.circuit import FIRST_INPUT, Circuit, Register
from hwgp.circuit.ports import by_port, width
from hwgp.circuit.registers import sweep_registers
from hwgp.spec.planes import Flags, pack
from hwgp.spec.traces import Samples, Traces

_MOST_TERMS, _MOST_AGE = 400, 64
_MOST_SAMPLES = 20_000
_MOST_ENABLES = 4
_MARGIN = 12  # Equations beyond the unknowns. With none, anything could be solved.

Enable: TypeAlias = tuple[int, bool] | None  # The input bit and level at which time passes.


class Term(NamedTuple):
    kind: str
    """An "input" or an "output"; "one"; or "start", which is 1 only in cycle `age`."""
    age: int
    bit: int = 0


def linear_models(traces: Traces) -> Iterator[Circuit]:
    """Circuits that explain at least the cycles in which they are enabled."""
    ports = by_port(traces.inputs, range(width(traces.inputs)))
    bits = [bits[0] for port, bits in ports if port.width == 1][:_MOST_ENABLES]
    enables: list[Enable] = [None, *((bit, level) for bit in bits for level in (True, False))]
    for enable in enables:
        if sums := _solve(_enabled(traces.samples, enable), enable):
            yield _circuit(traces, sums, enable)


def _enabled(samples: Samples, enable: Enable) -> Samples:
    """Some of the samples, with each trace's enabled cycles moved up to its start."""
    samples = Samples(*(side[:_MOST_SAMPLES] for side in samples))
    samples = Samples(*(side[:, :, : _MOST_SAMPLES // len(side)] for side in samples))
    if enable is None:
        return samples
    on = samples.stimulus[:, enable[0] : enable[0] + 1] == enable[1]
    order = np.argsort(~on, axis=0, kind="stable")
    return Samples(*(np.take_along_axis(side & on, order, axis=0) for side in samples))


def _solve(samples: Samples, enable: Enable) -> list[list[Term]] | None:
    """For each output the terms that sum to it, from as short a history as will do."""
    cycles, outputs, count = samples.cared.shape
    inputs = [bit for bit in range(samples.stimulus.shape[1]) if not enable or bit != enable[0]]
    every = (1 << cycles * count) - 1

    def planes(flags: Flags) -> list[int]:
        return [pack(flags[:, bit].ravel()) for bit in range(flags.shape[1])]

    stimulus, wanted, cared = map(planes, (samples.stimulus, samples.wanted, samples.cared))
    columns = {Term("one", 0): every} | {Term("input", 0, b): stimulus[b] for b in inputs}
    unknown, sums = 0, dict[int, list[Term]]()
    for age in range(min(_MOST_AGE, cycles - 1) + 1):
        if age:
            shift = age * count
            columns[Term("start", age - 1)] = (1 << count) - 1 << shift - count
            columns |= {Term("input", age, b): stimulus[b] << shift for b in inputs}
            columns |= {Term("output", age, b): wanted[b] << shift for b in range(outputs)}
            unknown |= reduce(int.__or__, (every ^ plane for plane in cared)) << shift
        bases: dict[int, _Basis] = {}
        for bit in set(range(outputs)) - sums.keys():
            rows = cared[bit] & ~unknown
            basis = bases[rows] = bases.get(rows) or _Basis([c & rows for c in columns.values()])
            rest, parts = basis.reduced(wanted[bit] & rows, 0)
            if not rest and (rows.bit_count() >= len(basis.pivots) + _MARGIN or not age):
                sums[bit] = [term for place, term in enumerate(columns) if parts >> place & 1]
        if len(sums) == outputs:
            return [sums[bit] for bit in range(outputs)]
        if len(columns) > _MOST_TERMS:
            break
    return None


class _Basis:
    """Gaussian elimination. Each vector is kept with the set of columns that sum to it."""

    def __init__(self, columns: Sequence[int]) -> None:
        self.pivots: dict[int, tuple[int, int]] = {}
        for place, column in enumerate(columns):
            rest, parts = self.reduced(column, 1 << place)
            if rest:
                self.pivots[rest.bit_length()] = rest, parts

    def reduced(self, vector: int, parts: int) -> tuple[int, int]:
        while pivot := self.pivots.get(vector.bit_length()):
            vector, parts = vector ^ pivot[0], parts ^ pivot[1]
        return vector, parts


def _circuit(traces: Traces, sums: list[list[Term]], enable: Enable) -> Circuit:
    first = FIRST_INPUT + width(traces.inputs)
    lengths = [max((t.age + (t.kind == "start") for t in terms), default=0) for terms in sums]
    builder, signals = Builder(first + sum(lengths)), iter(range(first, first + sum(lengths)))
    chains = [[*literals(islice(signals, length)), FALSE] for length in lengths]
    sides = {"input": literals(range(FIRST_INPUT, first)), "output": []}

    def stage(terms: list[Term], chain: list[Literal], age: int) -> Literal:
        """The constant enters at the far end, and so every register begins with it too."""
        parts = [sides[t.kind][t.bit] for t in terms if t.age == age and t.kind in sides]
        one = Term("one", 0) in terms and age == len(chain) - 1
        return reduce(lambda a, b: builder.lut(XOR, a, b), parts, chain[age] ^ one)

    sides["output"] = [stage(terms, chain, 0) for terms, chain in zip(sums, chains, strict=True)]
    sinks, registers = list(sides["output"]), []
    for terms, chain in zip(sums, chains, strict=True):
        for age, held in enumerate(chain[:-1]):
            after = stage(terms, chain, age + 1)
            if enable:
                after = builder.lut(MUX, sides["input"][enable[0]] ^ (not enable[1]), after, held)
            value = int((Term("start", age) in terms) != (Term("one", 0) in terms))
            sinks.append(after)
            registers.append(Register(0, value, value))
    domain = traces.clocking
    logic = builder.logic(sinks, registers)
    return sweep_registers(
        Circuit(traces.name, traces.inputs, traces.outputs, **logic, domain=domain)
    )
