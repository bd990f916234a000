"""What every table reader produces: rows as they were written, and how they become a table."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NoReturn, TypeAlias

import numpy as np
from numpy.typing import NDArray

from hwgp.circuit.circuit import MAX_ENUMERATED_INPUTS
from hwgp.circuit.ports import Port, bit_names, width
from hwgp.errors import InputError
from hwgp.spec.planes import Flags, pack
from hwgp.spec.table import (
    MAX_ROWS,
    Table,
    enumeration,
    first_row,
    require_enumerable,
    require_ports,
    row_values,
    significance,
)
from hwgp.words import describe

Unlisted: TypeAlias = Literal["free", "zero"]
Symbols: TypeAlias = NDArray[np.uint8]  # Indexed [bit, listed row].

# What a row says of a bit. An input is ZERO, ONE or ANY. An output that is ANY is free unless
# another row sets it; one that is FREE is free whatever other rows say.
ZERO, ONE, ANY, FREE, SILENT = range(5)


def require_unlisted(value: object) -> None:
    if value not in (None, "free", "zero"):
        raise InputError(f'unlisted is "free" or "zero", not {value!r}.')


@dataclass(frozen=True)
class Listing:
    path: Path
    inputs: tuple[Port, ...]
    outputs: tuple[Port, ...]
    conditions: Symbols
    results: Symbols
    lines: Sequence[int]
    unlisted: Unlisted | None = None
    """What the format itself says of the inputs that no row covers."""
    unit: str = "line"
    """What `lines` counts."""

    def table(self, name: str, unlisted: Unlisted | None, required: int = -1) -> Table:
        """Without `unlisted`, the listing must cover the `required` rows: by default, all."""
        require_ports(self.inputs, self.outputs)
        if self.unlisted and unlisted not in (None, self.unlisted):
            raise InputError(
                f"in this file unlisted inputs are {self.unlisted}, so they cannot be {unlisted}. "
                "A PLA of .type fd makes them zero, and one of .type fr leaves them free."
            )
        unlisted = unlisted or self.unlisted
        if unlisted == "zero":
            require_enumerable(width(self.inputs))
        cubes = _Cubes(self)
        every = (1 << cubes.rows) - 1
        ones, frees = cubes.cover(self.results == ONE), cubes.cover(self.results == FREE)
        if unlisted == "zero":
            anys = cubes.cover(self.results == ANY)
            cared = [every & (one | ~any_) for one, any_ in zip(ones, anys, strict=True)]
            listed = every
        else:
            zeros = cubes.cover(self.results == ZERO)
            for bit, (one, zero) in enumerate(zip(ones, zeros, strict=True)):
                if one & zero:
                    self._disagree(cubes, bit, first_row(one & zero))
            cared = [one | zero for one, zero in zip(ones, zeros, strict=True)]
            (listed,) = cubes.cover((self.results != SILENT).any(axis=0, keepdims=True))
        complete = cubes.enumerated and not every & required & ~listed
        if not complete and unlisted is None:
            raise InputError(
                f"the rows cover {listed.bit_count():,} of the {1 << width(self.inputs):,} inputs. "
                "Pass --unlisted free if the others do not matter, or --unlisted zero if their "
                "outputs are 0."
            )
        cared = [care & ~free for care, free in zip(cared, frees, strict=True)]
        return Table(
            name, self.inputs, self.outputs, cubes.rows, cubes.stimulus, tuple(ones), tuple(cared),
            exhaustive=complete,
        )  # fmt: skip

    def _disagree(self, cubes: "_Cubes", bit: int, row: int) -> NoReturn:
        matching = cubes.matching(row)
        one, zero = (int(np.argmax(matching & (self.results[bit] == said))) for said in (ONE, ZERO))
        earlier, later = sorted((one, zero))
        advice = " If the rows are terms to be or-ed, pass --unlisted zero."
        this = "this row" if self.unit == "line" else f"{self.unit} {self.lines[later]}"
        raise InputError(
            f"{this} gives {bit_names(self.outputs)[bit]} = {self.results[bit, later]}, but "
            f"{self.unit} {self.lines[earlier]} gives {self.results[bit, earlier]} for the same "
            f"inputs ({describe(row_values(self.inputs, cubes.stimulus, row))})."
            + ("" if self.unlisted else advice),
            self.path,
            self.lines[later] if self.unit == "line" else None,
        )


class _Cubes:
    """The rows of the table that each listed row covers."""

    def __init__(self, listing: Listing) -> None:
        places = significance(listing.inputs)
        self.values, self.dashes = (
            union_of_bits(listing.conditions == symbol, places) for symbol in (ONE, ANY)
        )
        self.enumerated = len(places) <= MAX_ENUMERATED_INPUTS
        if self.enumerated:
            self.keys = np.arange(1 << len(places), dtype=np.uint64)
            self.stimulus = enumeration(listing.inputs)
            self.wide = np.flatnonzero(self.dashes)
            self.sources = np.flatnonzero(self.dashes == 0)
            self.targets = self.values[self.sources].astype(np.intp)
        else:
            self.sources, keys = self._expand(places)
            self.keys, self.targets = np.unique(keys, return_inverse=True)
            self.stimulus = tuple(pack(self.keys & np.uint64(1 << p) != 0) for p in places)
            self.wide = np.zeros(0, np.intp)
        self.rows = len(self.keys)

    def _expand(self, places: Sequence[int]) -> tuple[NDArray[np.intp], NDArray[np.uint64]]:
        """Every combination of inputs that is listed, and the row that lists it."""
        sources, keys = np.arange(len(self.values)), self.values
        for place in places:
            twice = np.flatnonzero(self.dashes[sources] & np.uint64(1 << place))
            if not 0 < len(keys) + len(twice) <= MAX_ROWS:
                raise InputError(
                    f"a table of more than {MAX_ENUMERATED_INPUTS} inputs must cover 1 to "
                    f"{MAX_ROWS:,} of their combinations, counting both values of a don't-care."
                )
            sources = np.concatenate([sources, sources[twice]])
            keys = np.concatenate([keys, keys[twice] | np.uint64(1 << place)])
        return sources, keys

    def cover(self, chosen: Flags) -> list[int]:
        """For each row of `chosen`, the plane that the listed rows it marks cover."""
        planes = []
        for marks in chosen:
            flags = np.zeros(self.rows, np.bool_)
            flags[self.targets[marks[self.sources]]] = True
            planes.append(pack(flags))
        for source in self.wide[chosen[:, self.wide].any(axis=0)]:
            cube, dashes = 1, int(self.dashes[source])
            while dashes:
                cube |= cube << (dashes & -dashes)
                dashes &= dashes - 1
            cube <<= int(self.values[source])
            for bit in np.flatnonzero(chosen[:, source]):
                planes[bit] |= cube
        return planes

    def matching(self, row: int) -> Flags:
        """The listed rows that cover a row of the table."""
        covers: Flags = self.keys[row] & ~self.dashes == self.values
        return covers


def union_of_bits(bits: Flags, places: Sequence[int]) -> NDArray[np.uint64]:
    """For each listed row, the number that has `bits` at `places`."""
    total = np.zeros(bits.shape[1], np.uint64)
    for flags, place in zip(bits, places, strict=True):
        total |= flags.astype(np.uint64) << np.uint64(place)
    return total


def symbols(texts: Sequence[str], meaning: dict[str, int], length: int) -> Symbols:
    """Strings of `length`, a character for each bit, as symbols indexed [character, string]."""
    lookup = np.zeros(128, np.uint8)
    lookup[[ord(character) for character in meaning]] = list(meaning.values())
    return lookup[np.frombuffer("".join(texts).encode(), np.uint8)].reshape(-1, length).T


def gather_buses(columns: Sequence[Port]) -> tuple[tuple[Port, ...], list[int]]:
    """Join columns such as `a[1]` and `a[0]` into one port.

    Returns the ports, and for each of their bits, its position among the bits of the columns.
    """
    starts = [width(columns[:index]) for index in range(len(columns))]
    groups: dict[str, list[tuple[int, int]]] = {}
    for column, port in enumerate(columns):
        if not port.is_bus and (bit := re.fullmatch(r"(.+)\[(\d{1,4})\]", port.name)):
            groups.setdefault(bit[1], []).append((int(bit[2]), column))
    found = []
    alone = set(range(len(columns)))
    for name, members in groups.items():
        indices, sources = zip(*sorted(members), strict=True)
        if len(indices) > 1 and indices == tuple(range(indices[0], indices[-1] + 1)):
            found.append((Port(name, indices[-1], indices[0]), [starts[c] for c in sources]))
            alone -= set(sources)
    found += [(columns[c], list(range(starts[c], starts[c] + columns[c].width))) for c in alone]
    found.sort(key=lambda item: min(item[1]))
    return tuple(port for port, _ in found), [bit for _, bits in found for bit in bits]
