"""A circuit as a harness holds it: in the chip's own LUTs, and stepped by a clock enable."""

from dataclasses import replace

from amaranth.hdl import Cat, Const, Module, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from hwgp.circuit.circuit import Circuit
from hwgp.circuit.ports import width
from hwgp.hardware.board.families import Family, lut_instance
from hwgp.hardware.component import looked_up


class Core(wiring.Component):
    """`restart` gives the registers their power-up values. A simulation has no `family`.

    `reset` is active high. An asynchronous one does not wait for `enable`.
    """

    def __init__(self, circuit: Circuit, family: Family | None) -> None:
        ports = {"inputs": In(width(circuit.inputs)), "outputs": Out(width(circuit.outputs))}
        super().__init__(ports | dict.fromkeys(("enable", "reset", "restart"), In(1)))
        registers = (
            r._replace(power_up=r.reset or 0) if r.power_up is None else r
            for r in circuit.registers
        )
        circuit = replace(circuit, registers=tuple(registers))
        self._circuit, self._family = family.adapt(circuit) if family else circuit, family

    def elaborate(self, platform: object) -> Module:
        m, circuit = Module(), self._circuit
        state = [
            Signal(name=f"r{index}", init=register.power_up, reset_less=True)
            for index, register in enumerate(circuit.registers)
        ]
        signals = [Const(0, 1), Const(1, 1), *self.inputs, *state]
        for index, lut in enumerate(circuit.luts):
            value = Signal(name=f"n{index}")
            if self._family:
                nets = [*(signals[source] for source in (*lut.fanin, 0, 0, 0, 0)[:4]), value]
                m.submodules += lut_instance(self._family.lut, Const(lut.widened, 16), nets)
            else:
                m.d.comb += value.eq(looked_up(lut, signals))
            signals.append(value)
        m.d.comb += self.outputs.eq(Cat(signals[driver] for driver in circuit.drivers))

        resetting = self.reset & self.enable if circuit.domain.synchronous else self.reset
        for held, (source, power_up, reset) in zip(state, circuit.registers, strict=True):
            with m.If(self.restart):
                m.d.sync += held.eq(power_up)
            with m.Elif(0 if reset is None else resetting):
                m.d.sync += held.eq(reset or 0)
            with m.Elif(self.enable):
                m.d.sync += held.eq(signals[source])
        return m
