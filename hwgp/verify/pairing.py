"""Twins: a circuit's register and a design's that have one name and one power-up value."""

from collections import Counter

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
    theirs = _namesakes(design)
    return {
        own: twin
        for name, ours in _namesakes(circuit).items()
        for own, twin in zip(ours, theirs.get(name, ()), strict=False)
        if design.registers[twin].power_up in (None, circuit.registers[own].power_up)
    }


def _namesakes(circuit: Circuit) -> dict[str, list[int]]:
    """An export tells `a` from `a_reg` by a further `_` on the later one, which gives the order."""
    marks = Counter({i: len(n) - len(n.rstrip("_")) for i, n in enumerate(circuit.register_names)})
    found: dict[str, list[int]] = {}
    for index, name in sorted(enumerate(identifiers(circuit)), key=lambda p: marks[p[0]]):
        found.setdefault(name, []).append(index)
    return found
