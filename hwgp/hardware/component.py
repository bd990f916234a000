"""A circuit as an Amaranth component."""

import re
from collections.abc import Sequence
from keyword import iskeyword

from amaranth.hdl import (
    Cat,
    ClockDomain,
    ClockSignal,
    Const,
    Module,
    Mux,
    ResetSignal,
    Shape,
    Signal,
    Value,
)
from amaranth.lib import wiring

from hwgp.circuit.circuit import Circuit, Lut
from hwgp.circuit.ports import by_port
from hwgp.export.names import legal_names


class Component(wiring.Component):  # type: ignore[misc]  # Amaranth ships no types.
    """A circuit with a member for each port, and its registers in the `sync` domain.

    `members` gives each port's signal by the port's own name. That is also its attribute, unless
    Python cannot spell it or the component already uses it.
    """

    def __init__(self, circuit: Circuit) -> None:
        self.circuit = circuit
        ports = circuit.inputs + circuit.outputs
        reserved = {"circuit", "members", *dir(self)}
        attributes = legal_names((port.name for port in ports), _attribute, reserved)
        flows = [wiring.In] * len(circuit.inputs) + [wiring.Out] * len(circuit.outputs)
        super().__init__(
            {
                attributes[port.name]: flow(Shape(port.width, port.signed))
                for port, flow in zip(ports, flows, strict=True)
            }
        )
        self.members: dict[str, Signal] = {
            name: getattr(self, attribute) for name, attribute in attributes.items()
        }

    def elaborate(self, platform: object) -> Module:
        m, circuit = Module(), self.circuit
        signals: list[Value] = [Const(0, 1), Const(1, 1)]
        signals += [bit for port in circuit.inputs for bit in self.members[port.name]]
        for index, (_, power_up, reset) in enumerate(circuit.registers):
            start = power_up if power_up is not None else reset or 0
            signals.append(Signal(name=f"r{index}", init=start, reset_less=start != reset))
        for index, lut in enumerate(circuit.luts):
            signals.append(Signal(name=f"n{index}"))
            m.d.comb += signals[-1].eq(looked_up(lut, signals))
        for port, drivers in by_port(circuit.outputs, circuit.drivers):
            m.d.comb += self.members[port.name].eq(Cat(signals[driver] for driver in drivers))
        self._clock(m, signals)
        return m

    def _clock(self, m: Module, signals: list[Value]) -> None:
        circuit = self.circuit
        reset_domain = "sync"
        if circuit.registers and not circuit.domain.synchronous:
            reset_domain = "async_reset"
            m.domains.async_reset = domain = ClockDomain(async_reset=True)
            m.d.comb += [domain.clk.eq(ClockSignal()), domain.rst.eq(_reset())]
        for signal, (source, _, reset) in enumerate(circuit.registers, circuit.first_register):
            register, data = signals[signal], signals[source]
            if reset is None:
                m.d.sync += register.eq(data)
            elif register.reset_less:  # Amaranth resets a signal only to its power-up value.
                m.d.sync += register.eq(Mux(_reset(), reset, data))
            elif reset_domain == "sync":
                m.d.sync += register.eq(data)
            else:  # In a simulation this domain's clock is a step late, so its data must be too.
                delayed = Signal(name=f"{register.name}_next")
                m.d.comb += delayed.eq(data)
                m.d[reset_domain] += register.eq(delayed)


def looked_up(lut: Lut, signals: Sequence[Value]) -> Value:
    entry = Cat(signals[source] for source in lut.fanin)
    return Const(lut.table, 1 << len(lut.fanin)).bit_select(entry, 1)


def _reset() -> Value:
    return ResetSignal(allow_reset_less=True)


def _attribute(name: str) -> str:
    name = re.sub(r"\W", "_", name, flags=re.ASCII)
    name = name if name[0].isalpha() else f"p_{name}"
    return f"{name}_" if iskeyword(name) else name
