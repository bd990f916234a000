"""A state machine or a design as traces that a simulator can run: a tour of the transitions."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from hwgp.circuit.circuit import Circuit
from hwgp.circuit.ports import width
from hwgp.circuit.reference import Ternary, evaluate_ternary
from hwgp.spec.machine import NOWHERE
from hwgp.spec.table import Frame, significance
from hwgp.spec.traces import MAX_CYCLES, MAX_SAMPLES, Samples, Traces, from_samples
from hwgp.verify.product import Pair
from hwgp.verify.proof import Proof
from hwgp.verify.verdict import wrong_port

MOST_POWER_UPS = 32  # Traces of a design. Each needs a fresh copy of the circuit.
_SEARCH_EFFORT = 3_000_000


class Tour(NamedTuple):
    circuit: Circuit
    """With a design's reset as an input, and at the power-up values that a failure needs."""
    traces: Traces
    complete: bool
    """Whether it takes every transition that can be reached from its start."""


def tour(proof: Proof, most_cycles: int) -> Tour:
    """The inputs follow the circuit, and the outputs wanted are the spec's alone.

    If the proof failed, the tour is its shortest failing sequence.
    """
    circuit, product = proof.circuit, proof.product
    if product.failure:
        start, letters = product.path(product.failure[0])
        values = [start[0] >> bit & 1 for bit in range(len(circuit.registers))]
        registers = (
            register if register.after_reset == value else register._replace(power_up=value)
            for register, value in zip(circuit.registers, values, strict=True)
        )
        traces = _traces(
            proof, [[*letters, product.failure[1]][:MAX_CYCLES]], _origin(proof, start, letters)
        )
        return Tour(replace(circuit, registers=tuple(registers)), traces, True)
    start, walker = next(iter(product.parents)), _Walker(proof)
    opening, walks = _opening(proof), list[list[int]]()
    while walk := walker.walk(start, opening, min(most_cycles - sum(map(len, walks)), MAX_CYCLES)):
        walks.append(walk)
        full = max(map(len, walks)) * (len(walks) + 1) > MAX_SAMPLES // 2
        if full or (proof.design and len(walks) == MOST_POWER_UPS):
            break
    traces = _traces(proof, walks or [[0]], start[1][0])
    return Tour(
        circuit, _where_known(proof, traces), walker.route(start) is None and walker.effort > 0
    )


def _origin(proof: Proof, start: Pair, letters: list[int]) -> int:
    """A first state of the spec that explains the circuit up to its failure."""
    outputs = len(proof.circuit.drivers)

    def explains(state: int) -> bool:
        own = start[0]
        for letter in letters:
            wanted, actual = proof.wanted(state), proof.actual(own)
            if wrong_port(
                proof.spec.outputs, wanted.bits(letter, outputs), actual.bits(letter, outputs)
            ):
                return False
            state, own = wanted.successors[letter], actual.successors[letter]
        return True

    return next(filter(explains, start[1]))


