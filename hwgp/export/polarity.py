"""Pushing inverters away. A LUT that only other LUTs read may as well give its inverse."""

from collections import defaultdict
from dataclasses import replace

from hwgp.circuit.circuit import Circuit, Lut
from hwgp.export.expression import cost

_MOST_TABLES = 1500  # Of four pins, each of which takes a while to express.


def push_inverters(circuit: Circuit) -> tuple[Circuit, set[int]]:
    """The same circuit with shorter expressions, and the signals that are now inverted."""
    luts = dict(enumerate(circuit.luts, circuit.first_lut))
    readers = defaultdict(list)
    for signal, lut in luts.items():
        for source in set(lut.fanin):
            readers[source].append(signal)
    inverted: set[int] = set()
    wide: set[int] = set()
    waiting = sorted(luts.keys() - circuit.sinks, reverse=True)
    inner = set(waiting)
    while waiting:
        signal = waiting.pop()
        fanin, table = luts[signal]
        changed = {reader: _reading_inverse(luts[reader], signal) for reader in readers[signal]}
        changed[signal] = Lut(fanin, table ^ (1 << (1 << len(fanin))) - 1)
        tables = {lut.table for lut in changed.values() if len(lut.fanin) > 3}
        if tables and len(wide) > _MOST_TABLES:
            continue
        wide |= tables
        if sum(map(cost, changed.values())) < sum(cost(luts[other]) for other in changed):
            luts |= changed
            inverted ^= {signal}
            neighbours = {s for other, lut in changed.items() for s in (other, *lut.fanin)}
            waiting += sorted(neighbours & inner - {signal})
    return replace(circuit, luts=tuple(luts.values())), inverted


def _reading_inverse(lut: Lut, signal: int) -> Lut:
    flips = sum(1 << pin for pin, source in enumerate(lut.fanin) if source == signal)
    entries = range(1 << len(lut.fanin))
    return Lut(lut.fanin, sum((lut.table >> (entry ^ flips) & 1) << entry for entry in entries))
