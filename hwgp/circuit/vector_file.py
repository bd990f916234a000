"""The vector file: TOML that people can edit, with a header and then the cells."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

from hwgp.circuit.circuit import FIRST_INPUT, Circuit
from hwgp.circuit.ports import Port, bit_names, by_port
from hwgp.circuit.timing import TIMING_KEYS, Timing
from hwgp.circuit.vector import LINKS, Cell, from_cells, from_word, to_cells, to_word
from hwgp.errors import InputError
from hwgp.files import Format, read_text, reading
from hwgp.toml_source import TomlSource

_FORMAT = Format("vector", 1)
_KEYS = {"format", "version", "name", "inputs", "outputs", "timing", "cells"}
_PORT = ("name", "msb", "lsb", "signed")


def to_vector(circuit: Circuit) -> str:
    """Each cell as `[a, b, F]`."""
    return _text(circuit, [f"[{a}, {b}, {table}]," for a, b, table in to_cells(circuit)])


def to_words(circuit: Circuit) -> str:
    """Each cell as its 32-bit word."""
    return _text(circuit, [f"0x{to_word(*cell):08x}," for cell in to_cells(circuit)])


def _text(circuit: Circuit, cells: list[str]) -> str:
    def inline(fields: dict[str, Any]) -> str:
        pairs = (
            f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in fields.items()
        )
        return "{ " + ", ".join(pairs) + " }"

    output_cells = [driver - FIRST_INPUT for driver in circuit.drivers]
    outputs = [asdict(p) | {"cells": at} for p, at in by_port(circuit.outputs, output_cells)]
    notes = dict(zip(output_cells, bit_names(circuit.outputs), strict=True))
    notes |= enumerate(bit_names(circuit.inputs))
    lines = [
        f'format = "hwgp-{_FORMAT.kind}"',
        f"version = {_FORMAT.version}",
        f"name = {json.dumps(circuit.name, ensure_ascii=False)}",
        "inputs = [",
        *(f"  {inline(asdict(port))}," for port in circuit.inputs),
        "]",
        "outputs = [",
        *(f"  {inline(port)}," for port in outputs),
        "]",
        *([f"timing = {inline(asdict(circuit.timing))}"] if circuit.timing else []),
        "cells = [",
        *(f"  {cell:<18} # {n} {notes.get(n, '')}".rstrip() for n, cell in enumerate(cells)),
        "]",
    ]
    return "\n".join(lines) + "\n"


def read_vector(path: Path) -> Circuit:
    if f"hwgp-{_FORMAT.kind}" not in read_text(path):
        raise InputError(
            'this is not an hwgp circuit, nor a vector with format = "hwgp-vector".', path
        )
    source = TomlSource(path)
    return _FORMAT.decode(path, source.document, lambda _: _decode(source))


def _decode(source: TomlSource) -> Circuit:
    document = source.document
    for key in document.keys() - _KEYS:
        with source.at(key):
            raise InputError(f"{key} is not a key of a vector file.")
    cells = []
    for item, line in zip(
        document["cells"], source.item_lines(("cells",), len(document["cells"])), strict=True
    ):
        with reading(source.path, line):
            cells.append(_cell(item))
            if type(item) is not type(document["cells"][0]):
                raise InputError("this file mixes [a, b, F] cells and words. Are brackets missing?")
    with source.at("inputs"):
        inputs = tuple(Port(**_fields(port, _PORT)) for port in document.get("inputs", []))
    outputs, output_cells = [], []
    with source.at("outputs"):
        for fields in (_fields(port, (*_PORT, "cells")) for port in document["outputs"]):
            places = fields.pop("cells", [])
            outputs.append(port := Port(**fields))
            if len(places) != port.width or not all(
                type(place) is int and 0 <= place < len(cells) for place in places
            ):
                raise InputError(
                    f"{port} needs `cells`: one for each bit, each from 0 to {len(cells) - 1}."
                )
            output_cells += places
    with source.at("timing"):
        timing = (
            Timing(**_fields(document["timing"], TIMING_KEYS)) if "timing" in document else None
        )
    name = document.get("name", source.path.stem)
    return from_cells(name, inputs, tuple(outputs), cells, output_cells, timing)


def _fields(item: object, keys: tuple[str, ...]) -> dict[str, Any]:
    if not isinstance(item, dict) or keys[0] not in item or item.keys() - keys:
        raise InputError(f"expected {{ {keys[0]} = … }}, and perhaps {', '.join(keys[1:])}.")
    return dict(item)


def _cell(item: object) -> Cell:
    match item:
        case int(word) if 0 <= word < 1 << 32:
            return Cell(*from_word(word))
        case [int(a), int(b), int(table)] if a in LINKS and b in LINKS and 0 <= table < 256:
            return Cell(a, b, table)
    raise InputError(
        f"{item!r} is no cell. Write a 32-bit word, or [a, b, F] with links from {LINKS[0]} to "
        f"{LINKS[-1]} and a table from 0 to 255."
    )
