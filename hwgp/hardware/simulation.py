"""Running the component in Amaranth's simulator."""

from collections.abc import Iterable, Mapping

from amaranth.hdl import Cat
from amaranth.sim import Simulator, SimulatorContext

from hwgp.circuit.circuit import Circuit
from hwgp.hardware.component import Component


def simulate(circuit: Circuit, cases: Iterable[Mapping[str, int]]) -> list[dict[str, int]]:
    """The outputs of a circuit without registers, for each set of inputs."""
    component = Component(circuit)
    members = component.members
    # One assignment for all the inputs, so that the logic settles once for a case.
    inputs = Cat(members[port.name] for port in circuit.inputs)
    results = []

    async def bench(context: SimulatorContext) -> None:
        for case in cases:
            bits = [bit for port in circuit.inputs for bit in port.bits(case[port.name])]
            context.set(inputs, sum(bit << place for place, bit in enumerate(bits)))
            results.append({port.name: context.get(members[port.name]) for port in circuit.outputs})

    simulator = Simulator(component)
    simulator.add_testbench(bench)
    simulator.run()
    return results
