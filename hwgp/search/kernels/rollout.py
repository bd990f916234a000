"""A controller in a world's closed loop. It is compiled only if the world's functions are."""

from collections.abc import Callable
from typing import Any

import numba
from numba.extending import is_jitted


def rollout(
    start: Callable[[Any, Any], int], step: Callable[[Any, int], int], steps: int, dice: Any,
    state: Any, shape: tuple[int, int, int], luts: Any, sinks: Any, signals: Any, scores: Any,
) -> int:  # fmt: skip
    """Score a case for each row of `dice`, and return the steps that they took.

    `shape` counts the bits of sensors, registers and actions. A LUT is four signals and a table.
    """
    inputs, registers, outputs = shape
    first, taken = 2 + inputs + registers, 0
    signals[1] = 1
    for case in range(len(dice)):
        state[:] = 0
        sensors, held = int(start(state, dice[case].copy())), 0
        for _ in range(steps):
            if sensors < 0:
                break
            for bit in range(inputs):
                signals[2 + bit] = sensors >> bit & 1
            for bit in range(registers):
                signals[2 + inputs + bit] = held >> bit & 1
            for index in range(len(luts)):
                lut = luts[index]
                entry = signals[lut[0]] | signals[lut[1]] << 1 | signals[lut[2]] << 2
                signals[first + index] = lut[4] >> (entry | signals[lut[3]] << 3) & 1
            action = held = 0
            for bit in range(outputs):
                action |= signals[sinks[bit]] << bit
            for bit in range(registers):
                held |= signals[sinks[outputs + bit]] << bit
            sensors = int(step(state, action))
            taken += 1
        scores[case] = state[0]
    return taken


compiled_rollout: Callable[..., int] = numba.njit(nogil=True)(rollout)


def is_compiled(*functions: Callable[..., Any]) -> bool:
    return all(is_jitted(function) for function in functions)
