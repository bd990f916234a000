"""A spec, put into words."""

from collections.abc import Sequence

from hwgp.circuit.ports import Port, by_port
from hwgp.spec.kinds import Spec
from hwgp.spec.machine import Machine
from hwgp.spec.reference import Reference
from hwgp.spec.table import Frame, Table, first_row
from hwgp.spec.traces import Traces
from hwgp.words import count

_FIRST_ROWS, _LINE = 4, 100


def spec_line(spec: Spec) -> str:
    inputs, outputs = (", ".join(map(str, side)) for side in (spec.inputs, spec.outputs))
    return f"{spec.name}: {inputs or 'no inputs'} -> {outputs}; {_extent(spec)}"


def first_rows(spec: Spec) -> list[str]:
    """How a table or traces were read: the first rows and the last, in binary."""
    if isinstance(spec, Table) and not (spec.structure or spec.picture or spec.fit):
        rows, left = list[int](), spec.shown
        while left and len(rows) < _FIRST_ROWS:
            rows.append(first_row(left))
            left &= left - 1
        frame = Frame(spec.stimulus, spec.wanted, spec.cared)
        body = [_cells(spec, frame, row) for row in rows] + [["…"]] * (left.bit_count() > 1)
        body += [_cells(spec, frame, left.bit_length() - 1)] if left else []
        head = []
    elif isinstance(spec, Traces):
        frames = list(enumerate(spec.cycles[:_FIRST_ROWS]))
        body = [[str(n), *_cells(spec, f, 0, spec.free[n] if spec.free else ())] for n, f in frames]
        body += [["…"]] * (len(spec.cycles) > _FIRST_ROWS or spec.rows > 1)
        head = ["cycle"]
    else:
        return []
    head += [*map(str, spec.inputs), "|", *map(str, spec.outputs)]
    widths = [max(map(len, column)) for column in zip(head, *body[:1], strict=False)]
    lines = ("  " + " ".join(map(str.rjust, cells, widths)) for cells in (head, *body))
    return [line if len(line) <= _LINE else line[: _LINE - 1] + "…" for line in lines]


def _cells(spec: Table | Traces, frame: Frame, row: int, free: Sequence[int] = ()) -> list[str]:
    def side(ports: Sequence[Port], planes: Sequence[int], known: Sequence[int]) -> list[str]:
        pairs = zip(planes, known, strict=True)
        bits = (str(plane >> row & 1) if care >> row & 1 else "x" for plane, care in pairs)
        return ["".join(reversed(own)) for _, own in by_port(ports, bits)]

    given = [~plane for plane in free or [0] * len(frame.stimulus)]
    inputs = side(spec.inputs, frame.stimulus, given)
    return [*inputs, "|", *side(spec.outputs, frame.wanted, frame.cared)]


def _extent(spec: Spec) -> str:
    if isinstance(spec, Machine):
        idle = len(spec.states) - len(spec.reachable)
        unreachable = f", {idle:,} of them unreachable" * bool(idle)
        return f"{count(len(spec.states), 'state')}{unreachable}, from {spec.states[0].name}"
    if isinstance(spec, Reference):
        pins = " and ".join(spec.circuit.clock_pins)
        registers = count(len(spec.circuit.registers), "register") + f" on {pins}" * bool(pins)
        return registers + "; too large for a table" * spec.large
    if isinstance(spec, Traces):
        longest = "up to " * (spec.rows > 1) + count(len(spec.cycles), "cycle")
        return f"{count(spec.rows, 'trace')} of {longest}"
    hidden = f", {spec.hidden.bit_count():,} more held out" if spec.hidden else ""
    return count(spec.shown.bit_count(), "row") + hidden
