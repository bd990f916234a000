"""Top modules: what stands between a core, or the accelerator, and a board's pins."""

from collections.abc import Sequence
from typing import Any

from amaranth.build import Attrs, Pins, Resource
from amaranth.hdl import Cat, ClockDomain, ClockSignal, Module, Signal
from amaranth.lib import io, wiring
from amaranth.lib.cdc import FFSynchronizer

from hwgp.circuit.circuit import Circuit
from hwgp.hardware.board.core import Core
from hwgp.hardware.board.families import Family
from hwgp.hardware.board.places import Place, Wire, reset_port

MOST_SETTLING = 64  # Clocks of the board, from a slow clock's tick until the outputs are taken.


def on_pins(
    platform: Any, family: Family, circuit: Circuit, wires: Sequence[Wire], period: int
) -> Module:
    """The circuit takes a step every `period` clocks."""
    m = Module()
    m.submodules.core = core = Core(circuit, family)
    phase, settled = Signal(range(period)), Signal()
    m.d.sync += phase.eq(phase + 1)
    with m.If(phase == period - 1):
        m.d.sync += phase.eq(0)
    m.d.sync += [
        core.enable.eq(phase == 0),
        settled.eq(phase == MOST_SETTLING * (period > MOST_SETTLING)),
    ]

    def buffer(place: Place, direction: str) -> io.Buffer:
        resource = place.resource or ("header", len(platform.resources))
        if not place.resource:
            pins = Pins(place.pin, dir=direction)
            platform.add_resources([Resource(*resource, pins, Attrs(**family.header))])
        m.submodules += (made := io.Buffer(direction, platform.request(*resource, dir="-")))
        return made

    bits = [core.reset] * len(reset_port(circuit)) + [*core.inputs, *core.outputs]
    for (_, role, place), bit in zip(wires, bits, strict=True):
        if place and role == "output":
            with m.If(settled):
                m.d.sync += buffer(place, "o").o.eq(bit)
        elif place:
            # A pressed button resets, whatever level the circuit's own reset has.
            inverted = bit is core.reset and not place.role and not circuit.domain.active_high
            level = Signal()
            m.submodules += FFSynchronizer(buffer(place, "i").i ^ inverted, level)
            with m.If(core.enable | (bit is core.reset and not circuit.domain.synchronous)):
                m.d.sync += bit.eq(level)
    return m


def alone(platform: Any, family: Family, circuit: Circuit) -> Module:
    """Between registers, and with no other logic, so that LUTs and clock rate are its own."""
    m = Module()
    m.submodules.core = core = Core(circuit, family)
    m.submodules.clock = clock = io.Buffer("i", platform.request(platform.default_clk, dir="-"))
    m.submodules.rx = rx = io.Buffer("i", platform.request("uart", dir="-").rx)
    m.domains.sync = ClockDomain(reset_less=True)
    m.d.comb += [ClockSignal().eq(clock.i), core.enable.eq(1)]
    chain = Signal(len(core.inputs) + 2, attrs={"keep": 1})
    results = Signal.like(core.outputs, attrs={"keep": 1})
    m.d.sync += [chain.eq(Cat(rx.i, chain)), results.eq(core.outputs)]
    m.d.comb += Cat(core.reset, core.inputs).eq(chain)
    return m


def on_uart(
    platform: Any, family: Family, gateware: wiring.Component, megahertz: float | None = None
) -> Module:
    """With `megahertz`, its clock is from a PLL."""
    m, uart = Module(), platform.request("uart", dir="-")
    m.submodules.gateware = gateware
    m.submodules.rx = rx = io.Buffer("i", uart.rx)
    m.submodules.tx = tx = io.Buffer("o", uart.tx)
    deaf = 0
    if megahertz:
        given = platform.default_clk_frequency / 1e6
        m.domains.sync = ClockDomain(reset_less=True)
        deaf = ~family.pll(m, platform.request(platform.default_clk, dir="-"), given, megahertz)
    # While the line is idle nothing moves, so a clock that has not locked can do no harm.
    m.d.comb += [gateware.rx.eq(rx.i | deaf), tx.o.eq(gateware.tx)]
    return m
