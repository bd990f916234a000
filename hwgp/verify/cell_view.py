"""Every cell of a vector at every step of a case, with its matches and misses."""

from collections.abc import Iterator, Sequence

from hwgp.circuit.circuit import FIRST_INPUT, Circuit
from hwgp.circuit.ports import bit_names
from hwgp.circuit.vector import is_vector, to_cells
from hwgp.spec.table import row_values
from hwgp.verify.judge import wanted_bits
from hwgp.verify.script import Script
from hwgp.verify.trial import Step
from hwgp.words import describe

_LEGEND = "A column is a cycle. Beside an output, . is a match and X a miss. ? is unknown."


def cell_view(script: Script, first: int) -> Iterator[str]:
    """`first` is the number of the script's first case."""
    trial = script.trial
    steps = list(trial.steps())
    yield _LEGEND
    for number, row in enumerate(script.rows, first):
        inputs = describe(row_values(script.inputs, trial.frames[0].stimulus, row))
        yield from ("", f"Case {number}: {inputs}", *_case(trial.circuit, steps, row))


def _case(circuit: Circuit, steps: Sequence[Step], row: int) -> Iterator[str]:
    """A line for each input and register, and for each output that is not the first to show one."""
    values: list[list[int | None]] = [
        [*(plane >> row & 1 for plane in step.frame.stimulus), *(b.at(row) for b in step.state)]
        for step in steps
    ]
    names = bit_names(circuit.inputs) + [""] * len(circuit.registers)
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
        if circuit.first_register <= driver < circuit.first_lut and not names[place]:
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
