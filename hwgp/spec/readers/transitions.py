"""What every reader of a state machine produces: transitions as written, which may overlap."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, NoReturn

from hwgp.circuit.ports import Port, bit_names, width
from hwgp.errors import InputError
from hwgp.spec.machine import State
from hwgp.spec.table import enumeration, first_row, row_values
from hwgp.words import describe


class Transition(NamedTuple):
    """Its planes have a bit for each combination of the inputs."""

    line: int
    when: int
    target: int | None
    ones: Sequence[int]
    zeros: Sequence[int]
    """For each output bit, the inputs within `when` that want this value."""


class Transitions(NamedTuple):
    path: Path
    inputs: tuple[Port, ...]
    outputs: tuple[Port, ...]
    names: Sequence[str]

    def state(self, name: str, written: Sequence[Transition]) -> State:
        ones, zeros = [0] * width(self.outputs), [0] * width(self.outputs)
        leads: dict[int, int] = {}
        led = 0
        for transition in written:
            _, when, target, new_ones, new_zeros = transition
            clash = target is not None and when & led & ~leads.get(target, 0)
            for bit, (one, zero) in enumerate(zip(new_ones, new_zeros, strict=True)):
                clash |= one & zeros[bit] | zero & ones[bit]
                ones[bit] |= one
                zeros[bit] |= zero
            if clash:
                self._conflict(name, written, transition, first_row(clash))
            if target is not None and when:
                leads[target] = leads.get(target, 0) | when
                led |= when
        cared = (one | zero for one, zero in zip(ones, zeros, strict=True))
        return State(name, tuple(ones), tuple(cared), tuple(sorted(leads.items())))

    def _conflict(
        self, name: str, written: Sequence[Transition], later: Transition, row: int
    ) -> NoReturn:
        def effects(transition: Transition) -> list[str | None]:
            target = transition.target
            sides = zip(bit_names(self.outputs), transition.ones, transition.zeros, strict=True)
            return [
                None if target is None else f"leads to {self.names[target]}",
                *(
                    f"gives {bit} = {one >> row & 1}" if (one | zero) >> row & 1 else None
                    for bit, one, zero in sides
                ),
            ]

        line, theirs, ours = next(
            (earlier.line, theirs, ours)
            for earlier in written
            if earlier.when >> row & 1
            for theirs, ours in zip(effects(earlier), effects(later), strict=True)
            if theirs and ours and theirs != ours
        )
        case = describe(row_values(self.inputs, enumeration(self.inputs), row))
        raise InputError(
            f"in state {name}{case and ' at '}{case}, this transition {ours}, but the one on line "
            f"{line} {theirs}.",
            self.path,
            later.line,
        )
