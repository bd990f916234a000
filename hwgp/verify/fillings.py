"""Traces whose inputs have don't-cares: a circuit must follow them whatever those inputs are."""

from collections.abc import Iterator
from functools import cache
from typing import TypeAlias

from hwgp.circuit.circuit import Circuit
from hwgp.circuit.reference import counter_bit, evaluate
from hwgp.spec.planes import joined
from hwgp.spec.table import row_values
from hwgp.spec.traces import Traces
from hwgp.verify.judge import wanted_bits
from hwgp.verify.verdict import Failure, TooLargeError, wrong_port

_MAX_EFFORT = 20_000_000

_Cube: TypeAlias = tuple[int | None, ...]
_History: TypeAlias = "tuple[_History, _Cube, int] | None"  # Each cycle, with its filling.


def failing_fillings(circuit: Circuit, traces: Traces) -> Iterator[Failure]:
    """For each trace, the earliest failure under any values of its free inputs."""
    outputs, effort = len(circuit.drivers), 0

    @cache
    def step(state: int, cube: _Cube) -> tuple[dict[int, int], dict[int, int]]:
        """The values of the outputs and the next states, each with a filling that gives it."""
        nonlocal effort
        stimulus, rows = _planes(cube)
        held = [(state >> i & 1) * ((1 << rows) - 1) for i in range(len(circuit.registers))]
        sinks = evaluate(circuit, stimulus + held, rows)
        effort += rows // 8 + 10 * len(sinks) + 5 * circuit.size
        values, states = (joined(s, rows).tolist() for s in (sinks[:outputs], sinks[outputs:]))
        return {v: row for row, v in enumerate(values)}, {s: row for row, s in enumerate(states)}

    def failure(trace: int) -> Failure | None:
        nonlocal effort
        first = sum((r.after_reset or 0) << i for i, r in enumerate(circuit.registers))
        states: dict[int, _History] = {first: None}
        for cycle, frame in enumerate(traces.cycles[: lengths[trace]]):
            sides = zip(frame.stimulus, traces.free[cycle], strict=True)
            cube = tuple(None if free >> trace & 1 else bit >> trace & 1 for bit, free in sides)
            wanted, after = wanted_bits(frame, trace), dict[int, _History]()
            for state, history in states.items():
                values, successors = step(state, cube)
                for value, filling in values.items():
                    actual = [value >> bit & 1 for bit in range(outputs)]
                    if wrong := wrong_port(traces.outputs, wanted, actual):
                        sequence = _sequence(traces, (history, cube, filling))
                        return Failure(sequence[-1], *wrong, cycle, trace, sequence)
                after |= {s: (history, cube, filling) for s, filling in successors.items()}
                if (effort := effort + len(successors) + 5 * len(values)) > _MAX_EFFORT:
                    raise TooLargeError
            states = after
        return None

    lengths = traces.samples.running.sum(axis=0).tolist()
    return filter(None, map(failure, range(traces.rows)))


def _planes(cube: _Cube) -> tuple[list[int], int]:
    rows = 1 << cube.count(None)
    places = iter(range(len(cube)))
    every = (1 << rows) - 1
    return [counter_bit(next(places), rows) if b is None else b * every for b in cube], rows


def _sequence(traces: Traces, history: _History) -> tuple[dict[str, int], ...]:
    sequence = []
    while history:
        history, cube, filling = history
        sequence.append(row_values(traces.inputs, _planes(cube)[0], filling))
    return tuple(reversed(sequence))
