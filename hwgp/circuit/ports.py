"""Named ports, shared by circuits and specs."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from numbers import Integral
from typing import TypeVar

from hwgp.errors import InputError

T = TypeVar("T")

MAX_INDEX = 65_535


@dataclass(frozen=True)
class Port:
    """One bit, or a bus whose bits are numbered from `msb` to `lsb`, as in Verilog."""

    name: str
    msb: int = 0
    lsb: int = 0
    signed: bool = False

    def __post_init__(self) -> None:
        require_name(self.name)
        if not all(type(end) is int and abs(end) <= MAX_INDEX for end in (self.msb, self.lsb)):
            raise InputError(f"the bits of {self.name} need whole numbers of at most {MAX_INDEX}.")
        if type(self.signed) is not bool:
            raise InputError(f"`signed` of {self.name} must be true or false.")

    @property
    def width(self) -> int:
        return abs(self.msb - self.lsb) + 1

    @property
    def is_bus(self) -> bool:
        return (self.msb, self.lsb) != (0, 0)

    @property
    def indices(self) -> range:
        """The numbers of the bits, least significant first."""
        direction = 1 if self.msb >= self.lsb else -1
        return range(self.lsb, self.msb + direction, direction)

    @property
    def values(self) -> range:
        lowest = -(1 << self.width - 1) if self.signed else 0
        return range(lowest, lowest + (1 << self.width))

    def bit_names(self, name: str | None = None) -> list[str]:
        name = name or self.name
        return [f"{name}[{index}]" for index in self.indices] if self.is_bus else [name]

    def value(self, bits: Iterable[int]) -> int:
        """The number that `bits`, least significant first, stand for."""
        number = sum(bit << place for place, bit in enumerate(bits))
        return number if number in self.values else number - (1 << self.width)

    def bits(self, value: int) -> list[int]:
        if not isinstance(value, Integral) or int(value) not in self.values:
            raise InputError(self.too_wide(value))
        return [int(value) >> place & 1 for place in range(self.width)]

    def too_wide(self, value: object) -> str:
        low, high = self.values.start, self.values.stop - 1
        return f"{value} does not fit {self}, which holds {low} to {high}."

    def __str__(self) -> str:
        return f"{self.name}[{self.msb}:{self.lsb}]" if self.is_bus else self.name


def require_name(name: object) -> None:
    if not isinstance(name, str) or not name.strip() or not name.isprintable():
        raise InputError(f"{name!r} cannot be a name: a name is one line of printable text.")


def require_distinct(names: Iterable[str]) -> None:
    for name, count in Counter(names).items():
        if count > 1:
            raise InputError(f"two ports are named {name}. Rename one.")


def unused_name(name: str, taken: Container[str]) -> str:
    while name in taken:
        name += "_"
    return name


def width(ports: Iterable[Port]) -> int:
    return sum(port.width for port in ports)


def bit_names(ports: Iterable[Port]) -> list[str]:
    return [name for port in ports for name in port.bit_names()]


def by_port(ports: Sequence[Port], bits: Iterable[T]) -> Iterator[tuple[Port, list[T]]]:
    """Deal out one item for each bit: port by port, least significant first."""
    remaining = iter(bits)
    return ((port, list(islice(remaining, port.width))) for port in ports)


def packed(ports: Iterable[Port], values: Mapping[str, int]) -> int:
    """The ports' values as one number, with the first port's least significant bit lowest."""
    bits = (bit for port in ports for bit in port.bits(values[port.name]))
    return sum(bit << place for place, bit in enumerate(bits))


def unpacked(ports: Sequence[Port], number: int) -> dict[str, int]:
    bits = (number >> place & 1 for place in range(width(ports)))
    return {port.name: port.value(own) for port, own in by_port(ports, bits)}
