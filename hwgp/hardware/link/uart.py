"""A UART: eight data bits, no parity, one stop bit. `divisor` is the clocks in a bit."""

from amaranth.hdl import Cat, Module, Signal
from amaranth.lib import stream, wiring
from amaranth.lib.cdc import FFSynchronizer
from amaranth.lib.wiring import In, Out


class Receiver(wiring.Component):
    pin: In(1, init=1)
    octets: Out(stream.Signature(8, always_ready=True))

    def __init__(self, divisor: int) -> None:
        super().__init__()
        self._divisor = divisor

    def elaborate(self, platform: object) -> Module:
        m, octets = Module(), self.octets
        level, timer, bits_left = Signal(), Signal(range(self._divisor)), Signal(range(11))
        m.submodules.synchroniser = FFSynchronizer(self.pin, level, init=1)
        m.d.sync += octets.valid.eq(0)
        with m.If(bits_left == 0):
            m.d.sync += [timer.eq(self._divisor // 2 - 1), bits_left.eq(10 * ~level)]
        with m.Elif(timer != 0):
            m.d.sync += timer.eq(timer - 1)
        with m.Else():
            m.d.sync += [timer.eq(self._divisor - 1), bits_left.eq(bits_left - 1)]
            with m.If(bits_left == 1):
                m.d.sync += octets.valid.eq(level)
            with m.Else():
                m.d.sync += octets.payload.eq(Cat(octets.payload[1:], level))
        return m


class Transmitter(wiring.Component):
    octets: In(stream.Signature(8))
    pin: Out(1, init=1)

    def __init__(self, divisor: int) -> None:
        super().__init__()
        self._divisor = divisor

    def elaborate(self, platform: object) -> Module:
        m, octets = Module(), self.octets
        timer, bits_left, rest = Signal(range(self._divisor)), Signal(range(11)), Signal(8)
        m.d.sync += octets.ready.eq(bits_left == 0)
        with m.If(octets.ready & octets.valid):
            m.d.sync += [octets.ready.eq(0), self.pin.eq(0), rest.eq(octets.payload)]
            m.d.sync += [timer.eq(self._divisor - 1), bits_left.eq(10)]
        with m.Elif(timer != 0):
            m.d.sync += timer.eq(timer - 1)
        with m.Elif(bits_left != 0):
            m.d.sync += [timer.eq(self._divisor - 1), bits_left.eq(bits_left - 1)]
            m.d.sync += Cat(self.pin, rest).eq(Cat(rest, 1))
        return m
