"""Twins: a circuit's register and a design's that have one name and one power-up value."""

from hwgp.circuit.circuit import Circuit
from hwgp.export.names import register_identifier


def starts_alike(circuit: Circuit, design: Circuit) -> bool:
    """Whether the two are in one state when all unknown power-up values are 0."""
    found = pairs(circuit, design)
    firsts = [[r.power_up or 0 for r in one.registers] for one in (circuit, design)]
    return len(found) == len(firsts[0]) and all(
        firsts[0][a] == firsts[1][b] for a, b in found.items()
    )


def identifiers(circuit: Circuit) -> list[str]:
    return list(
        map(register_identifier, circuit.register_names or map(str, range(len(circuit.registers))))
    )


def pairs(circuit: Circuit, design: Circuit) -> dict[int, int]:
    """The twin of each of the circuit's registers that has one. No two have the same."""
    theirs: dict[str, list[int]] = {}
    for index, name in enumerate(identifiers(design)):
        theirs.setdefault(name, []).append(index)
    named = {
        i: theirs[name].pop(0) for i, name in enumerate(identifiers(circuit)) if theirs.get(name)
    }
    return {
        own: twin
        for own, twin in named.items()
        if design.registers[twin].power_up in (None, circuit.registers[own].power_up)
    }
