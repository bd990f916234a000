"""The circuit as a drawing in SVG."""

from collections.abc import Iterator
from itertools import accumulate
from math import inf

from hwgp.circuit.circuit import Circuit
from hwgp.export import svg
from hwgp.export.names import summary
from hwgp.export.placement import Node, placed
from hwgp.export.svg import element, label, text_width

MOST_LUTS = 300  # That a page or a notebook shows unasked.
_LONGEST_WIRE = 3  # In columns, past that size.

_STYLES = {
    "input": ("#e8f1fb", svg.BLUE), "output": ("#e8f1fb", svg.BLUE), "lut": ("#f5f7fa", svg.INK),
    "state": ("#fdf3dc", svg.AMBER), "register": ("#fdf3dc", svg.AMBER),
    "cell": ("#fdf3dc", svg.AMBER), "tag": ("#ffffff", svg.INK),
}  # fmt: skip
_WIRES = ("#2563a8", "#2f855a", "#9b2c2c", "#6b46c1", "#b7791f", "#0f766e", "#52606d")
_MARGIN = 16


def to_svg(circuit: Circuit) -> str:
    columns = placed(circuit, _LONGEST_WIRE if circuit.size > MOST_LUTS else inf)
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


def _wires(node: Node, start: float, left: float, width: float) -> Iterator[str]:
    middle = (start + left) / 2
    for pin, source in enumerate(sorted(node.sources, key=lambda source: source.y)):
        y = node.y + 9 * (pin - (len(node.sources) - 1) / 2)
        path = f"M{start:.0f} {source.y:.0f}C{middle:.0f} {source.y:.0f}"
        path += f" {middle:.0f} {y:.0f} {left:.0f} {y:.0f}"
        path += f"H{left + width:.0f}" * (node.kind == "wire")
        yield element("path", d=path, fill="none", stroke=_WIRES[source.signal % len(_WIRES)])


def _box(node: Node, left: float, width: float) -> Iterator[str]:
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
