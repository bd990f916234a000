"""The composition file, and all that it names."""

from collections.abc import Iterator
from dataclasses import fields
from pathlib import Path
from typing import Any

from hwgp.circuit.file import load_circuit
from hwgp.circuit.ports import MAX_INDEX, require_distinct, require_name
from hwgp.errors import InputError
from hwgp.files import Document, digest, reading
from hwgp.spec.kinds import Spec
from hwgp.spec.readers import load_spec
from hwgp.spec.readers.toml_spec import TomlSpec, expect, require_key
from hwgp.system.composition import Composition, Part, instances
from hwgp.system.goal import Constraints, Goal, worded_as_keys
from hwgp.system.voting import vote
from hwgp.system.wiring import Wiring
from hwgp.toml_source import TomlSource

MAX_LEVELS, MAX_PARTS = 100, 20_000
_KEYS = ("name", "inputs", "outputs", "spec", "parts", "wires")
_READING: dict[str, type] = {
    "unlisted": str,
    "top": str,
    "sheet": str,
    "clock": str,
    "reset": str,
    "inputs": list,
    "outputs": list,
}
_CONSTRAINTS = tuple(field.name for field in fields(Constraints))


def read_system(path: Path, options: Document) -> tuple[Part, set[Path]]:
    """A composition or a plain spec, and the paths of its fixed circuits.

    `options` are those of a part, and `lut_size` is inherited.
    """
    for key in options:
        require_key(key, ("lut_size", "votes", *_READING), "make")
    reader = _Reader(options.get("lut_size"))
    return reader.part(path, options), reader.fixed


class _Reader:
    def __init__(self, lut_size: int | None) -> None:
        self._inherited: Document = {} if lut_size is None else {"lut_size": lut_size}
        self._parts: dict[tuple[Path, str], Part] = {}
        self._open: list[Path] = []
        self.fixed: set[Path] = set()

    def part(self, path: Path, options: Document) -> Part:
        key = path.resolve(), digest(options)
        if key[0] in self._open:
            loop = [*self._open[self._open.index(key[0]) :], key[0]]
            raise InputError(f"{path.name} includes itself: {' -> '.join(p.name for p in loop)}.")
        if key not in self._parts:
            source = TomlSource(path) if path.suffix.lower() == ".toml" else None
            if not (source and "parts" in source.document):
                self._parts[key] = self._goal(path, options)
            elif stray := options.keys() - (() if self._open else self._inherited):
                raise InputError(f"{min(stray)} is for a spec, and {path.name} is a composition.")
            else:
                self._open.append(key[0])
                self._parts[key] = self._composition(source)
                self._open.pop()
        return self._parts[key]

    def _goal(self, path: Path, options: Document) -> Part:
        chosen = {name: options[name] for name in _CONSTRAINTS if name in options}
        inherited = {} if "settle" in chosen else self._inherited
        goal = Goal(_spec(path, options), Constraints(**inherited | chosen), path=path)
        if goal.settings().cellular and "settle" not in chosen:
            raise InputError(
                "these traces need the cellular fabric. Evolve them, and name the circuit."
            )
        return vote(goal, options.get("votes", 1))

    def _composition(self, source: TomlSource) -> Composition:
        if len(self._open) > MAX_LEVELS:
            raise InputError(f"compositions are nested more than {MAX_LEVELS} deep.")
        with reading(source.path):
            file = TomlSpec(source, _KEYS, "a composition", MAX_INDEX, MAX_INDEX)
            parts, total = {}, 0
            for name, entry in file.get("parts", dict, {}).items():
                with file.at("parts", name):
                    require_name(name)
                    parts[name] = part = self._entry(source.path.parent, entry)
                    total += instances(part)
                    if total > MAX_PARTS:
                        raise InputError(f"this makes more than {MAX_PARTS:,} parts in all.")
            with file.at("outputs"):
                require_distinct(port.name for port in file.inputs + file.outputs)
                if not file.outputs:
                    raise InputError("a composition needs outputs, such as outputs = { y = 8 }.")
            feeds, drivers = _wires(file, parts)
            head = file.name, file.inputs, file.outputs
            return Composition(*head, parts, feeds, drivers, _own_spec(file), at=file.at)

    def _entry(self, folder: Path, entry: object) -> Part:
        if isinstance(entry, dict) and "circuit" in entry:
            if len(entry) > 1:
                raise InputError("a fixed circuit takes no other keys.")
            path = _existing(folder, entry["circuit"])
            self.fixed.add(path.resolve())
            return load_circuit(path)
        with worded_as_keys():
            return self.part(*_mention(folder, entry, ("votes", "circuit", *_CONSTRAINTS)))


def _existing(folder: Path, name: object) -> Path:
    path = folder / expect(name, str, "a file's name")
    if not path.exists():
        raise InputError(f"there is no file {path}.")
    return path


def _mention(folder: Path, entry: object, more: tuple[str, ...] = ()) -> tuple[Path, Document]:
    """A file's name, or a table with `spec` and options."""
    options = dict(entry) if isinstance(entry, dict) else {"spec": entry}
    for key, value in options.items():
        require_key(key, ("spec", *_READING, *more), "a part")
        if key == "recover" and not isinstance(value, bool):
            raise InputError("recover must be true or false.")
        if key not in ("spec", "recover"):
            expect(value, _READING.get(key, int), key)
        for item in value if isinstance(value, list) else ():
            expect(item, str, f"each of {key}")
    if "spec" not in options:
        raise InputError('this needs a file, as in { spec = "adder.toml" }.')
    return _existing(folder, options.pop("spec")), options


def _spec(path: Path, options: Document) -> Spec:
    return load_spec(path, **{name: options[name] for name in _READING if name in options})


def _own_spec(file: TomlSpec) -> Spec | None:
    if "spec" not in file.document:
        return None
    with file.at("spec"):
        spec = _spec(*_mention(file.path.parent, file.document["spec"]))
        for side in ("inputs", "outputs"):
            own, theirs = (sorted(map(str, getattr(owner, side))) for owner in (file, spec))
            if own != theirs:
                raise InputError(
                    f"the spec's {side} are {', '.join(theirs)}, not {', '.join(own)}."
                )
    return spec


def _wires(
    file: TomlSpec, parts: dict[str, Part]
) -> tuple[dict[str, tuple[int, ...]], tuple[int, ...]]:
    wiring = Wiring(file.inputs, file.outputs, parts)
    for keys, source in _dotted(file.get("wires", dict, {})):
        with file.at("wires", ".".join(keys)):
            wiring.connect(".".join(keys), source)
    feeds: dict[str, tuple[int, ...]] = {}
    drivers: list[int] = []
    for name, part in parts.items():
        with file.at("parts", name):
            feeds[name] = tuple(n for p in part.inputs for n in wiring.nets(f"{name}.{p.name}"))
    for port in file.outputs:
        with file.at("outputs", port.name):
            drivers += wiring.nets(port.name)
    return feeds, tuple(drivers)


def _dotted(table: Document) -> Iterator[tuple[tuple[str, ...], Any]]:
    """TOML makes a table of `part.port` unless it is in quotes."""
    for key, value in table.items():
        if isinstance(value, dict):
            yield from (((key, port), source) for port, source in value.items())
        else:
            yield (key,), value
