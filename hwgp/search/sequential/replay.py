"""From a circuit that explains some traces, to the logic that any circuit with its states needs."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hwgp.circuit.circuit import MAX_ENUMERATED_INPUTS, Circuit
from hwgp.circuit.ports import width
from hwgp.circuit.reference import evaluate
from hwgp.circuit.registers import sources
from hwgp.errors import InputError
from hwgp.search.sequential.core import Core, opened
from hwgp.search.sequential.machine_core import MachineCore
from hwgp.spec.machine import Machine, State
from hwgp.spec.planes import Flags, pack, unpack
from hwgp.spec.reference import cut_ports
from hwgp.spec.table import MAX_ROWS, Table, significance
from hwgp.spec.traces import Traces


class Rows(NamedTuple):
    """What the logic between the registers must do. Each is indexed [row, bit]."""

    sources: Flags
    """The inputs, and then the state."""
    wanted: Flags
    cared: Flags
    """The outputs, and then the next state."""

    def distinct(self) -> "Rows | None":
        """With one row for each value of the sources; None if two contradict each other."""
        keys = np.ascontiguousarray(np.packbits(np.pad(self.sources, ((0, 0), (0, 1))), axis=1))
        _, first, group = np.unique(keys.view(f"V{keys.shape[1]}").ravel(), True, True)
        order = np.argsort(group, kind="stable")
        starts = np.searchsorted(group[order], np.arange(len(first)))
        ones, zeros = (
            np.logical_or.reduceat((side & self.cared)[order], starts)
            for side in (self.wanted, ~self.wanted)
        )
        return None if (ones & zeros).any() else Rows(self.sources[first], ones, ones | zeros)

    def table(self, shell: Circuit) -> Table:
        ports = cut_ports(shell.inputs, shell.outputs, len(shell.registers))
        stimulus, wanted, cared = (tuple(map(pack, side.T)) for side in self)
        return Table(shell.name, *ports, len(self.sources), stimulus, wanted, cared, False)


def replay(traces: Traces, model: Circuit) -> Rows:
    """Every state that the traces lead the model to, with any values for their free inputs."""
    samples, outputs, running = traces.samples, len(model.drivers), traces.samples.running
    trace = np.flatnonzero(running[0])
    state = np.tile([bool(register.after_reset) for register in model.registers], (len(trace), 1))
    parts: list[Rows] = []
    rows = 0
    for cycle in range(int(running.any(axis=1).sum())):
        given = np.hstack([samples.stimulus[cycle].T[trace], state.astype(np.bool_)])
        for bit in np.flatnonzero(samples.free[cycle].any(axis=1)):
            twice = np.flatnonzero(samples.free[cycle, bit, trace])
            other = given[twice] | (np.arange(given.shape[1]) == bit)
            given, trace = np.vstack([given, other]), np.concatenate([trace, trace[twice]])
            _require_few(len(trace))
        planes = evaluate(model, list(map(pack, given.T)), len(trace))
        sinks = np.array([unpack(plane, len(trace)) for plane in planes]).T
        goes_on = running[cycle + 1, trace] if cycle + 1 < len(running) else trace < 0
        cared = samples.cared[cycle].T[trace], np.tile(goes_on[:, None], len(model.registers))
        parts.append(Rows(given, sinks, np.hstack(cared)))
        if (rows := rows + len(trace)) > 2 * MAX_ROWS:
            parts = [_joined(parts)]
            rows = len(parts[0].sources)
        state, trace = sinks[goes_on, outputs:], trace[goes_on]
        if traces.free and len(trace):
            kept = np.unique(np.column_stack([trace, state]), axis=0, return_index=True)[1]
            state, trace = state[kept], trace[kept]
    return _joined(parts)


def _joined(parts: Sequence[Rows]) -> Rows:
    rows = Rows(*map(np.concatenate, zip(*parts, strict=True))).distinct()
    assert rows, "a circuit cannot contradict itself"
    _require_few(len(rows.sources))
    return rows


def _require_few(rows: int) -> None:
    if rows > MAX_ROWS:
        raise InputError(
            f"these traces take more than {MAX_ROWS:,} different transitions. Give fewer, or give "
            "values to more of their inputs."
        )


def core_of_traces(traces: Traces, model: Circuit) -> Core | MachineCore:
    """Only a model that has named states gets new codes. Any other has registers with a meaning,
    which reaches beyond the states that were seen."""
    rows, inputs, registers = replay(traces, model), width(model.inputs), len(model.registers)
    if model.states and registers and inputs + registers <= MAX_ENUMERATED_INPUTS:
        return MachineCore(_machine(rows, model), start=model, learnt=True, domain=model.domain)
    paths = sources(model)
    barred = tuple(~paths[driver] & (1 << inputs) - 1 for driver in model.drivers)
    return Core(rows.table(model), model, barred, (opened(model, range(registers), registers),))


def _machine(rows: Rows, model: Circuit) -> Machine:
    inputs, outputs = width(model.inputs), len(model.drivers)
    letter = rows.sources[:, :inputs] @ (1 << np.array(significance(model.inputs), np.int64))
    weights = 1 << np.arange(len(model.registers))
    code, after = rows.sources[:, inputs:] @ weights, rows.wanted[:, outputs:] @ weights
    first = int(np.array([bool(r.after_reset) for r in model.registers]) @ weights)
    numbers = {value: n for n, value in enumerate(dict.fromkeys([first, *code.tolist()]))}

    def plane(chosen: Flags) -> int:
        return pack(np.bincount(letter[chosen], minlength=1) > 0)

    def state(value: int) -> State:
        own, leading = code == value, (code == value) & rows.cared[:, outputs]
        wanted, cared = (
            tuple(plane(own & bit) for bit in side.T[:outputs])
            for side in (rows.wanted, rows.cared)
        )
        targets = np.unique(after[leading]).tolist()
        leads = tuple((numbers[target], plane(leading & (after == target))) for target in targets)
        return State(str(value), wanted, cared, leads)

    return Machine(model.name, model.inputs, model.outputs, tuple(map(state, numbers)))
