"""What `hwgp simulate` shows: a line for each cycle, or for a vector, every cell at every step."""

from collections.abc import Iterator
from typing import Any

from hwgp.circuit.circuit import Circuit
from hwgp.circuit.ports import by_port
from hwgp.circuit.vector import is_vector
from hwgp.errors import InputError
from hwgp.spec.kinds import Spec
from hwgp.verify.cell_view import cell_view
from hwgp.verify.judge import judge
from hwgp.verify.script import Script, script_of
from hwgp.verify.verdict import wrong_port
from hwgp.verify.waves import moments, shown_value, to_vcd

_MOST_CASES, _MOST_CYCLES, _MOST_DUMPED = 256, 2000, 20_000
_EVERYTHING = 1 << 62


def step_view(
    circuit: Circuit,
    spec: Spec,
    *,
    case: int | None = None,
    settle: int | None = None,
    hold: int | None = None,
    reset_each_case: bool = False,
) -> str:
    """One case, counted from 0, or else the first 256; and then the score of all."""
    timing = {"settle": settle, "hold": hold, "reset_each_case": reset_each_case}
    script, left_out = first_cases(circuit, spec, case, _MOST_CASES, timing)
    view = cell_view if is_vector(circuit) else _table
    lines = list(view(script, case or 0))
    if left_out:
        lines += ["", f"{left_out:,} more cases are left out. Pass --case to see one."]
    verdict = judge(script.trial)
    return "\n".join([*lines, "", f"Score: {verdict.score} / {verdict.max_score}", ""])


def waveform(
    circuit: Circuit,
    spec: Spec,
    *,
    case: int | None = None,
    settle: int | None = None,
    hold: int | None = None,
    reset_each_case: bool = False,
) -> str:
    """The text of a VCD file: of one case, or else of the first, up to 20,000 cycles in all."""
    timing = {"settle": settle, "hold": hold, "reset_each_case": reset_each_case}
    script, _ = first_cases(circuit, spec, case, _MOST_DUMPED, timing)
    return to_vcd(script._replace(rows=script.rows[: max(_MOST_DUMPED // script.cycles, 1)]))


def first_cases(
    circuit: Circuit, spec: Spec, case: int | None, most: int, timing: dict[str, Any]
) -> tuple[Script, int]:
    """Also how many were left out unasked."""
    script = script_of(circuit, spec, _EVERYTHING, toured=_MOST_CYCLES, **timing)
    rows = script.rows
    if case is None:
        return script._replace(rows=rows[:most]), max(len(rows) - most, 0)
    if not 0 <= case < len(rows):
        raise InputError(f"there is no case {case}: they go from 0 to {len(rows) - 1}.")
    return script._replace(rows=[rows[case]]), 0


def _table(script: Script, first: int) -> Iterator[str]:
    circuit, clocked = script.circuit, script.cycles > 1 or bool(script.circuit.registers)
    states = {code: name for name, code in reversed(circuit.states)}
    registers = len(circuit.registers)
    ports = script.inputs + script.outputs
    head = ["case", *["cycle"] * clocked, *map(str, script.inputs), "|"]
    head += [*map(str, script.outputs), *["|", "state"] * bool(registers)]
    rows, notes = [head], [""]
    for number, case in enumerate(moments(script, inner=bool(registers)), first):
        for moment in case:
            values = [
                shown_value(*pair) for pair in by_port(ports, [*moment.inputs, *moment.outputs])
            ]
            values.insert(len(script.inputs), "|")
            state = "".join(
                "x" if bit is None else str(bit) for bit in moment.inner[:registers][::-1]
            )
            name = states.get(int(state, 2), state) if state and "x" not in state else state
            rows.append(
                [
                    str(number),
                    *[str(moment.beat.cycle)] * clocked,
                    *values,
                    *["|", name] * bool(registers),
                ]
            )
            wrong = wrong_port(script.outputs, moment.wanted, moment.outputs)
            notes.append(f"  X {wrong[0]} should be {wrong[1]}" if wrong else "")
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row, note in zip(rows, notes, strict=True):
        yield "  ".join(map(str.rjust, row, widths)) + note
