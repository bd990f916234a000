"""How far a circuit's outputs may be from a table's, and what their numbers stand for."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from fractions import Fraction
from numbers import Real
from typing import Any, NamedTuple

from hwgp.errors import InputError

NOISE = 1e-9  # Of a step. A smaller error is only that of floats.
MAX_BITS = 48  # Of a port whose error is a number, so that floats hold it exactly.


@dataclass(frozen=True)
class Bound:
    """Each but `rate` holds for every output port on its own, in that port's units."""

    wce: float | None = None
    """The worst absolute error."""
    mae: float | None = None
    mse: float | None = None
    mre: float | None = None
    """The mean of the error over the ideal value, or over one step if that is more."""
    rate: float | None = None
    """The share of rows with any wrong bit."""

    def __post_init__(self) -> None:
        if not self.limits:
            raise InputError(f"an error bound needs one of {', '.join(METRICS)}, as in wce=7.")
        for metric, limit in self.limits.items():
            if isinstance(limit, bool) or not isinstance(limit, Real) or not 0 <= limit < math.inf:
                raise InputError(f"{metric} must be a number, 0 or more, not {limit!r}.")
            if metric == "rate" and limit > 1:
                raise InputError(f"rate is a share, up to 1 or 100%. For {limit:g}%, write that.")
            object.__setattr__(self, metric, float(limit))

    @property
    def limits(self) -> dict[str, float]:
        return {metric: limit for metric, limit in vars(self).items() if limit is not None}

    @classmethod
    def of(cls, given: "str | Mapping[str, float | str] | Bound") -> "Bound":
        """From text such as "wce=7,rate=2%", or from a table of the same."""
        if isinstance(given, Bound):
            return given
        if isinstance(given, Mapping):
            pairs = list(given.items())
        else:
            pairs = [part.partition("=")[::2] for part in str(given).split(",")]
        limits: dict[str, float] = {}
        for name, value in pairs:
            if (metric := name.strip().lower()) not in METRICS or metric in limits:
                raise InputError(
                    f"an error bound takes each of {', '.join(METRICS)} once, not {name!r}."
                )
            limits[metric] = _number(metric, value) if isinstance(value, str) else value
        return cls(**limits)

    def __str__(self) -> str:
        return ", ".join(f"{metric} {limit:g}" for metric, limit in self.limits.items())


METRICS = tuple(one.name for one in fields(Bound))


def _number(metric: str, text: str) -> float:
    percent = metric in ("mre", "rate") and text.strip().endswith("%")
    try:
        return float(text.strip()[:-1]) / 100 if percent else float(text)
    except ValueError:
        raise InputError(f"{metric} needs a number, as in {metric}=0.5, not {text!r}.") from None


class Scale(NamedTuple):
    """A port's number n stands for `offset + step * n`."""

    step: float = 1.0
    offset: float = 0.0

    def real(self, numbers: Any) -> Any:
        """By one division, so that three steps of 0.1 are 0.3, and no more."""
        step, offset = (
            min(Fraction(x), Fraction(repr(x)), key=lambda one: one.denominator) for x in self
        )
        unit = math.lcm(step.denominator, offset.denominator)
        if unit >> 53:
            return self.offset + self.step * numbers
        return (float(offset * unit) + float(step * unit) * numbers) / unit


@dataclass(frozen=True)
class Fit:
    """A table that rounds a curve."""

    inputs: tuple[Scale, ...]
    outputs: tuple[Scale, ...]
    ideals: tuple[tuple[float, ...], ...] = field(repr=False)
    """For each output port, the real value in each row."""
