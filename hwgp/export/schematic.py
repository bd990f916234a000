"""The circuit as a drawing: a column for each level of logic, with wires that pass between boxes.

A register is drawn at the right, where it is fed. Its value begins again at the left, by name.
In a vector, a cell is one box, and only a value that feeds back begins again.
In a large circuit so does a value that is needed far away, since long wires would fill the sheet.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from math import inf
from statistics import fmean

from hwgp.circuit.circuit import FIRST_INPUT, Circuit, Lut
from hwgp.circuit.ports import bit_names
from hwgp.circuit.vector import is_vector
from hwgp.export import svg
from hwgp.export.names import Naming, port_names, summary
from hwgp.export.svg import element, label, text_width
from hwgp.export.syntax import PLAIN, render

MOST_LUTS = 300  # That a page or a notebook shows unasked.
_LONGEST_WIRE = 3  # In columns, past that size.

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
_STYLES = {
    "input": ("#e8f1fb", svg.BLUE), "output": ("#e8f1fb", svg.BLUE), "lut": ("#f5f7fa", svg.INK),
    "state": ("#fdf3dc", svg.AMBER), "register": ("#fdf3dc", svg.AMBER),
    "cell": ("#fdf3dc", svg.AMBER), "tag": ("#ffffff", svg.INK),
}  # fmt: skip
_WIRES = ("#2563a8", "#2f855a", "#9b2c2c", "#6b46c1", "#b7791f", "#0f766e", "#52606d")
_MARGIN, _TOP, _GAP = 16, 44, 7


@dataclass(eq=False)
class _Node:
    kind: str
    signal: int
    texts: tuple[str, ...] = ()
    sources: list["_Node"] = field(default_factory=list)
    readers: list["_Node"] = field(default_factory=list)
    y: float = 0.0

    @property
    def height(self) -> int:
        return _HEIGHTS[self.kind]


def to_svg(circuit: Circuit) -> str:
    columns = _columns(circuit)
    _arrange(columns)
    widths = [
        max((text_width(t) for n in column for t in n.texts), default=0) + 18 for column in columns
    ]
    gaps = [
        min(36 + 2.5 * sum(len(node.sources) for node in column), 150) for column in columns[1:]
    ]
    lefts = list(accumulate(map(sum, zip(widths, gaps, strict=False)), initial=float(_MARGIN)))
    title = f"{circuit.name}: {summary(circuit)}"
    parts = [label(title, _MARGIN, _MARGIN, font_weight="bold")]
    for index, column in enumerate(columns):
        for node in column:
            if node.sources:
                parts += _wires(
                    node, lefts[index - 1] + widths[index - 1], lefts[index], widths[index]
                )
            parts += _box(node, lefts[index], widths[index])
    bottom = max(node.y + node.height / 2 for column in columns for node in column)
    width = max(lefts[-1] + widths[-1], _MARGIN + text_width(title)) + _MARGIN
    return svg.drawing(title, width, bottom + _MARGIN, parts)


def for_notebook(circuit: Circuit) -> str | None:
    return to_svg(circuit) if circuit.size <= MOST_LUTS else None


class _Columns(list[list[_Node]]):
    """A node stands just after its sources. A wire that goes further is a node in each column."""

    def __init__(self, longest_wire: float) -> None:
        super().__init__([[]])
        self._longest_wire = longest_wire
        self._runs: dict[_Node, tuple[int, list[_Node]]] = {}

    def add(self, node: _Node, sources: Sequence[_Node] = (), column: int | None = None) -> _Node:
        if column is None:
            column = 1 + max((self._runs[source][0] for source in sources), default=0)
        self.extend([] for _ in range(column + 1 - len(self)))
        for source in dict.fromkeys(sources):
            first, run = self._runs[source]
            if column - first > self._longest_wire:
                first = column - 1
                run = [self.add(_Node("tag", source.signal, source.texts[:1]), column=first)]
            while first + len(run) < column:
                run.append(self.add(_Node("wire", source.signal), [source], first + len(run)))
            node.sources.append(run[column - 1 - first])
            node.sources[-1].readers.append(node)
        self[column].append(node)
        self._runs[node] = column, [node]
        return node


def _columns(circuit: Circuit) -> _Columns:
    names = Naming(circuit, {name: name for name in port_names(circuit)}).signals
    columns = _Columns(_LONGEST_WIRE if circuit.size > MOST_LUTS else inf)
    nodes, vector = dict[int, _Node](), is_vector(circuit)

    def source(signal: int) -> _Node:
        if signal not in nodes:
            kind = "state" if signal >= circuit.first_register else "input"
            nodes[signal] = columns.add(_Node(kind, signal, (names[signal],)), column=0)
        return nodes[signal]

    for signal in range(FIRST_INPUT, circuit.first_register if vector else circuit.first_lut):
        source(signal)
    for signal, lut in _cells(circuit) if vector else enumerate(circuit.luts, circuit.first_lut):
        node = _Node(
            "cell" if vector else "lut", signal, (names[signal], render(lut, names, PLAIN))
        )
        nodes[signal] = columns.add(node, [source(s) for s in lut.support if s != signal])
    ends = [("output", name) for name in bit_names(circuit.outputs)]
    if not vector:
        ends += [("register", name) for name in names[circuit.first_register : circuit.first_lut]]
    last = len(columns)
    for (kind, name), sink in zip(ends, circuit.sinks, strict=False):
        columns.add(_Node(kind, sink, (name,)), [source(sink)], last)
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


def _arrange(columns: list[list[_Node]]) -> None:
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


def _stack(column: list[_Node]) -> None:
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


def _wires(node: _Node, start: float, left: float, width: float) -> Iterator[str]:
    middle = (start + left) / 2
    for pin, source in enumerate(sorted(node.sources, key=lambda source: source.y)):
        y = node.y + 9 * (pin - (len(node.sources) - 1) / 2)
        path = f"M{start:.0f} {source.y:.0f}C{middle:.0f} {source.y:.0f}"
        path += f" {middle:.0f} {y:.0f} {left:.0f} {y:.0f}"
        path += f"H{left + width:.0f}" * (node.kind == "wire")
        yield element("path", d=path, fill="none", stroke=_WIRES[source.signal % len(_WIRES)])


def _box(node: _Node, left: float, width: float) -> Iterator[str]:
    if node.kind == "wire":
        return
    (fill, stroke), top = _STYLES[node.kind], node.y - node.height / 2
    corner = {"lut": 4, "register": 0, "cell": 0}.get(node.kind, 9)
    yield element(
        "rect", x=left, y=top, width=width, height=node.height, rx=corner, fill=fill, stroke=stroke
    )
    if node.kind in ("register", "cell"):
        yield element(
            "path",
            d=f"M{left:.0f} {top + node.height - 10:.0f}l7 4-7 4",
            fill="none",
            stroke=stroke,
        )
    if len(node.texts) > 1:
        yield label(node.texts[0], left + width / 2, node.y - 8, "middle", font_weight="bold")
    yield label(node.texts[-1], left + width / 2, node.y + 8 * (len(node.texts) > 1), "middle")
