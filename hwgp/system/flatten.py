"""A composition as one circuit, given a circuit for each of its parts."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter
from typing import TypeAlias

from hwgp.circuit.builder import FALSE, TRUE, WIRE, Builder
from hwgp.circuit.circuit import FIRST_INPUT, Circuit, ClockDomain, Register
from hwgp.circuit.ports import bit_names, unused_name, width
from hwgp.circuit.timing import MAX_CYCLES, Timing
from hwgp.errors import InputError
from hwgp.spec.reference import Reference
from hwgp.system.composition import Composition

_Node: TypeAlias = tuple[str, int]  # A part's signal. The composition's own have no part.


def flatten(whole: Composition, parts: Mapping[str, Circuit]) -> Circuit:
    """A circuit may have further outputs than its part. They come out after the composition's."""
    first = FIRST_INPUT + width(whole.inputs)
    nets: list[_Node] = [("", signal) for signal in range(first)]
    outputs, extra = list(whole.outputs), list[_Node]()
    for name, circuit in parts.items():
        ports = whole.parts[name].outputs
        nets += [(name, driver) for driver in circuit.drivers[: width(ports)]]
        extra += [(name, driver) for driver in circuit.drivers[width(ports) :]]
        outputs += [replace(p, name=f".{name}{p.name}") for p in circuit.outputs[len(ports) :]]

    values = {("", signal): 2 * signal for signal in range(FIRST_INPUT, first)}
    values |= {(name, bit): bit for name in ("", *parts) for bit in (FALSE, TRUE)}
    gates: dict[_Node, tuple[list[_Node], int]] = {}
    registers, names, sources = list[Register](), list[str](), list[_Node]()
    for name, circuit in parts.items():
        for signal, net in enumerate(whole.feeds[name], FIRST_INPUT):
            gates[name, signal] = [nets[net]], WIRE
        for index, register in enumerate(circuit.registers):
            values[name, circuit.first_register + index] = 2 * (first + len(registers))
            registers.append(register)
            sources.append((name, register.source))
            names.append(f"{name}.{(circuit.register_names[index:] or [f'r{index}'])[0]}")
        for signal, (fanin, table) in enumerate(circuit.luts, circuit.first_lut):
            gates[name, signal] = [(name, source) for source in fanin], table

    builder = Builder(first + len(registers))
    for node in _in_order(whole, parts, gates):
        pins, table = gates[node]
        values[node] = builder.lut(table, *(values[source] for source in pins))
    sinks = [values[node] for node in (*(nets[net] for net in whole.drivers), *extra, *sources)]
    return Circuit(
        whole.name, whole.inputs, tuple(outputs), **builder.logic(sinks, registers),
        domain=_domain(whole, parts), register_names=tuple(names),
        timing=_timing(whole, parts, nets) if registers else None,
    )  # fmt: skip


def _in_order(
    whole: Composition, parts: Mapping[str, Circuit], gates: dict[_Node, tuple[list[_Node], int]]
) -> Iterator[_Node]:
    try:
        order = list(TopologicalSorter({n: gate[0] for n, gate in gates.items()}).static_order())
    except CycleError as error:
        pins = [
            (name, bit_names(parts[name].inputs)[signal - FIRST_INPUT])
            for name, signal in error.args[1][1:]
            if signal < parts[name].first_register
        ]
        loop = " -> ".join(f"{name}.{bit}" for name, bit in [*pins, pins[0]])
        with whole.at("wires", f"{pins[0][0]}.{pins[0][1].partition('[')[0]}"):
            raise InputError(f"this is a loop without a register: {loop}.") from None
    return filter(gates.__contains__, order)


def _domain(whole: Composition, parts: Mapping[str, Circuit]) -> ClockDomain:
    """Named as in the composition's own spec, if that is a design."""
    domain = usual = ClockDomain.beside(whole.inputs + whole.outputs)
    if isinstance(whole.spec, Reference) and whole.spec.circuit.clock_pins:
        domain = whole.spec.circuit.domain
    kinds = {
        circuit.domain.synchronous: name
        for name, circuit in parts.items()
        if any(register.reset is not None for register in circuit.registers)
    }
    if len(kinds) > 1:
        with whole.at("parts", kinds[False]):
            raise InputError(
                f"the reset of {kinds[False]} is asynchronous, and that of {kinds[True]} is not. "
                "A circuit has only one."
            )
    if not kinds:
        return domain
    reset = domain.reset or unused_name(str(usual.reset), [domain.clock])
    return replace(domain, reset=reset, synchronous=True in kinds)


def _timing(whole: Composition, parts: Mapping[str, Circuit], nets: list[_Node]) -> Timing | None:
    """Where all registers only let tables settle, the longest chain of settling times."""
    if any(circuit.registers and not circuit.timing for circuit in parts.values()):
        return None
    before = {name: {nets[net][0] for net in feed} - {""} for name, feed in whole.feeds.items()}
    ready = {"": 0}
    with suppress(CycleError):
        for name in TopologicalSorter(before).static_order():
            timing = parts[name].timing
            start = max((ready[other] for other in before[name]), default=0)
            ready[name] = start + (timing.settle if timing else 0)
        if (settle := max(ready[nets[net][0]] for net in whole.drivers)) <= MAX_CYCLES:
            return Timing(settle)
    return None
