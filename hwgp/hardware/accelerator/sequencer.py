"""The sequencer: it gives all lanes the same step in each clock.

A generation runs each block of cases in passes. Pass p loads the inputs of cycle p, compares the
outputs of cycle p - 1, and computes the cells of cycle p. Pass 0 clears them instead, and in the
first block it also breeds the child.
"""

from functools import reduce
from operator import or_

from amaranth.hdl import Module, Mux, Signal, Value, signed
from amaranth.lib import data, enum, wiring
from amaranth.lib.wiring import In, Out

from hwgp.hardware.accelerator.registers import LEAST_LOADS, SETUP_LAYOUT

STAGES = 7
_DRAIN, _REST = 10, 4  # Clocks until the last miss is compared, and until a perfect lane says so.


class Operation(enum.Enum, shape=3):
    NONE = 0
    LOAD = 1
    CLEAR = 2
    TICK = 3
    COUNT_ONES = 4
    COUNT_ZEROS = 5


class Step(data.Struct):
    operation: Operation
    cell: 7
    bank: 1
    """Of the state, that is written. The other is read."""
    inherit: 1
    """Whether the gene is the parent's, not the child's."""
    breed: 1
    reach: 8
    """The cells that a new link may name."""
    reach_mask: 7


def clocks(setup: data.Const) -> int:
    """Of one generation."""
    passes = (setup.cycles + 1) * max(setup.inputs, LEAST_LOADS)
    passes += setup.cycles * (setup.cells - setup.inputs)
    passes += (setup.cycles - setup.settle) * 2 * setup.outputs
    return int(setup.blocks * (passes + 2) + _DRAIN + _REST + 1)


class Sequencer(wiring.Component):
    setup: In(SETUP_LAYOUT)
    start: In(1)
    generations: In(24)
    host_address: In(16)
    """While it is idle, the host's accesses take the way of the steps."""
    perfect: In(1)
    step: Out(Step)
    word: Out(14)
    """The address of the cases for `step`."""
    judge: Out(1)
    founding: Out(1)
    """In the first generation, the child is the vector that the host has loaded."""
    done: Out(24)
    busy: Out(1)

    def elaborate(self, platform: object) -> Module:
        m, setup, step = Module(), self.setup, self.step
        cell, word, base = Signal(7), Signal.like(self.word), Signal.like(self.word)
        cycle, block, left = Signal(16), Signal(16), Signal(signed(10))
        goal, stopped, last = Signal.like(self.done), Signal(), left[-1]

        def settled(value: Value) -> Signal:
            """A clock late, and off the critical path. Nothing asks for it that soon."""
            register = Signal(value.shape())
            m.d.sync += register.eq(value)
            return register

        # `left` begins 2 short, so that its sign marks a phase's last clock.
        loads = settled(settled(Mux(setup.inputs < LEAST_LOADS, LEAST_LOADS, setup.inputs)) - 2)
        compares, ticks = (
            settled(2 * setup.outputs - 2),
            settled(settled(setup.cells - setup.inputs) - 2),
        )
        first_output = settled(setup.cells - setup.outputs)
        comparing, final = settled(cycle > setup.settle), settled(cycle == setup.cycles)
        clearing, first_block = settled(cycle == 0), settled(block == 1)
        last_block, finished = (
            settled(block == setup.blocks),
            settled((self.done == goal) | stopped),
        )
        breeding = settled(clearing & first_block & ~self.founding)

        def begin(phase: str, first: Value | int, count: Value | int) -> None:
            m.d.sync += [cell.eq(first), left.eq(count)]
            m.next = phase

        reach = Mux(setup.feedback, setup.cells, cell)
        m.d.sync += [step.eq(0), step.cell.eq(cell), step.bank.eq(cycle[0]), step.reach.eq(reach)]
        m.d.sync += step.reach_mask.eq(reduce(or_, (reach >> shift for shift in range(8))))
        m.d.sync += [self.word.eq(word), self.judge.eq(0), cell.eq(cell + 1), left.eq(left - 1)]
        with m.FSM():
            with m.State("idle"):
                m.d.sync += [step.cell.eq(self.host_address), step.inherit.eq(1)]
                m.d.sync += [self.word.eq(self.host_address[1:]), word.eq(0), block.eq(0)]
                with m.If(self.busy):
                    m.next = "block"
            with m.State("block"):
                m.d.sync += [base.eq(word), cycle.eq(0), block.eq(block + 1)]
                begin("load", 0, loads)
            with m.State("load"):
                m.d.sync += [step.operation.eq(Operation.LOAD), word.eq(word + 1)]
                with m.If(last & comparing):
                    begin("compare", first_output, compares)
                with m.Elif(last):
                    begin("tick", setup.inputs, ticks)
            with m.State("compare"):
                second = left[0]
                counting = Mux(second, Operation.COUNT_ZEROS, Operation.COUNT_ONES)
                m.d.sync += [step.operation.eq(counting), word.eq(word + 1), cell.eq(cell + second)]
                with m.If(last & final):
                    m.next = "blocks"
                with m.Elif(last):
                    begin("tick", setup.inputs, ticks)
            with m.State("tick"):
                m.d.sync += step.operation.eq(Mux(clearing, Operation.CLEAR, Operation.TICK))
                m.d.sync += [step.breed.eq(breeding), step.inherit.eq(breeding)]
                with m.If(last):
                    m.d.sync += [cycle.eq(cycle + 1), word.eq(Mux(setup.held, base, word))]
                    begin("load", 0, loads)
            with m.State("blocks"):
                with m.If(last_block):
                    begin("drain", 0, _DRAIN - 2)
                with m.Else():
                    m.next = "block"
            with m.State("drain"), m.If(last):
                m.d.sync += self.judge.eq(1)
                begin("rest", 0, _REST - 2)
            with m.State("rest"), m.If(last):
                m.d.sync += self.busy.eq(~(finished | self.perfect))
                m.next = "idle"

        with m.If(self.judge):
            m.d.sync += [self.done.eq(self.done + 1), self.founding.eq(0)]
        with m.If(self.start):  # While it is busy, that stops it.
            m.d.sync += [goal.eq(self.generations), stopped.eq(self.busy)]
            with m.If(~self.busy):
                m.d.sync += [
                    self.busy.eq(self.generations != 0),
                    self.done.eq(0),
                    self.founding.eq(1),
                ]
        return m
