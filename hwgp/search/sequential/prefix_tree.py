"""Traces as a machine: a state for each sequence of inputs, and then those states merged."""

from itertools import count
from random import Random

import numpy as np

from hwgp.circuit.circuit import MAX_ENUMERATED_INPUTS
from hwgp.circuit.ports import width
from hwgp.search.sequential.merging import Merge, Node, Partition, best_evidence
from hwgp.spec.machine import Machine, State
from hwgp.spec.table import significance
from hwgp.spec.traces import Traces

_EFFORT = 3_000_000  # About a second.
_MOST_STATES = 1024
_SURE, _FEW = 64, 12  # Evidence that is not doubted, and states that are few enough.
_DOUBTS = 2, 16  # The weight of not merging, beside 2 ** (evidence / 4) for each merge.
_MOST_BITS = 1 << 30  # In the outputs of all nodes.


def learn_machine(traces: Traces, moore: bool, thorough: bool = False) -> Machine | None:
    """With `moore`, outputs follow from the state alone. None if there is no small machine."""
    inputs, outputs = width(traces.inputs), width(traces.outputs)
    samples = int(traces.samples.running.sum())
    if inputs >= MAX_ENUMERATED_INPUTS or samples * outputs << inputs > _MOST_BITS:
        return None
    if not (nodes := _tree(traces, moore)):
        return None
    most = min(_MOST_STATES, 1 << MAX_ENUMERATED_INPUTS - inputs)
    if not (partition := _merged(nodes, most, _EFFORT + 20 * samples, thorough)):
        return None
    every, states = (1 << (1 << inputs)) - 1, []
    for number, node in enumerate(partition.condensed()):
        wanted, cared = (
            tuple(side >> (bit << inputs) & every for bit in range(outputs))
            for side in (node.ones, node.ones | node.zeros)
        )
        states.append(State(str(number), wanted, cared, node.leads))
    return Machine(traces.name, traces.inputs, traces.outputs, tuple(states))


def _merged(nodes: list[Node], most: int, effort: int, thorough: bool) -> Partition | None:
    """The first merges rest on little evidence, and one mistake among them ruins the result.

    To be `thorough`, further tries make those merges at random, and are given up soon.
    """
    random = Random(0)

    def doubting(options: list[Merge]) -> Merge | None:
        best = best_evidence(options)
        if best.evidence >= _SURE:
            return best
        weights = [2 ** (option.evidence / 4) for option in options]
        return random.choices([None, *options], [random.choice(_DOUBTS), *weights])[0]

    first = Partition(nodes, effort)
    best = first if first.merge(best_evidence, most) else None
    for turn in count() if thorough else ():
        if effort <= 0 or (best and len(best.settled) <= _FEW):
            break
        attempt = Partition(nodes, effort)
        if attempt.merge(
            doubting, min(len(best.settled) - 1 if best else most, _FEW + 4 * (turn % 4))
        ):
            best = Partition(attempt.condensed(), _EFFORT)
            best.merge(best_evidence, most)
        effort = attempt.effort - len(nodes) // 20
    return best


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
