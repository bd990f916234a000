"""The gateware's end of the link: it turns frames into reads and writes of a bus."""

from amaranth.hdl import Cat, Const, Module, Mux, Signal
from amaranth.lib import wiring
from amaranth.lib.memory import Memory
from amaranth.lib.wiring import In, Out

from hwgp.hardware.link import protocol
from hwgp.hardware.link.framing import Deframer, Framer
from hwgp.hardware.link.protocol import BUFFER_BYTES, HEADER, Kind, Status
from hwgp.hardware.link.uart import Receiver, Transmitter

# `address` stands for 8 clocks before `write` strobes, and `r_data` is taken 8 clocks after that.
BUS = wiring.Signature({"address": Out(16), "write": Out(1), "w_data": Out(32), "r_data": In(32)})


class Bridge(wiring.Component):
    """A request is kept until its CRC has matched, so a damaged one does nothing."""

    rx: In(1, init=1)
    tx: Out(1, init=1)
    bus: Out(BUS)

    def __init__(self, divisor: int, kind: Kind, details: bytes) -> None:
        super().__init__()
        self._divisor = divisor
        self._identity = protocol.IDENTITY.pack(protocol.MAGIC, protocol.VERSION, kind, details)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.receiver = receiver = Receiver(self._divisor)
        m.submodules.deframer = deframer = Deframer()
        m.submodules.framer = framer = Framer()
        m.submodules.transmitter = transmitter = Transmitter(self._divisor)
        m.d.comb += [receiver.pin.eq(self.rx), self.tx.eq(transmitter.pin)]
        wiring.connect(m, receiver.octets, deframer.octets)
        wiring.connect(m, framer.octets, transmitter.octets)
        self._serve(m, deframer, framer.body)
        return m

    def _serve(self, m: Module, request: Deframer, reply: wiring.PureInterface) -> None:
        m.submodules.buffer = buffer = Memory(shape=8, depth=BUFFER_BYTES, init=[])
        store, load = buffer.write_port(), buffer.read_port()
        place, word, header = Signal(range(2 * BUFFER_BYTES)), self.bus.w_data, Signal(HEADER)
        step, has_header, intact, answer = Signal(3), Signal(), Signal(), Signal(32)
        served, begun, complete = Signal.like(header.count), Signal(), Signal()
        m.d.sync += [begun.eq(place != 0), complete.eq(served == header.count)]
        identity = Const(int.from_bytes(self._identity, "little"), 8 * len(self._identity))
        own = identity.word_select(header.address[:3], 32)
        m.d.comb += [store.addr.eq(place), load.addr.eq(place), store.data.eq(request.body.payload)]
        m.d.comb += self.bus.address.eq(header.address)
        shifting, listening = Signal(), Signal()  # Wide enables come straight from registers.
        with m.If(listening):
            m.d.sync += answer.eq(Mux(header.address < protocol.DEVICE, own, self.bus.r_data))
        with m.If(shifting):
            m.d.sync += word.eq(Cat(word[8:], load.data))
        m.d.sync += [self.bus.write.eq(0), shifting.eq(0), listening.eq(0)]

        with m.FSM():
            with m.State("receive"):
                with m.If(request.body.valid & ~place[-1]):
                    m.d.comb += store.en.eq(1)
                    m.d.sync += place.eq(place + 1)
                m.d.sync += [intact.eq(request.intact & ~place[-1]), has_header.eq(0)]
                with m.If(request.end & begun):
                    m.next = "status"
            with m.State("status"):
                m.d.comb += reply.payload.octet.eq(Mux(intact, Status.DONE, Status.DAMAGED))
                m.d.comb += reply.valid.eq(1)
                m.d.sync += place.eq(0)
                with m.If(reply.ready & intact):
                    m.next = "fetch"
                with m.Elif(reply.ready):
                    m.next = "end"
            with m.State("fetch"):  # Two clocks for each octet.
                m.d.sync += [step.eq(step + 1), shifting.eq(~step[0])]
                with m.If(shifting):
                    m.d.sync += place.eq(place + 1)
                with m.If(step.all() & has_header):
                    m.d.sync += self.bus.write.eq(1)
                    m.next = "wait"
                with m.Elif(step.all()):
                    m.next = "header"
            with m.State("header"):
                m.d.sync += [header.eq(word), has_header.eq(1), served.eq(0)]
                m.next = "compare"
            with m.State("compare"):
                m.next = "word"
            with m.State("word"):
                with m.If(complete):
                    m.next = "end"
                with m.Elif(header.write):
                    m.next = "fetch"
                with m.Else():
                    m.next = "wait"
            with m.State("wait"):
                m.d.sync += [step.eq(step + 1), listening.eq(~step.all())]
                with m.If(step.all()):
                    m.next = "send"
            with m.State("send"):
                m.d.comb += reply.payload.octet.eq(answer.word_select(step[1:], 8))
                m.d.comb += reply.valid.eq(header.read)
                with m.If(reply.ready):
                    m.d.sync += step.eq(step + 2)
                    with m.If(step[1:].all()):
                        m.next = "advance"
            with m.State("advance"):
                m.d.sync += [
                    header.address.eq(header.address + 1),
                    served.eq(served + 1),
                ]
                m.next = "compare"
            with m.State("end"):
                m.d.comb += [reply.payload.end.eq(1), reply.valid.eq(1)]
                m.d.sync += place.eq(0)
                with m.If(reply.ready):
                    m.next = "receive"
