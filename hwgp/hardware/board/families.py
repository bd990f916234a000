"""What differs between the families of chips."""

from collections.abc import Callable, Mapping, Sequence
from itertools import product
from typing import Any, NamedTuple

from amaranth.hdl import ClockSignal, Const, Instance, Module, Signal
from amaranth.lib import io

from hwgp.circuit.circuit import Circuit
from hwgp.export.primitives import ECP5_LUT, ICE40_LUT, Primitive, powering_up_low


class Family(NamedTuple):
    lut: Primitive
    adapt: Callable[[Circuit], Circuit]
    pll: Callable[[Module, Any, float, float], Signal]
    """From the clock's port, and megahertz in and out. It drives `sync`, and returns its lock."""
    header: Mapping[str, str]
    """The attributes of a header pin."""
    suffix: str
    lut_cells: Mapping[str, int]
    register_prefix: str
    ram_prefix: str


def _ice40_pll(m: Module, port: Any, given: float, wanted: float) -> Signal:
    """The limits are those of Lattice's FPGA-TN-02052."""
    divr, divf, divq = next(
        (r, f, q)
        for r, f, q in product(range(16), range(128), range(1, 7))
        if given / (r + 1) >= 10
        and 533 <= wanted * 2**q <= 1066
        and given * (f + 1) == wanted * 2**q * (r + 1)
    )
    filter_range = 1 + sum(given / (divr + 1) >= edge for edge in (17, 26, 44, 66, 101))
    locked = Signal()
    m.submodules.pll = Instance(
        "SB_PLL40_PAD",
        p_FEEDBACK_PATH="SIMPLE", p_DIVR=divr, p_DIVF=divf, p_DIVQ=divq,
        p_FILTER_RANGE=filter_range,
        i_PACKAGEPIN=port.io, i_RESETB=1, i_BYPASS=0, o_PLLOUTGLOBAL=ClockSignal(), o_LOCK=locked,
    )  # fmt: skip
    return locked


def _ecp5_pll(m: Module, port: Any, given: float, wanted: float) -> Signal:
    """The output is its own feedback, and the oscillator runs near 600 MHz, as ecppll has it."""
    ratios = product(range(1, int(given / 3.125) + 1), range(1, 81))
    divisor, factor = next((d, f) for d, f in ratios if given * f == wanted * d)
    output, locked = round(600 / wanted), Signal()
    m.submodules.clock = clock = io.Buffer("i", port)
    m.submodules.pll = Instance(
        "EHXPLLL",
        a_FREQUENCY_PIN_CLKI=f"{given:g}", a_FREQUENCY_PIN_CLKOP=f"{wanted:g}", a_ICP_CURRENT="12",
        a_LPF_RESISTOR="8", a_MFG_ENABLE_FILTEROPAMP="1", a_MFG_GMCREF_SEL="2",
        p_CLKI_DIV=divisor, p_CLKFB_DIV=factor, p_CLKOP_DIV=output, p_CLKOP_ENABLE="ENABLED",
        p_CLKOP_CPHASE=output // 2, p_CLKOP_FPHASE=0, p_FEEDBK_PATH="CLKOP",
        i_CLKI=clock.i, i_CLKFB=ClockSignal(), i_RST=0, i_STDBY=0, i_ENCLKOP=0,
        o_CLKOP=ClockSignal(), o_LOCK=locked,
    )  # fmt: skip
    return locked


def lut_instance(lut: Primitive, table: Const, nets: Sequence[Any]) -> Instance:
    """`nets` are the four pins, and then the output."""
    flows = zip("iiiio", lut.pins, nets, strict=True)
    return Instance(lut.cell, ("p", lut.parameter, table), *flows)


FAMILIES = {
    "ice40": Family(
        ICE40_LUT, powering_up_low, _ice40_pll, {"IO_STANDARD": "SB_LVCMOS"}, "bin",
        {"SB_LUT4": 1}, "SB_DFF", "SB_RAM40_4K",
    ),
    "ecp5": Family(
        ECP5_LUT, lambda circuit: circuit, _ecp5_pll, {"IO_TYPE": "LVCMOS33"}, "bit",
        {"LUT4": 1, "CCU2C": 2, "TRELLIS_DPR16X4": 6}, "TRELLIS_FF", "DP16KD",
    ),
}  # fmt: skip
