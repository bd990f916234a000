"""The whole accelerator, from its serial pins inwards."""

from functools import reduce
from operator import or_

from amaranth.hdl import Cat, ClockSignal, Instance, Module, Mux, Signal, Value
from amaranth.lib import data, wiring
from amaranth.lib.memory import Memory
from amaranth.lib.wiring import In, Out

from hwgp.hardware.accelerator import registers
from hwgp.hardware.accelerator.lane import Lane
from hwgp.hardware.accelerator.registers import CASES, COST_BITS, LANE_STRIDE, SETUP_LAYOUT, Limits
from hwgp.hardware.accelerator.sequencer import STAGES, Operation, Sequencer, Step
from hwgp.hardware.link.bridge import Bridge
from hwgp.hardware.link.protocol import Kind


class Gateware(wiring.Component):
    """With `spram`, the cases are in an iCE40 UltraPlus's four large RAMs."""

    rx: In(1, init=1)
    tx: Out(1, init=1)

    def __init__(self, limits: Limits, divisor: int, spram: bool = False) -> None:
        super().__init__()
        self._limits, self._divisor, self._spram = limits, divisor, spram

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.bridge = bridge = Bridge(
            self._divisor, Kind.ACCELERATOR, self._limits.packed()
        )
        m.submodules.sequencer = sequencer = Sequencer()
        m.d.comb += [bridge.rx.eq(self.rx), self.tx.eq(bridge.tx)]
        bus, setup, written = bridge.bus, Signal(SETUP_LAYOUT), Signal(32)
        m.d.sync += written.eq(bus.w_data)

        def strobe(selected: Value) -> Signal:
            """Goes with `written`."""
            decoded, write = Signal(), Signal()
            m.d.sync += [decoded.eq(selected), write.eq(decoded & bus.write)]
            return write

        for index in range(registers.RUN - registers.SETUP):
            with m.If(strobe(bus.address == registers.SETUP + index)):
                m.d.sync += setup.as_value().word_select(index, 32).eq(written)
        m.d.comb += [sequencer.setup.eq(setup), sequencer.host_address.eq(bus.address)]
        m.d.comb += sequencer.start.eq(strobe(bus.address == registers.RUN))
        m.d.comb += sequencer.generations.eq(written)

        delayed = Signal(data.ArrayLayout(Step, STAGES - 1))
        steps = data.View(data.ArrayLayout(Step, STAGES), Cat(sequencer.step, delayed))
        m.d.sync += delayed.eq(steps)

        low, cases, mask = Signal(32), Signal(CASES), Signal(CASES)
        with m.If(strobe(bus.address >= registers.WORDS)):
            m.d.sync += low.eq(written)
        store = strobe((bus.address >= registers.WORDS) & bus.address[0])
        m.d.sync += cases.eq(self._cases(m, sequencer.word, store, Cat(low, written)))
        m.d.sync += mask.eq(Mux(steps[2].operation == Operation.TICK, -1, cases))

        answers, perfect = [], Signal(self._limits.lanes)
        past_genes = bus.address & registers.SEED != 0
        for index in range(self._limits.lanes):
            m.submodules[f"lane{index}"] = lane = Lane()
            own, answer = Signal(), Signal(COST_BITS)
            m.d.sync += own.eq(bus.address[8:] == registers.LANES // LANE_STRIDE + index)
            m.d.comb += [lane.setup.eq(setup), lane.steps.eq(steps), lane.mask.eq(mask)]
            m.d.comb += [lane.judge.eq(sequencer.judge), lane.founding.eq(sequencer.founding)]
            m.d.comb += [lane.w_data.eq(written), lane.write_gene.eq(strobe(own & ~past_genes))]
            m.d.comb += lane.write_seed.eq(strobe(own & past_genes))
            m.d.sync += answer.eq(Mux(own, Mux(past_genes, lane.cost, lane.gene.as_value()), 0))
            m.d.sync += perfect[index].eq(lane.cost == 0)
            answers.append(answer)
        m.d.sync += sequencer.perfect.eq(perfect.any())
        status = Cat(sequencer.done, sequencer.busy)
        m.d.sync += bus.r_data.eq(Mux(bus.address < registers.LANES, status, reduce(or_, answers)))
        return m

    def _cases(self, m: Module, address: Value, store: Value, word: Value) -> Value:
        """The word at `address`, a clock later."""
        if not self._spram:
            m.submodules.cases = cases = Memory(shape=CASES, depth=self._limits.words, init=[])
            read, write = cases.read_port(), cases.write_port()
            m.d.comb += [read.addr.eq(address), write.addr.eq(address)]
            m.d.comb += [write.en.eq(store), write.data.eq(word)]
            return read.data
        fetched = Signal(CASES)
        for part in range(CASES // 16):
            m.submodules[f"cases{part}"] = Instance(
                "SB_SPRAM256KA",
                i_CLOCK=ClockSignal(), i_ADDRESS=address, i_WREN=store, i_MASKWREN=0b1111,
                i_DATAIN=word.word_select(part, 16), o_DATAOUT=fetched.word_select(part, 16),
                i_CHIPSELECT=1, i_STANDBY=0, i_SLEEP=0, i_POWEROFF=1,  # POWEROFF is active low.
            )  # fmt: skip
        return fetched
