"""Cycles as pictures: a waveform, and a vector's cells by steps."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from hwgp.circuit.ports import Port, bit_names, by_port, width
from hwgp.export import svg
from hwgp.export.svg import element, label, text_width
from hwgp.verify.script import Script
from hwgp.verify.waves import Moment, shown_value

_LANE, _HIGH = 26, 8  # Between two signals, and from a signal's middle to its top.
_SQUARE = 11
_FILLS = {0: "#edf2f7", 1: svg.BLUE, None: "#f3d9a4"}


def waveform(script: Script, cases: Sequence[Sequence[Moment]]) -> str:
    moments = [moment for case in cases for moment in case]
    ports = script.inputs + script.outputs
    bits = [dict(by_port(ports, [*moment.inputs, *moment.outputs])) for moment in moments]
    lanes = [(str(p), p.width > 1, [shown_value(p, cycle[p]) for cycle in bits]) for p in ports]
    if registers := len(script.circuit.registers):
        names = {code: name for name, code in reversed(script.circuit.states)}
        state = Port("state", registers - 1)
        codes = [shown_value(state, moment.inner[:registers]) for moment in moments]
        if names:
            lanes.append(
                ("state", True, [names.get(int(c), c) if c.isdigit() else c for c in codes])
            )
    runs = (run for _, bus, values in lanes if bus for run in groupby(values))
    needs = ((text_width(v) + 10) / len(list(run)) for v, run in runs if not v.startswith("0b"))
    step = min(max([22, *needs]), 90)
    left = max(60, *(text_width(name) + 24 for name, _, _ in lanes))
    bottom = _LANE * (len(lanes) + 1.5)
    clocked = len(moments) > len(cases)
    parts = [label("cycle" if clocked else "row", left - 12, 14, "end", fill=svg.GREY)]
    for index, moment in enumerate(moments):
        x, first = left + index * step, clocked and not moment.beat.cycle
        parts.append(
            element("path", d=f"M{x:.0f} 4V{bottom:.0f}", stroke=svg.GREY if first else "#edf2f7")
        )
        number = moment.beat.cycle if clocked else moment.beat.row
        parts.append(label(str(number), x + step / 2, 14, "middle", fill=svg.GREY, font_size=10))
        pairs = by_port(script.outputs, zip(moment.wanted, moment.outputs, strict=True))
        for lane, (_, own) in enumerate(pairs, len(script.inputs) + 1):
            if any(want not in (None, bit) for want, bit in own):
                parts.append(
                    element(
                        "rect", x=x, y=_LANE * lane + 1, width=step, height=_LANE, fill="#fed7d7"
                    )
                )
    for lane, (name, bus, values) in enumerate(lanes, 1):
        colour = (
            svg.INK if lane <= len(script.inputs) else svg.BLUE if lane <= len(ports) else svg.AMBER
        )
        parts.append(label(name, left - 12, _LANE * lane + 14, "end", fill=colour))
        parts += _lane(values, bus, left, _LANE * lane + 14, step, colour)
    return svg.drawing("Waveform", left + step * len(moments) + 10, bottom, parts)


def _lane(
    values: list[str], bus: bool, x: float, y: float, step: float, colour: str
) -> Iterator[str]:
    path, drawing = "", False
    for value, run in groupby(values):
        end = x + step * len(list(run))
        if bus or value == "x":
            outline = f"M{x:.0f} {y}l3 {-_HIGH}H{end - 3:.0f}l3 {_HIGH}l-3 {_HIGH}H{x + 3:.0f}z"
            fill = _FILLS[None] if value == "x" or value.startswith("0b") else "none"
            yield element("path", d=outline, stroke=colour, fill=fill)
            if text_width(value) < end - x:
                yield label(value, (x + end) / 2, y, "middle")
        else:
            level = y + (_HIGH if value == "0" else -_HIGH)
            path += f"{'L' if drawing else 'M'}{x:.0f} {level}H{end:.0f}"
        x, drawing = end, not (bus or value == "x")
    yield element("path", d=path, stroke=colour, fill="none", stroke_width=1.5)


def cells_by_steps(script: Script, cases: Sequence[Sequence[Moment]]) -> str:
    """A row for each cell and a column for each step, with the cases side by side."""
    vector, inputs = script.trial.circuit, width(script.inputs)
    names = bit_names(script.inputs) + [""] * len(vector.registers)
    outputs = {
        driver - vector.first_register + inputs: bit for bit, driver in enumerate(vector.drivers)
    }
    for cell, bit in outputs.items():
        names[cell] = bit_names(script.outputs)[bit]
    titles = [f"{name} {cell}" for cell, name in enumerate(names)]
    x = max(map(text_width, titles)) + 10
    parts = [
        label(t, x - 6, 30 + _SQUARE * (n + 0.4), "end", font_size=9) for n, t in enumerate(titles)
    ]
    for case in cases:
        parts.append(label(f"row {case[0].beat.row}", x, 16, font_size=10))
        for step, moment in enumerate(case):
            for cell, value in enumerate([*moment.inputs, *moment.inner[: len(vector.registers)]]):
                missed = cell in outputs and moment.wanted[outputs[cell]] not in (None, value)
                left, top, side = x + _SQUARE * step, 30 + _SQUARE * cell, _SQUARE - 1
                fill = svg.RED if missed else _FILLS[value]
                parts.append(element("rect", x=left, y=top, width=side, height=side, fill=fill))
        x += max(_SQUARE * len(case), 50) + 16
    return svg.drawing("Cells by steps", x, 40 + _SQUARE * len(names), parts)
