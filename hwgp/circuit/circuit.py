"""The value that every search returns, and every checker and exporter takes."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pkgutil import resolve_name
from typing import NamedTuple

from hwgp.circuit.ports import Port, require_distinct, require_name, unused_name, width
from hwgp.circuit.timing import Timing
from hwgp.errors import InputError

FIRST_INPUT = 2
MAX_LUT_SIZE = 4
MAX_ENUMERATED_INPUTS = 20


class Lut(NamedTuple):
    """Bit i of `table` is the value when signal `fanin[p]` carries bit p of i."""

    fanin: tuple[int, ...]
    table: int

    @property
    def widened(self) -> int:
        """The table, repeated to fill four pins."""
        return self.table * (0xFFFF // ((1 << (1 << len(self.fanin))) - 1))

    @property
    def support(self) -> list[int]:
        """The signals that the value depends on."""
        table, entries = self.merged().table, range(1 << len(self.fanin))
        return [
            signal
            for pin, signal in enumerate(self.fanin)
            if any((table >> entry ^ table >> (entry ^ 1 << pin)) & 1 for entry in entries)
        ]

    def merged(self) -> "Lut":
        """The same function, reading a signal that is on several pins only from the last."""
        if len(set(self.fanin)) == len(self.fanin):
            return self
        last = {signal: pin for pin, signal in enumerate(self.fanin)}
        table = 0
        for entry in range(1 << len(self.fanin)):
            source = sum((entry >> last[s] & 1) << pin for pin, s in enumerate(self.fanin))
            table |= (self.table >> source & 1) << entry
        return Lut(self.fanin, table)


class Register(NamedTuple):
    """Takes `source` as the clock rises. None is an unknown power-up value, or no reset."""

    source: int
    power_up: int | None = 0
    reset: int | None = 0

    @property
    def after_reset(self) -> int | None:
        return self.power_up if self.reset is None else self.reset


@dataclass(frozen=True)
class ClockDomain:
    clock: str = "clk"
    reset: str | None = "rst"
    active_high: bool = True
    synchronous: bool = True

    def __post_init__(self) -> None:
        for name in self.pins:
            require_name(name)
        if type(self.active_high) is not bool or type(self.synchronous) is not bool:
            raise InputError("`active_high` and `synchronous` must be true or false.")

    @classmethod
    def beside(cls, ports: Iterable[Port]) -> "ClockDomain":
        """The usual clock and reset, renamed if a port has their name."""
        taken = {port.name for port in ports}
        return cls(unused_name(cls.clock, taken), unused_name("rst", taken))

    @property
    def pins(self) -> list[str]:
        return [self.clock] if self.reset is None else [self.clock, self.reset]


class Derivation(NamedTuple):
    start: "Circuit"
    steps: tuple[str, ...] = ()
    """Each is some patches, as `derivation.py` packs them."""


@dataclass(frozen=True)
class Circuit:
    """LUTs and registers between named ports.

    Signals are numbered: the constants 0 and 1, the input bits, the registers, the LUTs. Bits go
    port by port, least significant first, and `drivers` gives the signal of each output bit.
    A LUT reads only earlier signals, so every loop passes through a register.
    """

    name: str
    inputs: tuple[Port, ...]
    outputs: tuple[Port, ...]
    luts: tuple[Lut, ...] = field(repr=False)
    drivers: tuple[int, ...] = field(repr=False)
    registers: tuple[Register, ...] = field(default=(), repr=False)
    domain: ClockDomain = field(default=ClockDomain(), repr=False)
    timing: Timing | None = field(default=None, repr=False)
    """When it shows the outputs of the table that it was made for, if it has registers."""
    order: tuple[str, ...] = field(default=(), repr=False)
    """If it stands in for a module: all of that module's ports, in their order."""
    register_names: tuple[str, ...] = field(default=(), repr=False)
    """What that module calls each register."""
    states: tuple[tuple[str, int], ...] = field(default=(), repr=False)
    """If it was made for a state machine: each state's code, register 0 lowest."""
    derivation: Derivation | None = field(default=None, repr=False, compare=False)
    """How a search by windows reached it. This guides a proof, and is never trusted."""

    def __post_init__(self) -> None:
        require_name(self.name)
        require_distinct([port.name for port in self.inputs + self.outputs] + self.clock_pins)
        signals = self.first_lut + len(self.luts)
        for signal, (fanin, table) in enumerate(self.luts, self.first_lut):
            if len(fanin) > MAX_LUT_SIZE or not all(_below(source, signal) for source in fanin):
                raise InputError(
                    f"the LUT of signal {signal} must read at most {MAX_LUT_SIZE} earlier "
                    f"signals, not {list(fanin)}."
                )
            if not _below(table, 1 << (1 << len(fanin))):
                raise InputError(f"{table!r} is no table for the LUT of signal {signal}.")
        if len(self.drivers) != width(self.outputs) or not self.drivers:
            raise InputError("a circuit needs outputs, and one driver for each of their bits.")
        for signal in self.sinks:
            if not _below(signal, signals):
                raise InputError(f"there is no signal {signal!r}; the last is {signals - 1}.")
        for register in self.registers:
            self._validate(register)
        self._validate_names()

    def _validate_names(self) -> None:
        pins = self.clock_pins + [port.name for port in self.inputs + self.outputs]
        if self.order and sorted(self.order) != sorted(pins):
            raise InputError(f"`order` must list each of {', '.join(pins)} once.")
        if len(self.register_names) not in (0, len(self.registers)):
            raise InputError("either every register has a name, or none has.")
        for name in (*self.register_names, *(name for name, _ in self.states)):
            require_name(name)
        if not all(_below(code, 1 << len(self.registers)) for _, code in self.states):
            raise InputError("a state's code must have a bit for each register.")

    def _validate(self, register: Register) -> None:
        _, power_up, reset = register
        if not all(value is None or _below(value, 2) for value in (power_up, reset)):
            raise InputError("a register's power-up and reset values must be 0, 1 or absent.")
        if reset is not None and self.domain.reset is None:
            raise InputError("a register has a reset value, but the clock domain has no reset.")
        if not self.domain.synchronous and {power_up, reset} == {0, 1}:
            raise InputError("an asynchronous reset must give a register its power-up value.")

    @cached_property
    def first_register(self) -> int:
        return FIRST_INPUT + width(self.inputs)

    @property
    def first_lut(self) -> int:
        return self.first_register + len(self.registers)

    @property
    def clock_pins(self) -> list[str]:
        """The clock and reset, if there are registers or if the module that it replaces had."""
        ports = {port.name for port in self.inputs + self.outputs}
        return self.domain.pins if self.registers or {*self.order} - ports else []

    def is_steady(self, signal: int) -> bool:
        """Whether a signal is a constant or a register, and so cannot glitch."""
        return signal < FIRST_INPUT or self.first_register <= signal < self.first_lut

    @property
    def sinks(self) -> tuple[int, ...]:
        """The signals that feed the output bits, and then the registers."""
        return self.drivers + tuple(register.source for register in self.registers)

    def _repr_svg_(self) -> str | None:
        """Jupyter asks the object itself, which otherwise knows nothing of drawing."""
        drawing: str | None = resolve_name("hwgp.export.schematic:for_notebook")(self)
        return drawing

    @property
    def size(self) -> int:
        return len(self.luts)

    @cached_property
    def levels(self) -> tuple[int, ...]:
        """For each signal, the most LUTs on a path that ends in it."""
        levels = [0] * self.first_lut
        for lut in self.luts:
            levels.append(1 + max((levels[source] for source in lut.fanin), default=0))
        return tuple(levels)

    @property
    def depth(self) -> int:
        """The most LUTs on a path to an output or a register."""
        return max(self.levels[signal] for signal in self.sinks)


def _below(number: object, bound: int) -> bool:
    return type(number) is int and 0 <= number < bound
