"""Espresso's PLA format."""

import re
from itertools import accumulate
from pathlib import Path
from typing import NoReturn, TypeAlias

from hwgp.circuit.ports import Port, require_distinct
from hwgp.errors import InputError
from hwgp.files import read_lines, reading, require_utf8
from hwgp.spec.readers.listing import ANY, FREE, ONE, SILENT, ZERO, Listing, gather_buses, symbols
from hwgp.spec.table import MAX_INPUTS, MAX_OUTPUTS, require_bits, require_enumerable, require_rows

_INPUT = {"0": ZERO, "1": ONE, "4": ONE} | dict.fromkeys("-2xX", ANY)
_NOT_INPUT, _NOT_OUTPUT = re.compile(r"[^0124xX-]"), re.compile(r"[^0124xX~-]")
_MULTIPLE_VALUED = (".mv", ".symbolic", ".symbolic-output", ".pair", ".kiss", ".label")
_WITHOUT_EFFECT = (".p", ".phase", ".model")
_KEYWORDS = (".i", ".o", ".ilb", ".ob", ".type")

Keywords: TypeAlias = dict[str, tuple[list[str], int]]  # The arguments of each, and its line.


def read_pla(path: Path) -> Listing:
    parser = _Parser(path)
    for number, line in enumerate(read_lines(path), 1):
        try:
            parser.read(line.partition("#")[0].strip(), number)
        except InputError as error:
            raise error.at(path, number) from None
    return parser.listing()


class _Parser:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.keywords: Keywords = {}
        self.inputs = self.outputs = 0
        self.rows: list[str] = []
        self.lines: list[int] = []
        self.groups: list[str] = []  # Of the row being read.
        self.ended = False
        self.plain: re.Pattern[str] | None = None  # Nearly all rows; quick to read.

    def read(self, text: str, line: int) -> None:
        if not text:
            return
        if self.plain and not self.groups and (row := self.plain.fullmatch(text)):
            self.rows.append(row[1] + row[2])
            self.lines.append(line)
            require_rows(len(self.lines))
            return
        if self.ended:
            raise InputError("the file goes on after .e. Remove the .e, or what follows it.")
        if text.startswith("."):
            self.require_whole_row()
            keyword, *arguments = text.split()
            self.keyword(keyword.lower(), arguments, line)
        else:
            self.row(text.replace("|", " ").split(), line)

    def keyword(self, keyword: str, arguments: list[str], line: int) -> None:
        if keyword in _MULTIPLE_VALUED:
            raise InputError(f"{keyword} makes this a multiple-valued PLA, which hwgp cannot read.")
        if keyword in self.keywords:
            raise InputError(f"{keyword} was already given on line {self.keywords[keyword][1]}.")
        if keyword in (".e", ".end"):
            self.ended = True
        elif keyword in _KEYWORDS:
            self.keywords[keyword] = arguments, line
        elif keyword not in _WITHOUT_EFFECT:
            raise InputError(f"{keyword} is not a PLA keyword.")
        if keyword == ".i":
            self.inputs = column_count(arguments, "input", MAX_INPUTS)
        elif keyword == ".o":
            self.outputs = column_count(arguments, "output", MAX_OUTPUTS)
        self.plain = None
        if self.inputs and self.outputs and not self.ended:
            self.plain = re.compile(f"([01-]{{{self.inputs}}}) ([01-]{{{self.outputs}}})")

    def row(self, groups: list[str], line: int) -> None:
        """A row may wrap over lines, but it ends where a line does."""
        if not self.inputs or not self.outputs:
            raise InputError("expected a keyword: .i and .o must come before the rows.")
        text, earlier = "".join(groups), "".join(self.groups)
        split = max(self.inputs - len(earlier), 0)
        if stray := _NOT_INPUT.search(text, 0, split) or _NOT_OUTPUT.search(text, split):
            raise InputError(f"{stray[0]!r} cannot stand here. A row holds 0, 1 and -.")
        if not self.groups:
            self.lines.append(line)
        require_rows(len(self.lines))
        missing = self.inputs + self.outputs - len(earlier) - len(text)
        if missing < 0:
            self.refuse_row(self.groups or groups)
        self.groups += groups
        if missing == 0:
            # Gaps that all miss the end of the inputs mean that .i and .o do not describe the rows.
            has_gaps = len(self.groups) > line - self.lines[-1] + 1
            if has_gaps and self.inputs not in accumulate(map(len, self.groups)):
                self.refuse_row(self.groups)
            self.rows.append(earlier + text)
            self.groups = []

    def require_whole_row(self) -> None:
        if self.groups:
            self.refuse_row(self.groups)

    def refuse_row(self, groups: list[str]) -> NoReturn:
        raise InputError(
            f"this row has {' + '.join(str(len(group)) for group in groups)} values, but .i and .o "
            f"call for {self.inputs} + {self.outputs}.",
            self.path,
            self.lines[-1],
        )

    def listing(self) -> Listing:
        self.require_whole_row()
        if not self.inputs or not self.outputs:
            raise InputError("a PLA needs .i and .o, the numbers of its inputs and outputs.")
        arguments, line = self.keywords.get(".type", (["fd"], 0))
        kind = " ".join(arguments).lower()
        if kind not in ("f", "fd", "fr", "fdr"):
            raise InputError(f".type must be f, fd, fr or fdr, not {kind!r}.", self.path, line)
        if "r" not in kind:
            with reading(self.path, self.keywords[".i"][1]):
                require_enumerable(self.inputs)
        meaning = {"0": ZERO if "r" in kind else SILENT, "1": ONE, "4": ONE, "~": SILENT}
        meaning |= dict.fromkeys("-2xX", FREE if "d" in kind else SILENT)
        inputs, input_bits = column_ports(self.path, self.keywords.get(".ilb"), "x", self.inputs)
        outputs, output_bits = column_ports(self.path, self.keywords.get(".ob"), "y", self.outputs)
        with reading(self.path, self.keywords.get(".ob", self.keywords[".o"])[1]):
            require_distinct(port.name for port in inputs + outputs)
        return Listing(
            self.path,
            inputs,
            outputs,
            symbols([row[: self.inputs] for row in self.rows], _INPUT, self.inputs)[input_bits],
            symbols([row[self.inputs :] for row in self.rows], meaning, self.outputs)[output_bits],
            self.lines,
            unlisted="free" if "r" in kind else "zero",
        )


def column_ports(
    path: Path, named: tuple[list[str], int] | None, unnamed: str, columns: int
) -> tuple[tuple[Port, ...], list[int]]:
    """The ports that `.ilb` or `.ob` names, and the column of each of their bits."""
    if named is None:
        return (Port(unnamed, columns - 1),) * bool(columns), list(reversed(range(columns)))
    names, line = named
    with reading(path, line):
        if len(names) != columns:
            raise InputError(f"this line gives {len(names)} names for {columns} columns.")
        require_utf8("".join(names))
        require_distinct(names)
        return gather_buses([Port(name) for name in names])


def column_count(arguments: list[str], side: str, limit: int) -> int:
    if not re.fullmatch(r"\d{1,9}", " ".join(arguments)):
        raise InputError(f"expected the number of {side}s, not {' '.join(arguments)!r}.")
    require_bits(int(arguments[0]), side, limit)
    return int(arguments[0])
