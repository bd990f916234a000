"""A circuit laid out as equations: which lines there are, in which groups, with which notes."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from hwgp.circuit.circuit import FIRST_INPUT, Circuit
from hwgp.circuit.ports import bit_names, by_port
from hwgp.export.adders import find_adders
from hwgp.export.cell_kinds import describe_cell
from hwgp.export.expression import Expression, Operation, expression, leaves, substituted
from hwgp.export.idioms import idiom
from hwgp.export.products import sum_of_products
from hwgp.export.syntax import PLAIN

_LONGEST, _DEEPEST = 60, 3  # Of an expression, once others are inlined into it.


class Line(NamedTuple):
    subject: int
    """A signal. Output bit i, if it is not simply a signal's name, is ~i."""
    value: Expression
    note: str = ""
    is_next: bool = False


class Group(NamedTuple):
    title: str
    lines: list[Line]


def structured(circuit: Circuit, names: Sequence[str], owners: Sequence[int]) -> list[Group]:
    """A group for each output port, and one for the registers, after what several of them share.

    `owners` has the subject of each output bit.
    """
    roles = find_adders(circuit)
    luts = dict(enumerate(circuit.luts, circuit.first_lut)) | {s: r.lut for s, r in roles.items()}
    lines = {
        s: Line(s, expression(lut), roles[s].note if s in roles else "") for s, lut in luts.items()
    }
    lines |= {line.subject: line for line in _wires(circuit, owners)}
    nexts = _next_lines(circuit, [register.source for register in circuit.registers])
    keys = [~(len(owners) + index) for index in range(len(nexts))]
    lines |= zip(keys, nexts, strict=True)
    roots = [(port.name, bits) for port, bits in by_port(circuit.outputs, owners)]
    roots.append(("Registers", keys))
    order = _needed(lines, [key for _, bits in roots for key in bits])
    lines = _inlined({key: lines[key] for key in order}, {*owners, *keys, *roles}, names)

    needs = [_needed(lines, bits) for _, bits in roots]
    users = Counter(key for keys in needs for key in keys)
    groups = [("Shared", [key for key in lines if users[key] > 1])]
    groups += [
        (title, [k for k in need if users[k] == 1])
        for (title, _), need in zip(roots, needs, strict=True)
    ]
    return [Group(title, [_noted(lines[key]) for key in keys]) for title, keys in groups if keys]


def flat(circuit: Circuit, names: Sequence[str], owners: Sequence[int]) -> list[Group]:
    outputs = zip(owners, circuit.drivers, bit_names(circuit.outputs), strict=True)
    lines = [
        Line(owner, sum_of_products(circuit, driver, name))
        for owner, driver, name in outputs
        if not 0 <= owner < circuit.first_lut
    ]
    registers = enumerate(circuit.registers, circuit.first_register)
    nexts = [sum_of_products(circuit, r.source, f"next {names[signal]}") for signal, r in registers]
    return [Group("Outputs", lines), Group("Registers", _next_lines(circuit, nexts))]


def cells(vector: Circuit, names: Sequence[str], owners: Sequence[int]) -> list[Group]:
    lines = []
    for signal, cell in enumerate(vector.luts, vector.first_register):
        place = f"cell {signal - FIRST_INPUT}, " * (signal in owners)
        lines.append(Line(signal, expression(cell), place + describe_cell(cell, names), True))
    return [Group("Cells, which all reset to 0", lines), Group("Outputs", _wires(vector, owners))]


def _wires(circuit: Circuit, owners: Sequence[int]) -> list[Line]:
    """The output bits that merely repeat a signal of another name."""
    return [Line(o, driver) for o, driver in zip(owners, circuit.drivers, strict=True) if o < 0]


def _next_lines(circuit: Circuit, values: Sequence[Expression]) -> list[Line]:
    lines = []
    for index, (_, power_up, reset) in enumerate(circuit.registers):
        note = "no reset" if reset is None else f"reset {reset}"
        if power_up is None or power_up != reset:
            note += f", power-up {'unknown' if power_up is None else power_up}"
        lines.append(Line(circuit.first_register + index, values[index], note, is_next=True))
    return lines


def _needed(lines: dict[int, Line], roots: Iterable[int]) -> list[int]:
    """Each after those that it uses."""
    done: dict[int, None] = {}
    stack = [root for root in roots if root in lines][::-1]
    while stack:
        waiting = [s for s in leaves(lines[stack[-1]].value) if s in lines and s not in done]
        if waiting:
            stack.append(waiting[0])
        else:
            done[stack.pop()] = None
    return list(done)


def _inlined(lines: dict[int, Line], kept: set[int], names: Sequence[str]) -> dict[int, Line]:
    uses = Counter(signal for line in lines.values() for signal in leaves(line.value))
    for key in list(lines):
        line = lines[key]
        for signal in leaves(line.value):
            if signal in lines and uses[signal] == 1 and signal not in kept:
                value = substituted(line.value, {signal: lines[signal].value})
                short = len(PLAIN.text(value, names)) <= _LONGEST and _depth(value) <= _DEEPEST
                if isinstance(line.value, int) or (short and (line.is_next or not line.note)):
                    lines[key] = line = line._replace(value=value)
                    del lines[signal]
    return lines


def _depth(node: Expression) -> int:
    if not isinstance(node, Operation):
        return 0
    return (node.operator != "~") + max(map(_depth, node.operands), default=0)


def _noted(line: Line) -> Line:
    name = idiom(line.value, line.subject if line.is_next else None)
    return line._replace(note="; ".join(filter(None, (name, line.note))))
