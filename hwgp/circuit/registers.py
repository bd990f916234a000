"""Passes over a circuit's registers."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from random import Random

from hwgp.circuit.builder import FALSE, MUX, OR, Builder, literals, tidy
from hwgp.circuit.circuit import FIRST_INPUT, MAX_ENUMERATED_INPUTS, Circuit, ClockDomain, Register
from hwgp.circuit.ports import Port, width
from hwgp.circuit.reference import Ternary, evaluate_ternary

_TRIES = 4096


def sources(circuit: Circuit) -> list[int]:
    """For each signal, the input bits and then the registers that reach it, a bit for each."""
    masks = [0, 0, *(1 << index for index in range(circuit.first_lut - FIRST_INPUT))]
    for lut in circuit.luts:
        masks.append(0)
        for signal in lut.fanin:
            masks[-1] |= masks[signal]
    return masks


def live_registers(circuit: Circuit) -> list[int]:
    """The registers that an output depends on, in this cycle or a later one."""
    first = circuit.first_register
    reads: list[Sequence[int]] = [*[()] * first, *((r.source,) for r in circuit.registers)]
    reads += [lut.fanin for lut in circuit.luts]
    live, waiting = set[int](), list(circuit.drivers)
    while waiting:
        if (signal := waiting.pop()) not in live:
            live.add(signal)
            waiting += reads[signal]
    return [index for index in range(len(circuit.registers)) if first + index in live]


def keep_registers(circuit: Circuit, kept: Sequence[int], stand_ins: dict[int, int]) -> Circuit:
    """The readers of any other register get the signal that stands in for it, or else 0."""
    first = circuit.first_register
    names = {first + index: first + place for place, index in enumerate(kept)}
    names |= {signal: signal for signal in range(first)}
    builder = Builder(first + len(kept))
    standing = (stand_ins.get(s - first, s) for s in range(FIRST_INPUT, circuit.first_lut))
    signals = builder.copy(circuit, literals(names.get(signal, 0) for signal in standing))
    registers = [circuit.registers[index] for index in kept]
    sinks = [*circuit.drivers, *(register.source for register in registers)]
    return replace(
        circuit,
        **builder.logic([signals[sink] for sink in sinks], registers),
        register_names=tuple(circuit.register_names[i] for i in kept if circuit.register_names),
        states=tuple(
            (name, sum((code >> index & 1) << place for place, index in enumerate(kept)))
            for name, code in circuit.states
        ),
    )


def sweep_registers(circuit: Circuit) -> Circuit:
    """The same behaviour, without registers that are dead, constant, or the twin of another."""
    circuit = tidy(circuit)
    while True:
        stand_ins: dict[int, int] = {}
        twins: dict[Register, int] = {}
        live = live_registers(circuit)
        for index in live:
            register, signal = circuit.registers[index], circuit.first_register + index
            source, power_up, reset = register
            if power_up is None:
                continue
            if source in (power_up, signal) and reset in (power_up, None):
                stand_ins[index] = power_up
            elif twins.setdefault(register, signal) != signal:
                stand_ins[index] = twins[register]
        kept = [index for index in live if index not in stand_ins]
        if len(kept) == len(circuit.registers):
            return circuit
        circuit = keep_registers(circuit, kept, stand_ins)


def pulse_name(reset: str) -> str:
    return f"{reset} pulse"


def reset_levels(domain: ClockDomain, values: Mapping[str, int]) -> tuple[bool, bool]:
    """Whether the inputs of a cycle pulse the reset, and whether they hold it."""
    if domain.reset is None or domain.reset not in values:
        return False, False
    pulse = not domain.synchronous and bool(values.get(pulse_name(domain.reset)))
    return pulse, values[domain.reset] == domain.active_high


def reset_inputs(domain: ClockDomain) -> tuple[Port, ...]:
    """The reset as an input; and for an asynchronous one, a pulse that ends before the clock."""
    if domain.reset is None:
        return ()
    return (Port(domain.reset), *[Port(pulse_name(domain.reset))] * (not domain.synchronous))


def with_reset_as_logic(circuit: Circuit, pins: Collection[Port]) -> Circuit:
    """The circuit with `pins` as further inputs, and no reset but what they do to its logic."""
    domain, own = circuit.domain, {port.name for port in circuit.inputs}
    added = tuple(pin for pin in pins if pin.name not in own)
    first = circuit.first_register + len(added)
    builder = Builder(first + len(circuit.registers))
    pin = dict(zip(added, literals(range(circuit.first_register, first)), strict=True))
    held = pulsed = FALSE
    if domain.reset is not None and Port(domain.reset) in pin:
        held = pin[Port(domain.reset)] ^ (not domain.active_high)
        if not domain.synchronous:
            pulsed = builder.lut(OR, held, pin.get(Port(pulse_name(domain.reset)), FALSE))

    def reset(when: int, register: Register, value: int) -> int:
        return value if register.reset is None else builder.lut(MUX, when, register.reset, value)

    state = [reset(pulsed, r, 2 * signal) for signal, r in enumerate(circuit.registers, first)]
    signals = builder.copy(circuit, literals(range(FIRST_INPUT, circuit.first_register)) + state)
    sinks = [signals[driver] for driver in circuit.drivers]
    sinks += [reset(held, register, signals[register.source]) for register in circuit.registers]
    return replace(
        circuit,
        inputs=circuit.inputs + added,
        **builder.logic(sinks, [register._replace(reset=None) for register in circuit.registers]),
        domain=ClockDomain(domain.clock, None),
        order=(),
    )


def never_known(circuit: Circuit) -> list[int]:
    """The registers that a four-state simulator would keep at x, whatever random inputs it gets.

    In a large circuit, one x can hide much else for long, so every register without a value counts.
    """
    if circuit.first_lut - FIRST_INPUT > MAX_ENUMERATED_INPUTS:
        return [index for index, r in enumerate(circuit.registers) if r.power_up is None]
    every, random = (1 << _TRIES) - 1, Random(0)
    state = [Ternary.filled(register.after_reset, every) for register in circuit.registers]
    unknown = [index for index, r in enumerate(circuit.registers) if r.after_reset is None]
    for _ in range(2 * len(unknown)):
        planes = (random.getrandbits(_TRIES) for _ in range(width(circuit.inputs)))
        inputs = [Ternary(plane ^ every, plane) for plane in planes]
        state = evaluate_ternary(circuit, inputs + state, _TRIES)[len(circuit.drivers) :]
        unknown = [index for index in unknown if state[index] == (every, every)]
    return unknown
