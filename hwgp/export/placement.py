"""Where a schematic's boxes stand: a column for each level of logic, with wires between the boxes.

A register is drawn at the right, where it is fed. Its value begins again at the left, by name.
In a vector, a cell is one box, and only a value that feeds back begins again.
In a large circuit so does a value that is needed far away, since long wires would fill the sheet.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from statistics import fmean

from hwgp.circuit.circuit import FIRST_INPUT, Circuit, Lut
from hwgp.circuit.ports import bit_names
from hwgp.circuit.vector import is_vector
from hwgp.export.names import Naming, port_names
from hwgp.export.syntax import PLAIN, render

_TOP, _GAP = 44, 7
_HEIGHTS = {
    "input": 18,
    "state": 18,
    "tag": 18,
    "output": 18,
    "register": 30,
    "lut": 40,
    "cell": 40,
    "wire": 0,
}


@dataclass(eq=False)
class Node:
    kind: str
    signal: int
    texts: tuple[str, ...] = ()
    sources: list["Node"] = field(default_factory=list)
    readers: list["Node"] = field(default_factory=list)
    y: float = 0.0

    @property
    def height(self) -> int:
        return _HEIGHTS[self.kind]


def placed(circuit: Circuit, longest_wire: float) -> list[list[Node]]:
    """The columns from left to right. `longest_wire` is in columns."""
    columns = _columns(circuit, longest_wire)
    _arrange(columns)
    return columns


class _Columns(list[list[Node]]):
    """A node stands just after its sources. A wire that goes further is a node in each column."""

    def __init__(self, longest_wire: float) -> None:
        super().__init__([[]])
        self._longest_wire = longest_wire
        self._runs: dict[Node, tuple[int, list[Node]]] = {}

    def add(self, node: Node, sources: Sequence[Node] = (), column: int | None = None) -> Node:
        if column is None:
            column = 1 + max((self._runs[source][0] for source in sources), default=0)
        self.extend([] for _ in range(column + 1 - len(self)))
        for source in dict.fromkeys(sources):
            first, run = self._runs[source]
            if column - first > self._longest_wire:
                first = column - 1
                run = [self.add(Node("tag", source.signal, source.texts[:1]), column=first)]
            while first + len(run) < column:
                run.append(self.add(Node("wire", source.signal), [source], first + len(run)))
            node.sources.append(run[column - 1 - first])
            node.sources[-1].readers.append(node)
        self[column].append(node)
        self._runs[node] = column, [node]
        return node


def _columns(circuit: Circuit, longest_wire: float) -> _Columns:
    names = Naming(circuit, {name: name for name in port_names(circuit)}).signals
    columns = _Columns(longest_wire)
    nodes, vector = dict[int, Node](), is_vector(circuit)

    def source(signal: int) -> Node:
        if signal not in nodes:
            kind = "state" if signal >= circuit.first_register else "input"
            nodes[signal] = columns.add(Node(kind, signal, (names[signal],)), column=0)
        return nodes[signal]

    for signal in range(FIRST_INPUT, circuit.first_register if vector else circuit.first_lut):
        source(signal)
    for signal, lut in _cells(circuit) if vector else enumerate(circuit.luts, circuit.first_lut):
        node = Node("cell" if vector else "lut", signal, (names[signal], render(lut, names, PLAIN)))
        nodes[signal] = columns.add(node, [source(s) for s in lut.support if s != signal])
    ends = [("output", name) for name in bit_names(circuit.outputs)]
    if not vector:
        ends += [("register", name) for name in names[circuit.first_register : circuit.first_lut]]
    last = len(columns)
    for (kind, name), sink in zip(ends, circuit.sinks, strict=False):
        columns.add(Node(kind, sink, (name,)), [source(sink)], last)
    return columns


def _cells(vector: Circuit) -> Iterator[tuple[int, Lut]]:
    """Each after those that it reads, except where they form a loop."""
    cells = dict(enumerate(vector.luts, vector.first_register))
    waiting = {cell: {*lut.support} - {cell} for cell, lut in cells.items()}
    while waiting:
        ready = [cell for cell, needs in waiting.items() if not any(n in waiting for n in needs)]
        for cell in ready or [min(waiting)]:
            del waiting[cell]
            yield cell, cells[cell]


def _arrange(columns: list[list[Node]]) -> None:
    """Each node moves towards the mean height of its neighbours. Inputs keep their order."""
    for column in columns:
        _stack(column)
    for _ in range(4 if sum(map(len, columns)) < 5000 else 1):
        for side, order in (("readers", reversed(columns)), ("sources", iter(columns))):
            for column in order:
                for node in column:
                    if neighbours := getattr(node, side):
                        node.y = fmean(other.y for other in neighbours)
                if column is not columns[0]:
                    column.sort(key=lambda node: node.y)
                _stack(column)
    top = min(node.y - node.height / 2 for column in columns for node in column)
    for column in columns:
        for node in column:
            node.y += _TOP - top


def _stack(column: list[Node]) -> None:
    """The nearest heights at which no two overlap: an isotonic regression, by pooling."""
    offsets = [
        bottom - node.height / 2
        for node, bottom in zip(column, accumulate(n.height + _GAP for n in column), strict=True)
    ]
    pools: list[tuple[float, int]] = []
    for node, offset in zip(column, offsets, strict=True):
        total, count = node.y - offset, 1
        while pools and pools[-1][0] / pools[-1][1] > total / count:
            total, count = total + pools[-1][0], count + pools.pop()[1]
        pools.append((total, count))
    shifts = (total / count for total, count in pools for _ in range(count))
    for node, offset, shift in zip(column, offsets, shifts, strict=True):
        node.y = offset + shift
