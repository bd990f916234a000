"""The check of a derivation: each patch against the logic that it replaces, on every input.

The circuit is a set of equations, one for each signal. A patch that passes leaves every equation
true of the first circuit's values. If the last equations have no loop, nothing else solves them.
"""

from collections.abc import Container, Iterable, Mapping
from dataclasses import replace
from functools import lru_cache

from hwgp.circuit.builder import WIRE, Builder, literals
from hwgp.circuit.circuit import FIRST_INPUT, Circuit, Derivation, Lut
from hwgp.circuit.derivation import MAX_LEAVES, Patch, patches_of
from hwgp.circuit.reference import counter_bit, look_up


@lru_cache(maxsize=1)
def replay(derivation: Derivation) -> Circuit | None:
    """The circuit at its end, which is equivalent to its start; None if a step is wrong."""
    start = derivation.start
    equations = dict(enumerate(start.luts, start.first_lut))
    try:
        for patch in patches_of(derivation):
            _apply(patch, equations, start.first_lut + len(equations))
        builder = Builder(start.first_lut)
        values = dict(enumerate(literals(range(start.first_lut))))
        for signal in _in_order(start.sinks, equations, values):
            fanin, table = equations[signal]
            values[signal] = builder.lut(table, *(values[source] for source in fanin))
    except (LookupError, ValueError, TypeError):
        return None
    return replace(start, **builder.logic([values[s] for s in start.sinks], start.registers))


def _apply(patch: Patch, equations: dict[int, Lut], fresh: int) -> None:
    if len(patch.leaves) > MAX_LEAVES or not all(FIRST_INPUT <= s < fresh for s in patch.leaves):
        raise ValueError
    rows = 1 << len(patch.leaves)
    every = (1 << rows) - 1
    signals = [0, 1, *patch.leaves]
    new = [0, every, *(counter_bit(place, rows) for place in range(len(patch.leaves)))]
    old = dict(zip(signals, new, strict=True))
    for signal in _in_order(patch.roots, equations, old):
        fanin, table = equations[signal]
        old[signal] = look_up(table, [old[source] for source in fanin], every)
    for signal, (fanin, table) in enumerate(patch.luts, fresh):
        new.append(look_up(table, [new[source] for source in fanin], every))
        equations[signal] = Lut(tuple(signals[source] for source in fanin), table)
        signals.append(signal)
    for root, driver in zip(patch.roots, patch.drivers, strict=True):
        if old[root] != new[driver] or root not in equations:
            raise ValueError
        equations[root] = Lut((signals[driver],), WIRE)


def _in_order(
    roots: Iterable[int], equations: Mapping[int, Lut], known: Container[int]
) -> list[int]:
    """What `roots` need beyond the `known` signals, each after its fanins. A loop is an error."""
    order, done, waiting = [], dict[int, bool](), list(roots)
    while waiting:
        signal = waiting.pop()
        if signal < 0:
            order.append(~signal)
            done[~signal] = True
        elif signal in done:
            if not done[signal]:
                raise ValueError
        elif signal not in known:
            done[signal] = False
            waiting += [~signal, *equations[signal].fanin]
    return order
