"""Cases as they unfold in the reference simulator: every signal in every cycle, and its VCD."""

import io
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from vcd import VCDWriter

from hwgp.circuit.align import align
from hwgp.circuit.circuit import Circuit
from hwgp.circuit.ports import Port, by_port, width
from hwgp.circuit.reference import Ternary, ternary_signals
from hwgp.circuit.registers import pulse_name
from hwgp.export.names import Naming, legal_names, port_names, renamings
from hwgp.export.verilog_names import module_name
from hwgp.spec.planes import flags_at
from hwgp.verify.script import Beat, Script
from hwgp.verify.verdict import Bits, pattern

_PERIOD = 10  # Nanoseconds.


class Moment(NamedTuple):
    beat: Beat
    inputs: Bits
    outputs: Bits
    inner: Bits
    """The registers, and then the LUTs."""

    @property
    def wanted(self) -> list[int | None]:
        bits = range(len(self.outputs))
        return [self.beat.wanted >> bit & 1 if self.beat.cared >> bit & 1 else None for bit in bits]


def moments(script: Script, inner: bool = True) -> Iterator[list[Moment]]:
    """For each case. `inner` signals take the longest to work out."""
    trial, rows = script.trial, script.rows
    names = {port.name for port in script.circuit.inputs}
    circuit = align(
        script.circuit, tuple(p for p in script.inputs if p.name in names), script.outputs
    )
    every, cycles = trial.spec.shown | (1 << trial.spec.rows) - 1, []
    for _, step in zip(range(script.cycles), trial.steps(), strict=False):
        stimulus = [Ternary(plane ^ every, plane) for plane in step.frame.stimulus]
        signals = [*stimulus, *step.outputs]
        if inner:
            by_name = {port.name: bits for port, bits in by_port(script.inputs, stimulus)}
            sources = [bit for port in circuit.inputs for bit in by_name[port.name]]
            sources += _after_asynchronous_reset(circuit, by_name, step.state, every)
            signals += ternary_signals(circuit, sources, trial.spec.rows)[circuit.first_register :]
        cycles.append(
            flags_at([side for signal in signals for side in signal], trial.spec.rows, rows)
        )
    ends = width(script.inputs), width(script.inputs) + width(script.outputs)
    for index, case in enumerate(script.cases()):
        values = (
            [
                None if low and high else int(high)
                for low, high in cycle[:, index].reshape(-1, 2).tolist()
            ]
            for cycle in cycles
        )
        yield [
            Moment(beat, bits[: ends[0]], bits[ends[0] : ends[1]], bits[ends[1] :])
            for beat, bits in zip(case, values, strict=False)
        ]


def _after_asynchronous_reset(
    circuit: Circuit, inputs: dict[str, list[Ternary]], state: Sequence[Ternary], every: int
) -> list[Ternary]:
    domain, rows = circuit.domain, 0
    if not domain.synchronous and domain.reset and pulse_name(domain.reset) in inputs:
        rows = (
            inputs[domain.reset][0][domain.active_high] | inputs[pulse_name(domain.reset)][0].high
        )
    return [
        bit
        if r.reset is None
        else Ternary(
            *(
                a & ~rows | b & rows
                for a, b in zip(bit, Ternary.filled(r.reset, every), strict=True)
            )
        )
        for bit, r in zip(state, circuit.registers, strict=True)
    ]


def shown_value(port: Port, bits: Bits) -> str:
    if None in bits:
        return pattern(bits) if port.width > 1 and set(bits) != {None} else "x"
    return str(port.value(bit or 0 for bit in bits))


def to_vcd(script: Script) -> str:
    """The cases one after another. Inputs change as the clock falls."""
    circuit, domain, text = script.circuit, script.circuit.domain, io.StringIO()
    pins = legal_names(port_names(circuit), lambda name: re.sub(r"[^!-~]|[\[\]\\$]", "_", name))
    scope = re.sub(r"\W", "_", module_name(circuit))
    comment = " ".join(["Simulated by hwgp.", *renamings(pins)]).replace("$", r"\x24")
    with VCDWriter(text, timescale="1 ns", date="", comment=comment) as writer:

        def declare(place: str, port: Port, name: str) -> object:
            bits = f" [{port.msb}:{port.lsb}]" * port.is_bus
            return writer.register_var(f"{scope}{place}", name + bits, "wire", port.width)

        def put(variable: object, time: int, bits: Bits) -> None:
            writer.change(variable, time, pattern(bits)[2:])  # type: ignore[arg-type]

        ports = {
            p.name: p for p in (*map(Port, circuit.clock_pins), *circuit.inputs, *circuit.outputs)
        }
        wires = {name: declare("", ports[name], pin) for name, pin in pins.items()}
        wanted = [declare(".wanted", port, pins[port.name]) for port in script.outputs]
        names = Naming(circuit, pins, name_outputs=False).signals[circuit.first_register :]
        inner = [declare(".inner", Port(name), name) for name in names]
        number = writer.register_var(f"{scope}.inner", "case", "integer", 32)
        clock, reset = (
            wires.get(pin) if pin in circuit.clock_pins else None
            for pin in (domain.clock, domain.reset)
        )

        def tick(time: int) -> int:
            for moment, level in ((time, 0), (time + _PERIOD // 2, 1)) if clock else ():
                put(clock, moment, [level])
            return time + _PERIOD

        time = 0
        for case in moments(script):
            writer.change(number, time, case[0].beat.row)
            if script.resets:
                put(reset, time, [int(domain.active_high)])
                time = tick(time)
            if reset:
                put(reset, time, [int(not domain.active_high)])
            for moment in case:
                values = by_port(script.inputs + script.outputs, [*moment.inputs, *moment.outputs])
                for port, bits in values:
                    if port.name in wires:
                        put(wires[port.name], time, bits)
                for variable, (_, bits) in zip(
                    wanted, by_port(script.outputs, moment.wanted), strict=True
                ):
                    put(variable, time, bits)
                for variable, bit in zip(inner, moment.inner, strict=True):
                    put(variable, time, [bit])
                time = tick(time)
        writer.flush(time)
    return text.getvalue()
