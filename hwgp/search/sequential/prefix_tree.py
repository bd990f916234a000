"""Traces as a machine: a state for each sequence of inputs, and then those states merged."""

import numpy as np

from hwgp.circuit.ports import width
from hwgp.search.sequential.merging import Node, Partition, best_evidence
from hwgp.spec.machine import Machine, State
from hwgp.spec.table import MAX_ENUMERATED_INPUTS, significance
from hwgp.spec.traces import Traces

_EFFORT = 3_000_000  # A few seconds.
_MOST_STATES = 1024
_MOST_BITS = 1 << 30  # In the outputs of all nodes.


def learn_machine(traces: Traces, moore: bool) -> Machine | None:
    """With `moore`, outputs follow from the state alone. None if there is no small machine."""
    inputs, outputs = width(traces.inputs), width(traces.outputs)
    samples = int(traces.samples.running.sum())
    if inputs >= MAX_ENUMERATED_INPUTS or samples * outputs << inputs > _MOST_BITS:
        return None
    if not (nodes := _tree(traces, moore)):
        return None
    partition = Partition(nodes, _EFFORT + 20 * samples)
    if not partition.merge(best_evidence, min(_MOST_STATES, 1 << MAX_ENUMERATED_INPUTS - inputs)):
        return None
    classes, every = partition.classes(), (1 << (1 << inputs)) - 1
    states = []
    for number in sorted(partition.settled, key=classes.__getitem__):
        node, leads = partition.nodes[number], dict[int, int]()
        for target, plane in node.leads:
            leads[classes[target]] = leads.get(classes[target], 0) | plane
        wanted, cared = (
            tuple(side >> (bit << inputs) & every for bit in range(outputs))
            for side in (node.ones, node.ones | node.zeros)
        )
        states.append(State(str(number), wanted, cared, tuple(leads.items())))
    return Machine(traces.name, traces.inputs, traces.outputs, tuple(states))


def _tree(traces: Traces, moore: bool) -> list[Node]:
    """Empty if it contradicts itself."""
    samples, inputs = traces.samples, width(traces.inputs)
    weights = 1 << np.array(significance(traces.inputs), np.int64)
    letters = (samples.stimulus.transpose(2, 0, 1) @ weights).tolist()
    every = (1 << (1 << inputs)) - 1
    spreads: dict[bytes, int] = {}

    def spread(flags: np.ndarray) -> int:
        """A bit at the start of the plane of each output that is flagged."""
        if (key := flags.tobytes()) not in spreads:
            spreads[key] = sum(1 << (bit << inputs) for bit in np.flatnonzero(flags).tolist())
        return spreads[key]

    children: list[dict[int, int]] = [{}]
    ones, zeros, weight = [0], [0], [0]
    low = samples.cared & ~samples.wanted
    for trace, length in enumerate(samples.running.sum(axis=0).tolist()):
        node = 0
        for cycle, letter in enumerate(letters[trace][:length]):
            plane = every if moore else 1 << letter
            ones[node] |= spread(samples.wanted[cycle, :, trace]) * plane
            zeros[node] |= spread(low[cycle, :, trace]) * plane
            weight[node] += length - cycle
            if ones[node] & zeros[node]:
                return []
            if cycle + 1 < length:
                node = children[node].setdefault(letter, len(children))
                if node == len(children):
                    children.append({})
                    for side in (ones, zeros, weight):
                        side.append(0)
    leads = (tuple((child, 1 << letter) for letter, child in c.items()) for c in children)
    return list(map(Node, ones, zeros, leads, weight))
