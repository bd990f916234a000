"""What a check finds."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from hwgp.circuit.ports import Port, by_port
from hwgp.circuit.timing import Timing
from hwgp.files import Document
from hwgp.words import describe

Bits: TypeAlias = Sequence[int | None]

SIMULATORS = ("reference", "amaranth", "icarus", "verilator", "yosys")
UNDECIDED = "no mismatch was found, but there are too many states to try them all."


class TooLargeError(Exception):
    """A way of checking gives up, with nothing shown either way."""


class Failure(NamedTuple):
    """A case that a circuit gets wrong. Values are bit patterns if some bit is free or unknown."""

    inputs: dict[str, int]
    """In an .fdf trace, those that were last clocked in."""
    port: str
    wanted: int | str
    actual: int | str
    cycle: int | None = None
    trace: int | None = None
    sequence: tuple[dict[str, int], ...] = ()
    """The inputs of each cycle up to this one. Only a verdict's first failure has them."""
    power_up: str | None = None
    """The registers that it starts from, the last first, if their values are unknown."""

    def __str__(self) -> str:
        trace = "" if self.trace is None else f" of trace {self.trace}"
        places = [
            f"at {describe(self.inputs)}" * bool(self.inputs),
            f"in cycle {self.cycle}{trace}" * (self.cycle is not None),
        ]
        where = " ".join(filter(None, places))
        return f"{where}, {self.port} is {self.actual} but should be {self.wanted}"


class Holdout(NamedTuple):
    """How a circuit fares on the rows, or traces, that were hidden from the search."""

    right: int
    rows: int


class HeldBack(NamedTuple):
    """How a circuit that was evolved without some traces, and the tails of others, did on them."""

    traces: Holdout
    tails: Holdout


class Lockup(NamedTuple):
    """The codes that no state has, and those from which some inputs never lead to a state."""

    unused: int
    lost: int
    example: str | None


class Unseen(NamedTuple):
    """The transitions, out of the states that traces take a circuit through, that they omit."""

    transitions: int
    of: int
    examples: tuple[tuple[str, dict[str, int]], ...]
    """The first few, as the registers, the last first, and the inputs."""


class Accuracy(NamedTuple):
    """Against an error bound."""

    limits: dict[str, float]
    errors: dict[str, float]
    """Every metric, whether it is limited or not."""
    exceeded: list[str]
    held_out: dict[str, float] | None


@dataclass(frozen=True)
class Verdict:
    evidence: str
    """How far the claim goes: "every input", "every reachable state", or only the examples."""
    rows: int
    """The rows of a table, the traces, or the transitions of a proof."""
    wrong_rows: int
    failures: tuple[Failure, ...]
    """The first few wrong rows. Where there is state, the first has the shortest sequence."""
    holdout: Holdout | None = None
    score: int = 0
    """A point for each output bit that is right, in each cycle of each case that cares for it."""
    max_score: int = 0
    timing: Timing | None = None
    """Of a circuit with registers, against a table."""
    undecided: str | None = None
    """Why there is neither a proof nor a failure."""
    states: int | None = None
    """Of the circuit, that a proof went through."""
    lockup: Lockup | None = None
    unseen: Unseen | None = None
    accuracy: Accuracy | None = None
    unit: str = "row"
    """What `rows` counts."""
    simulator: str = "reference"
    """That found the failures; or if there are none, that agrees with the reference."""
    sampled: bool = False
    """Whether that simulator ran only some of the cases."""

    @property
    def met(self) -> bool:
        return not self.failures and not self.undecided

    @property
    def failure(self) -> Failure | None:
        return self.failures[0] if self.failures else None

    def __bool__(self) -> bool:
        return self.met

    def summary(self) -> Document:
        return {
            "met": self.met,
            "evidence": self.evidence,
            "simulator": self.simulator,
            "sampled": self.sampled,
            "undecided": self.undecided,
            "rows": self.rows,
            "wrong_rows": self.wrong_rows,
            "score": self.score,
            "max_score": self.max_score,
            "failures": [failure._asdict() for failure in self.failures],
            "holdout": self.holdout and self.holdout._asdict(),
            "accuracy": self.accuracy and self.accuracy._asdict(),
            "states": self.states,
            "lockup": self.lockup and self.lockup._asdict(),
            "unseen": self.unseen and self.unseen._asdict(),
        }


def wrong_port(
    ports: Sequence[Port], wanted: Bits, actual: Bits
) -> tuple[str, int | str, int | str] | None:
    """The first port whose bits, None where unknown, are not as wanted; and both its values."""
    for port, pairs in by_port(ports, zip(wanted, actual, strict=True)):
        if any(want not in (None, bit) for want, bit in pairs):
            sides = list(zip(*pairs, strict=True))
            if any(None in side for side in sides):
                return port.name, pattern(sides[0]), pattern(sides[1])
            return port.name, port.value(sides[0]), port.value(sides[1])
    return None


def pattern(bits: Bits) -> str:
    return "0b" + "".join("x" if bit is None else str(bit) for bit in reversed(bits))
