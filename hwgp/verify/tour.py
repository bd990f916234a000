"""A state machine or a design as traces that a simulator can run: a tour of the transitions."""

from collections.abc import Iterator

import numpy as np

from hwgp.circuit.ports import width
from hwgp.circuit.reference import Ternary, evaluate_ternary
from hwgp.spec.table import Frame, significance
from hwgp.spec.traces import MAX_CYCLES, MAX_SAMPLES, Samples, Traces, from_samples
from hwgp.verify.behaviour import NOWHERE
from hwgp.verify.product import Pair
from hwgp.verify.proof import Proof

_LONGEST = 200  # Cycles, after which a trace ends rather than take a further transition.


def tour(proof: Proof, most_cycles: int) -> tuple[Traces, bool]:
    """The traces, and whether they take every transition that the proof went through.

    The inputs follow the circuit, and the outputs wanted are the spec's alone.
    """
    walks: list[list[int]] = []
    cycles = longest = 0
    for walk in _walks(proof):
        cycles, longest = cycles + len(walk), max(longest, len(walk))
        if walks and (cycles > most_cycles or longest * (len(walks) + 1) > MAX_SAMPLES):
            return _traces(proof, walks), False
        walks.append(walk[:MAX_CYCLES])
    return _traces(proof, walks or [[0]]), proof.product.complete and longest <= MAX_CYCLES


def _walks(proof: Proof) -> Iterator[list[int]]:
    product = proof.product
    if product.failure:
        yield [*product.path(product.failure[0])[1], product.failure[1]]
        return
    left: dict[Pair, Iterator[int]] = {}

    def untried(pair: Pair) -> int | None:
        if pair not in left:
            letters = len(proof.wanted(pair[1][0]).successors)
            # An odd stride goes through every letter, and mixes their bits.
            stride = int(letters * 0.618) | 1
            left[pair] = (turn * stride % letters for turn in range(letters))
        return next(left[pair], None)

    for start in product.parents:
        while (letter := untried(start)) is not None:
            pair, walk = start, product.path(start)[1]
            limit = max(_LONGEST, 2 * len(walk))
            while letter is not None:
                walk.append(letter)
                theirs = proof.wanted(pair[1][0]).successors[letter]
                pair = proof.actual(pair[0]).successors[letter], (theirs,)
                letter = untried(pair) if theirs != NOWHERE and len(walk) < limit else None
            yield walk


def _traces(proof: Proof, walks: list[list[int]]) -> Traces:
    circuit = proof.circuit
    walks = [[*_opening(proof), *walk] for walk in walks]
    letters = np.full((max(map(len, walks)), 1, len(walks)), NOWHERE)
    for trace, walk in enumerate(walks):
        letters[: len(walk), 0, trace] = walk
    running = letters != NOWHERE
    stimulus = (letters >> np.array(significance(circuit.inputs), int)[:, None] & 1 == 1) & running
    outputs = np.zeros((len(letters), width(circuit.outputs), len(walks)), np.int8)
    if not proof.design:
        for trace, walk in enumerate(walks):
            state = 0
            for cycle, letter in enumerate(walk):
                bits = proof.wanted(state).bits(letter, outputs.shape[1])
                outputs[cycle, :, trace] = [-1 if bit is None else bit for bit in bits]
                state = proof.wanted(state).successors[letter]
    samples = Samples(stimulus, np.zeros_like(stimulus), outputs == 1, (outputs >= 0) & running)
    traces = from_samples(proof.spec.name, circuit.inputs, circuit.outputs, samples)
    return _answered(proof, traces) if proof.design else traces


def _opening(proof: Proof) -> list[int]:
    """A reset, if the design's registers are unknown without one."""
    design = proof.design
    if design is None or all(register.power_up is not None for register in design.registers):
        return []

    def known_after(letter: int) -> int:
        stimulus = [letter >> place & 1 for place in significance(design.inputs)]
        sources = [Ternary(1 - bit, bit) for bit in stimulus] + [Ternary(1, 1)] * len(
            design.registers
        )
        sinks = evaluate_ternary(design, sources, 1)[len(design.drivers) :]
        return sum(sink.at(0) is not None for sink in sinks)

    bits = width(design.inputs)
    return [max([0, *(1 << bit for bit in range(bits))], key=known_after)]


def _answered(proof: Proof, traces: Traces) -> Traces:
    """The design's outputs, wherever they do not depend on an unknown initial value."""
    design, every = proof.design, traces.shown
    assert design
    start = {0: Ternary(every, 0), 1: Ternary(0, every), None: Ternary(every, every)}
    state, frames = [start[register.power_up] for register in design.registers], []
    for stimulus, _, running in traces.cycles:
        sources = [Ternary(plane ^ every, plane) for plane in stimulus] + state
        sinks = evaluate_ternary(design, sources, traces.rows)
        free = evaluate_ternary(proof.free, sources, traces.rows) if proof.free else None
        cared = [
            rows & (sinks[bit].low ^ sinks[bit].high) & ~(free[bit].high if free else 0)
            for bit, rows in enumerate(running)
        ]
        frames.append(Frame(stimulus, tuple(s.high for s in sinks[: len(cared)]), tuple(cared)))
        state = sinks[len(cared) :]
    return Traces(traces.name, traces.inputs, traces.outputs, traces.rows, tuple(frames))
