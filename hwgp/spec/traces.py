"""The trace spec: cases that each begin at reset, with inputs and wanted outputs cycle by cycle."""

from dataclasses import dataclass, field
from typing import TypeAlias

from hwgp.circuit.ports import Port, require_name, width
from hwgp.circuit.timing import MAX_CYCLES
from hwgp.errors import InputError
from hwgp.spec.table import MAX_ROWS, Frame, Table, require_ports

OWN_CYCLES = "traces set their own cycles, so --settle and --hold do not apply."


@dataclass(frozen=True)
class Traces:
    """As in a table, a plane has a bit for each row. Here a row is a whole trace."""

    name: str
    inputs: tuple[Port, ...]
    outputs: tuple[Port, ...]
    rows: int
    cycles: tuple[Frame, ...] = field(repr=False)

    # What a table says of itself, and traces do not vary in.
    exhaustive = False
    hidden = 0
    timing = None
    scheme = None

    def __post_init__(self) -> None:
        require_name(self.name)
        require_ports(self.inputs, self.outputs)
        if not 0 < len(self.cycles) <= MAX_CYCLES or not 0 < self.rows <= MAX_ROWS:
            raise InputError(
                f"traces have 1 to {MAX_CYCLES:,} cycles, and {MAX_ROWS:,} cases at most."
            )
        shape = width(self.inputs), width(self.outputs), width(self.outputs)
        for frame in self.cycles:
            if tuple(map(len, frame)) != shape or any(
                p >> self.rows for side in frame for p in side
            ):
                raise InputError("each cycle needs a plane for each bit of each port.")

    @property
    def shown(self) -> int:
        return (1 << self.rows) - 1


Spec: TypeAlias = Table | Traces
