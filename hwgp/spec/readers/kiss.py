"""KISS2: a row for each transition of a Mealy machine, as inputs, state, next state, outputs."""

import re
from pathlib import Path

from hwgp.circuit.ports import require_name
from hwgp.errors import InputError
from hwgp.files import read_lines, reading, require_utf8
from hwgp.spec.machine import Machine, require_states
from hwgp.spec.readers.pla import Keywords, column_count, column_ports
from hwgp.spec.readers.transitions import Transition, Transitions
from hwgp.spec.table import MAX_INPUTS, MAX_OUTPUTS, enumeration

_KEYWORDS = (".i", ".o", ".r", ".ilb", ".ob")
_WITHOUT_EFFECT = (".p", ".s", ".model", ".start_kiss", ".end_kiss", ".e", ".end")
_ANY_STATE = ("*", "ANY", "-")

_Row = tuple[int, list[str]]


def read_kiss(path: Path) -> Machine:
    keywords, rows = _lines(path)
    if not {".i", ".o"} <= keywords.keys() or not rows:
        raise InputError("a KISS2 file needs .i and .o, and then a row for each transition.")
    with reading(path, keywords[".i"][1]):
        counted = keywords[".i"][0]
        input_count = 0 if counted == ["0"] else column_count(counted, "input", MAX_INPUTS)
    with reading(path, keywords[".o"][1]):
        output_count = column_count(keywords[".o"][0], "output", MAX_OUTPUTS)
    rows = [(line, _fields(words, input_count, output_count, path, line)) for line, words in rows]
    names = _state_names(path, keywords, rows)
    require_states(input_count, len(names))

    inputs, input_columns = column_ports(path, keywords.get(".ilb"), "x", input_count)
    outputs, output_columns = column_ports(path, keywords.get(".ob"), "y", output_count)
    planes, every = enumeration(inputs), (1 << (1 << input_count)) - 1
    numbers = {name: number for number, name in enumerate(names)}
    written: dict[str, list[Transition]] = {name: [] for name in names}
    for line, (cube, source, target, values) in rows:
        when = every
        for plane, column in zip(planes, input_columns, strict=True):
            when &= {"0": ~plane, "1": plane}.get(cube[column], every)
        ones, zeros = ([when * (values[c] == bit) for c in output_columns] for bit in "10")
        for name in names if source in _ANY_STATE else [source]:
            written[name].append(Transition(line, when, numbers.get(target), ones, zeros))
    transitions = Transitions(path, inputs, outputs, names)
    states = tuple(transitions.state(name, written[name]) for name in names)
    return Machine(path.stem, inputs, outputs, states)


def _lines(path: Path) -> tuple[Keywords, list[_Row]]:
    keywords: Keywords = {}
    rows: list[_Row] = []
    for line, text in enumerate(read_lines(path), 1):
        words = text.partition("#")[0].split()
        keyword = words[0].lower() if words and words[0].startswith(".") else None
        if keyword in keywords:
            reason = f"{keyword} was already given on line {keywords[keyword][1]}."
            raise InputError(reason, path, line)
        if keyword in _KEYWORDS:
            keywords[keyword] = words[1:], line
        elif keyword and keyword not in _WITHOUT_EFFECT:
            raise InputError(f"{keyword} is not a KISS2 keyword.", path, line)
        elif words and not keyword:
            rows.append((line, words))
    return keywords, rows


def _fields(words: list[str], inputs: int, outputs: int, path: Path, line: int) -> list[str]:
    fields = words if inputs else ["", *words]
    with reading(path, line):
        if not re.fullmatch(rf"[01xX-]{{{inputs}}} \S+ \S+ [01xX-]{{{outputs}}}", " ".join(fields)):
            raise InputError(
                f"a row is {inputs} input values, the state, the next state and {outputs} output "
                "values, with spaces between the four. A value is 0, 1 or -."
            )
        require_utf8(fields[1] + fields[2])
        require_name(fields[1] + fields[2])
    return fields


def _state_names(path: Path, keywords: Keywords, rows: list[_Row]) -> list[str]:
    """The reset state first."""
    named = [fields[column] for column in (1, 2) for _, fields in rows]
    names = [name for name in dict.fromkeys(named) if name not in _ANY_STATE]
    if not names:
        raise InputError("no row names a state.", path, rows[0][0])
    if ".r" in keywords:
        words, line = keywords[".r"]
        if (reset := " ".join(words)) not in names:
            raise InputError(f"no row names the reset state {reset!r}.", path, line)
        names.insert(0, names.pop(names.index(reset)))
    return names
