"""The world spec: a closed loop that scores a controller."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from hwgp.circuit.align import align
from hwgp.circuit.circuit import Circuit
from hwgp.circuit.ports import Port, packed, require_distinct, require_name, unpacked, width
from hwgp.circuit.reference import Simulator
from hwgp.errors import InputError

Floats: TypeAlias = NDArray[np.float64]
Controller: TypeAlias = Circuit | Callable[[int], int]

DICE, MAX_BITS = 64, 62
_MOST = {"size": 1 << 20, "steps": 1 << 20, "cases": 1 << 14, "registers": 32}


@dataclass(frozen=True)
class World:
    """Sensors and actions are integers, with the first port in the lowest bits."""

    name: str
    sensors: Mapping[str, int]
    """The width of each of the controller's inputs."""
    actions: Mapping[str, int]
    start: Callable[[Floats, Floats], int]
    """Fills a state of zeros from 64 random numbers in [0, 1), and returns the sensors."""
    step: Callable[[Floats, int], int]
    """Applies an action to the state, and returns the sensors, or -1 to end the case."""
    _: KW_ONLY
    size: int
    """Of the state. When a case ends, `state[0]` is its score, and more is better."""
    steps: int
    cases: int = 64
    registers: int = 0

    def __post_init__(self) -> None:
        require_name(self.name)
        for name, most in _MOST.items():
            least, value = int(name != "registers"), getattr(self, name)
            if type(value) is not int or not least <= value <= most:
                raise InputError(
                    f"a world's {name} must be from {least} to {most:,}, not {value!r}."
                )
        for side in (self.sensors, self.actions):
            whole = isinstance(side, Mapping) and all(
                type(bits) is int and bits > 0 for bits in side.values()
            )
            if not (side and whole and sum(side.values()) <= MAX_BITS):
                raise InputError(
                    f"a world's sensors and actions map names to 1 to {MAX_BITS} bits."
                )
        require_distinct([*self.sensors, *self.actions])

    @cached_property
    def inputs(self) -> tuple[Port, ...]:
        return tuple(Port(name, bits - 1) for name, bits in self.sensors.items())

    @cached_property
    def outputs(self) -> tuple[Port, ...]:
        return tuple(Port(name, bits - 1) for name, bits in self.actions.items())

    def play(self, controller: Controller, case: int) -> Iterator[Floats]:
        """The state at the start and after each step. A circuit runs in the reference simulator."""
        act = self._driven_by(controller) if isinstance(controller, Circuit) else controller
        state = np.zeros(self.size)
        sensors = self._sensed(self.start(state, dice(case)))
        yield state.copy()
        for _ in range(self.steps):
            if sensors < 0:
                return
            sensors = self._sensed(self.step(state, act(sensors)))
            yield state.copy()

    def score(self, controller: Controller, cases: range | None = None) -> float:
        """The mean over some cases: by default those of the search, which count from 0."""
        chosen = range(self.cases) if cases is None else cases
        return float(np.mean([[*self.play(controller, case)][-1][0] for case in chosen]))

    def _sensed(self, sensors: Any) -> int:
        if sensors is None or int(sensors) >= 1 << width(self.inputs):
            raise InputError(
                f"{self.name} gave the sensors {sensors}, which do not fit their ports."
            )
        return int(sensors)

    def _driven_by(self, circuit: Circuit) -> Callable[[int], int]:
        simulator = Simulator(align(circuit, self.inputs, self.outputs))
        return lambda sensors: packed(self.outputs, simulator.step(unpacked(self.inputs, sensors)))


def dice(case: int) -> Floats:
    return np.random.default_rng(case).random(DICE)
