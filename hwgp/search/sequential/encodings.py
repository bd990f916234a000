"""State codes to begin with: which states share one, and which get codes close together."""

from collections.abc import Sequence
from random import Random

import numpy as np

from hwgp.circuit.circuit import Circuit
from hwgp.circuit.reference import evaluate
from hwgp.search.front import Encoding
from hwgp.search.sequential.machine_core import MachineCore
from hwgp.search.sequential.merging import Merge, Partition, best_evidence
from hwgp.spec.table import first_row, significance, union

_MERGING_EFFORT = 2_000_000
_MOST_PLACED = 128  # Classes that are worth placing by their affinity.


def merged(core: MachineCore, random: Random | None) -> tuple[list[int], int]:
    """Each state's class, and the steps that it took. With don't-cares there is a choice."""

    def choose(options: list[Merge]) -> Merge:
        return (
            random.choice(options) if random and random.random() < 0.5 else best_evidence(options)
        )

    nodes = [
        node._replace(weight=random.getrandbits(16)) if random else node for node in core.nodes
    ]
    partition = Partition(nodes, _MERGING_EFFORT)
    partition.merge(choose, len(nodes))
    return partition.classes(), _MERGING_EFFORT - partition.effort


def fresh(core: MachineCore, classes: Sequence[int], random: Random, plain: bool) -> Encoding:
    """`plain` codes count in the order of the states, which suits whatever counts."""
    count = max(classes) + 1
    bits = (count - 1).bit_length()
    if plain or count > _MOST_PLACED:
        gray = random.random() < 0.3
        codes = [number ^ (number >> 1) * gray for number in range(count)]
    else:
        bits = min(bits + (random.random() < 0.25), core.bits - len(core.pinned))
        codes = _placed(_affinity(core, classes, random), bits, random)
    whole = [codes[c] << len(core.pinned) | pin for c, pin in zip(classes, core.pins, strict=True)]
    return completed(core, whole, random)


def completed(core: MachineCore, codes: Sequence[int], random: Random) -> Encoding:
    """To recover, unused codes lead into a cube of used ones. A large cube fixes few bits."""
    if not core.recover:
        return Encoding(tuple(codes))
    used, home = set(codes), random.choice(codes)
    fixed, cube = union(codes), {home}
    for bit in random.sample(range(core.bits), core.bits):
        if (wider := cube | {code ^ 1 << bit for code in cube}) <= used:
            fixed, cube = fixed & ~(1 << bit), wider
    return Encoding(tuple(codes), fixed, home & fixed)


def _affinity(core: MachineCore, classes: Sequence[int], random: Random) -> np.ndarray:
    """High for states that act alike, or that follow the same state: close codes share logic."""
    letters, count = core.machine.letters, max(classes) + 1
    leads, outputs = np.zeros((count, count)), np.zeros((count, core.outputs))
    for own, node in zip(classes, core.nodes, strict=True):
        for target, inputs in node.leads:
            leads[own, classes[target]] = 1 + 3 * inputs.bit_count() // letters
        for bit in range(core.outputs):
            outputs[own, bit] += bool(node.ones >> bit * letters & (1 << letters) - 1)
    terms = leads @ leads.T, leads.T @ leads, outputs @ outputs.T, 2 * (leads + leads.T)
    affinity: np.ndarray = sum(random.randint(0, 4) * term for term in terms) * (1 - np.eye(count))
    return affinity


def _placed(affinity: np.ndarray, bits: int, random: Random) -> list[int]:
    """Swap codes while that brings states of high affinity closer."""
    size = 1 << bits
    weights = np.pad(affinity, (0, size - len(affinity)))
    codes = np.array(random.sample(range(size), size))
    for state in [*range(len(affinity))] * 4:
        distances = np.bitwise_count(codes[:, None] ^ codes).astype(float)
        own = (weights * distances).sum(axis=1)
        change = distances @ weights[state] + weights @ distances[state] - own - own[state]
        other = int(np.argmin(change + 2 * weights[state] * distances[state]))
        codes[[state, other]] = codes[[other, state]]
    return list((codes[: len(affinity)] ^ codes[0]).tolist())


def of_circuit(core: MachineCore, circuit: Circuit) -> tuple[list[int], list[int]] | None:
    """The codes that a circuit gives the states, and where its registers go, if they will do."""
    registers = range(circuit.first_register, circuit.first_lut)
    direct = {circuit.drivers[bit]: place for place, bit in enumerate(core.pinned)}
    spare = iter(range(len(core.pinned), len(core.pinned) + len(registers)))
    places = [direct[signal] if signal in direct else next(spare) for signal in registers]
    if max(places, default=0) >= core.bits:
        return None
    states = {0: [register.after_reset or 0 for register in circuit.registers]}
    for state, node in enumerate(core.nodes):
        for target, inputs in node.leads:
            if target not in states:
                stimulus = [first_row(inputs) >> p & 1 for p in significance(circuit.inputs)]
                states[target] = evaluate(circuit, stimulus + states[state])[core.outputs :]
    codes = [
        sum(bit << place for bit, place in zip(states[state], places, strict=True)) | pin
        for state, pin in enumerate(core.pins)
    ]
    return (codes, places) if core.allows(codes) else None
