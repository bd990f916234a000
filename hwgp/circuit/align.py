"""Matching a circuit's ports to a spec's, by name."""

from collections.abc import Sequence
from dataclasses import replace

from hwgp.circuit.circuit import FIRST_INPUT, Circuit, Lut
from hwgp.circuit.ports import Port, by_port
from hwgp.errors import InputError


def align(circuit: Circuit, inputs: tuple[Port, ...], outputs: tuple[Port, ...]) -> Circuit:
    """The same circuit with the ports given, which may come in another order than its own."""
    for side, own, wanted in (("in", circuit.inputs, inputs), ("out", circuit.outputs, outputs)):
        if {(p.name, p.indices) for p in own} != {(p.name, p.indices) for p in wanted}:
            raise InputError(
                f"the circuit's {side}puts are {', '.join(map(str, own))}, but the spec's are "
                f"{', '.join(map(str, wanted))}."
            )
    signals = list(range(circuit.first_lut + circuit.size))
    input_bits = slice(FIRST_INPUT, circuit.first_register)
    signals[input_bits] = _reorder(signals[input_bits], inputs, circuit.inputs)
    return replace(
        circuit,
        inputs=inputs,
        outputs=outputs,
        luts=tuple(Lut(tuple(signals[s] for s in fanin), table) for fanin, table in circuit.luts),
        registers=tuple(r._replace(source=signals[r.source]) for r in circuit.registers),
        drivers=tuple(signals[s] for s in _reorder(circuit.drivers, circuit.outputs, outputs)),
    )


def _reorder(bits: Sequence[int], old: Sequence[Port], new: Sequence[Port]) -> list[int]:
    named = {port.name: items for port, items in by_port(old, bits)}
    return [bit for port in new for bit in named[port.name]]
