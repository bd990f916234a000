"""A lane: a (1+1) evolution strategy on one vector, a cell a clock, for 64 cases at once.

Every step computes `table(a, b, own) & mask`, and stores that or counts its ones as misses.

    stage 0  address the gene     stage 3  look up the table    stages 5 to 7  add up the misses
    stage 1  address the state    stage 4  store, or count
    stage 2  take the state; store a bred gene
"""

from collections.abc import Sequence
from functools import reduce
from operator import and_

from amaranth.hdl import Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import data, wiring
from amaranth.lib.memory import Memory
from amaranth.lib.wiring import In, Out

from hwgp.hardware.accelerator.registers import CASES, CELLS, COST_BITS, GENE, SETUP_LAYOUT
from hwgp.hardware.accelerator.sequencer import STAGES, Operation, Step

_PINS = 0xAA, 0xCC, 0xF0  # The tables that copy a, b and the cell itself.
_TABLES = {Operation.LOAD: 0xFF, Operation.COUNT_ONES: 0xF0, Operation.COUNT_ZEROS: 0x0F}


class Lane(wiring.Component):
    setup: In(SETUP_LAYOUT)
    steps: In(data.ArrayLayout(Step, STAGES))
    mask: In(CASES)
    """For stage 3."""
    judge: In(1)
    founding: In(1)
    w_data: In(32)
    write_gene: In(1)
    write_seed: In(1)
    gene: Out(GENE)
    cost: Out(COST_BITS)
    """The parent's misses."""

    def elaborate(self, platform: object) -> Module:
        m, parent = Module(), Signal()
        self._breed(m, parent)
        misses = self._count(m, self._compute(m))
        # In halves, since a whole carry chain would be an iCE40's slowest path.
        half, less, equal, low, no_worse = COST_BITS // 2, Signal(), Signal(), Signal(), Signal()
        m.d.sync += less.eq(misses[half:] < self.cost[half:])
        m.d.sync += equal.eq(misses[half:] == self.cost[half:])
        m.d.sync += [low.eq(misses[:half] <= self.cost[:half]), no_worse.eq(less | equal & low)]
        with m.If(self.judge):
            m.d.sync += misses.eq(0)
            with m.If(no_worse | self.founding):
                m.d.sync += [self.cost.eq(misses), parent.eq(~parent)]
        return m

    def _breed(self, m: Module, parent: Signal) -> None:
        """Parent and child each have half of the memory, so selection only swaps their names."""
        steps, setup = self.steps, self.setup
        m.submodules.genes = genes = Memory(shape=GENE, depth=2 * CELLS, init=[])
        read, write = genes.read_port(), genes.write_port()
        m.d.comb += read.addr.eq(Cat(steps[0].cell, parent ^ ~steps[0].inherit))
        m.d.comb += [self.gene.eq(read.data), write.addr.eq(Cat(steps[2].cell, ~parent))]

        random = Signal(32)
        with m.If(self.write_seed):
            m.d.sync += random.eq(self.w_data)
        with m.Elif(steps[0].breed):
            m.d.sync += random.eq(_xorshift(random))
        link, table, field = Signal(7), Signal(8), Signal(2)
        mutates, in_reach = Signal(), Signal()
        drawn = random[:7] & steps[0].reach_mask
        m.d.sync += [link.eq(drawn), in_reach.eq(drawn < steps[0].reach), field.eq(random[16:18])]
        m.d.sync += table.eq(Mux(setup.feedback, random[:8], random[:4].replicate(2)))
        m.d.sync += mutates.eq(random[24:] < setup.rate)

        child = write.data
        m.d.sync += [child.eq(read.data), write.en.eq(steps[1].breed | self.write_gene)]
        with m.If(self.write_gene):
            m.d.sync += child.eq(self.w_data)
        with m.Elif(mutates & field[1]):
            m.d.sync += child.table.eq(table)
        with m.Elif(mutates & in_reach & field[0]):
            m.d.sync += child.b.eq(link)
        with m.Elif(mutates & in_reach):
            m.d.sync += child.a.eq(link)

    def _compute(self, m: Module) -> Signal:
        """A block RAM has one read port, so each pin has its own copy of the state."""
        steps, result = self.steps, Signal(CASES)
        storing, pins, fetched = Signal(), [], []
        stored = (Operation.LOAD, Operation.CLEAR, Operation.TICK)
        m.d.sync += storing.eq(steps[3].operation.as_value().matches(*stored))
        for name, cell in (("a", self.gene.a), ("b", self.gene.b), ("own", steps[1].cell)):
            m.submodules[f"state_{name}"] = state = Memory(shape=CASES, depth=2 * CELLS, init=[])
            read, write = state.read_port(), state.write_port()
            m.d.comb += [read.addr.eq(Cat(cell, ~steps[1].bank)), write.en.eq(storing)]
            m.d.comb += [write.addr.eq(Cat(steps[4].cell, steps[4].bank)), write.data.eq(result)]
            fetched.append(read.data)
            pins.append(Signal(CASES, name=name))
            m.d.sync += pins[-1].eq(read.data)
        table, last_table = self._tables(m, known=fetched[2][-1])
        cases = _look_up(table, [pin[:-1] for pin in pins])
        last_case = _look_up(last_table, [pin[-1] for pin in pins])
        m.d.sync += result.eq(Cat(cases, last_case) & self.mask)
        return result

    def _tables(self, m: Module, known: Value) -> tuple[Signal, Signal]:
        """For stage 3. An output that is not `known` misses in every case."""
        steps, any_state = self.steps, self.setup.any_state
        chosen, table, last_table = Signal(8), Signal(8), Signal(8)
        m.d.sync += chosen.eq(Mux(steps[1].operation == Operation.TICK, self.gene.table, 0))
        for operation, fixed in _TABLES.items():
            with m.If(steps[1].operation == operation):
                m.d.sync += chosen.eq(fixed)
        counting, ticking = Signal(), Signal()
        m.d.sync += counting.eq(any_state & _counts(steps[1]))
        m.d.sync += ticking.eq(any_state & (steps[1].operation == Operation.TICK))
        m.d.sync += table.eq(Mux(counting & ~known, 0xFF, chosen))
        m.d.sync += last_table.eq(Mux(ticking, _all_known(chosen), chosen))
        return table, last_table

    def _count(self, m: Module, result: Signal) -> Signal:
        terms = list(result)
        for group in (8, 4):
            sums = [_added(terms[start : start + group]) for start in range(0, len(terms), group)]
            terms = [Signal((CASES // len(sums)).bit_length(), name="ones") for _ in sums]
            m.d.sync += [term.eq(total) for term, total in zip(terms, sums, strict=True)]
        ones, misses = Signal(range(CASES + 1)), Signal(COST_BITS)
        m.d.sync += [
            ones.eq(Mux(_counts(self.steps[6]), _added(terms), 0)),
            misses.eq(misses + ones),
        ]
        return misses


def _counts(step: Step) -> Value:
    return step.operation.as_value().matches(Operation.COUNT_ONES, Operation.COUNT_ZEROS)


def _added(terms: Sequence[Value]) -> Value:
    half = len(terms) // 2
    return _added(terms[:half]) + _added(terms[half:]) if half else terms[0]


def _look_up(table: Value, pins: Sequence[Value]) -> Value:
    width = len(pins[0])
    entries = [Mux(entry, Const(-1, width).as_unsigned(), 0) for entry in table]
    for pin in pins:
        pairs = zip(entries[::2], entries[1::2], strict=True)
        entries = [low & ~pin | high & pin for low, high in pairs]
    return entries[0]


def _all_known(table: Value) -> Value:
    """The table that ands those pins which `table` depends on."""
    depends = (
        ((table ^ table >> (1 << pin)) & ~copy & 0xFF).any() for pin, copy in enumerate(_PINS)
    )
    return reduce(and_, (Mux(flag, copy, 0xFF) for flag, copy in zip(depends, _PINS, strict=True)))


def _xorshift(value: Value) -> Value:
    value = (value ^ value << 13)[:32]
    value = value ^ value >> 17
    return (value ^ value << 5)[:32]
