"""Logic equations for people: as plain text, in Unicode, or in LaTeX."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hwgp.circuit.circuit import FIRST_INPUT, Circuit
from hwgp.circuit.ports import unused_name
from hwgp.circuit.vector import is_vector, settled
from hwgp.errors import InputError
from hwgp.export import sheet
from hwgp.export.idioms import shift_chains
from hwgp.export.names import Naming, port_names, state_codes, summary
from hwgp.export.polarity import push_inverters
from hwgp.export.syntax import LATEX, PLAIN, UNICODE, Syntax

NOTATIONS = {"plain": PLAIN, "unicode": UNICODE, "latex": LATEX}

_WORDS = ("next", "maj")
_WIDEST = 60  # Notes line up after expressions up to this long.
_LATEX_SPECIALS = {c: f"\\{c}" for c in "#$%&_{}"} | {
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}",
    "<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}",
}  # fmt: skip


class _Page(NamedTuple):
    notes: list[str]
    groups: list[sheet.Group]
    names: list[str]
    """Of the signals, and then backwards of the output bits, so that ~i finds output i."""


def explain(circuit: Circuit, *, notation: str = "plain", sop: bool = False) -> str:
    """The circuit as equations, each after those that it uses; or with `sop`, flat."""
    if notation not in NOTATIONS:
        raise InputError(f"the notations are {', '.join(NOTATIONS)}, not {notation!r}.")
    write = _latex if notation == "latex" else _text
    page = _page(circuit, sop)
    page.notes.insert(0, f"{circuit.name}: {summary(circuit)}")
    lines = list(write(page, NOTATIONS[notation]))
    if is_vector(circuit) and (logic := settled(circuit)):
        # These hold only with the inputs held, and name other signals, so they are comments.
        text = write(_page(push_inverters(logic)[0], sop), NOTATIONS[notation])
        mark = "%" if notation == "latex" else "#"
        lines += [
            "",
            f"{mark} Once it has settled:",
            *(f"{mark}   {line}".rstrip() for line in text),
        ]
    return "\n".join(lines).strip("\n") + "\n"


def _page(circuit: Circuit, sop: bool) -> _Page:
    vector = is_vector(circuit)
    circuit, inverted = (circuit, set()) if sop or vector else push_inverters(circuit)
    naming = Naming(circuit, {name: _quoted(name) for name in port_names(circuit)})
    names = list(naming.signals)
    taken = {*names, *naming.outputs}
    for signal in inverted:  # The exports have the true signal under the plain name.
        names[signal] = unused_name(f"{names[signal]}_n", taken)
    for signal, name in enumerate(circuit.register_names, circuit.first_register):
        stem, index = _split(name)
        if (own := _quoted(stem) + index) not in taken and stem not in port_names(circuit):
            taken.add(own)
            names[signal] = own
    owners: list[int] = []
    for bit, (name, driver) in enumerate(zip(naming.outputs, circuit.drivers, strict=True)):
        first = driver >= circuit.first_register and driver not in owners
        owners.append(driver if first else ~bit)
        if owners[-1] == driver:
            names[driver] = name
    names += reversed(naming.outputs)
    groups = (sheet.flat if sop else sheet.cells if vector else sheet.structured)(
        circuit, names, owners
    )
    notes = state_codes(circuit, names[circuit.first_register : circuit.first_lut])
    nexts = {line.subject: line.value for g in groups for line in g.lines if line.is_next}
    for chain, condition in shift_chains(nexts):
        when = "" if condition is None else f", when {PLAIN.text(condition, names)}"
        shown = [names[signal] for signal in chain if signal >= FIRST_INPUT]
        notes.append(f"Shift chain{when}: {' -> '.join(shown)}")
    return _Page(notes, [group for group in groups if group.lines], names)


def _quoted(name: str) -> str:
    """A name that could pass for a number, a formula or one of our words goes in quotes."""
    plain = re.fullmatch(r"(?!\d)\w+", name) and name not in _WORDS
    return name if plain else json.dumps(name, ensure_ascii=False)


def _titled(groups: Sequence[sheet.Group]) -> bool:
    """A title says nothing above a group of one line."""
    return any(len(group.lines) > 1 for group in groups) and (
        len(groups) > 1 or groups[0].lines[0].is_next
    )


def _text(page: _Page, syntax: Syntax) -> Iterator[str]:
    yield from (f"# {note}" for note in page.notes)
    titled = _titled(page.groups)
    together = [sheet.Group("", [line for group in page.groups for line in group.lines])]
    for title, lines in page.groups if titled else together:
        if titled:
            yield from ("", f"# {title}")
        lefts = ["next " * line.is_next + page.names[line.subject] for line in lines]
        rights = [syntax.text(line.value, page.names) for line in lines]
        margin = max(map(len, lefts))
        column = max(
            (len(r) for r, line in zip(rights, lines, strict=True) if line.note), default=0
        )
        for left, right, line in zip(lefts, rights, lines, strict=True):
            noted = f"{right:<{min(column, _WIDEST)}}  # {line.note}" if line.note else right
            yield f"{left:<{margin}} = {noted}"


def _latex(page: _Page, syntax: Syntax) -> Iterator[str]:
    """For amsmath."""
    names = list(map(_latex_name, page.names))
    yield from (f"% {note}" for note in page.notes)
    rows = []
    for line in (line for group in page.groups for line in group.lines):
        left = names[line.subject] + "^{+}" * line.is_next
        note = rf" && \text{{{_latex_text(line.note)}}}" * bool(line.note)
        rows.append(f"  {left} &= {syntax.text(line.value, names)}{note}")
    yield r"\begin{align*}"
    yield from (row + r" \\" for row in rows[:-1])
    yield from (*rows[-1:], r"\end{align*}")


def _latex_text(text: str) -> str:
    return "".join(_LATEX_SPECIALS.get(character, character) for character in text)


def _latex_name(name: str) -> str:
    stem, indices = _split(name)
    if stem in ("0", "1"):
        return stem
    text = _latex_text(json.loads(stem) if stem.startswith('"') else stem)
    subscript = ",".join(re.findall(r"-?\d+", indices))
    return rf"\textit{{{text}}}" + f"_{{{subscript}}}" * bool(subscript)


def _split(name: str) -> tuple[str, str]:
    """The stem, and any indices in brackets after it."""
    stem = re.sub(r"(?<=.)(\[-?\d+\])+$", "", name)
    return stem, name[len(stem) :]
