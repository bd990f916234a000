"""A UART: eight data bits, no parity, one stop bit. `divisor` is the clocks in a bit."""

from amaranth.hdl import Cat, Module, Mux, Signal
from amaranth.lib import stream, wiring
from amaranth.lib.cdc import FFSynchronizer
from amaranth.lib.wiring import In, Out


def _timer(m: Module, divisor: int, idle: Signal, start: int) -> Signal:
    """High in the last clock of each bit's time. While `idle`, that stands at `start`."""
    clocks, last = Signal(range(divisor)), Signal()
    m.d.sync += clocks.eq(Mux(idle, start, Mux(last, 0, clocks + 1)))
    m.d.sync += last.eq(Mux(idle, start == divisor - 1, clocks == divisor - 2))
    return last


class Receiver(wiring.Component):
    pin: In(1, init=1)
    octets: Out(stream.Signature(8, always_ready=True))

    def __init__(self, divisor: int) -> None:
        super().__init__()
        self._divisor = divisor

    def elaborate(self, platform: object) -> Module:
        m, octets = Module(), self.octets
        level, idle = Signal(), Signal(init=1)
        m.submodules.synchroniser = FFSynchronizer(self.pin, level, init=1)
        middle, bit = _timer(m, self._divisor, idle, self._divisor // 2 + 1), Signal(range(10))
        m.d.sync += octets.valid.eq(0)
        with m.If(idle):
            m.d.sync += [idle.eq(level), bit.eq(0)]
        with m.Elif(middle & (bit == 9)):
            m.d.sync += [idle.eq(1), octets.valid.eq(level)]
        with m.Elif(middle):
            m.d.sync += [bit.eq(bit + 1), octets.payload.eq(Cat(octets.payload[1:], level))]
        return m


class Transmitter(wiring.Component):
    octets: In(stream.Signature(8))
    pin: Out(1, init=1)

    def __init__(self, divisor: int) -> None:
        super().__init__()
        self._divisor = divisor

    def elaborate(self, platform: object) -> Module:
        m, octets = Module(), self.octets
        idle, bit, rest = Signal(init=1), Signal(range(10)), Signal(8)
        over = _timer(m, self._divisor, idle, 0)
        m.d.comb += octets.ready.eq(idle)
        with m.If(idle):
            m.d.sync += [idle.eq(~octets.valid), self.pin.eq(~octets.valid)]
            m.d.sync += [rest.eq(octets.payload), bit.eq(0)]
        with m.Elif(over):
            m.d.sync += [idle.eq(bit == 9), bit.eq(bit + 1), Cat(self.pin, rest).eq(Cat(rest, 1))]
        return m
