"""Every cell at every step of a case, with its matches and misses."""

from collections.abc import Iterator, Sequence

import numpy as np

from hwgp.circuit.circuit import FIRST_INPUT, Circuit
from hwgp.circuit.ports import bit_names
from hwgp.circuit.vector import is_vector, to_cells
from hwgp.errors import InputError
from hwgp.spec.kinds import Cases, Spec, simplest
from hwgp.spec.planes import unpack
from hwgp.spec.table import row_values
from hwgp.verify.judge import judge, wanted_bits
from hwgp.verify.proof import prove
from hwgp.verify.tour import tour
from hwgp.verify.trial import Step, Trial
from hwgp.words import describe

_MOST_CASES, _MOST_CYCLES = 256, 2000
_LEGEND = "A column is a cycle. Beside an output, . is a match and X a miss. ? is unknown."


def step_view(
    circuit: Circuit,
    spec: Spec,
    *,
    case: int | None = None,
    settle: int | None = None,
    hold: int | None = None,
    reset_each_case: bool = False,
) -> str:
    """One case, counted from 0, or else all of them up to 256; and then the score of all."""
    spec = simplest(spec)
    if not isinstance(spec, Cases):
        circuit, spec, _ = tour(prove(circuit, spec), _MOST_CYCLES)
    trial = Trial(circuit, spec, settle, hold, reset_each_case)
    cases = spec.shown.bit_count()
    if case is not None and not 0 <= case < cases:
        raise InputError(f"there is no case {case}: they go from 0 to {cases - 1}.")
    rows = np.flatnonzero(unpack(spec.shown, spec.rows)).tolist()
    numbers = range(min(cases, _MOST_CASES)) if case is None else [case]
    steps, lines = list(trial.steps()), [_LEGEND]
    for number in numbers:
        inputs = describe(row_values(spec.inputs, trial.frames[0].stimulus, rows[number]))
        lines += ["", f"Case {number}: {inputs}", *_case(trial.circuit, steps, rows[number])]
    if case is None and cases > _MOST_CASES:
        lines += ["", f"{cases - _MOST_CASES:,} more cases are left out. Pass --case to see one."]
    verdict = judge(trial)
    return "\n".join([*lines, "", f"Score: {verdict.score} / {verdict.max_score}", ""])


def _case(circuit: Circuit, steps: Sequence[Step], row: int) -> Iterator[str]:
    """A line for each input and register, and for each output that is not the first to show one."""
    values: list[list[int | None]] = [
        [*(plane >> row & 1 for plane in step.frame.stimulus), *(b.at(row) for b in step.state)]
        for step in steps
    ]
    names = bit_names(circuit.inputs) + list(
        circuit.register_names or [""] * len(circuit.registers)
    )
    lines = [
        [f"{'?' if bit is None else bit} " for bit in bits] for bits in zip(*values, strict=True)
    ]
    wanted = [wanted_bits(step.frame, row) for step in steps]
    for bit, (name, driver) in enumerate(
        zip(bit_names(circuit.outputs), circuit.drivers, strict=True)
    ):
        actual = [step.outputs[bit].at(row) for step in steps]
        marked = [_marked(value, want[bit]) for value, want in zip(actual, wanted, strict=True)]
        place = driver - FIRST_INPUT
        if circuit.first_register <= driver < circuit.first_lut and names[place] in ("", name):
            names[place], lines[place] = name, marked
        else:
            names.append(name)
            lines.append(marked)

    labels = [""] * len(lines)
    if is_vector(circuit):
        for n, cell in enumerate(to_cells(circuit)):
            labels[n] = f"{n:>3} " + (
                "" if n < circuit.first_register - FIRST_INPUT else str(list(cell))
            )
    heads = [
        f"{label:<{max(map(len, labels))}} {name}"
        for label, name in zip(labels, names, strict=True)
    ]
    margin, column = max(map(len, heads)), max(2, len(str(len(steps) - 1)))
    for head, cells in zip(["", *heads], [map(str, range(len(steps))), *lines], strict=True):
        yield f"{head:<{margin}}  {' '.join(cell.ljust(column) for cell in cells)}".rstrip()


def _marked(actual: int | None, wanted: int | None) -> str:
    mark = " " if wanted is None else "." if actual == wanted else "X"
    return f"{'?' if actual is None else actual}{mark}"