class _Walker:
    """Takes a transition not yet taken, or else the shortest way to one."""

    def __init__(self, proof: Proof) -> None:
        self.proof, self.effort = proof, _SEARCH_EFFORT
        self.letters = 1 << width(proof.circuit.inputs)
        self.taken: dict[Pair, int] = {}
        self.exits: dict[Pair, dict[Pair, int]] = {}
        self.searches: dict[Pair, Iterator[list[int]]] = {}

    def after(self, pair: Pair, letter: int) -> Pair:
        own, theirs = self.proof.actual(pair[0]), self.proof.wanted(pair[1][0])
        return own.successors[letter], (theirs.successors[letter],)

    def walk(self, pair: Pair, opening: list[int], most: int) -> list[int]:
        """Empty if there is nothing new to do."""
        walk, route, fresh = list[int](), list(opening), False
        while len(walk) + len(route) < most:
            for letter in route:
                pair = self.after(pair, letter)
            walk += route
            if (found := self.route(pair)) is None:
                break
            route = found
            if not route:
                # An odd stride goes through every letter, and mixes their bits.
                turn, fresh = self.taken.get(pair, 0), True
                self.taken[pair] = turn + 1
                walk.append(turn * (int(self.letters * 0.618) | 1) % self.letters)
                pair = self.after(pair, walk[-1])
        return walk if fresh else []

    def route(self, start: Pair) -> list[int] | None:
        """What is done stays done, so each start's search goes on from where it stopped."""
        if self.taken.get(start, 0) < self.letters and start[1] != (NOWHERE,):
            return []
        if start not in self.searches:
            self.searches[start] = self.search(start)
        return next(self.searches[start], None)

    def search(self, start: Pair) -> Iterator[list[int]]:
        routes = {start: list[int]()}
        queue = [start] * (start[1] != (NOWHERE,))
        for pair in queue:
            while self.taken.get(pair, 0) < self.letters:
                yield routes[pair]
            if self.effort <= 0:
                return
            if pair not in self.exits:
                self.exits[pair] = {self.after(pair, x): x for x in range(self.letters)}
            self.effort -= len(self.exits[pair]) * (1 + len(routes[pair]) // 8)
            for other, letter in self.exits[pair].items():
                if other not in routes and other[1] != (NOWHERE,):
                    routes[other] = [*routes[pair], letter]
                    queue.append(other)


def _traces(proof: Proof, walks: list[list[int]], first: int) -> Traces:
    circuit, outputs = proof.circuit, len(proof.circuit.drivers)
    letters = np.zeros((max(map(len, walks)), 1, len(walks)), np.int64)
    wanted = np.full((len(letters), outputs, len(walks)), -1, np.int8)
    for trace, walk in enumerate(walks):
        letters[: len(walk), 0, trace], state = walk, first
        for cycle, letter in enumerate(walk):
            row = proof.wanted(state)
            wanted[cycle, :, trace] = [-1 if b is None else b for b in row.bits(letter, outputs)]
            state = row.successors[letter]
    stimulus = letters >> np.array(significance(circuit.inputs), int)[:, None] & 1 == 1
    samples = Samples(stimulus, stimulus & False, wanted == 1, wanted >= 0)
    return from_samples(proof.spec.name, circuit.inputs, circuit.outputs, samples)


def _ternary_steps(design: Circuit, traces: Traces) -> Iterator[list[Ternary]]:
    every = traces.shown
    state = [Ternary.filled(register.power_up, every) for register in design.registers]
    for frame in traces.cycles:
        inputs = [Ternary(plane ^ every, plane) for plane in frame.stimulus]
        sinks = evaluate_ternary(design, inputs + state, traces.rows)
        state = sinks[len(design.drivers) :]
        yield sinks


def _opening(proof: Proof) -> list[int]:
    """The letter that makes the most of a design's unknown registers known: its reset."""
    design = proof.design
    if design is None or all(register.power_up is not None for register in design.registers):
        return []

    def known_after(letter: int) -> int:
        sinks = next(_ternary_steps(design, _traces(proof, [[letter]], 0)))
        return sum(sink.at(0) is not None for sink in sinks[len(design.drivers) :])

    return [max([0, *(1 << bit for bit in range(width(design.inputs)))], key=known_after)]


def _where_known(proof: Proof, traces: Traces) -> Traces:
    """Without the outputs that depend on an unknown initial value of the design."""
    if not proof.design:
        return traces
    frames = list(traces.cycles)
    for cycle, sinks in enumerate(_ternary_steps(proof.design, traces)):
        stimulus, wanted, cared = frames[cycle]
        known = (rows & (sink.low ^ sink.high) for rows, sink in zip(cared, sinks, strict=False))
        frames[cycle] = Frame(stimulus, wanted, tuple(known))
        if not any(sink.low & sink.high for sink in sinks):
            break
    return replace(traces, cycles=tuple(frames))
