"""A part that is to be evolved: a spec, and what else its circuit must keep to."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path

from hwgp.circuit.circuit import MAX_ENUMERATED_INPUTS, Circuit, ClockDomain
from hwgp.circuit.ports import Port
from hwgp.circuit.registers import sources
from hwgp.circuit.timing import Timing
from hwgp.circuit.vector import is_vector
from hwgp.errors import InputError
from hwgp.files import Document, digest
from hwgp.search.configuration import configure
from hwgp.search.settings import Settings
from hwgp.spec.file import fingerprint
from hwgp.spec.independence import isolated
from hwgp.spec.kinds import Spec, is_large, simplest
from hwgp.spec.reference import Reference
from hwgp.spec.table import Table
from hwgp.spec.traces import Traces
from hwgp.verify.check import check


@dataclass(frozen=True)
class Constraints:
    """As the options of `evolve`. With `settle`, the part is a vector."""

    lut_size: int = 3
    max_depth: int | None = None
    settle: int | None = None
    recover: bool = False

    def __post_init__(self) -> None:
        if self.lut_size is None:
            raise InputError("lut_size needs a number.")

    def chosen(self) -> Document:
        """Those that differ from the default."""
        return {k: v for k, v in asdict(self).items() if v != getattr(Constraints, k)}


@dataclass(frozen=True, eq=False)
class Goal:
    spec: Spec
    constraints: Constraints = Constraints()
    ballot: int = 0
    """Which of a vote's circuits it is. That is also the seed of its search."""
    path: Path | None = None

    def __post_init__(self) -> None:
        if is_large(self.spec):
            raise InputError(
                f"{self.spec.name} is too large for a part or a library: the limit is "
                f"{MAX_ENUMERATED_INPUTS} bits of inputs and state. Evolve it by itself.",
                self.path,
            )

    @property
    def name(self) -> str:
        return self.spec.name + f"_{self.ballot}" * bool(self.ballot)

    @property
    def inputs(self) -> tuple[Port, ...]:
        return self.spec.inputs

    @property
    def outputs(self) -> tuple[Port, ...]:
        return self.spec.outputs

    @cached_property
    def table(self) -> Table | None:
        """Timed by the constraints alone. In a system, nothing resets a part between cases."""
        spec, settle = simplest(self.spec), self.constraints.settle
        if not isinstance(spec, Table):
            return None
        return replace(spec, timing=None if settle is None else Timing(settle), scheme=None)

    @cached_property
    def key(self) -> str:
        """Equal for goals that the same circuits meet. A table's names do not count."""
        spec = self.spec
        behaviour: object
        if self.table:
            behaviour = fingerprint(_anonymous(self.table))
        elif isinstance(spec, Reference):
            shell = spec.circuit
            starts = [register[1:] for register in shell.registers]
            steady = list(map(shell.is_steady, shell.drivers))
            behaviour = [fingerprint(spec.table), starts, steady, asdict(shell.domain), shell.order]
        else:
            behaviour = fingerprint(spec)
        return digest({"behaviour": behaviour, **self.constraints.chosen()})

    @cached_property
    def family(self) -> str:
        """Equal for the versions of a spec."""
        ports = [list(map(str, side)) for side in (self.inputs, self.outputs)]
        return digest({"name": self.spec.name, "ports": ports, **self.constraints.chosen()})

    @property
    def evidence(self) -> str:
        """How far a check against the spec goes."""
        if not (table := self.table):
            return self.spec.evidence if isinstance(self.spec, Traces) else "every reachable state"
        return f"{table.evidence}, within {table.bound}" if table.bound else table.evidence

    def settings(self, start: Circuit | None = None) -> Settings:
        given = self.constraints.chosen() | {"seed": self.ballot, "isolated": True}
        return configure(self.table or self.spec, given | ({"start": start} if start else {}))

    def dressed(self, circuit: Circuit) -> Circuit:
        """A circuit that was found under this key, with the names of this spec."""
        if not self.table:
            return replace(circuit, name=self.name)
        design = self.spec.circuit if isinstance(self.spec, Reference) else None
        return replace(
            circuit,
            name=self.name,
            inputs=self.inputs,
            outputs=self.outputs,
            domain=design.domain
            if design and not circuit.registers
            else ClockDomain.beside(self.inputs + self.outputs),
            order=design.order if design and not circuit.registers else (),
        )

    def is_met_by(self, circuit: Circuit) -> bool:
        return check(circuit, self.table or self.spec).met

    def allows(self, circuit: Circuit) -> bool:
        """Whether it keeps to the constraints."""
        limits = self.constraints
        if any(len(lut.fanin) > limits.lut_size for lut in circuit.luts):
            return False
        if limits.max_depth is not None and circuit.depth > limits.max_depth:
            return False
        if limits.recover:
            lockup = check(circuit, self.spec).lockup
            return not (lockup and lockup.lost)
        if limits.settle is not None:
            return is_vector(circuit)
        return not (self.table and circuit.registers)

    def is_isolated(self, circuit: Circuit) -> bool:
        if not self.table or circuit.registers:
            return True
        paths = sources(circuit)
        barred = zip(circuit.drivers, isolated(self.table)[1], strict=True)
        return not any(paths[driver] & bits for driver, bits in barred)


@contextmanager
def worded_as_keys() -> Iterator[None]:
    """Errors name options of the command line, and a part has keys for those."""
    try:
        yield
    except InputError as error:
        reason = re.sub(r"--unlisted (free|zero)", r'unlisted = "\1"', error.reason)
        reason = re.sub(
            r"--(lut.size|max.depth|settle|recover|top|sheet|clock|reset|inputs|outputs)",
            lambda m: m[1].replace("-", "_"),
            reason,
        )
        raise type(error)(reason, error.path, error.line) from None


def _anonymous(table: Table) -> Table:
    inputs, outputs = (
        tuple(Port(f"{prefix}{index}", port.width - 1) for index, port in enumerate(side))
        for prefix, side in (("x", table.inputs), ("y", table.outputs))
    )
    return replace(table, inputs=inputs, outputs=outputs)
