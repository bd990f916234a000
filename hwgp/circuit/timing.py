"""When a circuit with registers must show a table's outputs."""

from dataclasses import dataclass

from hwgp.errors import InputError

MAX_CYCLES = 4096
TIMING_KEYS = ("settle", "hold", "reset_each_case")


@dataclass(frozen=True)
class Timing:
    """With the inputs held, the outputs are right in cycles `settle` to `settle + hold`.

    That must hold from any state, so that inputs can change with no reset in between. With
    `reset_each_case` it need only hold from the reset state.
    """

    settle: int
    hold: int = 0
    reset_each_case: bool = False

    def __post_init__(self) -> None:
        for name, cycles in (("settle", self.settle), ("hold", self.hold)):
            if type(cycles) is not int or not 0 <= cycles <= MAX_CYCLES:
                raise InputError(f"{name} must be 0 to {MAX_CYCLES:,} cycles, not {cycles!r}.")
        if type(self.reset_each_case) is not bool:
            raise InputError("reset_each_case must be true or false.")

    def from_any_state(self) -> "Timing":
        return Timing(self.settle, self.hold)


def overridden(
    timing: Timing | None, settle: int | None, hold: int | None, reset_each_case: bool
) -> Timing | None:
    """`timing` with the options that the user gave, or None if neither gives a settling time."""
    if settle is None and timing is None:
        return None
    timing = timing or Timing(0)
    return Timing(
        timing.settle if settle is None else int(settle),
        timing.hold if hold is None else int(hold),
        timing.reset_each_case or reset_each_case,
    )
