"""Frames in gateware: SLIP around a body and its CRC."""

from amaranth.hdl import Module, Mux, Signal
from amaranth.lib import data, stream, wiring
from amaranth.lib.crc.catalog import CRC16_IBM_3740
from amaranth.lib.wiring import In, Out

from hwgp.hardware.link.protocol import END, ESCAPE, ESCAPED_END, ESCAPED_ESCAPE


class Deframer(wiring.Component):
    """`body` includes the CRC. `end` follows each frame, and `intact` then says if that matched."""

    octets: In(stream.Signature(8, always_ready=True))
    body: Out(stream.Signature(8, always_ready=True))
    end: Out(1)
    intact: Out(1)

    def elaborate(self, platform: object) -> Module:
        m, octet, body = Module(), self.octets.payload, self.body
        m.submodules.crc = crc = CRC16_IBM_3740(8).create()
        escaped = Signal()
        m.d.comb += [crc.data.eq(body.payload), crc.valid.eq(body.valid), crc.start.eq(self.end)]
        m.d.sync += [body.valid.eq(0), self.end.eq(0), self.intact.eq(crc.match_detected)]
        m.d.sync += body.payload.eq(Mux(escaped, Mux(octet == ESCAPED_END, END, ESCAPE), octet))
        with m.If(self.octets.valid):
            m.d.sync += [escaped.eq(octet == ESCAPE), self.end.eq(octet == END)]
            m.d.sync += body.valid.eq((octet != ESCAPE) & (octet != END))
        return m


class Framer(wiring.Component):
    """A payload with `end` set carries no octet, and closes the frame."""

    body: In(stream.Signature(data.StructLayout({"octet": 8, "end": 1})))
    octets: Out(stream.Signature(8))

    def elaborate(self, platform: object) -> Module:
        m, body, octets = Module(), self.body, self.octets
        m.submodules.crc = crc = CRC16_IBM_3740(8).create()
        was_end, trailer = Signal(), Signal(range(4))  # The CRC's two octets, then END.
        m.d.comb += crc.data.eq(octets.payload)
        with m.FSM():
            with m.State("take"):
                m.d.comb += body.ready.eq(trailer == 0)
                with m.Switch(trailer):
                    with m.Case(0):
                        m.d.sync += octets.payload.eq(body.payload.octet)
                        with m.If(body.valid & body.payload.end):
                            m.d.sync += trailer.eq(1)
                        with m.Elif(body.valid):
                            m.next = "check"
                    with m.Case(1, 2):
                        m.d.sync += octets.payload.eq(Mux(trailer[0], crc.crc[8:], crc.crc[:8]))
                        m.next = "check"
                    with m.Case(3):
                        m.d.comb += crc.start.eq(1)
                        m.d.sync += octets.payload.eq(END)
                        m.next = "send"
            with m.State("check"):
                m.d.comb += crc.valid.eq(trailer == 0)
                m.d.sync += was_end.eq(octets.payload == END)
                m.next = "send"
                with m.If(octets.payload.matches(END, ESCAPE)):
                    m.d.sync += octets.payload.eq(ESCAPE)
                    m.next = "escape"
            with m.State("escape"):
                m.d.comb += octets.valid.eq(1)
                with m.If(octets.ready):
                    m.d.sync += octets.payload.eq(Mux(was_end, ESCAPED_END, ESCAPED_ESCAPE))
                    m.next = "send"
            with m.State("send"):
                m.d.comb += octets.valid.eq(1)
                with m.If(octets.ready):
                    m.d.sync += trailer.eq(trailer + (trailer != 0))
                    m.next = "take"
        return m
