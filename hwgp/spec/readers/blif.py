"""BLIF as people have it, checked line by line and rewritten as the BLIF that Yosys reads."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from hwgp.circuit.ports import require_name, unused_name
from hwgp.errors import InputError
from hwgp.files import read_lines, reading, require_utf8

_WITHOUT_EFFECT = re.compile(
    r"\.(area|delay|wire|wire_load_slope|cycle|clock_event|cname|attr|param|latch_order"
    r"|(default_)?(max_)?(input|output)_(arrival|required|drive|load))"
)
_LATCH = re.compile(r"(\S+) (\S+)(?: (re|fe|ah|al|as) (\S+))?(?: ([0-3]))?")
_LATCH_KINDS = {"fe": "is clocked on a falling edge", "as": "is asynchronous"}


class Blif(NamedTuple):
    text: str
    ports: dict[str, list[str]]
    """Of each model, in the order that Yosys forgets."""
    exdc: dict[str, str]
    """The don't-care network of each model that has one."""


@dataclass
class _Model:
    name: str
    inputs: list[str] = field(default_factory=list)
    outputs: list[str] = field(default_factory=list)
    logic: list[str] = field(default_factory=list)
    latches: list[re.Match[str]] = field(default_factory=list)
    driven: dict[str, int] = field(default_factory=dict)
    read: dict[str, int] = field(default_factory=dict)
    """Each with its line."""
    has_parts: bool = False
    exdc: "_Model | None" = None

    def text(self) -> str:
        """A latch without a clock gets the one that others have, or else a new input."""
        named = [latch[4] for latch in self.latches if latch[4] not in (None, "NIL")]
        clock = named[0] if named else unused_name("clk", self.driven)
        inputs = [clock] * bool(self.latches and not named) + self.inputs
        latches = (
            f".latch {m[1]} {m[2]} re {m[4] if m[4] in named else clock} {m[5] or 3}"
            for m in self.latches
        )
        # Yosys would make a signal that is both an input and an output an inout.
        outputs = {n: unused_name(f"{n}_out", self.driven) for n in self.outputs if n in inputs}
        wires = (f".names {name} {output}\n1 1" for name, output in outputs.items())
        lines = [f".model {self.name}", " ".join([".inputs", *inputs])]
        lines.append(" ".join([".outputs", *(outputs.get(name, name) for name in self.outputs)]))
        return "\n".join([*lines, *latches, *wires, *self.logic, ".end\n"])


def normalised_blif(path: Path) -> Blif:
    parser = _Parser(path)
    for line, words in _statements(path):
        with reading(path, line):
            parser.read(words, line)
    if not parser.models:
        raise InputError("there is no model in this file.")
    for model in parser.models:
        if exdc := model.exdc:
            exdc.inputs = model.inputs + [latch[2] for latch in model.latches]
            exdc.outputs = [name for name in model.outputs if name in exdc.driven]
            exdc.driven |= dict.fromkeys(exdc.inputs, 0)
        for part in filter(None, (model, exdc)):
            for name, line in part.read.items():
                if name not in part.driven and not part.has_parts:
                    raise InputError(f"nothing drives {name}.", path, line)
    exdcs = {m.name: m.exdc.text() for m in parser.models if m.exdc and m.exdc.outputs}
    ports = {model.name: model.inputs + model.outputs for model in parser.models}
    return Blif("".join(model.text() for model in parser.models), ports, exdcs)


def _statements(path: Path) -> Iterator[tuple[int, list[str]]]:
    words: list[str] = []
    first = 0
    for line, whole in enumerate([*read_lines(path), ""], 1):
        text = whole.partition("#")[0].rstrip()
        first = first if words else line
        words += text.removesuffix("\\").split()
        if words and not text.endswith("\\"):
            yield first, words
            words = []


class _Parser:
    def __init__(self, path: Path) -> None:
        self.stem = re.sub(r"[^\w.]", "_", path.stem)
        self.models: list[_Model] = []
        self.model: _Model | None = None
        self.cover: tuple[int, set[str]] | None = None  # Its inputs, and the values that it lists.

    def read(self, words: list[str], line: int) -> None:
        keyword, *names = words
        if not keyword.startswith("."):
            return self.row(words)
        keyword, self.cover = keyword.lower(), None
        if keyword == ".model" or not self.models:
            name = names[0] if names and keyword == ".model" else self.stem
            self.models.append(_Model(re.sub(r"""[;"'\\]|^[$-]""", "_", name)))
            self.model = self.models[-1]
        if self.model is None:
            raise InputError("the file goes on after .end. Begin another model with .model.")
        for name in names:
            require_utf8(name)
            require_name(name)
        return self.command(self.model, keyword, names, line)

    def command(self, model: _Model, keyword: str, names: list[str], line: int) -> None:
        drives, reads = [], []
        if keyword in (".inputs", ".clock"):
            drives = [name for name in dict.fromkeys(names) if name not in model.inputs]
            model.inputs += drives
        elif keyword == ".outputs":
            reads = [name for name in dict.fromkeys(names) if name not in model.outputs]
            model.outputs += reads * (model is self.models[-1])
        elif keyword == ".names" and names:
            reads, drives, self.cover = names[:-1], names[-1:], (len(names) - 1, set())
            model.logic.append(" ".join([keyword, *names]))
        elif keyword == ".latch":
            model.latches.append(latch := _latch(names))
            reads, drives = [latch[1]], [latch[2]]
        elif keyword == ".subckt" and names and all("=" in name for name in names[1:]):
            model.logic.append(" ".join([keyword, *names]))
            model.has_parts = True
        elif keyword == ".exdc":
            self.model = self.models[-1].exdc = _Model(model.name)
        elif keyword == ".end":
            self.model = None
        elif keyword != ".model" and not _WITHOUT_EFFECT.fullmatch(keyword):
            raise InputError(
                f"cannot read this {keyword}. A design is made of .names, .latch and .subckt."
            )
        if model is self.models[-1] or keyword != ".outputs":
            for name in reads:
                model.read.setdefault(name, line)
        for name in drives:
            if name in model.driven:
                raise InputError(f"{name} is already driven on line {model.driven[name]}.")
            model.driven[name] = line

    def row(self, words: list[str]) -> None:
        if not self.cover or not self.model:
            raise InputError("expected a keyword such as .names, or a row of a cover under one.")
        (inputs, values), text = self.cover, " ".join(words)
        if not re.fullmatch(rf"[01-]{{{inputs}}} [01]" if inputs else "[01]", text):
            raise InputError(f"a row of this cover is {inputs} of 0, 1 and -, and then 0 or 1.")
        values.add(text[-1])
        if len(values) > 1:
            raise InputError("a cover lists either the rows that give 1 or those that give 0.")
        self.model.logic.append(text)


def _latch(names: list[str]) -> re.Match[str]:
    latch = _LATCH.fullmatch(" ".join(names))
    if not latch:
        raise InputError("a latch is: input, output, perhaps re and a clock, perhaps 0, 1, 2 or 3.")
    if latch[3] not in (None, "re"):
        kind = _LATCH_KINDS.get(latch[3], "is level-sensitive")
        raise InputError(f"this latch {kind}. Only registers on a rising edge can be kept.")
    return latch
