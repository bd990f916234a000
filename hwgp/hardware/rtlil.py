"""The component in RTLIL, the language of Yosys."""

from amaranth.back import rtlil
from amaranth.hdl import ClockDomain, Module, Signal

from hwgp.circuit.circuit import Circuit
from hwgp.export.names import renamings
from hwgp.export.verilog_names import module_name, pin_names
from hwgp.hardware.component import Component


def to_rtlil(circuit: Circuit) -> str:
    """A top module with the same pins as the Verilog, around the component."""
    m = Module()
    m.submodules.circuit = component = Component(circuit)
    signals = dict(component.members)
    if circuit.clock_pins:
        domain = circuit.domain
        m.domains.sync = sync = ClockDomain(reset_less=domain.reset is None)
        signals[domain.clock] = sync.clk
        if domain.reset is not None:
            signals[domain.reset] = reset = Signal()
            m.d.comb += sync.rst.eq(reset if domain.active_high else ~reset)
    pins = pin_names(circuit)
    ports = [(pin, signals[name], None) for name, pin in pins.items()]
    text: str = rtlil.convert(m, name=module_name(circuit), ports=ports, emit_src=False)
    return "".join(f"# {sentence}\n" for sentence in renamings(pins)) + text
