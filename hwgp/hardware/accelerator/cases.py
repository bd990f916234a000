"""A table or traces as the words and the setup that the accelerator takes."""

from typing import NamedTuple

import numpy as np

from hwgp.circuit.ports import width
from hwgp.errors import InputError
from hwgp.hardware.accelerator.registers import CASES, COST_BITS, LEAST_LOADS, MOST_CYCLES, Limits
from hwgp.spec.kinds import Cases
from hwgp.spec.planes import flags_at, unpack
from hwgp.spec.table import Frame, Table

_ELSEWHERE = "Leave out --accelerator, to search on this computer."


class Task(NamedTuple):
    setup: dict[str, int]
    """The fields that the spec decides."""
    words: list[int]
    """In halves, the lower first."""


def task_of(spec: Cases, limits: Limits) -> Task:
    """A table must have its timing."""
    inputs, outputs = width(spec.inputs), width(spec.outputs)
    if isinstance(spec, Table):
        assert spec.timing
        frames = [Frame(spec.stimulus, spec.wanted, spec.cared)]
        settle, samples = spec.timing.settle, spec.timing.hold + 1
        any_state, cycles = not spec.timing.reset_each_case, settle + samples
        planes = _loads(frames[0]) + _compares(frames[0])
    else:
        frames, settle, samples, any_state, cycles = [*spec.cycles], 0, 1, False, len(spec.cycles)
        planes = _loads(frames[0])
        for before, frame in zip(frames, [*frames[1:], frames[0]], strict=True):
            planes += _loads(frame) + _compares(before)

    rows, size = np.flatnonzero(unpack(spec.shown, spec.rows)).tolist(), CASES - any_state
    blocks = max(-(-len(rows) // size), 1)
    points = samples * sum((c & spec.shown).bit_count() for frame in frames for c in frame.cared)
    for what, needed, most in (
        ("cells for its ports", inputs + outputs, limits.cells),
        ("words for its cases", blocks * len(planes), limits.words),
        ("cycles", cycles, MOST_CYCLES),
        ("points", points, (1 << COST_BITS) - 1),
    ):
        if needed > most:
            raise InputError(
                f"this spec needs {needed:,} {what}, and the accelerator has {most:,}. {_ELSEWHERE}"
            )

    flags = np.zeros((len(planes), blocks, CASES), np.bool_)
    chosen = flags_at(planes, spec.rows, rows) if rows else flags[:, 0, :0]
    padded = np.pad(chosen, ((0, 0), (0, blocks * size - len(rows))))
    flags[:, :, :size] = padded.reshape(len(planes), blocks, size)
    flags[:inputs, :, size:] = True  # The inputs are known.
    words = np.packbits(flags.swapaxes(0, 1).ravel(), bitorder="little").view("<u4").tolist()
    setup = {"inputs": inputs, "outputs": outputs, "settle": settle, "cycles": cycles}
    return Task(
        setup | {"blocks": blocks, "held": isinstance(spec, Table), "any_state": any_state}, words
    )


def _loads(frame: Frame) -> list[int]:
    return [*frame.stimulus, *[0] * (LEAST_LOADS - len(frame.stimulus))]


def _compares(frame: Frame) -> list[int]:
    """For each output cell, the last output first: where it must be 0, and where 1."""
    pairs = zip(frame.wanted[::-1], frame.cared[::-1], strict=True)
    return [plane for wanted, cared in pairs for plane in (cared & ~wanted, cared & wanted)]
