"""Running the component in Amaranth's simulator."""

from collections.abc import Iterable, Mapping

from amaranth.hdl import Cat, ClockDomain, Module
from amaranth.sim import Simulator, SimulatorContext

from hwgp.circuit.circuit import Circuit
from hwgp.circuit.ports import packed
from hwgp.circuit.registers import reset_levels
from hwgp.hardware.component import Component


def simulate(
    circuit: Circuit,
    cases: Iterable[Iterable[Mapping[str, int]]],
    reset: bool = True,
    power_cycle: bool = False,
) -> list[list[dict[str, int]]]:
    """For each case, the outputs in each cycle, given the inputs, and perhaps the reset.

    Before each case there may be a `power_cycle`, and then a cycle of `reset`.
    """
    m = Module()
    m.domains.sync = sync = ClockDomain()
    m.submodules.circuit = component = Component(circuit)
    members = component.members
    # One assignment for all the inputs, so that the logic settles once for a cycle.
    inputs = Cat(members[port.name] for port in circuit.inputs)
    results: list[list[dict[str, int]]] = []

    def clock(context: SimulatorContext) -> None:
        for level in (1, 0) if circuit.registers else ():
            context.set(sync.clk, level)

    def drive_reset(context: SimulatorContext, values: Mapping[str, int]) -> None:
        if circuit.registers and circuit.domain.reset in values:
            pulse, held = reset_levels(circuit.domain, values)
            context.set(sync.rst, pulse or held)
            context.set(sync.rst, held)

    async def bench(context: SimulatorContext) -> None:
        for case in batch:
            if reset and circuit.registers:
                context.set(sync.rst, 1)
                clock(context)
                context.set(sync.rst, 0)
            results.append([])
            for values in case:
                drive_reset(context, values)
                context.set(inputs, packed(circuit.inputs, values))
                results[-1].append({p.name: context.get(members[p.name]) for p in circuit.outputs})
                clock(context)

    simulator = Simulator(m)
    simulator.add_testbench(bench)
    for batch in ([case] for case in cases) if power_cycle else [cases]:  # noqa: B007
        if results:
            simulator.reset()
        simulator.run()
    return results
